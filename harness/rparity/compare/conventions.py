"""Undoes what is mere convention between two models of a family, such as the numbering of clusters."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from rparity.values.model import Array, Data, Model, Part, plain, single_number


def in_one_convention(r: Model, python: Model) -> tuple[Model, Model]:
    return _CONVENTIONS[r.family](r, python) if r.family == python.family in _CONVENTIONS else (r, python)


def _array(model: Model, name: str) -> Array | None:
    part = model.part(name)
    return part.value if part and isinstance(part.value, Array) else None


def _with(model: Model, name: str, data: Data) -> Model:
    value = plain("number", data)
    return replace(
        model, parts=tuple(replace(each, value=value) if each.name == name else each for each in model.parts)
    )


def _tests(r: Model, python: Model) -> tuple[Model, Model]:
    ours, theirs = r.part("statistic"), python.part("statistic")
    if theirs and not ours and not python.part("estimate"):  # as the odds ratio of fisher_exact
        return r, replace(python, parts=(*python.parts, replace(theirs, name="estimate")))
    if ours and theirs and python.kind == "WilcoxonResult":
        # R gives the sum of the positive ranks, and scipy the smaller sum. Together they are n(n + 1) / 2.
        positive, smaller = single_number(ours.value), single_number(theirs.value)
        if (
            positive
            and smaller is not None
            and 0 <= smaller < positive
            and math.sqrt(8 * (positive + smaller) + 1) % 2 == 1
        ):
            return r, _with(python, "statistic", np.array([positive]))
    return r, python


def _fits(r: Model, python: Model) -> tuple[Model, Model]:
    """R's summary leaves out the terms whose coefficient is NA."""
    theirs = _array(python, "coefficients")
    if theirs is None or not r.part("std.error") or theirs.data.ndim > 1:
        return r, python
    estimated = Part("coefficients", theirs.take(np.flatnonzero(~theirs.gaps)))
    parts = (
        replace(each, value=estimated.value) if each.name == estimated.name else each for each in python.parts
    )
    return r, replace(python, parts=tuple(parts))


def _clusters(r: Model, python: Model) -> tuple[Model, Model]:
    """Python's clusters take R's numbers, in the order in which their first rows come."""
    ours, theirs = _array(r, "cluster"), _array(python, "cluster")
    if ours is None or theirs is None:
        return r, python
    r_order, order = (list(dict.fromkeys(each.data.tolist())) for each in (ours, theirs))
    if sorted(order) != list(range(len(r_order))) or max(r_order) != len(r_order):
        return r, python
    numbers = np.array(r_order)[np.argsort(order)]
    python = _with(python, "cluster", numbers[theirs.data])
    for name in ("centers", "size", "withinss"):
        if (array := _array(python, name)) and len(array.data) == len(numbers):
            python = _with(python, name, array.data[np.argsort(numbers)])
    return r, python


def _dendrograms(r: Model, python: Model) -> tuple[Model, Model]:
    ours, theirs = (_array(each, "merge") for each in (r, python))
    if ours is None or theirs is None or ours.data.shape != theirs.data.shape:
        return r, python
    if sorted(theirs.data.ravel().tolist()) != list(range(theirs.data.size)):  # no tree
        return r, python
    return _with(r, "merge", _joins(ours.data)), _with(python, "merge", _joins(theirs.data))


def _joins(merges: Data) -> Data:
    """For each row but the first: the earlier row whose cluster it joins, and the size of their union.

    Unlike the list of merges, this does not depend on the order of merges at one height.
    """
    rows = len(merges) + 1
    firsts, sizes = list(range(rows)) + [0] * (rows - 1), [1] * (2 * rows - 1)
    joins = np.zeros((rows, 2), int)
    for merged, (left, right) in enumerate(merges.astype(int).tolist(), rows):
        firsts[merged], later = sorted((firsts[left], firsts[right]))
        sizes[merged] = sizes[left] + sizes[right]
        joins[later] = firsts[merged] + 1, sizes[merged]
    return joins[1:]


def _components(r: Model, python: Model) -> tuple[Model, Model]:
    """A port that keeps the leading components is held to those."""
    ours, theirs = _array(r, "sdev"), _array(python, "sdev")
    if ours is None or theirs is None:
        return r, python

    def leading(part: Part, count: int) -> Part:
        if not isinstance(array := part.value, Array):
            return part
        return replace(
            part, value=replace(array, data=array.data[..., :count], missing=array.missing[..., :count])
        )

    return replace(r, parts=tuple(leading(part, len(theirs.data)) for part in r.parts)), python


def _curves(r: Model, python: Model) -> tuple[Model, Model]:
    """Two densities are compared on the coarser grid, where both have one."""
    arrays = [array.data for model in (r, python) for name in "xy" if (array := _array(model, name))]
    if len(arrays) < 4 or min(map(len, arrays)) < 2:
        return r, python
    r_x, r_y, x, y = arrays
    grid = r_x if r_x[1] - r_x[0] >= x[1] - x[0] else x
    grid = grid[(grid >= max(r_x[0], x[0])) & (grid <= min(r_x[-1], x[-1]))]
    if not len(grid):
        return r, python
    r = _with(_with(r, "x", grid), "y", np.interp(grid, r_x, r_y))
    return r, _with(_with(python, "x", grid), "y", np.interp(grid, x, y))


def _class_covariances(r: Model, python: Model) -> tuple[Model, Model]:
    """Some versions of scikit-learn divide by a class's size, and others, as R does, by one less."""
    sizes, ours, theirs = _array(r, "counts"), _array(r, "covariances"), _array(python, "covariances")
    if sizes is None or ours is None or theirs is None or ours.data.shape != theirs.data.shape:
        return r, python
    unbiased = theirs.data * (sizes.data / (sizes.data - 1))[:, None]
    nearest = min(theirs.data, unbiased, key=lambda each: float(np.abs(each - ours.data).sum()))
    return r, _with(python, "covariances", nearest)


_CONVENTIONS: dict[str, Callable[[Model, Model], tuple[Model, Model]]] = {
    "test": _tests,
    "fit": _fits,
    "kmeans": _clusters,
    "hclust": _dendrograms,
    "qda": _class_covariances,
    "pca": _components,
    "density": _curves,
}
