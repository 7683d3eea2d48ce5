"""The rules of a verdict, on real R values."""

import collections
import datetime as dt
import types
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse

from r_values import judged
from rparity.rules import Accepted, Reference, Tolerance

NAN = float("nan")
CENTRED = [-4.5, -3.5, -2.5, -1.5, 0, 0.5, 1.5, 2.5, 3.5, 4.5]
R_CENTRED = f"c{tuple(CENTRED)}"
NOISY = [value or 1e-15 for value in CENTRED]
MATRIX = 'matrix(1:4, 2, dimnames = list(c("p", "q"), c("a", "b")))'
FRAME = 'data.frame(a = 1:2, b = c("u", "v"))'
NOON = 'as.POSIXct("2021-07-01 12:00", tz = "Europe/Paris")'
Point = collections.namedtuple("Point", "a b")

AGREE = [
    ("1L", 1.0),
    ("c(1, 2)", [1, 2]),
    ("1:3", range(1, 4)),
    ("2.5", np.array([[2.5]])),
    ("2.5", Decimal("2.5")),
    ("1 / 3", 1 / 3 * (1 + 9e-10)),
    ("matrix(1:3)", np.array([1, 2, 3])),
    ("1:3", np.array([[1], [2], [3]])),
    ("matrix(1:6, 2)", [[1, 3, 5], [2, 4, 6]]),
    ("array(1:8, c(2, 2, 2))", np.arange(1, 9).reshape(2, 2, 2, order="F")),
    (MATRIX, pd.DataFrame({"a": [1, 2], "b": [3, 4]}, index=["p", "q"])),
    (MATRIX, np.array([[1, 3], [2, 4]])),
    ("c(1L, NA)", [1, NAN]),
    ("c(1L, NA)", [1, None]),
    ("c(1L, NA)", pd.Series([1, None], dtype="Int64")),
    ("c(1L, NA)", pl.Series([1, None])),
    ("c(NaN, NA, Inf, -Inf)", [NAN, NAN, np.inf, -np.inf]),
    ("c(NaN, NA)", np.ma.array([NAN, 7], mask=[0, 1])),
    ("c(TRUE, NA)", pd.array([True, None], dtype="boolean")),
    ("c(TRUE, NA)", [True, NAN]),
    ('c("a", NA, "NA", "", "\u4e2d")', pd.Series(["a", None, "NA", "", "\u4e2d"])),
    ('c("a", NA)', np.array(["a", NAN], object)),
    ("NA_character_", None),
    ("NA", pd.NA),
    ("NULL", None),
    ("character()", []),
    ('factor(c("b", "a", NA))', ["b", "a", None]),
    ('factor(c("b", "a"), c("b", "a"))', pd.Categorical(["b", "a"], ["b", "a"])),
    ('factor(c("b", "a"), c("b", "a"))', pl.Series(["b", "a"], dtype=pl.Enum(["b", "a"]))),
    ("factor(c(10, 2))", pd.Categorical([10, 2])),
    ("factor(c(1, 0))", np.array([1, 0])),
    ("complex(real = 1, imaginary = 2)", 1 + 2j),
    ("as.raw(c(1, 255))", b"\x01\xff"),
    ("2^53", 2**53),
    ("1e20 + 1e5", 1e20),
    ("c(a = 1, b = 2)", {"b": 2, "a": 1}),
    ("c(a.b = 1)", pd.Series({"a_b": 1})),
    ("rowSums(data.frame(x = c(1:6, 1, 8, 2)))[c(7, 9)]", pd.Series([1, 2], index=[6, 8])),
    ('table(c("a", "b", "a"))', pd.Series(["a", "b", "a"]).value_counts()),
    ("table(c(10, 20, 10))", {10: 2, 20: 1}),
    ("table(c(1, 1, 2), c(5, 6, 6))", pd.crosstab(pd.Series([1, 1, 2]), pd.Series([5, 6, 6]))),
    ('as.Date(c("2021-03-01", NA))', np.array(["2021-03-01", "NaT"], "M8[D]")),
    ('as.Date("2021-03-01")', dt.date(2021, 3, 1)),
    ('as.Date("2021-03-01")', pd.Timestamp("2021-03-01")),
    ('as.Date("2021-03-01")', pl.Series([dt.date(2021, 3, 1)])),
    ('as.Date("2021-03-01")', pd.period_range("2021-03", periods=1, freq="M")),
    (NOON, pd.Timestamp("2021-07-01 10:00", tz="UTC")),
    (f"as.POSIXlt({NOON})", pd.Series(pd.to_datetime(["2021-07-01 12:00"])).dt.tz_localize("Europe/Paris")),
    (f"{NOON} + 0.1", dt.datetime(2021, 7, 1, 10, 0, 0, 100000)),
    ('as.difftime(90, units = "mins")', dt.timedelta(hours=1.5)),
    ('as.difftime(c(2, NA), units = "days")', pd.to_timedelta(["48h", None])),
    (FRAME, pd.DataFrame({"b": ["u", "v"], "a": [1.0, 2.0]}, index=[5, 3])),
    (FRAME, pl.DataFrame({"a": [1, 2], "b": ["u", "v"]})),
    (FRAME, {"a": [1, 2], "b": ["u", "v"]}),
    ("tibble::tibble(a = 1:2, l = list(1, 2:3))", pd.DataFrame({"a": [1, 2], "l": [[1], [2, 3]]})),
    ("data.frame(a = 1:2, b = 3:4)", np.array([[1, 3], [2, 4]])),
    ('read.csv(text = "a b,1\n2,3")', pd.DataFrame({"a b": [2], "1": [3]})),
    ("iris[0, 1:2]", pd.DataFrame({"Sepal.Length": [], "Sepal.Width": []})),
    ('list(1, "a", NULL, list(b = 2:3))', [1, "a", None, {"b": (2, 3)}]),
    ("list(1, 2)", np.array([1, 2])),
    ("list(1:2, 3:4)", np.array([[1, 2], [3, 4]])),
    ("list(a = 1, b = 2)", Point(1, 2)),
    ("as.list(1:2000)", list(range(1, 2001))),
    ("ts(1:3)", [1, 2, 3]),
    (R_CENTRED, NOISY),
    (f"cbind({R_CENTRED}, 1)", np.c_[NOISY, np.ones(10)]),
]

DIFFER = [
    ("1 / 3", 1 / 3 * (1 + 2e-9)),
    ("1e12", 10**12 + 1),
    ("1e12", 1e12 + 1),
    ("2^53", 2**53 + 1),
    ("2^53", np.array([2**53 + 1])),
    ("c(2^63, NA)", pd.Series([2**63 + 1, None], dtype="UInt64")),
    ("c(2^53, 0.5)", [2**53 + 1, 0.5]),
    ("c(2^53, NA)", pl.Series([2**53 + 1, None])),
    ("1e300", 10**400),
    ("1e-20", 0.0),
    ("0", 1e-300),
    ("Inf", 1e308),
    ("Inf", -np.inf),
    ("Inf", NAN),
    ("NA", 0),
    ("NA_integer_", -(2**31)),
    ("NA", True),
    ("NaN", pd.NA),
    ("NA_character_", "NA"),
    ("NA_character_", ""),
    ("c(1, 2)", np.ma.array([1, 2], mask=[0, 1])),
    ("NULL", 0),
    ("NULL", NAN),
    ("0.7", np.array([])),
    ("c(1, 1)", 1),
    ("1:3", [1, 2, 3, 4]),
    ("matrix(1:6, 2)", np.arange(1, 7)),
    ("matrix(1:6, 2)", np.arange(1, 7).reshape(2, 3)),
    ("matrix(0, 0, 2)", np.zeros((0, 3))),
    ('"1"', 1),
    ("1", "1"),
    ('"a.b"', "a_b"),
    ('"a"', "A"),
    ("factor(c(10, 20))", [1, 2]),
    ('factor(c("b", "a"), c("b", "a"))', pd.Categorical(["b", "a"])),
    ('factor("a", c("a", "b"))', pd.Categorical(["a"])),
    ("complex(real = 1, imaginary = 2)", 1.0),
    ("c(a = 1, b = 2)", {"a": 1}),
    ("c(a = 1)", {"a": 1, "b": 2}),
    ("c(1, 2)", {"a": 1, "b": 2}),
    ("list(a = 1, a = 1)", {"a": 1}),
    ("list(a = 1, b = 1)", collections.namedtuple("Other", "a c")(1, 1)),
    ("list(1:3)", [1, 2, 3]),
    ("list()", [1]),
    ("table(c(0.5, 1.5))", pd.Series([1, 1], index=[50, 150])),
    ("c(`2019` = 3, `2020` = 7)", pd.Series([3, 7], index=pd.Index([2020, 2021], name="year"))),
    ("c(`0.05` = 1, `0.1` = 2)", pd.Series([1, 2], index=[0.5, 0.9])),
    ("diag(2)", scipy.sparse.csr_array([[1, 0], [0, 2]])),
    ("list(a = 1)", types.SimpleNamespace(a=2)),
    ("table(c(10, 20))", pd.Series([10, 30]).value_counts()),
    (MATRIX, pd.DataFrame({"a": [1, 2], "c": [3, 4]}, index=["p", "q"])),
    (MATRIX, pd.DataFrame({"b": [3, 4], "a": [1, 2]}, index=["p", "q"])),
    (MATRIX, pd.DataFrame({"a": [1, 2], "b": [3, 4]}, index=["p", "r"])),
    (FRAME, pd.DataFrame({"a": [1, 2]})),
    (FRAME, pd.DataFrame({"a": [1, 2], "b": ["u", "v"], "c": [0, 0]})),
    (FRAME, pd.DataFrame({"a": [2, 1], "b": ["v", "u"]})),
    (FRAME, pd.DataFrame({"a": [1], "b": ["u"]})),
    (FRAME, pd.DataFrame()),
    ("data.frame(row.names = 1:3)", pd.DataFrame(index=[1, 2])),
    ("data.frame(a = 1:2, b = 1:2)", [1, 2]),
    ('data.frame(a = 1, row.names = "p")', pd.DataFrame({"a": [1]}, index=["q"])),
    ('as.Date("1970-01-02")', 1),
    ('as.Date("2021-03-01")', "2021-03-01"),
    (NOON, pd.Timestamp("2021-07-01 12:00")),
    (NOON, pd.Timestamp("2021-07-01 10:00:00.00001", tz="UTC")),
    ('as.difftime(2, units = "days")', dt.timedelta(hours=2)),
    ('as.difftime(2, units = "days")', 2),
    (f"{R_CENTRED}[-1]", NOISY[1:]),
    (f"abs({R_CENTRED})", np.abs(NOISY)),
    (f"setNames({R_CENTRED}, letters[1:10])", NOISY),
    (R_CENTRED, [value or 1e-9 for value in CENTRED]),
    (f"cbind({R_CENTRED}, 0)", np.c_[CENTRED, np.full(10, 1e-15)]),
    ("list(f = sum, a = 1)", {"f": sum, "a": 2}),
]


@pytest.mark.parametrize(("code", "python"), AGREE, ids=[code for code, _ in AGREE])
def test_storage_does_not_matter(code, python):
    result = judged(code, python)
    assert result.verdict == "pass", result.details


@pytest.mark.parametrize(("code", "python"), DIFFER, ids=[code for code, _ in DIFFER])
def test_meaning_matters(code, python):
    result = judged(code, python)
    assert result.verdict == "fail"
    assert result.details


def circular():
    loop = []
    loop.append(loop)
    return loop


@pytest.mark.parametrize(
    ("code", "python", "cause"),
    [
        ("lm(mpg ~ wt, mtcars)", 1, "class lm"),
        ("1", {1}, "set"),
        ("list(f = sum, a = 1)", {"f": sum, "a": 1}, "x$f"),
        ("x <- 1; for (i in 1:200) x <- list(x); x", 1, "100 levels"),
        ("x <- 1; for (i in 1:40) x <- list(x, x); x", 1, "200,000 parts"),
        ("1:1e10", 1, "300,000,000 elements"),
        ("1", range(10**12), "300,000,000 elements"),
        ("1", circular(), "100 levels"),
        ("1", np.timedelta64(1, "M"), "cannot be read"),
    ],
    ids=range(9),
)
def test_what_cannot_be_compared_is_an_error(code, python, cause):
    result = judged(code, python)
    assert result.verdict == "error"
    assert cause in result.details[0]


@pytest.mark.parametrize(
    ("kind", "code", "forgiven", "not_forgiven"),
    [
        ("sign", "cbind(1:2, 3:4)", [[-1, 3], [-2, 4]], [[-1, 3], [2, 4]]),
        ("index_base", "c(3, 1, NA)", [2, 0, None], [2, 1, None]),
        ("sign", "c(a = 0.5, b = 0.3)", {"a": -0.5, "b": -0.3}, {"a": 0.5, "b": -0.3}),
        ("index_base", "list(3, 5)", [2, 4], [2, 5]),
        ("index_base", "c(3, 1)", [3, 1], [4, 2]),
        ("labels", "c(1, 1, 2, 3)", ["b", "b", "a", "c"], ["b", "b", "a", "a"]),
        ("labels", "c(1, 1, 2, 2)", [0, 0, 1, 1], [0, 1, 2, 2]),
        ("labels", "1:3", [1, 2, 3], [7, 8, 9]),
        ("names", "c(a = 1, b = 2)", {"p": 1, "q": 2}, {"p": 2, "q": 1}),
        ("names", FRAME, pd.DataFrame({"b": ["u", "v"], "z": [1, 2]}), pd.DataFrame({"z": [1, 2]})),
        ("row_order", "c(1, 1, 2, NA)", [None, 2, 1, 1], [None, 2, 2, 1]),
        ("row_order", "c(a = 1, b = 2)", pd.Series({"b": 2, "a": 1}), pd.Series({"b": 1, "a": 2})),
        ("row_order", FRAME, {"a": [2, 1], "b": ["v", "u"]}, {"a": [2, 1], "b": ["u", "v"]}),
        ("row_order", "cbind(c(0.3, 0.3), 1:2)", [[0.3, 2], [0.1 + 0.2, 1]], [[2, 0.3], [1, 0.3]]),
    ],
)
def test_up_to_forgives_its_own_kind_and_no_more(kind, code, forgiven, not_forgiven):
    assert judged(code, forgiven, up_to=frozenset([kind])).verdict == "pass"
    assert judged(code, not_forgiven, up_to=frozenset([kind])).verdict == "fail"


def test_row_order_keeps_rows_whole():
    def verdict(code, python, *more):
        return judged(code, python, up_to=frozenset(["row_order", *more]), tolerance=Tolerance(1e-3)).verdict

    assert (
        verdict(
            'tibble::tibble(k = c("a", "b"), v = list(1:3, 4:6))',
            {"k": ["b", "a"], "v": [[1, 2, 3], [4, 5, 6]]},
        )
        == "error"
    )
    assert (
        verdict("data.frame(x = c(1.00001, 1.00002), id = 1:2)", {"x": [1.00002, 1.00001], "id": [1, 2]})
        == "pass"
    )
    groups = "data.frame(g = c(1, 1, 2), x = c(0.1, 0.2, 0.3))"
    assert verdict(groups, {"g": [0, 5, 5], "x": [0.3, 0.1, 0.2]}, "labels") == "pass"
    assert verdict(groups, {"g": [5, 5, 0], "x": [0.3, 0.1, 0.2]}, "labels") == "fail"


def test_only_a_values_own_rtol_or_an_atol_loosens_whole_numbers():
    assert judged("1000", 1001, tolerance=Tolerance(rtol=0.01)).verdict == "fail"
    assert judged("1000", 1001, tolerance=Tolerance(rtol=0.01, whole_numbers_exact=False)).verdict == "pass"
    assert judged("1000", 1001, tolerance=Tolerance(atol=1)).verdict == "pass"


@pytest.mark.parametrize(
    ("number", "reference", "verdict"),
    [
        (177.36474, Reference("177.3647"), "pass"),
        (177.36476, Reference("177.3647"), "fail"),
        (0.2384, Reference("23.8%"), "pass"),
        (0.2386, Reference("23.8%"), "fail"),
        (1.54, Reference("1.5"), "pass"),
        (1.54, Reference("1.50"), "fail"),
        (0.15, Reference("0.2"), "pass"),
        (2.24e-16, Reference("2.2e-16"), "pass"),
        (2.26e-16, Reference("2.2e-16"), "fail"),
        (101.5, Reference("100.0", rtol=0.02), "pass"),
        (100.01, Reference("100", atol=0.001), "fail"),
        (1.0, Reference(("1", "1")), "fail"),
    ],
)
def test_a_published_number_holds_to_half_its_last_digit(number, reference, verdict):
    assert judged(repr(number), number, reference=reference).verdict == verdict


def test_each_side_is_held_to_the_published_number():
    loose = {"tolerance": Tolerance(rtol=0.1), "reference": Reference("1.50")}
    assert judged("1.5", 1.52, **loose).details == ("Python gives 1.52; published: 1.50",)
    assert judged("1.52", 1.5, **loose).details == ("R gives 1.52; published: 1.50",)
    assert judged("NA_real_", NAN, **loose).verdict == "fail"


def test_an_accepted_difference_fails_once_it_grows_or_disappears():
    known = Accepted("another solver", Tolerance(rtol=0.01))
    within, grown, gone = (judged("1.5", number, accepted=known) for number in (1.505, 1.6, 1.5))
    assert (within.verdict, within.accepted) == ("pass", "another solver")
    assert (grown.verdict, gone.verdict) == ("fail", "fail")
    assert "grown" in grown.details[0]
    assert "disappeared" in gone.details[0]
    assert judged("1.5", [1.5, 1.5], accepted=known).verdict == "fail"


@pytest.mark.parametrize(
    ("code", "x"),
    [
        ("list(a = list(1, `b c` = c(5, 7.5)))", {"a": [1, np.array([5, 8.5])]}),
        ("data.frame(k = 1:2, v = c(5, 7.5))", pd.DataFrame({"v": [5, 8.5], "k": [1, 2]}, index=[9, 0])),
        ("matrix(c(1, 2, 7.5, 4), 2)", [[1, 8.5], [2, 4]]),
        ("matrix(c(1, 2, 7.5, 4), 2)", pd.DataFrame([[1, 8.5], [2, 4]])),
        ("c(a = 1, b = 7.5)", {"b": 8.5, "a": 1}),
        ("data.frame(k = 1:2, v = c(5, 7.5))", np.array([[1, 5], [2, 8.5]])),
    ],
)
def test_the_path_of_a_difference_can_be_pasted(code, x):
    from oracle import r

    r_path, _, python_path = judged(code, x).details[-1].split("   ")[0].partition(" (Python: ")
    assert r(f"x <- {code}; {r_path}") == 7.5
    assert eval(python_path.removesuffix(")")) == 8.5
