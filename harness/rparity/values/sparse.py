"""Sparse matrices too large to fill in: their shape, the cells that are not zero, and what those hold."""

from typing import Any

import numpy as np

from rparity.values.model import Array, Data, Model, Part, plain

MOST_CELLS_FILLED = 10_000_000


def sparse_model(shape: tuple[int, ...], rows: Data, columns: Data, values: Array) -> Model:
    cells = columns.astype(np.int64) * shape[0] + rows + 1  # as R numbers them
    order = np.argsort(cells)
    parts = {
        "dim": plain("number", np.array(shape)),
        "cells": plain("number", cells[order]),
        "x": values.take(order),
    }
    return Model(
        "sparse matrix", tuple(map(Part, parts, parts.values())), tuple((name,) for name in parts), "sparse"
    )


def from_scipy(matrix: Any) -> Model:
    entries = matrix.tocoo(copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    return sparse_model(entries.shape, entries.row, entries.col, plain("number", entries.data * 1))


def from_dense(matrix: Array) -> Model:
    rows, columns = np.nonzero((matrix.data != 0) | matrix.missing)
    values = plain(matrix.kind, matrix.data[rows, columns], matrix.missing[rows, columns])
    return sparse_model(matrix.data.shape, rows, columns, values)
