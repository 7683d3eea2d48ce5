"""Models that Python keeps as plain data: statsmodels' tables, a linkage, the pair that curve_fit returns."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from rparity.compare.containers import as_matrix
from rparity.compare.reshaping import transposed
from rparity.values.model import Array, Frame, Items, Model, Part, Value, plain

Parts = dict[str, Value]

# R's name for each column of anova_lm, AnovaRM and acorr_ljungbox, and of summary2 and summary_frame.
_TEST_COLUMNS = {
    "statistic": ("F", "F Value", "lb_stat"),
    "p.value": ("PR(>F)", "Pr(>F)", "Pr > F", "lb_pvalue"),
    "df": ("df", "df_diff"),
    "sum.sq": ("sum_sq", "ss_diff"),
    "mean.sq": ("mean_sq",),
    "res.df": ("df_resid",),
    "rss": ("ssr",),
}
_COEFFICIENT_COLUMNS = {
    "coefficients": ("Coef.", "coef"),
    "std.error": ("Std.Err.", "std err"),
    "t.value": ("t", "z"),
    "p.values": ("P>|t|", "P>|z|"),
}
_TRUTH = re.compile(r"^(?!.*pred).*(reference|actual|observed|true|truth)")


def read_as(r: Model, python: Value) -> Model | None:
    """Python's data as a model of the family of R's, if it has the layout of one."""
    parts = _READERS[r.family](r, python) if r.family in _READERS else None
    return Model("value", tuple(Part(*each) for each in parts.items()), family=r.family) if parts else None


def _numbers(value: Value, dimensions: int) -> Array | None:
    return (
        value
        if isinstance(value, Array) and (value.kind, value.data.ndim) == ("number", dimensions)
        else None
    )


def _columns(table: Value, spellings: Mapping[str, Sequence[str]]) -> dict[str, Array]:
    if not isinstance(table, Frame):
        return {}
    columns = dict(zip(table.names or (), table.columns, strict=False))
    return {
        name: replace(column, labels=(table.row_labels,))
        for name, headers in spellings.items()
        for header in headers
        if header in columns and (column := _numbers(columns[header], 1))
    }


def _tests(r: Model, python: Value) -> Parts | None:
    columns = _columns(python, _TEST_COLUMNS)
    if not {"statistic", "p.value"} <= set(columns):
        return None
    tested = np.flatnonzero(~columns["p.value"].gaps)
    rest = np.flatnonzero(columns["p.value"].gaps)
    parts: Parts = {name: column.take(tested) for name, column in columns.items()}
    if "rss" in columns:  # a row for each of several fits
        return parts | {name: columns[name] for name in ("rss", "res.df") if name in columns}
    of_residuals = (name for name in ("df", "sum.sq", "mean.sq") if name in columns and len(rest) == 1)
    return parts | {f"residual.{name}": columns[name].take(rest) for name in of_residuals}


def _fit(r: Model, python: Value) -> Parts | None:
    if isinstance(python, Items) and len(python.items) == 2 and not python.names:
        estimates, covariances = _numbers(python.items[0], 1), _numbers(python.items[1], 2)
        if estimates and covariances and covariances.data.shape == estimates.data.shape * 2:
            return {
                "coefficients": estimates,
                "std.error": plain("number", np.abs(covariances.data.diagonal()) ** 0.5),
            }
    if isinstance(python, Items) and {"x", "cost", "optimality"} <= set(names := python.names or ()):
        return {"coefficients": python.items[names.index("x")]}  # of least_squares
    columns: Parts = dict(_columns(python, _COEFFICIENT_COLUMNS))
    return columns if {"coefficients", "std.error"} <= set(columns) else None


def _linkage(r: Model, python: Value) -> Parts | None:
    if (merges := _numbers(python, 2)) is None or merges.data.shape[1] != 4:
        return None
    return {"merge": plain("number", merges.data[:, :2]), "height": plain("number", merges.data[:, 2])}


def _correlations(r: Model, python: Value) -> Parts | None:
    if (values := _numbers(python, 1)) is None or len(values.data) < 2:
        return None
    starts_at_lag_zero = abs(values.data[0] - 1) < 1e-12
    return {"acf": replace(values, labels=(None,)).take(np.arange(starts_at_lag_zero, len(values.data)))}


def _solution(r: Model, python: Value) -> Parts | None:
    number = _numbers(python, 1)
    return {r.parts[0].name: number} if number and number.data.size == 1 else None


def _integral(r: Model, python: Value) -> Parts | None:
    """scipy's quad gives the value and a bound on its error."""
    numbers = _numbers(python, 1)
    is_pair = numbers and numbers.data.size == 2 and 0 <= numbers.data[1] < 1e-3
    return {"value": numbers.take(np.arange(1))} if numbers and is_pair else None


def _confusion(r: Model, python: Value) -> Parts | None:
    """caret has the predictions in rows, and scikit-learn the truth."""
    if (counts := _counts(r, python)) is None:
        return None
    is_turned = _TRUTH.search(_row_meaning(python)) or is_turned_on_trust(r, python)
    return {"table": transposed(counts) if is_turned else counts}


def is_turned_on_trust(r: Model, python: Value) -> bool:
    """Whether a confusion table agrees only if its rows are the truth, which it does not say."""
    if r.family != "confusion" or (counts := _counts(r, python)) is None:
        return False
    ours, meaning = r.parts[0].value, _row_meaning(python)
    assert isinstance(ours, Array)
    if _TRUTH.search(meaning) or "pred" in meaning:
        return False
    return np.array_equal(counts.data.T, ours.data) and not np.array_equal(counts.data, ours.data)


def _counts(r: Model, python: Value) -> Array | None:
    ours = r.parts[0].value
    assert isinstance(ours, Array)
    return as_matrix(python, like=ours) if isinstance(python, Frame) else _numbers(python, 2)


def _row_meaning(table: Value) -> str:
    return " ".join(table.keys.names or ()).lower() if isinstance(table, Frame) and table.keys else ""


_READERS: dict[str, Callable[[Model, Value], Parts | None]] = {
    "test": _tests,
    "fit": _fit,
    "hclust": _linkage,
    "acf": _correlations,
    "power": _solution,
    "integral": _integral,
    "confusion": _confusion,
}
