"""The numbers behind a report's figures, cut down to what a figure can show."""

from collections.abc import Mapping

import numpy as np

from rparity.compare.comparison import Comparison
from rparity.config.model import CurveSpec
from rparity.config.table import nearest
from rparity.errors import ConfigError
from rparity.explain.evidence import is_real, reals
from rparity.judging.value import Case
from rparity.result import Curve, Line, Points
from rparity.values.model import Data, single_number

_MOST_POINTS = 300
_MOST_FAILING_POINTS = 100
_MOST_CURVE_POINTS = 1000


def _thinned(count: int, most: int) -> Data:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def points_of(comparison: Comparison, marks_differences: bool = True) -> Points | None:
    """For a value that is one array of numbers. A frame's columns have no common scale."""
    pairs = comparison.value_pairs
    if len(pairs) != 1 or pairs[0].r.data.size < 2 or not (is_real(pairs[0].r) and is_real(pairs[0].python)):
        return None
    pair = pairs[0]
    chosen = _thinned(pair.r.data.size, _MOST_POINTS)
    wrong = np.empty(0, int)
    for difference in comparison.differences if marks_differences else ():
        if difference.pair is pair:
            wrong = difference.positions
            chosen = np.union1d(chosen, wrong[np.argsort(difference.sizes)[-_MOST_FAILING_POINTS:]])
    r, python = (tuple(reals(side)[chosen].tolist()) for side in (pair.r, pair.python))
    return Points(r, python, tuple(np.isin(chosen, wrong).tolist()), pair.r.data.size)


def curve_of(spec: CurveSpec, cases: Mapping[str, Case]) -> Curve:
    def case_of(name: str) -> Case:
        if name not in cases:
            raise ConfigError(f"a curve uses {name}, which is not a compared value. {nearest(name, cases)}")
        return cases[name]

    lines = []
    for name in spec.y:
        heights = _vectors(case_of(name))
        places = _vectors(case_of(spec.x)) if spec.x else [np.arange(1, len(y) + 1) for y in heights]
        for side, x, y in zip(("R", "Python"), places, heights, strict=False):
            if len(x) != len(y):
                raise ConfigError(f"a curve plots {len(y)} values of {name} against {len(x)} of {spec.x}.")
            kept = _thinned(len(y), _MOST_CURVE_POINTS)
            lines.append(Line(name, side, tuple(x[kept].tolist()), tuple(y[kept].tolist())))  # type: ignore[arg-type]
    baseline = None
    if spec.baseline:
        if (level := single_number(case_of(spec.baseline).r)) is None:
            raise ConfigError(f"a curve's baseline, {spec.baseline}, must be a single number.")
        baseline = (spec.baseline, level)
    return Curve(spec.title, spec.x_label or spec.x or "", spec.y_label, tuple(lines), baseline)


def _vectors(case: Case) -> list[Data]:
    """R's and Python's. None, if the two differ in structure; that is reported as a failure already."""
    pairs = case.comparison.value_pairs
    if case.comparison.mismatches or case.comparison.unjudged:
        return []
    if not pairs or not all(is_real(pair.r) and is_real(pair.python) for pair in pairs):
        raise ConfigError(f"a curve uses {case.request.name}, which is not numeric.")
    return [np.concatenate([reals(getattr(pair, side)) for pair in pairs]) for side in ("r", "python")]
