"""R's model frame: the variables of a model on the rows that it uses."""

import functools
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from rexact.errors import RexactError
from rexact.formula.evaluation import Memory, evaluate
from rexact.formula.matrices import Layout, Shape, layout_of, transposed_matrix
from rexact.formula.rows import Missing, complete_rows, positions_of
from rexact.formula.syntax import Node, quoted
from rexact.formula.tables import Table
from rexact.formula.terms import terms_of
from rexact.formula.variables import Kind, Variable, variable_of
from rexact.kernels.arrays import Doubles, Ints


class Design(NamedTuple):
    """What a fitted model must remember to read new data. Its variables have no values."""

    formula: str | None
    response: Variable
    predictors: tuple[Variable, ...]
    expressions: tuple[Node, ...]
    """Of the predictors. Empty if x had no column names."""
    terms: tuple[tuple[int, ...], ...]
    intercept: bool
    memory: Memory

    def layout(self, intercept: bool | None = None) -> Layout:
        calls = {i for i, node in enumerate(self.expressions) if node.kind != "name"}
        shapes = tuple(
            _shape(name, self.formula is not None and i not in calls, kind, levels, values.shape[1:])
            for i, (name, kind, values, levels, _, _, _) in enumerate(self.predictors)
        )
        return layout_of(shapes, self.terms, self.intercept if intercept is None else intercept)

    def frame(self, newdata: Any, missing: Missing = "fail") -> "Frame":
        """The predictors in new data, with the levels that they had in training. The response is empty."""
        table = Table(newdata)
        if self.formula is not None:
            _check_named(table)
        if table.is_named and len(self.expressions) == len(self.predictors):
            found = [evaluate(node, table, self.memory) for node in self.expressions]
        elif len(table.names) == len(self.predictors):
            found = [table.variable_at(i) for i in range(len(table.names))]
        else:
            raise RexactError(f"The new data need {len(self.predictors)} columns, not {len(table.names)}.")
        predictors = tuple(map(_conformed, found, self.predictors))
        rows = None if missing == "pass" else complete_rows(predictors, missing)
        if rows is None:
            return Frame(self, self.response, predictors, table.size, None, table.block)
        return Frame(self, self.response, tuple(_taken(v, rows) for v in predictors), len(rows), rows)


class Frame(NamedTuple):
    design: Design
    response: Variable
    predictors: tuple[Variable, ...]
    size: int
    rows: Ints | None = None
    """Positions in the user's data, unless all rows are here in order."""
    block: Doubles | None = None
    """The predictors side by side, if they came as a matrix of numbers."""

    def model_matrix(self, intercept: bool | None = None, order: Literal["C", "F"] = "C") -> Doubles:
        """A fresh array. Without an intercept, the first factor has a column for every level."""
        if self.block is not None and intercept is False:
            return self.data_matrix(order)
        layout = self.design.layout(intercept)
        return _finite(transposed_matrix(layout, self.predictors, self.size).T, layout.names, order)

    def data_matrix(self, order: Literal["C", "F"] = "C") -> Doubles:
        """A fresh array, as R's `data.matrix`: levels are numbered from 1, and logicals are 0 or 1."""
        names = [variable.name for variable in self.predictors]
        if self.block is not None:
            return _finite(self.block.copy(order), names, order)
        columns = np.empty((len(names), self.size))
        for i, (name, kind, values, *_) in enumerate(self.predictors):
            if values.ndim > 1:
                raise RexactError(f"This model needs one column for each predictor, and {name} is a matrix.")
            columns[i] = values if kind in ("numeric", "logical") else values + 1
        return _finite(columns.T, names, order)


def model_frame(
    formula: str, data: Any, missing: Missing = "omit", drop_unused: bool = False, subset: Any = None
) -> Frame:
    if not isinstance(formula, str):
        raise RexactError(f"The formula must be a string such as 'y ~ x', not {type(formula).__name__}.")
    table = Table(data)
    _check_named(table)
    terms = terms_of(formula, table.names)
    memory: Memory = {}
    variables = [evaluate(node, table, memory) for node in (terms.response, *terms.predictors, *terms.unused)]
    if variables[0].values.ndim > 1:
        raise RexactError(f"The response must be one column, and {variables[0].name} is a matrix.")
    rows = _rows_used(variables, subset, missing, None)
    response, *predictors = _restricted(variables[: 1 + len(terms.predictors)], rows, drop_unused)
    design = Design(
        formula,
        response.without_values(),
        _emptied(predictors),
        terms.predictors,
        terms.terms,
        terms.intercept,
        memory,
    )
    return Frame(design, response, tuple(predictors), len(response.values), rows)


def xy_frame(
    x: Any, y: Any, missing: Missing = "fail", drop_unused: bool = False, subset: Any = None
) -> Frame:
    """The frame of `y ~ .`, for predictors and a response that come apart."""
    table = Table(x)
    variables = [variable_of("y", y), *map(table.variable, table.names)]
    if len(variables[0].values) != table.size:
        raise RexactError(f"x has {table.size} rows, but y has {len(variables[0].values)} values.")
    rows = _rows_used(variables, subset, missing, table.block)
    response, *predictors = _restricted(variables, rows, drop_unused)
    expressions = tuple(Node("name", name) for name in table.names) if table.is_named else ()
    terms = tuple((i,) for i in range(len(predictors)))
    design = Design(None, response.without_values(), _emptied(predictors), expressions, terms, True, {})
    block = table.block if rows is None else None
    return Frame(design, response, tuple(predictors), len(response.values), rows, block)


def frame_of(
    formula_or_x: Any,
    data_or_y: Any,
    missing: Missing | None = None,
    drop_unused: bool = False,
    subset: Any = None,
) -> Frame:
    """Unless `missing` is given, a formula omits incomplete rows, and x and y refuse them."""
    if isinstance(formula_or_x, str):
        return model_frame(formula_or_x, data_or_y, missing or "omit", drop_unused, subset)
    return xy_frame(formula_or_x, data_or_y, missing or "fail", drop_unused, subset)


def given_pair(function: str, formula: Any, data: Any, x: Any, y: Any) -> tuple[Any, Any]:
    """For `frame_of`, from a model's arguments. x and y may also come in the places of the other two."""
    if (formula is None) == (x is None) or (data is None) == (y is None):
        raise RexactError(f"{function}() needs a formula and data, or x and y.")
    return x if formula is None else formula, y if data is None else data


def check_subset_has_formula(function: str, formula_or_x: Any, subset: Any) -> None:
    """For the models whose x-and-y form in R takes no subset, and says nothing when it gets one."""
    if subset is not None and not isinstance(formula_or_x, str):
        raise RexactError(
            f"{function}() takes subset only with a formula. With x and y, R ignores it: "
            "choose the rows yourself."
        )


def _check_named(table: Table) -> None:
    if not table.is_named:
        raise RexactError("A formula needs data with column names: a DataFrame or a dict of columns.")


@functools.lru_cache(maxsize=4096)
def _shape(name: str, quote: bool, kind: Kind, levels: tuple[str, ...], columns: tuple[int, ...]) -> Shape:
    return Shape(quoted(name) if quote else name, kind, levels, columns[0] if columns else 1)


def _rows_used(
    variables: list[Variable], subset: Any, missing: Missing, block: Doubles | None
) -> Ints | None:
    size = len(variables[0].values)
    if subset is None:
        clean = block is not None and not np.isnan(block).any()
        rows = complete_rows(variables[:1] if clean else variables, missing)
    else:
        chosen = positions_of(subset, size)
        complete = complete_rows([_taken(variable, chosen) for variable in variables], missing)
        rows = chosen if complete is None else chosen[complete]
    if (size if rows is None else len(rows)) == 0:
        raise RexactError("The data have no complete rows to fit.")
    return rows


def _restricted(variables: list[Variable], rows: Ints | None, drop_unused: bool) -> list[Variable]:
    if rows is not None:
        variables = [_taken(variable, rows) for variable in variables]
    elif not drop_unused:
        return variables
    return [_with_model_levels(variable, drop_unused) for variable in variables]


def _taken(variable: Variable, rows: Ints) -> Variable:
    return variable.with_values(variable.values[rows])


def _emptied(variables: Sequence[Variable]) -> tuple[Variable, ...]:
    return tuple(map(Variable.without_values, variables))


def _with_model_levels(variable: Variable, drop_unused: bool) -> Variable:
    """Strings become a factor only once the rows are chosen, and a logical always has both levels."""
    if variable.kind == "character" or (drop_unused and variable.kind in ("factor", "ordered")):
        return variable.without_unused_levels()
    return variable


def _conformed(new: Variable, trained: Variable) -> Variable:
    if new.kind == trained.kind and new.levels == trained.levels:
        return trained.with_values(new.values)
    if np.isnan(new.values).all():
        return trained.with_values(new.values)
    if trained.kind in ("numeric", "logical"):
        raise RexactError(
            f"{trained.name} was {trained.kind} in training, but is {new.kind} in the new data."
        )
    new = new.as_factor()
    codes = new.codes_among(trained.levels)
    if (codes < 0).any():
        unseen = [new.levels[code] for code in np.unique(new.values[codes < 0]).astype(int)]
        raise RexactError(f"{trained.name} has levels that were not in the training data: {unseen[:10]}.")
    return trained.with_values(codes)


def _finite(matrix: Doubles, names: Sequence[str], order: Literal["C", "F"]) -> Doubles:
    infinite = np.isinf(matrix)
    if np.count_nonzero(infinite):
        raise RexactError(f"{names[int(infinite.any(axis=0).argmax())]} has infinite values.")
    return np.asarray(matrix, order=order)
