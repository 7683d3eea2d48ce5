"""Series, labels and the classes of everyday data: a right port of each, and a subtly wrong one."""

import datetime as dt
from collections import namedtuple
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from scipy.spatial.distance import pdist, squareform

from r_values import judged
from rparity.values.terms import term_key

X = [1, 5, 9]
ROWS = pd.DataFrame({"g": list("baab"), "h": list("uuvu"), "x": [1.0, 2, 4, 9]})
R_ROWS = 'data.frame(g = c("b", "a", "a", "b"), h = c("u", "u", "v", "u"), x = c(1, 2, 4, 9))'
RENAMED = ROWS.assign(h=list("uuwu"))
COEFFICIENTS = 'c("(Intercept)" = 1.5, gb = 2.5, x = 3.5)'
MONTHS = "ts(c(1, 5, 9), start = c(2020, 11), frequency = 12)"
RANKED = "sort(c(a = 2, b = 9, c = 4, d = 1), decreasing = TRUE)"
SORTED = [("b", 1), ("c", 2), ("Intercept", 3), ("a", 4)]
UNRANKED = pd.Series({"a": 2, "b": 9, "c": 4, "d": 1})


def dated(start, frequency, values=X, **options):
    return pd.Series(values, pd.date_range(start, periods=len(values), freq=frequency, **options))


def by_period(start, frequency):
    return pd.Series(X, pd.period_range(start, periods=3, freq=frequency))


def terms(*pairs):
    return pd.Series(dict(pairs))


def sparse(side, row, column):
    """With a stored zero, and an entry that is stored in two halves."""
    return scipy.sparse.coo_array(([0, 1, 2, 4], ([0, row, row, 8], [0, column, column, 1])), (side, side))


CASES = [
    (
        f"addmargins(xtabs(~ g + h, {R_ROWS}))",
        *(pd.crosstab(d.g, d.h, margins=True) for d in (ROWS, RENAMED)),
    ),
    (f"sapply({R_ROWS}['x'], summary)", ROWS.describe(), ROWS.rename(columns={"x": "y"}).describe()),
    (
        f"with({R_ROWS}, aggregate(cbind(x), list(h), sum))",
        *(d.groupby("h")[["x"]].sum() for d in (ROWS, RENAMED)),
    ),
    ("structure(list(1, 2:3), class = 'mine')", [1, [2, 3]], [1, [3, 2]]),
    ("ts(c(1, 5, 9), c(2020, 365), frequency = 365)", dated("2020-12-30", "D"), dated("2020-12-31", "D")),
    ("ts(c(1, 5, 9), 1791, deltat = 10)", dated("1791", "10YS"), dated("1801", "10YS")),
    (
        f"data.frame(b = {COEFFICIENTS})",
        *(terms(("const", 1.5), ("x", a), ("g_b", b)).to_frame("b") for a, b in ((3.5, 2.5), (2.5, 3.5))),
    ),
    (
        f"tibble::enframe({COEFFICIENTS})",
        *(
            pd.DataFrame({"name": ["const", "x", "g_b"], "value": [1.5, a, b]})
            for a, b in ((3.5, 2.5), (2.5, 3.5))
        ),
    ),
    (
        "list(class = 1, x = 2)",
        *(namedtuple("Prediction", [name, "x"])(1, 2) for name in ("class_", "klass")),
    ),
    (
        "Matrix::sparseMatrix(c(2, 9), 3:2, x = 3:4, dims = c(1e5, 1e5))",
        sparse(10**5, 1, 2),
        sparse(10**5, 2, 1),
    ),
    (
        "Matrix::sparseMatrix(c(2, 9), 3:2, x = 3:4, dims = c(4e3, 4e3))",
        sparse(4000, 1, 2).astype(np.int8).toarray(),
        sparse(4001, 1, 2),
    ),
    (
        f"data.frame(term = names({COEFFICIENTS}))",
        *({"term": ["const", term, "x"]} for term in ("g[T.b]", "g[T.c]")),
    ),
    (COEFFICIENTS, *({"x": a, "g[T.b]": b, "Intercept": 1.5} for a, b in ((3.5, 2.5), (2.5, 3.5)))),
    (MONTHS, dated("2020-11", "MS"), dated("2020-12", "MS")),
    (MONTHS, dated("2020-11", "ME"), dated("2020-11", "D")),
    (MONTHS, by_period("2020-11", "M"), by_period("2021-11", "M")),
    (MONTHS, pd.Series(X, [3, 4, 5]), pd.Series(X, [2020.0, 2021, 2022])),
    ("ts(c(1, 5, 9), c(2020, 4), frequency = 4)", by_period("2020Q4", "Q"), by_period("2020Q3", "Q")),
    ("ts(c(1, 5, 9), 1990)", pd.Series(X, range(1990, 1993)), pd.Series(X, range(1989, 1992))),
    ("ts(c(1, 5, 9), c(2020, 10), frequency = 52)", dated("2020-03-08", "7D"), dated("2020-03-22", "7D")),
    ("ts(c(1, 5, 9), c(2020, 1), frequency = 52)", dated("2019-12-30", "7D"), dated("2019-12-30", "14D")),
    ("ts(c(1, 5, 9), c(2021, 1), frequency = 52)", dated("2021-01-10", "7D"), dated("2022-01-10", "7D")),
    (
        "ts(c(1, 5, 9), 2020 + 69 / 366, frequency = 365.25 / 7)",
        dated("2020-03-10", "7D"),
        dated("2020-04", "7D"),
    ),
    ("ts(c(1, 5, 9), c(2, 3), frequency = 7)", *(pd.Series(X, 2 + np.arange(n, n + 3) / 7) for n in (2, 3))),
    ('ts(c(1, 5, 9), as.Date("2020-03-01"))', dated("2020-03-01", "D"), dated("2020-03-02", "D")),
    ("sort(c(`(Intercept)` = 3, a = 4, b = 1, c = 2))", *(terms(*rows) for rows in (SORTED, SORTED[::-1]))),
    ("ts(c(1, 5, 9), frequency = 12)", dated("2020-11", "MS"), dated("2020-11", "MS", [1, 5, 8])),
    (
        f"cbind(a = {MONTHS}, b = 1)",
        *(dated(start, "MS").to_frame("a").assign(b=1) for start in ("2020-11", "2020")),
    ),
    ('zoo::zoo(c(1, 5, 9), as.Date("2020-01-02") + 0:2)', dated("2020-01-02", "D"), dated("2020-01-03", "D")),
    ("zoo::zoo(c(1, 5, 9), zoo::as.yearmon(2020 + 1:3 / 12))", dated("2020-02", "ME"), dated("2020", "ME")),
    ("zoo::zoo(c(1, 5, 9), c(10, 20, 40))", pd.Series(X, [10, 20, 40]), pd.Series(X, [9, 19, 39])),
    (
        'xts::xts(c(1, 5, 9), as.POSIXct("2020-01-01", "Asia/Tokyo") + 3600 * 0:2)',
        dated("2020", "h", tz="Asia/Tokyo"),
        dated("2020", "h"),
    ),
    (
        'xts::xts(cbind(p = c(1, 5, 9)), as.Date("2020-01-01") + 0:2)',
        *(dated(day, "D").to_frame("p") for day in ("2020", "2021")),
    ),
    ("c(`2020-01-01` = 1, `2020-01-02` = 5, `2020-01-03` = 9)", dated("2020", "D"), dated("2020", "2D")),
    ("setNames(c(1, 5, 9), 2019:2021)", pd.Series(X, [2019, 2020, 2021]), pd.Series(X, [2018, 2019, 2020])),
    ("setNames(c(1, 5, 9), 2019:2021)", dated("2019", "YE"), dated("2020", "YE")),
    ("setNames(c(1, 5, 9), c(4, 6, 8))", pd.Series([5, 1, 9], [6, 4, 8]), pd.Series(X, [5, 7, 9])),
    (
        f"with({R_ROWS}, sapply(split(x, list(g, h), TRUE), sum))",
        *(d.groupby(["g", "h"]).x.sum() for d in (ROWS, RENAMED)),
    ),
    (
        f"with({R_ROWS}, tapply(x, list(g, h), sum))",
        *(d.groupby(["g", "h"]).x.sum() for d in (ROWS, RENAMED)),
    ),
    (f"with({R_ROWS}, table(g, h))", ROWS.value_counts(["g", "h"]), ROWS.value_counts(["h", "g"])),
    (
        f"xtabs(~ g + h, {R_ROWS})",
        pd.crosstab(ROWS.g, ROWS.h).iloc[::-1, ::-1],
        pd.crosstab(ROWS.g, RENAMED.h),
    ),
    (f"aggregate(x ~ g + h, {R_ROWS}, sum)", *(d.groupby(["g", "h"]).sum() for d in (ROWS, RENAMED))),
    (f"dplyr::count({R_ROWS}, h)", ROWS.h.value_counts(ascending=True), RENAMED.h.value_counts()),
    (
        f"dplyr::summarise({R_ROWS}, m = mean(x), .by = g)",
        ROWS.groupby("g").x.mean(),
        ROWS.groupby("h").x.mean(),
    ),
    ("data.frame(a = 1, b = 2)", pd.Series({"b": 2, "a": 1}), pd.Series({"b": 1, "a": 2})),
    ('ordered(c("a", "b"))', pd.Categorical(["a", "b"], ordered=True), pd.Categorical(["a", "b"])),
    ('ordered(c("a", "b"))', *(pl.Series(["a", "b"], dtype=pl.Enum(list(each))) for each in ("ab", "ba"))),
    ("Matrix::Matrix(c(1, 2, 0, 4), 2)", np.array([[1, 0], [2, 4]]), np.array([[1, 2], [0, 4]])),
    ("Matrix::sparseMatrix(1:2, 2:1, x = 3:4)", *(scipy.sparse.csr_array([[0, 3], [n, 0]]) for n in (4, 3))),
    ("Matrix::sparseVector(7, 2, 3)", [0, 7, 0], [7, 0, 0]),
    ('hms::as_hms("10:30:00.5")', dt.time(10, 30, 0, 500000), dt.time(10, 30)),
    ('data.table::as.ITime("10:30")', pl.Series([dt.time(10, 30)]), dt.time(22, 30)),
    ("lubridate::dminutes(c(90, NA))", pd.to_timedelta(["90min", None]), pd.to_timedelta(["90s", None])),
    ('lubridate::hm("1:30")', dt.timedelta(minutes=90), dt.timedelta(seconds=90)),
    ("cut(c(1, 5, 9), c(0, 3, 6, 10))", pd.cut(X, [0, 3, 6, 10]), pd.cut(X, [0, 3, 6, 10], right=False)),
    ("cut(c(1, 5, 9), 3)", pd.cut(X, 3), pd.cut(X, [0.992, 3.6, 6.33, 9])),
    (
        "cut(c(1, 5, 9), c(1, 2000, Inf), include.lowest = TRUE)",
        *(pd.cut(X, [1, n, np.inf], include_lowest=True) for n in (2000, 2010)),
    ),
    (
        "table(cut(c(1, 5, 9), c(0, 3, 10)))",
        *(pd.Series(pd.cut(X, [0, n, 10])).value_counts() for n in (3, 4)),
    ),
    ("t(1:3)", [1, 2, 3], np.array([[1], [2], [3]])),
    ("1:3", np.array([[1, 2, 3]]), np.array([[1, 3, 2]])),
    ("list(x = 1:3, y = 4:6)", np.c_[[1, 2, 3], [4, 5, 6]], np.c_[[4, 5, 6], [1, 2, 3]]),
    ("sapply(1:2, function(i) i * 1:3)", [[1, 2, 3], [2, 4, 6]], np.array([[1, 2, 3], [2, 4, 6]])),
    ('read.csv(text = ",a\n1,5")', *(pd.DataFrame({f"Unnamed: {n}": [1], "a": [5]}) for n in (0, 1))),
    (
        "haven::labelled(c(1, 2, 7, NA), c(low = 1, high = 2))",
        *(pd.Categorical([*two, 7, None]) for two in (["low", "high"], ["high", "low"])),
    ),
    ("haven::labelled(c(1, 2), c(low = 1, high = 2))", [1, 2], [0, 1]),
    ('"data/a.csv"', Path("data") / "a.csv", Path("a.csv")),
    ("bit::as.bit(c(TRUE, FALSE, TRUE))", [True, False, True], [True, False, False]),
    ("rle(c(7, 7, 2))", ([2, 1], [7, 2]), {"lengths": [1, 2], "values": [7, 2]}),
    ("dist(c(1, 5, 9))", pdist(np.c_[X]), squareform(pdist(np.c_[X]))),
    ("summary(c(1, 5, 12))", pd.Series([1, 5, 12]).describe(), pd.Series([1, 5, 12, 0]).describe()),
    (
        "summary(c(1, 5, 12, NA))",
        *(pd.concat([pd.Series([1, 5, 12]).describe(), terms(("NA's", n))]) for n in (1, 2)),
    ),
    (
        "quantile(c(1, 1, 1), c(0.025, 0.5))",
        *(pd.Series([1, 1, 1]).quantile([p, 0.5]) for p in (0.025, 0.05)),
    ),
    ("c(a = 1, b = 2)", pd.Series({"b": 2, "a": 1}), pd.Series({"b": 1, "a": 2})),
    (RANKED, UNRANKED.sort_values(ascending=False), UNRANKED.sort_values()),
    (RANKED, UNRANKED.nlargest(4), UNRANKED),
    (
        COEFFICIENTS,
        *(terms(("x", a), ("C(g)[T.b]", b), ("Intercept", 1.5)) for a, b in ((3.5, 2.5), (2.5, 3.5))),
    ),
    (COEFFICIENTS, *(terms(("x1", a), ("x2", b), ("const", 1.5)) for a, b in ((2.5, 3.5), (3.5, 2.5)))),
    (
        f"cbind({COEFFICIENTS}, 0)",
        *(
            pd.DataFrame({0: terms(("const", 1.5), ("x", a), ("g_b", b)), 1: 0})
            for a, b in ((3.5, 2.5), (2.5, 3.5))
        ),
    ),
]


@pytest.mark.parametrize(("code", "right", "wrong"), CASES, ids=[code for code, _, _ in CASES])
def test_the_right_port_passes_and_the_wrong_one_fails(code, right, wrong):
    result = judged(code, right)
    assert result.verdict == "pass", result.details
    assert judged(code, wrong).verdict == "fail"


@pytest.mark.parametrize(
    ("r", "python"),
    [
        ("(Intercept)", "const"),
        ("gb", "g[T.b]"),
        ("factor(cyl)6", "C(cyl)[T.6.0]"),
        ('relevel(factor(g), ref = "c")b', "C(g, Treatment(reference='c'))[T.b]"),
        ("I(x^2)", "I(x ** 2)"),
        ("I(x^2)", "np.power(x, 2)"),
        ("log(Sepal.Width)", "np.log(Sepal_Width)"),
        ("x:smokerTRUE", "smoker[T.True]:x"),
        ("`a b`", 'Q("a b")'),
    ],
)
def test_a_term_has_one_key_in_either_spelling(r, python):
    assert term_key(r) == term_key(python) != term_key(f"{python}:z")


@pytest.mark.parametrize("names", [("Intercept", "g[T.b]", "x"), ("const", "x1", "x2")])
def test_names_with_row_order_do_not_forgive_swapped_coefficients(names):
    both = frozenset(["names", "row_order"])
    assert judged(COEFFICIENTS, pd.Series([1.5, 2.5, 3.5], names), up_to=both).verdict == "pass"
    assert judged(COEFFICIENTS, pd.Series([1.5, 3.5, 2.5], names), up_to=both).verdict == "fail"


def test_fractions_are_not_called_whole_numbers():
    assert judged("3849870.385", 3849876.146).details == (
        "R 3849870.4   Python 3849876.1   relative difference 1.5e-06 (allowed 1e-09)",
    )
