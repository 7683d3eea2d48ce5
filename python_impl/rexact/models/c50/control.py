"""The settings of a C5.0 fit."""

import math
from typing import NamedTuple

import numpy as np

from rexact.draws import sample
from rexact.errors import RexactError
from rexact.keywords import checked_keywords
from rexact.stream import Rng
from rexact.vectors import count_of, flag

UNPORTED_CONTROLS = {"bands": 0, "winnow": False, "fuzzy_threshold": False, "sample": 0, "label": "outcome"}

# Confidence levels and their normal deviates.
_LEVELS = np.array([0, 0.001, 0.005, 0.01, 0.05, 0.1, 0.2, 0.4, 1], np.float32)
_DEVIATES = np.array([4, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0], np.float32)


class C50Control(NamedTuple):
    cf: float
    min_cases: int
    no_global_pruning: bool
    early_stopping: bool

    @property
    def log_confidence(self) -> float:
        return math.log(np.float32(self.cf))

    @property
    def z_squared(self) -> float:
        """Interpolated in single precision."""
        level = np.float32(self.cf)
        high = _LEVELS.searchsorted(level)
        rise, run = _DEVIATES[high] - _DEVIATES[high - 1], _LEVELS[high] - _LEVELS[high - 1]
        deviate = _DEVIATES[high - 1] + rise * (level - _LEVELS[high - 1]) / run
        return float(deviate * deviate)


DEFAULT_CONTROL = C50Control(cf=0.25, min_cases=2, no_global_pruning=False, early_stopping=True)


@checked_keywords(subset=True, **UNPORTED_CONTROLS)
def c50_control(
    *,
    cf: float = 0.25,
    min_cases: float = 2,
    no_global_pruning: bool = False,
    early_stopping: bool = True,
    seed: int | None = None,
    rng: Rng | None = None,
) -> C50Control:
    """The settings of `c50`: R's `C5.0Control`.

    Parameters
    ----------
    cf
        The confidence factor of pruning, above 0 and at most 1. A lower one prunes more.
    min_cases
        The fewest rows that two branches of a test must each have.
    no_global_pruning
        Whether to skip the last pass, which cuts off the tests that lower the error least.
    early_stopping
        Whether boosting ends at a tree that is nearly perfect or nearly useless.
    seed
        No ported option uses it. As in R, one is drawn from the stream unless it is given.
    rng
        The stream to draw it from, instead of the global one.

    Returns
    -------
    C50Control
        For the `control` of `c50`.

    Examples
    --------
    >>> import rexact as R
    >>> R.c50_control(min_cases=10)
    C50Control(cf=0.25, min_cases=10, no_global_pruning=False, early_stopping=True)
    """
    if not (isinstance(cf, int | float | np.integer | np.floating) and 0 < cf <= 1 and np.float32(cf)):
        raise RexactError(f"cf must be a number above 0 and at most 1, not {cf!r}.")
    control = C50Control(
        float(cf),
        count_of("min_cases", min_cases, 1),
        flag("no_global_pruning", no_global_pruning),
        flag("early_stopping", early_stopping),
    )
    if seed is None:
        sample(4096, 1, rng=rng)
    return control
