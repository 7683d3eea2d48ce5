"""Our interfaces beside their rivals, timed for fitting and for prediction."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from benchmarks.live_r import r_closure
from benchmarks.timing import Row, seconds_of

_BUDGET = 0.05


class Contender(NamedTuple):
    name: str
    fit: Callable[[], Any]
    predictor: Callable[[Any], Callable[[], Any]]
    """Given the fitted model, the call that predicts."""


class Match(NamedTuple):
    """One of our interfaces, and those of which the fastest is to be beaten."""

    ours: Contender
    rivals: list[Contender]
    fit_target: float | None
    predict_target: float | None


class Times(NamedTuple):
    fit: float
    predict: float


def in_python(name: str, fit: Callable[[], Any], new: Any) -> Contender:
    return Contender(name, fit, lambda model: partial(model.predict, new))


def in_r(name: str, fit: str, predict: str = "predict(model, new)", **inputs: Any) -> Contender:
    return Contender(name, r_closure(fit, **inputs), lambda model: r_closure(predict, model=model, **inputs))


def _times_of(contender: Contender) -> Times:
    fitted: deque[Any] = deque(maxlen=1)
    fit = seconds_of(lambda: fitted.append(contender.fit()), _BUDGET)
    # Twice, since R may collect a large fit's garbage in the first, and leave no time for another.
    predict = contender.predictor(fitted[-1])
    return Times(fit, min(seconds_of(predict, _BUDGET / 2) for _ in range(2)))


def rows_of(case: str, matches: list[Match]) -> Iterator[Row]:
    contenders = {id(c): c for match in matches for c in (match.ours, *match.rivals)}
    times = {key: _times_of(contender) for key, contender in contenders.items()}
    # A second turn for the quick ones, since the machine's speed drifts between one and its rival.
    for key in [key for key, first in times.items() if first.fit < 4 * _BUDGET]:
        times[key] = Times(*map(min, times[key], _times_of(contenders[key])))
    for (index, action), match in product(enumerate(Times._fields), matches):
        theirs, name = min((times[id(rival)][index], rival.name) for rival in match.rivals)
        target = (match.fit_target, match.predict_target)[index]
        yield Row(f"{case}, {action}, {match.ours.name}", times[id(match.ours)][index], name, theirs, target)


def warm_up(matches: list[Match]) -> None:
    """Load and compile everything that the matches call."""
    for match in matches:
        for contender in (match.ours, *match.rivals):
            contender.predictor(contender.fit())()
