"""The options of `svm`, with e1071's defaults, and their checks."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rexact.errors import NotPortedError, RexactError, check_choice, refuse_options
from rexact.kernels.arrays import Doubles
from rexact.kernels.svm.functions import KERNELS, Kernel
from rexact.kernels.svm.workspace import Settings
from rexact.models.svm.solver import CACHE_MB, Solver
from rexact.vectors import flag

CLASSIFICATION, REGRESSION = "C-classification", "eps-regression"
_TYPES = (CLASSIFICATION, REGRESSION, "nu-classification", "nu-regression", "one-classification")


class Options(NamedTuple):
    scale: bool | Sequence[bool] = True
    type: str | None = None
    kernel: str = "radial"
    degree: int = 3
    gamma: float | None = None
    coef0: float = 0.0
    cost: float = 1.0
    class_weights: Any = None
    cachesize: float = CACHE_MB
    tolerance: float = 0.001
    epsilon: float = 0.1
    shrinking: bool = True
    fitted: bool = True

    def kernel_function(self, columns: int) -> Kernel:
        gamma = 1 / columns if self.gamma is None else self.gamma
        return Kernel(KERNELS[self.kernel], gamma, self.coef0, self.degree)

    @property
    def settings(self) -> Settings:
        return Settings(self.tolerance, self.shrinking)

    def solver(self, x: Doubles) -> Solver:
        return Solver(x, self.kernel_function(x.shape[1]), self.tolerance, self.shrinking, self.cachesize)


def checked_options(**given: Any) -> Options:
    # Scripts pass decision.values to svm(), where it has no effect: every fit has them.
    flag("decision_values", given.pop("decision_values", True))
    refuse_options("svm", {name: value for name, value in given.items() if name not in _CHECKS})
    return Options(**{name: _CHECKS[name](name, value) for name, value in given.items()})


def _completed(name: str, value: Any, allowed: Sequence[str]) -> str:
    """R accepts any prefix that fits one choice, such as "poly"."""
    matches = [choice for choice in allowed if isinstance(value, str) and choice.startswith(value)]
    choice: str = matches[0] if len(matches) == 1 else value
    check_choice(name, choice, allowed)
    return choice


def _type(name: str, value: Any) -> str | None:
    choice = None if value is None else _completed(name, value, _TYPES)
    if choice not in (None, CLASSIFICATION, REGRESSION):
        raise NotPortedError(f"svm() does not support type={choice!r}.")
    return choice


def _number(name: str, value: Any) -> float:
    if not (isinstance(value, int | float | np.integer | np.floating) and math.isfinite(value)):
        raise RexactError(f"{name} must be a finite number, not {value!r}.")
    return float(value)


def _not_negative(name: str, value: Any) -> float:
    if _number(name, value) < 0:
        raise RexactError(f"{name} must be at least 0, not {value!r}.")
    return float(value)


def positive(name: str, value: Any) -> float:
    if _number(name, value) <= 0:
        raise RexactError(f"{name} must be above 0, not {value!r}.")
    return float(value)


def _whole(name: str, value: Any) -> int:
    if _not_negative(name, value) >= 2**31:
        raise RexactError(f"{name} must fit R's integers, and {value!r} does not.")
    return int(value)


def _flags(name: str, value: Any) -> bool | tuple[bool, ...]:
    if isinstance(value, bool) or np.ndim(value) != 1 or len(value) == 0:
        return flag(name, value)
    flags = tuple(flag(name, item) for item in value)
    return flags[0] if len(flags) == 1 else flags


def _class_weights(name: str, value: Any) -> Any:
    if hasattr(value, "items"):
        return {label: positive(f"The weight of class {label!r}", weight) for label, weight in value.items()}
    if value is None or (isinstance(value, str) and value == "inverse"):
        return value
    raise RexactError(f"{name} must be a dict from classes to weights, or 'inverse', not {value!r}.")


_CHECKS: dict[str, Any] = {
    "scale": _flags,
    "type": _type,
    "kernel": lambda name, value: _completed(name, value, tuple(KERNELS)),
    "degree": _whole,
    "gamma": lambda name, value: None if value is None else _not_negative(name, value),
    "coef0": _number,
    "cost": positive,
    "class_weights": _class_weights,
    "cachesize": _not_negative,
    "tolerance": positive,
    "epsilon": _not_negative,
    "shrinking": flag,
    "fitted": flag,
}
