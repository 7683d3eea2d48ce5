"""Predictors as C5.0 reads them: single-precision numbers, and levels."""

from typing import NamedTuple

import numpy as np

from rexact.errors import NotPortedError, RexactError
from rexact.formula import Frame, Variable
from rexact.kernels.arrays import Ints32, Singles
from rexact.kernels.c50.layout import COLUMN, GROUPED, NONE, NUMERIC, ORDERED, Data, Records

# Up to this many distinct values, scanning a histogram at each node costs less than keeping rows sorted.
_MOST_BINS = 96
# The search for groups keeps tables of levels by levels.
_MOST_LEVELS = 10_000
_RESERVED_LEVELS = {"?": "missing", "N/A": "inapplicable"}


class Encoding(NamedTuple):
    """How a frame's values become those that the trees test."""

    level_numbers: dict[int, Singles]
    """For each column of strings. C5.0 numbers those in order of first appearance."""

    def matrix(self, frame: Frame) -> Singles:
        """Rows by columns, with levels numbered from 0."""
        with np.errstate(over="ignore"):
            if frame.block is not None and all(variable.is_numeric for variable in frame.predictors):
                x = frame.block.astype(np.float32, order="C")
            else:
                x = np.array([variable.values for variable in frame.predictors], np.float32).T.copy()
        if not np.isfinite(x).all():
            _refuse_values(frame.predictors[int(np.isfinite(x).all(axis=0).argmin())])
        for column, numbers in self.level_numbers.items():
            x[:, column] = numbers[x[:, column].astype(np.intp)]
        return x


def _refuse_values(variable: Variable) -> None:
    if np.isnan(variable.values).any():
        raise NotPortedError(f"c50() does not support missing values, and {variable.name} has some.")
    raise RexactError(f"{variable.name} has values that are infinite in C5.0's single precision.")


def encoding_of(frame: Frame) -> Encoding:
    if not frame.predictors:
        raise RexactError("c50() needs at least one predictor.")
    _check_level_names(frame.response)
    level_numbers = {}
    for column, variable in enumerate(frame.predictors):
        _check_predictor(variable)
        _check_level_names(variable)
        if variable.kind == "character":
            first_rows = np.unique(variable.values, return_index=True)[1]
            level_numbers[column] = first_rows.argsort().argsort().astype(np.float32)
    return Encoding(level_numbers)


def _check_predictor(variable: Variable) -> None:
    if variable.values.ndim > 1:
        raise RexactError(f"c50() needs one column for each predictor, and {variable.name} is a matrix.")
    if variable.kind == "logical":
        raise RexactError(f"{variable.name} is logical, which C5.0 refuses. Make it a number or a category.")
    if not variable.is_numeric and not 2 <= len(variable.levels) <= _MOST_LEVELS:
        count = len(variable.levels)
        raise RexactError(f"A factor needs 2 to {_MOST_LEVELS:,} levels, and {variable.name} has {count:,}.")


def _check_level_names(variable: Variable) -> None:
    """R hands C5.0 its data as text, in which spaces do not count and two names have a meaning."""
    names = {" ".join(level.split()) for level in variable.levels}
    for name in names & _RESERVED_LEVELS.keys():
        raise NotPortedError(
            f"c50() does not support {_RESERVED_LEVELS[name]} values, which is what the level {name!r} of "
            f"{variable.name} means to C5.0. Rename it to make it an ordinary level."
        )
    if len(names) < len(variable.levels):
        raise RexactError(f"Two levels of {variable.name} differ only in spaces, which C5.0 ignores.")


def training_data(frame: Frame, x: Singles) -> Data:
    """For a frame whose response is a factor."""
    by_column = x.T.copy()
    columns = np.zeros(len(by_column), COLUMN)
    columns["kind"] = [_kind(variable) for variable in frame.predictors]
    columns["size"] = [len(variable.levels) for variable in frame.predictors]
    numeric = columns["kind"] == NUMERIC
    codes = np.empty(by_column.shape, np.int32)
    codes[~numeric] = by_column[~numeric]
    codes[numeric], values = _ranks(by_column[numeric])
    columns["size"][numeric] = codes[numeric].max(axis=1) + 1
    columns["first_value"] = _starts(columns["size"] * numeric)

    binned = ~numeric | (columns["size"] <= _MOST_BINS)
    columns["first_bin"] = np.where(binned, _starts(columns["size"] * binned), NONE)
    columns["sorted_at"] = np.where(binned, NONE, _starts(~binned))
    labels, classes = frame.response.values.astype(np.uint32), len(frame.response.levels)
    bins = codes[binned].T + columns["first_bin"][binned]
    cells = np.ascontiguousarray(bins * classes + labels[:, None], np.uint32)
    return Data(columns, codes, values, cells, labels, classes)


def _kind(variable: Variable) -> int:
    if variable.is_numeric:
        return NUMERIC
    return ORDERED if variable.kind == "ordered" or len(variable.levels) == 2 else GROUPED


def _starts(sizes: Records) -> Records:
    starts: Records = sizes.cumsum() - sizes
    return starts


def _ranks(columns: Singles) -> tuple[Ints32, Singles]:
    """Each value's place among the distinct values of its column, and all those values."""
    order = columns.argsort(axis=1)
    order += np.arange(len(columns))[:, None] * columns.shape[1]
    ascending = columns.take(order)
    is_new = np.ones(columns.shape, np.bool_)
    is_new[:, 1:] = ascending[:, 1:] != ascending[:, :-1]
    ranks = np.empty(columns.shape, np.int32)
    ranks.put(order, is_new.cumsum(axis=1, dtype=np.int32) - 1)
    return ranks, ascending[is_new]
