"""R's `model.matrix`, with its default contrasts."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rexact.errors import RexactError
from rexact.formula.polynomials import polynomial_contrasts
from rexact.formula.variables import Kind, Variable
from rexact.kernels.arrays import Doubles

MAX_COLUMNS = 1_000_000
MAX_CELLS = 2**31  # the most that R's lm takes
_CELLS_IN_CACHE = 2**15


class Shape(NamedTuple):
    """What decides a variable's columns."""

    label: str
    kind: Kind
    levels: tuple[str, ...]
    width: int


class Layout(NamedTuple):
    names: tuple[str, ...]
    is_coding: tuple[bool, ...]
    """Whether a column comes from factors alone."""
    term_of_column: tuple[int, ...]
    """R's `assign`: 0 for the intercept, then the terms from 1."""
    intercept: bool
    parts: tuple[tuple[tuple[int, bool], ...], ...]
    """For each term, its variables and whether each has a column for every level."""


@functools.lru_cache(maxsize=128)
def layout_of(shapes: tuple[Shape, ...], terms: tuple[tuple[int, ...], ...], intercept: bool) -> Layout:
    parts = _parts(shapes, terms, intercept)
    names, is_coding, term_of_column = ["(Intercept)"] * intercept, [False] * intercept, [0] * intercept
    for number, term in enumerate(parts, 1):
        products = [""]
        for index, every_level in term:
            columns = _column_names(shapes[index], every_level)
            if len(names) + len(products) * len(columns) > MAX_COLUMNS:
                raise RexactError(f"The model matrix would have more than {MAX_COLUMNS:,} columns.")
            products = [f"{left}:{name}" if left else name for name in columns for left in products]
        names += products
        is_coding += [all(shapes[index].kind != "numeric" for index, _ in term)] * len(products)
        term_of_column += [number] * len(products)
    return Layout(tuple(names), tuple(is_coding), tuple(term_of_column), intercept, parts)


def _parts(
    shapes: tuple[Shape, ...], terms: tuple[tuple[int, ...], ...], intercept: bool
) -> tuple[tuple[tuple[int, bool], ...], ...]:
    """A factor loses a level only where earlier columns already span that level."""
    parts = []
    spans_constant = intercept
    earlier: list[set[int]] = []
    for term in terms:
        part = []
        for index in term:
            every_level = False
            if shapes[index].kind != "numeric":
                rest = set(term) - {index}
                every_level = not spans_constant or bool(rest and not any(map(rest.issubset, earlier)))
                spans_constant = True
            part.append((index, every_level))
        parts.append(tuple(part))
        earlier.append(set(term))
    return tuple(parts)


def _column_names(shape: Shape, every_level: bool) -> list[str]:
    label, kind, levels, width = shape
    if kind == "numeric":
        return [label] if width == 1 else [f"{label}{k + 1}" for k in range(width)]
    if len(levels) < 2:
        raise RexactError(f"{label} needs at least two levels to enter a model, but has {len(levels)}.")
    if every_level or kind != "ordered":
        return [label + level for level in levels[not every_level :]]
    return [label + (f".{'LQC'[k - 1]}" if k <= 3 else f"^{k}") for k in range(1, len(levels))]


def _columns(variable: Variable, every_level: bool) -> NDArray[Any]:
    """One row for each column of the matrix. Indicators stay booleans, which are an eighth of the size."""
    values = variable.values
    if variable.is_numeric:
        return values.T if values.ndim > 1 else values[None]
    count = len(variable.levels)
    if every_level or variable.kind != "ordered":
        coded = values == np.arange(float(not every_level), count)[:, None]
    else:
        coded = polynomial_contrasts(count).T[:, np.fmax(values, 0).astype(np.int64)]
    gaps = np.isnan(values)
    return np.where(gaps, np.nan, coded) if np.count_nonzero(gaps) else np.asarray(coded)


def copy_transposed(rows: Doubles, columns: Doubles) -> Doubles:
    """Fills `columns`, in parts that stay in the CPU's cache."""
    stride = _CELLS_IN_CACHE // (len(columns) + 1) + 8
    for start in range(0, len(rows), stride):
        columns[:, start : start + stride] = rows[start : start + stride].T
    return columns


def transposed_matrix(layout: Layout, variables: Sequence[Variable], size: int, spare: int = 0) -> Doubles:
    """With `spare` further rows of zeros."""
    if len(layout.names) * size > MAX_CELLS:
        widest = max(variables, key=lambda variable: len(variable.levels))
        cause = f" {widest.name} has {len(widest.levels):,} levels." if widest.levels else ""
        raise RexactError(f"A model matrix of {size:,} rows by {len(layout.names):,} is too large.{cause}")
    matrix = np.empty((len(layout.names) + spare, size))
    start = int(layout.intercept)
    matrix[:start] = 1
    for (index, every_level), *others in layout.parts:
        block = _columns(variables[index], every_level)
        for index, every_level in others:
            columns = _columns(variables[index], every_level)
            with np.errstate(all="ignore"):
                block = (columns[:, None] * block).reshape(len(columns) * len(block), size)
        matrix[start : start + len(block)] = block
        start += len(block)
    matrix[start:] = 0
    return matrix
