"""rpart's short lists of the best splits."""

from rexact.kernels.arrays import Ints
from rexact.kernels.jit import step
from rexact.kernels.rpart.structures import Splits


@step
def enter(ranking: Ints, size: int, column: int, candidates: Splits) -> int:
    """Put a predictor after its equals in a descending ranking of `size`, and give the new size."""
    place = size
    while place > 0 and candidates[ranking[place - 1]].improve < candidates[column].improve:
        place -= 1
    if place == len(ranking):
        return size
    if place == 0 and size == len(ranking) == 2:
        size = 0  # R loses the old head too, at this capacity alone
    size = min(size + 1, len(ranking))
    for later in range(size - 1, place, -1):
        ranking[later] = ranking[later - 1]
    ranking[place] = column
    return size
