"""AdaBoost on the Hastie problem, with the error after every round."""

import multiprocessing
import re
import statistics
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import rexact as R
from benchmarks.timing import Row, one_thread, seconds_of, warm_seconds_of

_ROUNDS = 400
_SAMPLED_ROUNDS = range(25, _ROUNDS, 50)


class _Problem(NamedTuple):
    x: Any
    y: Any
    new_x: Any
    new_y: Any


def _hastie(training_rows: int) -> _Problem:
    x = R.rnorm(120_000, rng=R.Rng(1)).reshape(-1, 10)
    y = np.where((x**2).sum(axis=1) > 9.34, 1, -1)
    return _Problem(x[:training_rows], y[:training_rows], x[training_rows:], y[training_rows:])


def _boosted(data: _Problem, rounds: int = _ROUNDS, **options: Any) -> Any:
    fit = R.adaboost(data.x, data.y, rounds=rounds, **options)
    fit.error_rates(data.new_x, data.new_y)
    return fit


def _boost_svms(data: _Problem) -> tuple[float, float, Any]:
    """The seconds, the peak memory of this process in GB, and the row weights of the sampled rounds."""
    boost = partial(_boosted, data, learner="svm", gamma=0.1, scale=False, shrinking=False)
    fits = []
    with one_thread():
        boost(rounds=2)
        seconds = seconds_of(lambda: fits.append(boost()))
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e9
    fit = fits[-1]
    said = np.array([np.where(second, 1, -1) for second in fit.committee.classify(fit.design.frame(data.x))])
    scores = np.cumsum(fit.votes[:, None] * said, axis=0)[list(_SAMPLED_ROUNDS)]
    weights = np.exp(-data.y * scores)
    return seconds, peak, weights / weights.mean(axis=1, keepdims=True)


def _svc_round(data: _Problem, weights: Any) -> None:
    from sklearn.svm import SVC

    machine = SVC(gamma=0.1).fit(data.x, data.y, sample_weight=weights)
    machine.predict(data.x)
    machine.predict(data.new_x)


def _scikit_stumps(data: _Problem) -> None:
    from sklearn.ensemble import AdaBoostClassifier

    fit = AdaBoostClassifier(n_estimators=_ROUNDS).fit(data.x, data.y)
    list(fit.staged_score(data.new_x, data.new_y))


def adaboost() -> Iterator[Row]:
    """400 rounds on one thread. The loop over SVC is timed on 8 evenly spaced rounds and scaled up."""
    data = _hastie(9600)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        seconds, peak, weights = fresh.submit(_boost_svms, data).result()
    with one_thread():
        loop = _ROUNDS * statistics.mean(seconds_of(partial(_svc_round, data, sample)) for sample in weights)
    yield Row(
        f"SVM, 9,600 rows (peak memory {peak:.2f} GB, of 1 allowed)", seconds, "a loop over SVC", loop, 15
    )

    data = _hastie(2000)
    with one_thread():
        ours, theirs = (warm_seconds_of(partial(boost, data)) for boost in (_boosted, _scikit_stumps))
    yield Row("Stumps, 2,000 rows", ours, "AdaBoostClassifier", theirs, 5)
