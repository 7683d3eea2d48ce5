"""Finds data that changed between runs over seeds.

On changing data R lies so far from itself that a wrong port would look close.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from rparity.compare.elements import as_numbers
from rparity.compare.over_seeds import DISTANCE_FROM, is_noise, varies
from rparity.trace import Trace
from rparity.values.model import Array, Opaque, leaves


def changing_data(runs: Sequence[Trace]) -> Iterator[tuple[int, str]]:
    """The step and name of each R variable that holds random data or a random choice of rows."""
    for name, seen in runs[0].observations.items():
        # A bagging loop's own rows are part of the model.
        if seen.origin.role != "value" or isinstance(seen.value, Opaque):
            continue
        values = [run.observations[name].value for run in runs if name in run.observations]
        parts = ([leaf for leaf in leaves(value) if isinstance(leaf, Array)] for value in values)
        if any(_is_random_data(arrays) for arrays in zip(*parts, strict=False)):
            yield seen.origin.step, name


def _is_random_data(arrays: Sequence[Array]) -> bool:
    first = arrays[0]
    if first.data.size < DISTANCE_FROM or not varies(arrays):
        return False
    if any((array.kind, array.data.shape) != (first.kind, first.data.shape) for array in arrays):
        return True
    if first.kind == "text":
        return is_noise(np.stack([array.data.ravel() for array in arrays]))
    runs = np.stack(
        [np.nan_to_num(as_numbers(array.data).real.ravel(), posinf=0, neginf=0) for array in arrays]
    )
    are_row_numbers = (runs == np.round(runs)).all() and (np.diff(runs) > 0).all()
    return bool(are_row_numbers) or is_noise(runs)
