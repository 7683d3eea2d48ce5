"""The options of `svm`, with e1071's defaults, and their checks."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rexact.errors import RexactError, check_choice
from rexact.exact_paths import shortcuts_allowed
from rexact.kernels.arrays import Doubles
from rexact.kernels.svm.functions import KERNELS, KernelFunction
from rexact.kernels.svm.workspace import (
    C_CLASSIFICATION,
    EPS_REGRESSION,
    NU_CLASSIFICATION,
    NU_REGRESSION,
    ONE_CLASSIFICATION,
    Settings,
)
from rexact.keywords import known_keywords
from rexact.models.svm.solver import CACHE_MB as CACHE_MB
from rexact.models.svm.solver import Solver
from rexact.vectors import flag

TYPES = {
    C_CLASSIFICATION: "C-classification",
    NU_CLASSIFICATION: "nu-classification",
    ONE_CLASSIFICATION: "one-classification",
    EPS_REGRESSION: "eps-regression",
    NU_REGRESSION: "nu-regression",
}
CLASSIFIERS, REGRESSIONS = (C_CLASSIFICATION, NU_CLASSIFICATION), (EPS_REGRESSION, NU_REGRESSION)


class Options(NamedTuple):
    scale: bool | Sequence[bool] = True
    type: int | None = None
    kernel: str = "radial"
    degree: int = 3
    gamma: float | None = None
    coef0: float = 0.0
    cost: float = 1.0
    nu: float = 0.5
    class_weights: Any = None
    cachesize: float = CACHE_MB
    tolerance: float = 0.001
    epsilon: float = 0.1
    shrinking: bool = True
    fitted: bool = True
    decision_values: bool = False

    def kernel_function(self, columns: int) -> KernelFunction:
        gamma = 1 / columns if self.gamma is None else self.gamma
        return KernelFunction(KERNELS[self.kernel], gamma, self.coef0, self.degree, shortcuts_allowed())

    def settings(self, type: int) -> Settings:
        return Settings(type, self.cost, self.nu, self.epsilon, self.tolerance, self.shrinking)

    def solver(self, x: Doubles) -> Solver:
        return Solver(x, self.kernel_function(x.shape[1]), self.tolerance, self.shrinking, self.cachesize)


def changed_options(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Among a function's arguments, the options of `svm` that are not at their defaults."""
    return {
        name: value
        for name, default in Options._field_defaults.items()
        if (value := arguments[name]) is not default
        and not (type(value) is type(default) and value == default)
    }


def checked_options(**given: Any) -> Options:
    if not given.keys() <= _CHECKS.keys():
        given = known_keywords("svm", given, _CHECKS, {})
    return Options(**{name: _CHECKS[name](name, value) for name, value in given.items()})


def _completed(name: str, value: Any, allowed: Sequence[str]) -> str:
    """R accepts any prefix that fits one choice, such as "poly"."""
    matches = [choice for choice in allowed if isinstance(value, str) and choice.startswith(value)]
    choice: str = matches[0] if len(matches) == 1 else value
    check_choice(name, choice, allowed)
    return choice


def _type(name: str, value: Any) -> int | None:
    numbers = {text: number for number, text in TYPES.items()}
    return None if value is None else numbers[_completed(name, value, tuple(numbers))]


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


def _nu(name: str, value: Any) -> float:
    if positive(name, value) > 1:
        raise RexactError(f"{name} must be at most 1, not {value!r}.")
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
    "nu": _nu,
    "class_weights": _class_weights,
    "cachesize": _not_negative,
    "tolerance": positive,
    "epsilon": _not_negative,
    "shrinking": flag,
    "fitted": flag,
    "decision_values": flag,
}
