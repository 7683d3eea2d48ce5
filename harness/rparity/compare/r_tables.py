"""Models that R shows as plain data: broom's frames, a matrix of coefficients, gbm's summary."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from rparity.compare.p_values import are_normal
from rparity.values.model import Array, Frame, Model, Part, Value, plain

# The part that each column is. A column for None follows from the others, or is no part of a model.
# A table with any further column holds more than a model does, and so is not read.
_COEFFICIENTS = {
    **dict.fromkeys(("estimate", "Estimate"), "coefficients"),
    **dict.fromkeys(("std.error", "Std. Error"), "std.error"),
    **dict.fromkeys(("statistic", "t value", "z value"), "t.value"),
    **dict.fromkeys(("p.value", "Pr(>|t|)", "Pr(>|z|)"), "p.values"),
    "conf.low": "conf.low",
    "conf.high": "conf.high",
    "term": None,
}
_GLANCE = {
    **{name: name for name in ("r.squared", "adj.r.squared", "sigma", "deviance", "df.residual")},
    "statistic": "fstatistic",
    "p.value": "f.p.value",
    **dict.fromkeys(("df", "logLik", "AIC", "BIC", "nobs")),
}
_TEST = {
    **{name: name for name in ("statistic", "p.value", "estimate")},
    "parameter": "df",
    "conf.int": "conf.int",
    **dict.fromkeys(("estimate1", "estimate2", "method", "alternative")),
}
_Z_TEST = "the fit behind a z test stops short of its optimum"


def read_r_table(r: Value, family: str) -> Model | None:
    """R's table as a model of this family, if it has the columns of one."""
    columns = _columns(r)
    if family == "test" and "method" in columns:
        if {"conf.low", "conf.high"} <= columns.keys():
            columns["conf.int"] = plain(
                "number", np.append(columns.pop("conf.low").data, columns.pop("conf.high").data)
            )
        return _model(columns, _TEST, family, ("p.value",), ("statistic", "estimate"))
    if family == "gbm":
        return _model(columns, {"var": None, "rel.inf": "rel.inf"}, family, ("rel.inf",))
    if family != "fit":
        return None
    if "r.squared" in columns:
        return _model(columns, _GLANCE, family, ("r.squared",), ("sigma",))
    model = _model(columns, _COEFFICIENTS, family, ("coefficients",), ("std.error",))
    return model and _with_tolerances(model)


def _columns(table: Value) -> dict[str, Array]:
    if isinstance(table, Array) and table.data.ndim == 2 and table.labels[1] is not None:
        return {
            name: Array(table.kind, table.data[:, at], table.missing[:, at], table.labels[:1])
            for at, name in enumerate(table.labels[1].tolist())
        }
    if not isinstance(table, Frame) or not table.names:
        return {}
    columns = {
        name: each for name, each in zip(table.names, table.columns, strict=True) if isinstance(each, Array)
    }
    terms = columns["term"].data if "term" in columns else table.row_labels
    is_whole = len(columns) == len(table.columns)
    return {name: replace(each, labels=(terms,)) for name, each in columns.items() if is_whole}


def _model(
    columns: Mapping[str, Array], names: Mapping[str, str | None], family: str, *core: tuple[str, ...]
) -> Model | None:
    if not columns.keys() <= names.keys():
        return None
    parts = tuple(Part(name, column) for header, column in columns.items() if (name := names[header]))
    model = Model("table", parts, core, family)
    return model if all(any(map(model.part, group)) for group in core) else None


def _with_tolerances(model: Model) -> Model:
    """Those of `coeftest`, which is such a table too."""
    numbers = {part.name: part.value.data for part in model.parts if isinstance(part.value, Array)}
    scales = dict.fromkeys(("coefficients", "conf.low", "conf.high"), numbers["std.error"]) | {
        "t.value": np.ones(1)
    }
    is_iterative = {"t.value", "p.values"} <= numbers.keys() and are_normal(
        numbers["p.values"], np.abs(numbers["t.value"])
    )
    if is_iterative:
        scales["p.values"] = numbers["p.values"] * (1 + np.abs(numbers["t.value"])) ** 2

    def held(part: Part) -> Part:
        rtol = 1e-5 if part.name == "coefficients" else 1e-3
        part = replace(part, scale=scales.get(part.name))
        return replace(part, rtol=rtol, reason=_Z_TEST) if is_iterative else part

    return replace(model, parts=tuple(map(held, model.parts)))
