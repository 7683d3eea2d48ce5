"""caret's rules for choosing a candidate."""

import math

import numpy as np

from rexact.caret.learner import Learner
from rexact.caret.methods import Candidate
from rexact.caret.tables import Row
from rexact.errors import RexactError

_TOLERATED_PERCENT = 1.5


def chosen(
    grid: list[Candidate], results: list[Row], metric: str, maximize: bool, learner: Learner
) -> Candidate:
    """The simplest candidate that is as good as the selection function demands."""
    order = sorted(range(len(grid)), key=lambda row: learner.method.complexity(grid[row]))
    merits = np.array([results[row][metric] for row in order]) * (1 if maximize else -1)
    if np.isnan(merits).all():
        raise RexactError(f"No candidate has a value of {metric}: the held-out rows are too few or alike.")
    best = int(np.nanargmax(merits))
    suffices = merits == merits[best]
    top = results[order[best]]
    if learner.control.selection_function == "oneSE":
        suffices |= merits >= merits[best] - top[f"{metric}SD"] / math.sqrt(len(learner.control.index))
    elif learner.control.selection_function == "tolerance" and top[metric]:
        suffices |= (merits[best] - merits) / top[metric] * 100 < _TOLERATED_PERCENT
    return grid[order[int(suffices.argmax())]]
