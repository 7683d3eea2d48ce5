"""e1071's support vector machines."""

from typing import Any

from rexact.errors import check_choice
from rexact.formula import frame_of, given_pair
from rexact.models.svm.batch import bagged_predictions
from rexact.models.svm.extras import checked_extras
from rexact.models.svm.inputs import inputs_of
from rexact.models.svm.model import SupportVectorMachine
from rexact.models.svm.options import checked_options
from rexact.stream import Rng

__all__ = ["SupportVectorMachine", "bagged_predictions", "svm"]


def svm(
    formula: Any = None,
    data: Any = None,
    *,
    x: Any = None,
    y: Any = None,
    subset: Any = None,
    na_action: str = "omit",
    probability: bool = False,
    cross: int = 0,
    rng: Rng | None = None,
    **options: Any,
) -> SupportVectorMachine:
    """e1071's `svm`, from a formula and data, or from x and y. A Categorical response means classification.

    The options and their defaults: `scale=True`, `type=None`, `kernel="radial"`, `degree=3`, `gamma=None`
    (one over the number of columns), `coef0=0`, `cost=1`, `class_weights=None`, `tolerance=0.001`,
    `epsilon=0.1`, `shrinking=True`, `fitted=True`, and `cachesize=400` in MB, which changes no result.
    Only `probability` and `cross` draw random numbers.
    """
    checked, extras = checked_options(**options), checked_extras(probability, cross, rng)
    check_choice("na_action", na_action, ("omit", "fail"))
    pair = given_pair("svm", formula, data, x, y)
    frame = frame_of(*pair, "omit" if na_action == "omit" else "fail", subset=subset)
    return SupportVectorMachine(inputs_of(frame, checked), checked, extras)
