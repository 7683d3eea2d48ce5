import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import rexact as R
from oracle import r
from rexact.formula import variable_of


@pytest.mark.parametrize(
    ("x", "options", "code"),
    [
        (
            ["< 0 DM", "1 - 200 DM", "> 200", "b", "B", None],
            {},
            'c("< 0 DM", "1 - 200 DM", "> 200", "b", "B", NA)',
        ),
        ([10, 9, np.nan, 0.1 + 0.2, 0.3], {"ordered": True}, "c(10, 9, NA, 0.1 + 0.2, 0.3), ordered = TRUE"),
        (pd.Series([True, True]), {}, "c(TRUE, TRUE)"),
        (pd.Categorical(list("ab"), list("cba"), ordered=True), {}, "ordered(c('a', 'b'), c('c', 'b', 'a'))"),
        (list("abz"), {"levels": list("bca")}, "c('a', 'b', 'z'), c('b', 'c', 'a')"),
        (["1", "2"], {"levels": range(2, 0, -1)}, "c('1', '2'), 2:1"),
        (
            [2.0, 10, 3, 1],
            {"levels": [10, 2, 3], "labels": list("bab")},
            "c(2, 10, 3, 1), c(10, 2, 3), c('b', 'a', 'b')",
        ),
        ([1, 0], {"labels": ["no", "yes"]}, "1:0, labels = c('no', 'yes')"),
    ],
)
def test_levels_and_codes_are_those_of_r(x, options, code):
    expected = r(
        f"f <- factor({code}); list(levels = levels(f), codes = as.double(f), ordered = is.ordered(f))"
    )
    made = R.factor(x, **options)
    assert variable_of("x", made).levels == tuple(expected["levels"])
    assert_array_equal(made.codes, np.nan_to_num(expected["codes"]) - 1)
    assert made.ordered == expected["ordered"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"levels": [1, 1]}, "must be distinct"),
        ({"levels": [1, None]}, "must not hold missing"),
        ({"labels": ["a"]}, "2 levels, but 1 labels"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(R.RexactError, match=message):
        R.factor([1, 2], **options)
