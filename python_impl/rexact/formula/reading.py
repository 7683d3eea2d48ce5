"""The one way in which a model reads its training data: a formula and data, or x and y."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from rexact.errors import NotPortedError, RexactError
from rexact.formula.evaluation import Memory, evaluate
from rexact.formula.frames import Design, Frame, check_named, total_offset
from rexact.formula.rows import Missing, complete_rows, positions_of
from rexact.formula.syntax import Expression, parse
from rexact.formula.tables import Table
from rexact.formula.terms import terms_of
from rexact.formula.variables import Variable, variable_of
from rexact.kernels.arrays import Ints
from rexact.keywords import known_keywords
from rexact.vectors import doubles

Feature = Literal["offset", "matrix response"]


def frame_of(
    formula_or_x: Any,
    data_or_y: Any,
    missing: Missing | None = None,
    drop_unused: bool = False,
    subset: Any = None,
    *,
    weights: Any = None,
    offset: Any = None,
    takes: Sequence[Feature] = (),
) -> Frame:
    """The rows and variables of a model.

    Unless `missing` is given, a formula omits incomplete rows, and x and y refuse them. `weights` and
    `offset` have a value for each row before `subset` applies, or are an expression in the data's columns,
    such as "log(years)". A model names in `takes` the features that it heeds, and the others are refused.
    """
    if isinstance(formula_or_x, str):
        table = Table(data_or_y)
        design, unused = _formula_design(formula_or_x, table)
    else:
        table = Table(formula_or_x)
        design, unused = _xy_design(table, data_or_y, "matrix response" in takes), []
    if design.response.values.ndim > 1 and "matrix response" not in takes:
        raise RexactError(f"The response must be one column, and {design.response.name} is a matrix.")
    if (design.offsets or offset is not None) and "offset" not in takes:
        raise NotPortedError("This model does not support offset().")
    if isinstance(offset, str):
        design = design._replace(
            offsets=(*design.offsets, Expression("call", "offset", (_parsed(offset, table),), ("",)))
        )
    offsets = [evaluate(node, table, design.memory) for node in design.offsets]
    if offset is not None and not isinstance(offset, str):
        offsets.append(_per_row("offset", offset, table))
    given_weights = [] if weights is None else [_per_row("weights", weights, table)]

    missing = missing or ("fail" if design.formula is None else "omit")
    is_clean = table.block is not None and not np.isnan(table.block).any()
    checked = [design.response, *(() if is_clean else design.predictors), *unused, *offsets, *given_weights]
    rows = _rows_used(checked, subset, missing)
    frame = Frame(
        design,
        design.response,
        design.predictors,
        table.size,
        None,
        table.block,
        given_weights[0].values if given_weights else None,
        total_offset(offsets),
    )
    return _finished(frame if rows is None else frame.take(rows), drop_unused)


def model_frame(
    formula: str, data: Any, missing: Missing = "omit", drop_unused: bool = False, subset: Any = None
) -> Frame:
    if not isinstance(formula, str):
        raise RexactError(f"The formula must be a string such as 'y ~ x', not {type(formula).__name__}.")
    return frame_of(formula, data, missing, drop_unused, subset)


def xy_frame(
    x: Any, y: Any, missing: Missing = "fail", drop_unused: bool = False, subset: Any = None
) -> Frame:
    """The frame of `y ~ .`, for predictors and a response that come apart."""
    if isinstance(x, str):
        raise RexactError(f"x must be a DataFrame, a dict or a matrix, not the string {x!r}.")
    return frame_of(x, y, missing, drop_unused, subset)


def given_pair(function: str, formula: Any, data: Any, x: Any, y: Any) -> tuple[Any, Any]:
    """For `frame_of`, from a model's arguments. x and y may also come in the places of the other two."""
    if (formula is None) == (x is None) or (data is None) == (y is None):
        raise RexactError(f"{function}() needs a formula and data, or x and y.")
    return x if formula is None else formula, y if data is None else data


def without_storage_flags(function: str, x: Any, y: Any, keeps_y: bool) -> tuple[Any, Any]:
    """In R's lm and glm, `x` and `y` are flags that say what the fit keeps. R's defaults are accepted."""
    flags = {name: value for name, value in (("x", x), ("y", y)) if isinstance(value, bool | np.bool_)}
    known_keywords(function, flags, (), {"x": False, "y": keeps_y})
    return None if "x" in flags else x, None if "y" in flags else y


def check_subset_has_formula(function: str, formula_or_x: Any, subset: Any) -> None:
    """For the models whose x-and-y form in R takes no subset, and says nothing when it gets one."""
    if subset is not None and not isinstance(formula_or_x, str):
        raise RexactError(
            f"{function}() takes subset only with a formula. With x and y, R ignores it: "
            "choose the rows yourself."
        )


def _formula_design(formula: str, table: Table) -> tuple[Design, list[Variable]]:
    """A design whose variables still have their values, and the variables that the formula removes."""
    check_named(table)
    terms = terms_of(formula, table.names)
    memory: Memory = {}
    response = evaluate(terms.response, table, memory)
    predictors = tuple(evaluate(node, table, memory) for node in terms.predictors)
    design = Design(
        formula, response, predictors, terms.predictors, terms.terms, terms.intercept, memory, terms.offsets
    )
    return design, [evaluate(node, table, memory) for node in terms.unused]


def _xy_design(table: Table, y: Any, takes_matrix: bool) -> Design:
    if takes_matrix and getattr(y, "shape", ())[1:] == (2,):
        response = Variable("y", "numeric", doubles("y", y))
    else:
        response = variable_of("y", y)
    if len(response.values) != table.size:
        raise RexactError(f"x has {table.size} rows, but y has {len(response.values)} values.")
    expressions = tuple(Expression("name", name) for name in table.names) if table.is_named else ()
    terms = tuple((i,) for i in range(len(table.names)))
    return Design(None, response, table.variables(), expressions, terms, True, {})


def _parsed(expression: str, table: Table) -> Expression:
    return Expression("name", expression) if expression in table else parse(expression)


def _per_row(name: str, given: Any, table: Table) -> Variable:
    is_expression = isinstance(given, str)
    variable = evaluate(_parsed(given, table), table, {}) if is_expression else variable_of(name, given)
    if not variable.is_numeric or variable.values.ndim > 1:
        raise RexactError(f"{name} must be one column of numbers, not of {variable.kind} values.")
    if len(variable.values) != table.size:
        raise RexactError(f"{name} has {len(variable.values)} values, but the data have {table.size} rows.")
    return variable._replace(name=name)


def _rows_used(variables: list[Variable], subset: Any, missing: Missing) -> Ints | None:
    size = len(variables[0].values)
    if subset is None:
        rows = complete_rows(variables, missing)
    else:
        chosen = positions_of(subset, size)
        complete = complete_rows([variable.take(chosen) for variable in variables], missing)
        rows = chosen if complete is None else chosen[complete]
    if (size if rows is None else len(rows)) == 0:
        raise RexactError("The data have no complete rows to fit.")
    return rows


def _finished(frame: Frame, drop_unused: bool) -> Frame:
    """Settles the levels, and leaves the design without values, so that a fit does not hold its data."""
    response, predictors = frame.response, frame.predictors
    if drop_unused or frame.rows is not None:
        response = _with_model_levels(response, drop_unused)
        predictors = tuple(_with_model_levels(variable, drop_unused) for variable in predictors)
    emptied = tuple(map(Variable.without_values, predictors))
    design = Design(frame.design.formula, response.without_values(), emptied, *frame.design[3:])
    return Frame(design, response, predictors, *frame[3:])


def _with_model_levels(variable: Variable, drop_unused: bool) -> Variable:
    """Strings become a factor only once the rows are chosen, and a logical always has both levels."""
    if variable.kind == "character" or (drop_unused and variable.kind in ("factor", "ordered")):
        return variable.without_unused_levels()
    return variable
