import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import rexact as R
from oracle import assert_same_stream, r, seed_both

_rng = np.random.default_rng(1)
DATA = pd.DataFrame(
    {
        "id": np.arange(103.0),
        "text": _rng.choice(["b", "Z", "a", "rare"], 103, p=[0.4, 0.3, 0.26, 0.04]),
        "level": pd.Categorical(_rng.choice(["lo", "hi", "mid"], 103), ["lo", "mid", "hi"]),
        "few": _rng.choice([2.0, 10.0, 1.0], 103),
        "gaps": _rng.choice([1.0, 2.0, np.nan], 103, p=[0.5, 0.35, 0.15]),
        "x": _rng.random(103).round(1) + 0.1,
        "spread": np.where(_rng.random(103) < 0.05, np.nan, _rng.random(103)),
    }
)
COLUMNS = list(DATA)[1:]


@pytest.fixture(autouse=True)
def seeded():
    seed_both(5)
    yield
    assert_same_stream()


def in_r(code):
    return r(f"d[] <- lapply(d, \\(x) replace(x, is.na(x), NA)); {code}", d=DATA)


@pytest.mark.parametrize("column", COLUMNS)
def test_sample_split(column):
    for ratio in (0.7, 0.01, 0.5, 30, 51, 77):
        assert_array_equal(
            R.sample_split(DATA[column], ratio), in_r(f"caTools::sample.split(d${column}, {ratio})")
        )


@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("slice_sample(d)", lambda: R.slice_sample(DATA)),
        (
            "slice_sample(d, n = 9, by = c(text, gaps))",
            lambda: R.slice_sample(DATA, n=9, by=["text", "gaps"]),
        ),
        (
            "slice_sample(d, prop = -0.3, weight_by = x)",
            lambda: R.slice_sample(DATA, prop=-0.3, weight_by="x"),
        ),
        (
            "slice_sample(group_by(d, gaps, text), prop = 1.5, replace = TRUE)",
            lambda: R.slice_sample(DATA, prop=1.5, replace=True, group_by=["gaps", "text"]),
        ),
        (
            "sample_n(group_by(d, level), 4, weight = x)",
            lambda: R.sample_n(DATA, 4, weight="x", group_by="level"),
        ),
        ("sample_frac(group_by(d, text), 0.5)", lambda: R.sample_frac(DATA, 0.5, group_by="text")),
    ],
)
def test_dplyr(code, call):
    assert_array_equal(call().id, in_r(f"eval(quote({code}$id), list(d = d), asNamespace('dplyr'))"))


@pytest.mark.parametrize("strata", [None, *COLUMNS])
def test_rsample(strata):
    option = f"strata = {strata or 'NULL'}"
    split = R.initial_split(DATA, 0.7, strata)
    expected = in_r(
        f"s <- rsample::initial_split(d, 0.7, {option}); list(d$id[s$in_id], rsample::testing(s)$id)"
    )
    assert [list(split.training().id), list(split.testing().id)] == list(map(list, expected))
    for splits, code in (
        (R.vfold_cv(DATA, 4, 2, strata), f"vfold_cv(d, 4, 2, {option})"),
        (R.bootstraps(DATA, 3, strata), f"bootstraps(d, 3, {option})"),
    ):
        expected = in_r(f"unname(lapply(rsample::{code}$splits, \\(s) s$in_id - 1))")
        assert [list(each.in_id) for each in splits] == list(map(list, expected))


@pytest.mark.parametrize("simple", [False, True])
@pytest.mark.parametrize("strata", [None, [2.0, 10, 2, 5, 10, 2, 10]])
def test_boot(simple, strata):
    code = f"boot::boot(1:7, \\(x, i) i - 1, 6, strata = as.vector(s), simple = {str(simple).upper()})$t"
    assert_array_equal(R.boot_indexes(7, 6, strata, simple), r(code, s=np.array(strata or [1.0] * 7)))


@pytest.mark.parametrize("k", [2, 5, 9, 23])
def test_cv_glm_holds_out_these_folds(k):
    held_out = r(f"""
        d <- data.frame(y = 0:22); held <- list()
        cost <- function(y, fitted) {{ if (length(y) < 23) held[[length(held) + 1]] <<- unname(y); 0 }}
        boot::cv.glm(d, glm(y ~ 1, data = d), cost, {k}); held""")
    folds = R.cv_glm_folds(23, k)
    assert [list(np.flatnonzero(folds == fold)) for fold in range(folds.max() + 1)] == list(
        map(list, held_out)
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: R.sample_split(DATA), "one column of labels"),
        (lambda: R.sample_split([1, 2], 5), "count below 2"),
        (lambda: R.slice_sample(DATA, n=1, prop=0.5), "at most one of n and prop"),
        (lambda: R.sample_n(DATA, 2, group_by="txet"), "not a column"),
        (lambda: R.initial_split(DATA, 70), "between 0 and 1"),
        (lambda: R.vfold_cv(DATA, strata=[1, 2]), "2 values for 103 rows"),
        (lambda: R.cv_glm_folds(3, 5), "too few for 5 folds"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(R.RexactError, match=message):
        call()
