"""The fits on which rexact gains least, each beside R on one thread."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import rexact as R
from benchmarks.matches import Match, in_python, in_r, rows_of, warm_up
from benchmarks.problems import Problem, problem
from benchmarks.timing import Row, one_thread

# The rows, the classes (none for regression) and the options.
_SVM_CASES: list[tuple[int, int, dict[str, Any]]] = [
    (100, 2, {"cross": 10}),
    (100, 0, {"cross": 10}),
    (300, 2, {"cross": 5, "probability": True}),
    (100, 0, {"probability": True}),
    (100, 2, {"probability": True}),
    (150, 5, {"probability": True}),
    (150, 5, {"cross": 10}),
    (300, 30, {}),
    (300, 30, {"cross": 5}),
    (300, 30, {"probability": True}),
    (100, 2, {"kernel": "linear", "cost": 1000}),
    (300, 2, {"kernel": "linear", "cost": 100}),
    (100, 0, {"kernel": "linear", "cost": 100}),
    (1000, 2, {"kernel": "linear", "cost": 100}),
    (1000, 2, {"type": "nu-classification"}),
    (1000, 0, {"type": "nu-regression"}),
    (1000, 0, {"type": "one-classification", "nu": 0.1}),
]


def _with_classes(rows: int, classes: int) -> Problem:
    data, new = problem("numeric", rows, rows, False, False)
    return Problem(
        data.assign(y=pd.qcut(data["y"], classes, list(map(str, range(classes))))) if classes else data, new
    )


def _svm_match(rows: int, classes: int, options: dict[str, Any]) -> Match:
    data = _with_classes(rows, classes)
    x, new = data.predictors("dummies")
    spelt = {name: "TRUE" if value is True else repr(value) for name, value in options.items()}
    arguments = "".join(f", {name} = {value}" for name, value in spelt.items())
    # R would also predict the training rows, which rexact puts off until they are asked for.
    theirs = in_r("R", f"suppressWarnings(svm(x, d$y, fitted = FALSE{arguments}))", x=x, d=data.data, new=new)
    return Match(in_python("x and y", partial(R.svm, x, data.y, **options), new), [theirs], 2, 2)


def svms() -> Iterator[Row]:
    """SVMs on one thread: small ones with folds or many classes, linear ones of high cost, other types."""
    with one_thread():
        for rows, classes, options in _SVM_CASES:
            match = _svm_match(rows, classes, options)
            warm_up([match])
            given = "".join(f", {name}={value}" for name, value in options.items())
            yield from rows_of(
                f"{rows:,} rows, {f'{classes} classes' if classes else 'numbers'}{given}", [match]
            )


def _c50_matches(kind: str, rows: int, trials: int) -> dict[str, Match]:
    rng = np.random.default_rng(rows)
    data, new = problem(kind, rows, min(rows, 10_000), True, False)
    x = data.drop(columns="y")
    holed, new_holed = (table.mask(rng.random(table.shape) < 0.1) for table in (x, new))
    weights, costs = rng.uniform(0.5, 2, rows), np.array([[0, 3.0], [1, 0]])

    def match(x: Any, new: Any, **given: Any) -> Match:
        arguments = "".join(f", {name} = {name}" for name in given).replace(
            "= costs", "= `dimnames<-`(costs, rep(list(levels(d$y)), 2))"
        )
        theirs = in_r("R", f"C5.0(x, d$y, trials = {trials}{arguments})", x=x, d=data, new=new, **given)
        return Match(in_python("x and y", partial(R.c50, x, data["y"], trials, **given), new), [theirs], 2, 2)

    return {
        "missing": match(holed, new_holed),
        "weights and costs": match(x, new, weights=weights, costs=costs),
    }


def c50() -> Iterator[Row]:
    """C5.0 on one thread, with 10% of values missing or with weights: 5 trials; 1 on 50,000 rows."""
    with one_thread():
        warm_up(list(_c50_matches("factor", 100, 2).values()))
        for rows in (100, 1_000, 50_000):
            for kind in ("numeric", "factor"):
                for name, match in _c50_matches(kind, rows, 1 if rows == 50_000 else 5).items():
                    yield from rows_of(f"{rows:,} rows, {kind}, {name}", [match])
