import warnings

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import rexact as R
from oracle import assert_same_stream, r, seed_both
from rexact.exact_paths import exact_paths_only

ALGORITHMS = ["Hartigan-Wong", "Lloyd", "MacQueen"]
PARTS = ["centers", "totss", "withinss", "tot.withinss", "betweenss", "size", "iter"]


def assert_as_r(x, centers, iter_max=10, nstart=1, algorithm="Hartigan-Wong"):
    """Every field, warning, error and draw. Returns `ifault`."""
    expected = r(
        f"""warned <- FALSE
        fit <- tryCatch(withCallingHandlers(kmeans(x, centers, {iter_max}, {nstart}, "{algorithm}"),
                        warning = function(w) warned <<- TRUE), error = function(e) NULL)
        if (!is.null(fit)) c(unclass(fit), warned = warned)""",
        x=x,
        centers=centers,
    )
    if expected is None:
        with pytest.raises(R.RexactError):
            R.kmeans(x, centers, iter_max, nstart, algorithm)
        return "error"
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fit = R.kmeans(x, centers, iter_max, nstart, algorithm)
    assert_same_stream()
    assert_array_equal(fit.cluster + 1, expected["cluster"])
    for part in PARTS:
        assert_array_equal(getattr(fit, part.replace(".", "_")), expected[part], part)
    assert (fit.ifault, bool(caught)) == (expected["ifault"], expected["warned"])
    return fit.ifault


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("name", ["iris[1:4]", "scale(USArrests)", "faithful", "quakes"])
def test_real_data(name, algorithm):
    x = r(f"unname(as.matrix({name}))")
    for k, nstart in [(1, 1), (2, 1), (3, 1), (5, 4), (19, 1)]:
        seed_both(k, "Rounding" if k == 3 else "Rejection")
        assert_as_r(x, k, nstart=nstart, algorithm=algorithm)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_generated_data_rich_in_ties(algorithm):
    rng, endings = np.random.default_rng(1), set()
    for seed in range(250):
        x = rng.normal(size=(rng.integers(3, 120), rng.integers(1, 4))).round(rng.choice([0, 1, 9]))
        k = int(rng.integers(2, 13))
        centers = rng.normal(size=(k, x.shape[1])) if seed % 5 == 0 else k
        seed_both(seed)
        endings.add(assert_as_r(x, centers, rng.choice([2, 10]), rng.choice([1, 1, 3]), algorithm))
    assert endings == {"error", 2, 0 if algorithm == "Hartigan-Wong" else None}


def test_a_quick_stage_that_is_cut_short():
    seed_both(1)
    x = np.random.default_rng(1).normal(size=(10000, 20))
    assert [assert_as_r(x, 4), assert_as_r(x, 4)] == [0, 4]


@pytest.mark.parametrize("algorithm", ["Hartigan-Wong", "Lloyd"])
@pytest.mark.parametrize(("shift", "scale"), [(0, 1), (1e12, 1), (0, 1e-158), (0, 1e140)])
@pytest.mark.filterwarnings("ignore::rexact.errors.RexactWarning")
def test_passing_over_rows_changes_nothing(algorithm, shift, scale):
    for seed in range(12):
        x = shift + scale * np.random.default_rng(seed).normal(size=(1500, 1 + seed % 9)).round(1 + seed % 2)
        fit = R.kmeans(x, 2 + 2 * seed, 60, algorithm=algorithm, rng=R.Rng(seed))
        with exact_paths_only():
            plain = R.kmeans(x, 2 + 2 * seed, 60, algorithm=algorithm, rng=R.Rng(seed))
        assert_array_equal([*fit.cluster, fit.iter], [*plain.cluster, plain.iter])


def test_a_single_centre_is_a_count():
    seed_both(1)
    assert assert_as_r(np.arange(9.0), np.array([3.0])) == 0


def test_starts_on_several_threads():
    seed_both(1)
    assert_as_r(np.random.default_rng(1).normal(size=(3000, 7)), 8, nstart=3)


def test_the_summary_has_the_numbers_of_r():
    seed_both(1)
    expected = " ".join(r("capture.output(kmeans(iris[1:4], 3))")).split()
    words = R.kmeans(r("iris[1:4]"), 3).summary().split()
    assert [word for word in words if word not in expected] == ["0"]


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        ([1, 2, np.inf], {"centers": 2}, "infinite value in row 2"),
        ({"a": list("xyz")}, {"centers": 2}, "x must hold numbers"),
        ([0.0, -0.0, 0.0], {"centers": 2}, "1 distinct rows"),
        ([1, 2, 3], {"centers": [1, 1]}, "must be distinct"),
        ([1, 2, 3], {"centers": [[1, 2]]}, "does not fit"),
        ([1, 2, 1e200], {"centers": 2}, "overflow"),
        ([1, 2, 3], {"centers": 2, "itermax": 5}, "Did you mean iter_max"),
    ],
)
def test_bad_input(x, options, message):
    with pytest.raises(R.RexactError, match=message):
        R.kmeans(x, **options)
