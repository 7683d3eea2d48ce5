import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import rexact as R
from datasets import mixed_frame
from oracle import assert_same_stream, r, seed_both
from rexact.exact_paths import exact_paths_only


def generated(seed, rows=70):
    """Whole numbers tie exactly. With a little noise they tie within R's tolerance."""
    rng = np.random.default_rng(seed)
    x = rng.integers(0, 2 + seed % 4, (2 * rows, 1 + seed % 3)).astype(float)
    x += rng.normal(size=x.shape) * [0, 2e-5, 1][seed // 4 % 3]
    return x[:rows], x[rows:], pd.Categorical(rng.choice(list("abcd"), rows), list("dcabe"))


def real(name):
    data = r(name)
    x = data.select_dtypes("number").to_numpy(float)
    return x[::2], x[1::2], data.select_dtypes("category").iloc[::2, 0].array


CASES = [*range(12), "iris", "MASS::fgl", "MASS::Pima.tr"]


def case(name):
    return real(name) if isinstance(name, str) else generated(name)


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("left_out", [False, True])
def test_classes_shares_and_draws(name, left_out):
    x, new, y = case(name)
    for k, least, use_all in [(1, 0, True), (5, 0, True), (4, 3, True), (2, 0, False), (9, 4, False)]:
        seed_both(k)
        call = "knn.cv(x" if left_out else "knn(x, new"
        expected = r(
            f"p <- class::{call}, y, {k}, {least}, TRUE, use); list(p = as.double(p), q = attr(p, 'prob'))",
            x=x,
            new=new,
            y=y,
            use=use_all,
        )
        options = y, k, least, True, use_all
        votes = R.knn_cv(x, *options) if left_out else R.knn(x, new, *options)
        assert_array_equal(votes.class_.codes, np.nan_to_num(expected["p"]) - 1)
        assert_array_equal(votes.prob, expected["q"])
        assert_same_stream()


@pytest.mark.parametrize("name", CASES)
def test_the_models_of_caret(name):
    x, new, y = case(name)
    response = np.sin(np.arange(len(x)))
    seed_both(1, "Rounding" if name == 5 else "Rejection")
    expected = r(
        """fit <- caret::knn3(x, y, k = 4)
        list(prob = predict(fit, new), class = predict(fit, new, "class"),
             mean = predict(caret::knnreg(x, response, k = 3), new))""",
        x=x,
        new=new,
        y=y,
        response=response,
    )
    fit = pickle.loads(pickle.dumps(R.knn3(x, y, k=4)))
    assert_array_equal(fit.predict(new), expected["prob"])
    assert list(fit.predict(new, "class")) == list(expected["class"])
    assert_array_equal(R.knnreg(x, response, k=3).predict(new), expected["mean"])
    assert_same_stream()


def test_formulas_expand_factors():
    data, new = mixed_frame().astype({"b": "category"}), mixed_frame(seed=2).astype({"b": "category"})
    seed_both(1)
    expected = r(
        """list(prob = predict(caret::knn3(b ~ x + a + l, data), new),
                mean = predict(caret::knnreg(y ~ log(x) + b, data), new))""",
        data=data,
        new=new,
    )
    assert_array_equal(R.knn3("b ~ x + a + l", data).predict(new), expected["prob"])
    assert_array_equal(R.knnreg("y ~ log(x) + b", data).predict(new), expected["mean"])
    assert_same_stream()


def test_many_queries_are_searched_in_parts():
    x, _, y = generated(10, 4500)
    seed_both(1)
    assert list(R.knn_cv(x, y, 3)) == list(r("class::knn.cv(x, y, 3)", x=x, y=y))
    assert_same_stream()


@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e7, 0.1), (1e9, 1), (0, 1e-160), (1e153, 1e150)])
@pytest.mark.parametrize("name", [3, 7, 11])
def test_screening_changes_no_vote_at_any_scale(name, shift, scale):
    x, new, y = generated(name, 400 if name == 7 and shift else 1100)
    x, new = shift + scale * x, shift + scale * new
    seed_both(1)
    expected = list(r("class::knn(x, new, y, 2)", x=x, new=new, y=y))
    with exact_paths_only():
        assert list(R.knn(x, new, y, 2, rng=R.Rng(1))) == expected
    assert list(R.knn(x, new, y, 2)) == expected
    assert_same_stream()


@pytest.mark.parametrize(
    ("rows", "k", "fails"), [(998, 1, False), (999, 1, True), (600, 499, False), (600, 500, True)]
)
def test_too_many_ties_fail_where_r_fails(rows, k, fails):
    x, y = np.zeros((rows, 1)), np.arange(rows) % 3
    seed_both(1)
    assert r(f"inherits(try(class::knn(x, matrix(1), y, {k}), TRUE), 'try-error')", x=x, y=y) == [fails]
    if fails:
        with pytest.raises(R.RexactError, match="Too many ties"):
            R.knn(x, [[1]], y, k)
    else:
        R.knn(x, [[1]], y, k)
    assert_same_stream()


def test_shapes_labels_and_warnings():
    x, y = pd.DataFrame({"u": [0, 1, 5], "v": [0, 9, 5]}), ["p", "q", "r"]
    assert list(R.knn(x, [1, 8], y)) == ["q"]
    assert list(R.knn(x, x[:0], y)) == []
    with pytest.warns(UserWarning, match="reduced"):
        assert list(R.knn(x, x[:1], y, k=4, l=2)) == [None]
    with pytest.warns(UserWarning, match="another order"):
        assert list(R.knn(x, x[["v", "u"]], y)) == ["p", "r", "r"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: R.knn([[1], [np.nan]], [[1]], [1, 2]), "train has a missing or infinite value in row 1"),
        (lambda: R.knn({"a": ["x", "y"]}, [[1]], [1, 2]), "train must hold numbers, and a is"),
        (lambda: R.knn([[1], [2]], [[1, 2]], [1, 2]), "1 columns, but test has 2"),
        (lambda: R.knn([[1], [2]], [[1]], [1]), "2 rows, but cl has 1"),
        (lambda: R.knn([[1], [2]], [[1]], [1, None]), "cl has missing values"),
        (lambda: R.knn([[1], [2]], [[1]], [1, 2], k=0), "k must be"),
        (lambda: R.knn_cv([[1]], [1]), "no training rows"),
        (lambda: R.knn3([[1], [2]], [1, 2]), "needs classes"),
        (lambda: R.knn3([[1]], pd.Categorical(["b"], ["a", "b"])).predict([[1]]), "'a' has no training rows"),
        (lambda: R.knnreg([[1], [2]], ["a", "b"]), "finite numbers"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(R.RexactError, match=message):
        call()
