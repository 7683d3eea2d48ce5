"""The weights of classes."""

from typing import Any

import numpy as np

from rexact.errors import RexactError
from rexact.formula import Variable
from rexact.kernels.arrays import Doubles
from rexact.models.svm.options import Options


def class_costs(response: Variable, options: Options) -> Doubles:
    """The cost of a row of each level."""
    weights, given = np.ones(len(response.levels)), options.class_weights
    if given == "inverse":
        weights /= np.maximum(np.bincount(response.codes, minlength=len(weights)), 1)
    elif given is not None:
        for label, weight in given.items():
            weights[_level_of(label, response)] = weight
    return options.cost * weights


def _level_of(label: Any, response: Variable) -> int:
    for known in (response.levels, response.labels.tolist()):
        if label in known:
            return int(known.index(label))
    raise RexactError(f"class_weights names {label!r}, but the classes are {list(response.levels)}.")
