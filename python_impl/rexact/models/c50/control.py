"""The settings of a C5.0 fit."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from rexact.draws import sample
from rexact.errors import RexactError, refuse_options
from rexact.stream import Rng
from rexact.vectors import count_of, flag

# The options that are ported only at their defaults.
_DEFAULTS = {"subset": True, "bands": 0, "winnow": False, "fuzzy_threshold": False, "sample": 0}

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


def c50_control(
    *,
    cf: float = 0.25,
    min_cases: float = 2,
    no_global_pruning: bool = False,
    early_stopping: bool = True,
    seed: int | None = None,
    rng: Rng | None = None,
    **others: Any,
) -> C50Control:
    """R's `C5.0Control`. Like it, this draws a seed unless given one, although no ported option uses it."""
    refuse_options("c50", changed_options(others, _DEFAULTS))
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


def changed_options(options: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """The options, without those that only repeat a default."""
    plain = {name for name, value in options.items() if value is None or np.isscalar(value)}
    repeated = {name for name in plain & defaults.keys() if options[name] == defaults[name]}
    return {name: value for name, value in options.items() if name not in repeated}
