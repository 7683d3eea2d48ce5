import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rexact as R
from datasets import mixed_frame
from oracle import assert_same_stream, r, seed_both
from printed import words_after_call


def generated(rows, classes, columns, seed=1):
    rng = np.random.default_rng(seed)
    y = rng.permutation(rows) % classes
    x = (rng.normal(size=(rows, columns)) + 3 * rng.normal(size=(classes, columns))[y]) * rng.lognormal(
        size=columns
    )
    return pd.DataFrame(x + 100).add_prefix("x").assign(y=pd.Categorical(y.astype(str)))


CASES = {
    "iris": ("Species ~ .", lambda: r("iris")),
    "Pima": ("type ~ .", lambda: r("MASS::Pima.tr")),
    "crabs": ("sp ~ log(FL) + RW + sex", lambda: r("MASS::crabs")),
    "incomplete": ("b ~ x + m + l", mixed_frame),
    "one predictor": ("y ~ .", lambda: generated(60, 4, 1)),
    "many classes": ("y ~ .", lambda: generated(300, 9, 4)),
    "tall": ("y ~ .", lambda: generated(2400, 3, 6)),
}


def assert_close(actual, expected):
    assert_allclose(actual, expected, rtol=1e-8, atol=1e-300)


def assert_as_r(function, formula, data, options="", prediction=None, **arguments):
    prediction = prediction or {}
    seed_both(1)
    expected = r(
        f"""fit <- MASS::{function}({formula}, data{options})
        p <- do.call(predict, c(list(fit, data), {prediction.get("r", "NULL")}))
        c(fit[c("prior", "means", "scaling")], p[-1], list(sizes = c(fit$svd, fit$ldet), counts = fit$counts,
          class = replace(as.character(p$class), is.na(p$class), "?")))""",
        data=data,
    )
    fit = pickle.loads(pickle.dumps(getattr(R, function)(formula, data, **arguments)))
    predicted = fit.predict(data, **prediction.get("python", {}))
    assert_same_stream()
    assert ["?" if pd.isna(label) else label for label in predicted.class_] == list(expected["class"])
    assert_array_equal(fit.counts, expected["counts"])
    assert_close(fit.prior, expected["prior"])
    assert_close(fit.means, expected["means"])
    assert_close(predicted.posterior, expected["posterior"])
    assert_close(fit.svd if function == "lda" else fit.ldet, expected["sizes"])
    if function == "qda":
        assert_close(fit.scaling, expected["scaling"])
        return
    signs = np.sign((fit.scaling.to_numpy() * expected["scaling"]).sum(axis=0))
    assert_close(fit.scaling * signs, expected["scaling"])
    assert_allclose(predicted.x * signs[: predicted.x.shape[1]], expected["x"], atol=1e-9)


@pytest.mark.parametrize("function", ["lda", "qda"])
@pytest.mark.parametrize("name", CASES)
def test_fits_predictions_and_draws(function, name):
    formula, data = CASES[name]
    assert_as_r(function, formula, data())


@pytest.mark.parametrize("function", ["lda", "qda"])
def test_options(function):
    options = ", prior = c(0.2, 0.5, 0.3), method = 'mle', subset = 10:140"
    prediction = {"r": "list(prior = c(0.5, 0.5, 0))", "python": {"prior": [0.5, 0.5, 0]}}
    arguments = {"prior": [0.2, 0.5, 0.3], "method": "mle", "subset": range(9, 140)}
    assert_as_r(function, "Species ~ .", r("iris"), options, prediction, **arguments)


def test_collinear_predictors_empty_classes_and_fewer_dimensions():
    prediction = {"r": "list(dimen = 1)", "python": {"dimen": 1}}
    with pytest.warns(UserWarning) as caught:
        assert_as_r("lda", "a ~ x + y + I(x + y)", mixed_frame(), prediction=prediction)
    assert ["'unused'" in str(caught[0].message), "collinear" in str(caught[1].message)] == [True, True]


@pytest.mark.parametrize("function", ["lda", "qda"])
def test_x_and_grouping_and_the_summary(function):
    data = r("MASS::Pima.tr")
    x = data.drop(columns="type").to_numpy()
    fit = getattr(R, function)("type ~ .", data)
    assert_close(getattr(R, function)(x, data.type).predict(x).posterior, fit.predict().posterior)
    expected = r(f"capture.output(MASS::{function}(type ~ ., data))", data=data)
    assert words_after_call([fit.summary()]) == words_after_call(expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: R.lda("b ~ x + I(y / 1e5)", d), r"I\(y/1e\+05\) is constant within the classes"),
        (lambda d: R.lda("b ~ x", d, prior=[0.5, 0.5]), "3 probabilities that sum to 1"),
        (lambda d: R.lda("b ~ x", d[d.b == "u"]), "at least two classes"),
        (lambda d: R.lda(d[["a"]], d.b), "x must hold numbers"),
        (lambda d: R.lda("b ~ x", d, CV=True), "does not support cv"),
        (lambda d: R.lda("b ~ x", d, method="mve"), "does not support method"),
        (lambda d: R.lda([[1], [2], [1], [2]], list("aabb")), "same means"),
        (lambda d: R.qda("b ~ x + y + m", d[:9]), "needs more than 3"),
        (lambda d: R.qda("b ~ x + I(2 * x)", d), r"I\(2 \* x\) is constant or collinear"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(R.RexactError, match=message):
        call(mixed_frame())
