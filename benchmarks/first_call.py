"""Run as a script: print the seconds that the first use of a function takes, with its lazy imports."""

import sys
import time
from collections.abc import Callable

import numpy as np

import rexact as R

_X = np.random.default_rng(1).random((50, 3))
_NUMBERS, _CLASSES = _X.sum(axis=1), np.where(_X[:, 0] > 0.5, "high", "low")

CALLS: dict[str, Callable[[], object]] = {
    "runif, rnorm and sample": lambda: (R.runif(1), R.rnorm(1), R.sample(5)),
    "lm": lambda: R.lm(_X, _NUMBERS).predict(_X),
    "glm": lambda: R.glm(_X, _NUMBERS, "Gamma").predict(_X),
    "regression forest": lambda: R.random_forest(_X, _NUMBERS, ntree=5).predict(_X),
    "classification forest": lambda: R.random_forest(_X, _CLASSES, ntree=5).predict(_X),
    "svm": lambda: R.svm(_X, _NUMBERS).predict(_X),
    "C5.0": lambda: R.c50(_X, _CLASSES, trials=2).predict(_X),
    "AdaBoost over stumps": lambda: R.adaboost(_X, _CLASSES, rounds=2).predict(_X),
}

if __name__ == "__main__":
    start = time.perf_counter()
    CALLS[sys.argv[1]]()
    print(time.perf_counter() - start)
