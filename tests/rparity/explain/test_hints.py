import numpy as np
import pandas as pd
import pytest

from r_values import judged, r_value
from rparity.explain.hints import as_keywords
from rparity.judging.value import Case, judge_value
from rparity.rules import Request, Rule, Selector, Tolerance
from rparity.values.from_python import from_python

X = np.array([4.2, 5.9, 3.1, 7.4, 6.6, 5.0, 9.3])
R_X = f"c{tuple(X.tolist())}"
GRID = np.arange(1, 7).reshape(2, 3, order="F")


def hints(code, python, **rule):
    result = judged(code, python, inputs=[("data", R_X), ("grid", "matrix(1:6, 2)")], **rule)
    assert result.verdict == "fail"
    return " ".join(result.hints)


@pytest.mark.parametrize(
    ("code", "python", "expected"),
    [
        (f"sd({R_X})", X.std(), "sqrt(6/7)"),
        (f"var({R_X})", X.var(), "Python / R = 6/7"),
        (f"scale({R_X})", (X - X.mean()) / X.std(), "sqrt(7/6)"),
        (R_X, X * 2.54, "Python / R = 2.54 throughout"),
        ("0.238", 23.8, "percentage"),
        (f"log({R_X})", np.log10(X), "log10"),
        (R_X, X + 273.15, "Python - R = 273.15"),
        (R_X, -X, "x=sign"),
        ("matrix(1:6, 2)", GRID.T, "transpose"),
        ("matrix(1:6, 2)", np.arange(1, 7).reshape(2, 3), 'order="F"'),
        ("1:6", GRID.ravel(), 'order="F"'),
        (R_X, np.sort(X), "x=row_order"),
        ("data.frame(a = 1:3, b = 4:6)", pd.DataFrame({"a": [3, 1, 2], "b": [6, 4, 5]}), "x=row_order"),
        ("c(1, 1, 2, 2, 3, 3, 3)", [2, 2, 0, 0, 1, 1, 1], "x=labels"),
        ("c(3, 1, 7)", [2, 0, 6], "x=index_base"),
        ("c(`(Intercept)` = 1.5, a = 2)", pd.Series({"start": 1.5, "a": 2}), "x=names"),
        ('as.POSIXct("2021-01-01", tz = "Asia/Kolkata")', pd.Timestamp("2021-01-01"), "+5.5 h"),
        ("c(1, NA)", [1, 0], "skipna=False"),
        ("2.5", np.nan, "np.nanmean"),
        ('c("a", "")', ["a", None], "keep_default_na"),
        ("c(1, 2)", [1, 2, np.nan], "drop NA"),
        ('data.frame(g = c("a", NA), n = 1:2)', pd.DataFrame({"g": ["a"], "n": [1]}), "dropna=False"),
        ('as.Date(c("2024-01-11", "2024-02-02"))', pd.to_datetime(["2024-11-01", "2024-02-02"]), "swapped"),
        ('factor(c("a", "B"))', pd.Categorical(["a", "B"]), "capitals first"),
        ("c(0.1, 0.2, 0.3, 0.7)", [0.2, 0.2, 0.4, 0.7], "rexact.round()"),
        (R_X, X.astype(np.float32), "single precision"),
        (f"sd({R_X}) * sqrt(6 / 4)", X.std(), "the other by n - 3"),
        (f"mad({R_X})", 1.5 / 0.6744897501960817, "rounded 1.4826"),
        (R_X, X[:-1], "Python lacks the last element"),
        (f"{R_X}[-(1:2)]", X, "R lacks the first 2 elements"),
        ("dist(c(1, 2, 4))", [[0, 1, 3], [1, 0, 2], [3, 2, 0]], "triangle"),
        ("factor(c(10, 30, 20))", [0, 2, 1], "codes, counted from 0"),
        ("c(`2019` = 1.5, `2020` = 2)", pd.Series({2020: 1.5, 2021: 2}), "other keys"),
        ("0", 3e-17, "--atol 1e-16"),
    ],
)
def test_a_known_cause_is_named(code, python, expected):
    assert expected in hints(code, python)


@pytest.mark.parametrize(
    ("code", "python", "source"),
    [
        (R_X, X * (1 + 3e-7 * np.sin(X)), ""),
        ("12", 11, ""),
        ("c(4, 7)", [3, 6], "counts <- table(g)"),
        ("c(1, 1, 2, 2, 7, 7, 7)", [6, 6, 0, 0, 5, 5, 5], "day <- wday(when)"),
        (R_X, -X, "change <- after - before"),
        ("c(3e-11, 5e-16)", [4e-11, 6e-16], ""),
    ],
)
def test_no_hint_offers_to_hide_what_may_be_a_bug(code, python, source):
    case = Case(
        Request("x", Selector("x"), Selector("x"), Rule()), r_value(code), from_python(python), source=source
    )
    result = judge_value(case)
    assert (result.verdict, [hint for hint in result.hints if "--" in hint]) == ("fail", [])


def test_whole_numbers_under_a_loose_rtol_are_explained():
    assert "Whole numbers must be equal" in hints("1000", 1003, tolerance=Tolerance(rtol=0.01))


@pytest.mark.parametrize(
    ("code", "python"),
    [
        ("51", 60),
        ("0.7", 0.6),
        ("2", 3),
        ("8.8", 8.9),
        ("0.9536", 0.7027),
        ('"a"', "b"),
        (R_X, np.r_[X[:-1], 1.234]),
        (R_X, np.r_[X[:-1], X[-1] * (1 + 1e-6)]),
        ('rep(c("a", "b"), each = 10)', ["b", *"a" * 9, *"b" * 9, "a"]),
        ("c(1, 2, 3, 4)", [1, 2, 3, 9]),
        ('as.Date("2021-01-01")', pd.Timestamp("2021-01-02")),
    ],
)
def test_no_hint_without_evidence(code, python):
    assert hints(code, python) == ""


def test_unrelated_numbers_get_no_hint():
    random = np.random.default_rng(0)
    for size in [1, 2, 3, 12] * 25:
        r, python = random.normal(size=(2, size)).tolist()
        assert hints(f"c({', '.join(map(repr, r))})", python) == ""


def test_under_pytest_hints_name_keys_and_not_flags():
    assert as_keywords("Leave it out with --ignore 'a.ipynb:cell 2'.").endswith('ignore=["a.ipynb:cell 2"].')
    assert as_keywords("Try --same-draws, or --rtol 0.01.") == "Try same_draws, or rtol=0.01."
