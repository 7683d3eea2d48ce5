"""Predictors as C5.0 reads them: single-precision numbers, and levels."""

from typing import NamedTuple

import numpy as np

from rexact.errors import NotPortedError, RexactError
from rexact.formula import Design, Frame, Variable
from rexact.kernels.arrays import Flags, Ints32, Records, Singles, Words
from rexact.kernels.c50.layout import COLUMN, GROUPED, NONE, NUMERIC, ORDERED, Data
from rexact.models.c50.text import read_data

# Up to this many distinct values, scanning a histogram at each node costs less than keeping rows sorted.
_MOST_BINS = 96
# The search for groups keeps tables of levels by levels.
_MOST_LEVELS = 10_000
_RESERVED_LEVELS = {"?": "missing", "N/A": "inapplicable"}


class Encoding(NamedTuple):
    """How a frame's values become those that the trees test."""

    levels: tuple[tuple[str, ...], ...]
    """For each column, in C5.0's order; none for numbers."""
    level_numbers: dict[int, Singles]
    """For each column of strings, and then NaN. C5.0 numbers those in order of first appearance."""

    def matrix(self, frame: Frame) -> Singles:
        """Rows by columns, with levels numbered from 0 and NaN for a missing value."""
        if frame.block is not None and not any(self.levels):
            x = read_data(frame.block)
        else:
            x = read_data(np.array([variable.values for variable in frame.predictors], np.float64).T)
        if np.isinf(x).any():
            name = frame.predictors[int(np.isinf(x).any(axis=0).argmax())].name
            raise RexactError(f"{name} has values that are infinite in C5.0's single precision.")
        for column, numbers in self.level_numbers.items():
            x[:, column] = numbers[np.fmin(x[:, column], len(numbers) - 1).astype(np.intp)]
        return x


def encoding_of(frame: Frame) -> Encoding:
    if not frame.predictors:
        raise RexactError("c50() needs at least one predictor.")
    _check_level_names(frame.response)
    levels, level_numbers = [variable.levels for variable in frame.predictors], {}
    for column, variable in enumerate(frame.predictors):
        if variable.kind == "character":
            levels[column], level_numbers[column] = _by_first_appearance(variable)
        _check_predictor(variable, len(levels[column]))
        _check_level_names(variable)
    return Encoding(tuple(levels), level_numbers)


def _by_first_appearance(strings: Variable) -> tuple[tuple[str, ...], Singles]:
    """R declares a missing string as the level NA, although no row then has it."""
    order = np.unique(strings.values, return_index=True)[1].argsort()
    if "NA" in strings.levels:
        order = order[order < len(strings.levels)]
    names, numbers = (*strings.levels, "NA"), order.argsort()[: len(strings.levels)]
    return tuple(names[code] for code in order), np.append(numbers, np.nan).astype(np.float32)


def _check_predictor(variable: Variable, count: int) -> None:
    if variable.values.ndim > 1:
        raise RexactError(f"c50() needs one column for each predictor, and {variable.name} is a matrix.")
    if variable.kind == "logical":
        raise RexactError(f"{variable.name} is logical, which C5.0 refuses. Make it a number or a category.")
    if not variable.is_numeric and not 2 <= count <= _MOST_LEVELS:
        raise RexactError(f"A factor needs 2 to {_MOST_LEVELS:,} levels, and {variable.name} has {count:,}.")


def _check_level_names(variable: Variable) -> None:
    """R hands C5.0 its data as text, in which spaces do not count and two names have a meaning."""
    names = {" ".join(level.split()) for level in variable.levels}
    for name in names & _RESERVED_LEVELS.keys():
        raise NotPortedError(
            f"c50() does not support the level {name!r} of {variable.name}, which C5.0 reads as "
            f"{_RESERVED_LEVELS[name]}. Rename it, or make those values missing."
        )
    if len(names) < len(variable.levels):
        raise RexactError(f"Two levels of {variable.name} differ only in spaces, which C5.0 ignores.")


def training_data(design: Design, encoding: Encoding, x: Singles, labels: Words, has_missing: Flags) -> Data:
    by_column = x.T.copy()
    columns = np.zeros(len(by_column), COLUMN)
    columns["size"], columns["has_missing"] = list(map(len, encoding.levels)), has_missing
    columns["kind"] = list(map(_kind, design.predictors, encoding.levels))
    numeric = columns["kind"] == NUMERIC
    codes = np.empty(by_column.shape, np.int32)
    codes[~numeric] = np.fmin(by_column[~numeric], columns["size"][~numeric, None])
    codes[numeric], columns["size"][numeric], values = _ranks(by_column[numeric])
    columns["first_value"] = _starts(columns["size"] * numeric)

    binned = ~numeric | (columns["size"] <= _MOST_BINS)
    columns["first_bin"] = np.where(binned, _starts((columns["size"] + has_missing) * binned), NONE)
    columns["sorted_at"] = np.where(binned, NONE, _starts(~binned))
    classes, bins = len(design.response.levels), codes[binned].T + columns["first_bin"][binned]
    cells = np.ascontiguousarray(bins * classes + labels[:, None], np.uint32)
    return Data(columns, codes, values, cells, labels, classes)


def _kind(variable: Variable, levels: tuple[str, ...]) -> int:
    if variable.is_numeric:
        return NUMERIC
    return ORDERED if variable.kind == "ordered" or len(levels) == 2 else GROUPED


def _starts(sizes: Records) -> Records:
    starts: Records = sizes.cumsum() - sizes
    return starts


def _ranks(columns: Singles) -> tuple[Ints32, Ints32, Singles]:
    """Each value's place among the distinct values of its column, their number, and all those values.

    Missing values come after the last.
    """
    # Infinity stands for a missing value, since it equals itself and sorts faster than NaN.
    columns = np.fmin(columns, np.inf)
    order = columns.argsort(axis=1)
    order += np.arange(len(columns))[:, None] * columns.shape[1]
    ascending = columns.take(order)
    is_new = np.ones(columns.shape, np.bool_)
    is_new[:, 1:] = ascending[:, 1:] != ascending[:, :-1]
    ranks, places = np.empty(columns.shape, np.int32), is_new.cumsum(axis=1, dtype=np.int32)
    ranks.put(order, places - 1)
    distinct = ascending[is_new]
    return ranks, places[:, -1] - np.isinf(ascending[:, -1]), distinct[distinct < np.inf]
