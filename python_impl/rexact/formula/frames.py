"""R's model frame: the variables of a model on the rows that it uses."""

import functools
from collections.abc import Collection, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from rexact.errors import RexactError
from rexact.formula.evaluation import Memory, evaluate
from rexact.formula.levels import Unseen, conformed
from rexact.formula.matrices import Layout, Shape, copy_transposed, layout_of, transposed_matrix
from rexact.formula.rows import Missing, complete_rows
from rexact.formula.syntax import Expression, quoted
from rexact.formula.tables import Table
from rexact.formula.variables import Kind, Variable, check_numeric, is_finite
from rexact.kernels.arrays import Doubles, Ints


class Design(NamedTuple):
    """What a fitted model must remember to read new data. Its variables have no values."""

    formula: str | None
    response: Variable
    predictors: tuple[Variable, ...]
    expressions: tuple[Expression, ...]
    """Of the predictors. Empty if x had no column names."""
    terms: tuple[tuple[int, ...], ...]
    intercept: bool
    memory: Memory
    offsets: tuple[Expression, ...] = ()
    """The expressions whose sum is the offset, in new data too."""

    def layout(self, intercept: bool | None = None) -> Layout:
        intercept = self.intercept if intercept is None else intercept
        calls = {i for i, node in enumerate(self.expressions) if node.kind != "name"}
        shapes = tuple(
            _shape(name, self.formula is not None and i not in calls, kind, levels, values.shape[1:])
            for i, (name, kind, values, levels, _, _, _) in enumerate(self.predictors)
        )
        return layout_of(shapes, self.terms, intercept)

    def block_in(self, newdata: Any) -> Doubles | None:
        """New data that already are the matrix of x's numbers, unchecked. `frame` would take far longer."""
        is_matrix = type(newdata) is np.ndarray and newdata.shape[1:] == (len(self.predictors),)
        if not (is_matrix and self.formula is None and not self.offsets and newdata.dtype.kind in "fiu"):
            return None
        is_numeric = all(variable.kind == "numeric" for variable in self.predictors)
        return newdata.astype(np.float64, copy=False) if is_numeric else None

    def number_names(self) -> tuple[str, ...]:
        """Of the columns of `Frame.numbers`."""
        if self.formula is None:
            return tuple(variable.name for variable in self.predictors)
        return self.layout().names[self.intercept :]

    def numbers_in(self, newdata: Any, missing: Missing) -> Doubles:
        """`Frame.numbers` of new data."""
        block = self.block_in(newdata)
        return block if block is not None and is_finite(block) else self.frame(newdata, missing).numbers()

    def frame(
        self,
        newdata: Any,
        missing: Missing = "fail",
        unseen: Unseen = "fail",
        numbered_afresh: Collection[Kind] = (),
    ) -> "Frame":
        """The predictors in new data, with the levels that they had in training. The response is empty.

        `numbered_afresh` are the kinds of predictor whose levels the model's `predict` in R numbers from the
        new data alone. Where that would mistake one level for another, this warns.
        """
        table = Table(newdata)
        if self.formula is not None:
            check_named(table)
        if table.is_named and len(self.expressions) == len(self.predictors):
            found = [evaluate(node, table, self.memory) for node in self.expressions]
        elif len(table.names) == len(self.predictors):
            found = [table.variable_at(i) for i in range(len(table.names))]
        else:
            raise RexactError(f"The new data need {len(self.predictors)} columns, not {len(table.names)}.")
        predictors = tuple(
            conformed(new, trained, unseen, trained.kind in numbered_afresh)
            for new, trained in zip(found, self.predictors, strict=True)
        )
        offsets = [evaluate(node, table, self.memory) for node in self.offsets]
        frame = Frame(
            self, self.response, predictors, table.size, None, table.block, None, total_offset(offsets)
        )
        rows = None if missing == "pass" else complete_rows([*predictors, *offsets], missing)
        return frame if rows is None else frame.take(rows)


class Frame(NamedTuple):
    design: Design
    response: Variable
    predictors: tuple[Variable, ...]
    size: int
    rows: Ints | None = None
    """Positions in the user's data, unless all rows are here in order."""
    block: Doubles | None = None
    """The predictors side by side, if they came as a matrix of numbers."""
    weights: Doubles | None = None
    """As they were given. Most models want `case_weights`."""
    offset: Doubles | None = None

    def take(self, rows: Ints) -> "Frame":
        """These rows, with the same levels."""
        return Frame(
            self.design,
            self.response.take(rows) if len(self.response.values) else self.response,
            tuple(variable.take(rows) for variable in self.predictors),
            len(rows),
            rows if self.rows is None else self.rows[rows],
            *(None if values is None else values[rows] for values in (self.block, self.weights, self.offset)),
        )

    def case_weights(self) -> Doubles:
        """A fresh array of finite weights of at least 0, which are 1 unless some were given."""
        if self.weights is None:
            return np.ones(self.size)
        usable = (self.weights >= 0) & (self.weights < np.inf)
        if not usable.all():
            raise RexactError(f"weights must be finite and at least 0, not {self.weights[usable.argmin()]}.")
        return self.weights.copy()

    def model_matrix(self, intercept: bool | None = None, order: Literal["C", "F"] = "C") -> Doubles:
        """A fresh array. Without an intercept, the first factor has a column for every level."""
        if self.block is not None and intercept is False:
            return self.data_matrix(order)
        return np.asarray(self.model_columns(intercept).T, order=order)

    def model_columns(self, intercept: bool | None = None, spare: int = 0) -> Doubles:
        """The model matrix with a row for each of its columns, and `spare` further rows for the caller."""
        if self.block is not None and intercept is None:
            columns = np.empty((1 + len(self.predictors) + spare, self.size))
            columns[0], columns[len(columns) - spare :] = 1, 0
            block = _finite(self.block, self.design.number_names(), "K")
            copy_transposed(block, columns[1 : len(columns) - spare])
            return columns
        layout = self.design.layout(intercept)
        return _finite(transposed_matrix(layout, self.predictors, self.size, spare).T, layout.names, "F").T

    def numbers(self) -> Doubles:
        """For models of distances: a formula's model matrix without its intercept, or a numeric x.

        It is in either order, and may be the user's own array.
        """
        if self.design.formula is not None:
            return self.model_columns()[self.design.intercept :].T
        check_numeric("x", self.predictors)
        matrix = self._stacked() if self.block is None else self.block
        return _finite(matrix, self.design.number_names(), "K")

    def data_matrix(self, order: Literal["C", "F"] = "C", allow_infinite: bool = False) -> Doubles:
        """A fresh array, as R's `data.matrix`: levels are numbered from 1, and logicals are 0 or 1."""
        matrix = self._stacked() if self.block is None else self.block.copy(order)
        if allow_infinite:
            return np.asarray(matrix, order=order)
        return _finite(matrix, [variable.name for variable in self.predictors], order)

    def _stacked(self) -> Doubles:
        columns = np.empty((len(self.predictors), self.size))
        for i, (name, kind, values, *_) in enumerate(self.predictors):
            if values.ndim > 1:
                raise RexactError(f"This model needs one column for each predictor, and {name} is a matrix.")
            columns[i] = values if kind in ("numeric", "logical") else values + 1
        return columns.T


def check_named(table: Table) -> None:
    if not table.is_named:
        raise RexactError("A formula needs data with column names: a DataFrame or a dict of columns.")


def total_offset(offsets: Sequence[Variable]) -> Doubles | None:
    return np.sum([offset.values for offset in offsets], axis=0) if offsets else None


@functools.lru_cache(maxsize=4096)
def _shape(name: str, quote: bool, kind: Kind, levels: tuple[str, ...], columns: tuple[int, ...]) -> Shape:
    return Shape(quoted(name) if quote else name, kind, levels, columns[0] if columns else 1)


def _finite(matrix: Doubles, names: Sequence[str], order: Literal["C", "F", "K"]) -> Doubles:
    if not is_finite(matrix) and np.count_nonzero(infinite := np.isinf(matrix)):
        raise RexactError(f"{names[int(infinite.any(axis=0).argmax())]} has infinite values.")
    return np.asarray(matrix, order=order)
