"""Numbers that agree under labels, or in an order, that may be wrong: never a pass, and always a remedy."""

import numpy as np
import pandas as pd
import pytest

from r_values import judged
from rparity.rules import Accepted, Tolerance

X = [1.5, 5.5, 9.5]
MANY = np.arange(60) + 0.5
ROWS = pd.DataFrame({"g": list("aabb"), "h": list("uvuv"), "x": [1.5, 2.5, 3.5, 9.5]})
R_ROWS = 'data.frame(g = c("a", "a", "b", "b"), h = c("u", "v", "u", "v"), x = c(1.5, 2.5, 3.5, 9.5))'
BY_KEYS = ROWS.set_index(["g", "h"])


def series(start, frequency):
    return f"ts(c(1.5, 5.5, 9.5), {start}, frequency = {frequency})"


def dated(start, frequency):
    return pd.Series(X, pd.date_range(start, periods=3, freq=frequency))


ORDERS = [
    ("sort(c(a = 2, b = 1))", pd.Series({"b": 1, "a": 2}), pd.Series({"a": 2, "b": 1})),
    ("sort(c(a = 1, b = 2, c = 3))", {"a": 1, "b": 2, "c": 3}, {"c": 3, "b": 2, "a": 1}),
    (
        "x <- c(a = 1, b = -5, c = 3); x[order(-abs(x))]",
        pd.Series({"b": -5, "c": 3, "a": 1}),
        pd.Series({"c": 3, "a": 1, "b": -5}),
    ),
    ("sort(c(a = 1, b = 1, c = 3))", pd.Series([1, 1, 3], list("bac")), pd.Series([1, 3, 1], list("bca"))),
    (f"dplyr::arrange({R_ROWS}, g, -x)", BY_KEYS.iloc[[1, 0, 3, 2]], BY_KEYS),
]
LABELS = [
    ("setNames(c(1.5, 5.5, 9.5), c(4, 6, 8))", pd.Series(X, [4, 6, 8]), pd.Series(X, [3, 5, 7])),
    ("setNames(0:59 + 0.5, 11:70)", pd.Series(MANY, range(11, 71)), pd.Series(MANY, range(15, 75))),
    (
        "sapply(split(c(1.5, 5.5, 9.5), 1:3), sum)",
        *(pd.Series(X).groupby(np.arange(n, n + 3)).sum() for n in (1, 2)),
    ),
    ("table(c(4, 6, 6))", pd.Series([1, 2], [4, 6]), pd.Series([1, 2], [1, 2])),
    (series("c(2020, 2)", 252), pd.Series(X), dated("2020-01-06", "B")),
    (series("c(1, 5)", 24), pd.Series(X), dated("2020-01-01 09:00", "h")),
    (series("c(2, 3)", 7), pd.Series(X, [9, 10, 11]), pd.Series(X, [10, 11, 12])),
    (series("c(2020, 10)", 52), dated("2020-03-02", "7D"), dated("2020-03-15", "7D")),
]


@pytest.mark.parametrize(
    ("code", "right", "doubtful", "remedy"),
    [(*case, "row_order") for case in ORDERS] + [(*case, "names") for case in LABELS],
    ids=[case[0] for case in ORDERS + LABELS],
)
def test_a_doubtful_port_is_not_judged_until_it_is_forgiven(code, right, doubtful, remedy):
    assert judged(code, right).verdict == "pass"
    result = judged(code, doubtful)
    assert result.verdict == "error"
    assert f"up_to {remedy}" in result.details[0]
    assert judged(code, doubtful, up_to=frozenset([remedy])).verdict == "pass"


def test_row_numbers_raise_no_doubt():
    code = "rowSums(data.frame(x = c(0, 1.5, 0, 5.5, 9.5))[c(2, 4, 5), , drop = FALSE])"
    assert judged(code, pd.Series(X, [1, 3, 4])).verdict == "pass"
    assert judged(series(1, 7), dated("2020-01-01", "D")).verdict == "pass"


def test_a_summary_needs_its_count_of_missing_values():
    result = judged("summary(c(1, 5, 12, NA))", pd.Series([1, 5, 12, None]).describe())
    assert result.verdict == "error"
    assert "isna().sum()" in result.details[0]


def test_a_variable_that_was_sorted_earlier_keeps_its_order(project):
    original = "shares <- sort(c(a = 2, b = 1) / 7)\nprint(shares)"
    port = "import pandas as pd\nshares = pd.Series({'a': 2, 'b': 1}) / 7\nprint(shares)"
    assert project.check(original, port).verdicts == {"shares": "error"}


def test_values_that_a_loop_shows_have_no_noise_floor(project):
    original = "for (i in -5:5) { y <- i * 1e6 / 7 + 1e-8; print(y) }"
    port = "for i in range(-5, 6):\n    y = i * 1e6 / 7 + 2e-8\n    print(y)"
    assert project.check(original, port).status == 1


def test_results_in_pandas_layout_are_found_by_value(project):
    original = """
        d <- data.frame(month = c(5, 5, 6, 7), x = c(1, 2, 9, 4) / 7)
        aggregate(x ~ month, d, mean)
        summary(d$x * 3)
    """
    port = """
        import pandas as pd
        d = pd.DataFrame({"month": [5, 5, 6, 7], "x": [1 / 7, 2 / 7, 9 / 7, 4 / 7]})
        print(d.groupby("month").mean())
        print((d.x * 3).describe())
    """
    assert project.check(original, port).status == 0


@pytest.mark.parametrize(("share", "status"), [(0.5, 0), (0.3, 2)])
def test_another_quantile_does_not_pass_for_the_median_survival(project, share, status):
    original = "km <- survival::survfit(survival::Surv(11 + 12 * 0:6) ~ 1, conf.type = 'none')\nkm"
    port = f"""
        from statsmodels.duration.survfunc import SurvfuncRight
        km = SurvfuncRight([11, 23, 35, 47, 59, 71, 83], [1] * 7)
        print(km.quantile({share}))
    """
    assert project.check(original, port).status == status


def test_an_accepted_difference_does_not_settle_a_doubt():
    accepted = Accepted("Rounded.", Tolerance(0.1, whole_numbers_exact=False))
    code = "sort(c(a = 2.5, b = 1.5))"
    assert judged(code, pd.Series({"b": 1.5, "a": 2.51}), accepted=accepted).verdict == "pass"
    assert judged(code, pd.Series({"a": 2.51, "b": 1.5}), accepted=accepted).verdict != "pass"
