"""The candidates that `train` compares."""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np

from rexact.caret.methods import Candidate, Method
from rexact.errors import RexactError


def candidates_of(grid: Any, method: Method) -> list[Candidate]:
    """A DataFrame's rows, or every combination of a dict's values as in `expand.grid`, without repeats."""
    if not (isinstance(grid, Mapping) or hasattr(grid, "columns")):
        raise RexactError(f"tune_grid must be a dict or a DataFrame, not {type(grid).__name__}.")
    given = list(grid if isinstance(grid, Mapping) else grid.columns)
    names = [str(name).removeprefix(".").replace("_", ".") for name in given]
    if sorted(names) != sorted(method.parameters):
        raise RexactError(f"The tuning grid should have the columns {list(method.parameters)}, not {names}.")
    columns = [np.ravel(grid[name]).tolist() for name in given]
    if isinstance(grid, Mapping):
        rows = [row[::-1] for row in itertools.product(*reversed(columns))]
    else:
        rows = list(zip(*columns, strict=True))
    if not rows:
        raise RexactError("The tuning grid is empty.")
    candidates = [{name: row[names.index(name)] for name in method.parameters} for row in dict.fromkeys(rows)]
    for candidate in candidates:
        method.check(candidate)
    return candidates
