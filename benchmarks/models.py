"""Every model, fit and predict, through every interface, on one thread."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from sklearn import ensemble, linear_model, svm

import rexact as R
from benchmarks.live_r import r_closure
from benchmarks.problems import KINDS, Problem, problem
from benchmarks.timing import Row, one_thread, seconds_of
from rexact import estimators

SIZES = (100, 1_000, 50_000)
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


def _beside_r(
    data: Problem, learner: Callable[..., Any], call: str, coding: str, target: float
) -> list[Match]:
    """`call` is R's, with {} for the data."""
    x, new = data.predictors(coding)
    formula = in_python("formula", partial(learner, "y ~ .", data.data), data.new)
    r_formula = in_r("R", call.format("y ~ ., d"), d=data.data, new=data.new)
    plain = in_python("x and y", partial(learner, x, data.y), new)
    r_plain = in_r("R", call.format("x, d$y"), x=x, d=data.data, new=new)
    return [Match(formula, [r_formula], target, 1), Match(plain, [r_plain], target, 1)]


def _estimator(name: str, estimator: Any, data: Problem, coding: str) -> Contender:
    x, new = data.predictors(coding)
    return in_python(name, partial(estimator.fit, x, data.y), new)


def _lm_matches(data: Problem, classes: bool) -> list[Match]:
    x, new = data.predictors("dummies")
    formula, plain = _beside_r(data, R.lm, "lm({})", "dummies", 1)
    r_plain = in_r("R", "lm(y ~ x)", "predict(model, list(x = new))", x=x, y=data.y, new=new)
    peer = _estimator("scikit-learn", linear_model.LinearRegression(), data, "dummies")
    return [formula, plain._replace(rivals=[r_plain]), Match(plain.ours, [peer], None, None)]


def forest_peers(data: Problem, classes: bool, trees: int, threads: int = 1) -> list[Contender]:
    """With randomForest's default mtry and node size."""
    width = data.new.shape[1]
    mtry = int(width**0.5) if classes else width // 3
    forest = ensemble.RandomForestClassifier if classes else ensemble.RandomForestRegressor
    scikit = forest(trees, max_features=mtry, min_samples_split=2 if classes else 6, n_jobs=threads)
    ranger = in_r(
        "ranger",
        f"ranger(x = x, y = d$y, num.trees = {trees}, mtry = {mtry}, num.threads = {threads})",
        f"predict(model, new, num.threads = {threads})",
        x=data.data.drop(columns="y"),
        d=data.data,
        new=data.new,
    )
    return [ranger, _estimator("scikit-learn", scikit, data, "codes")]


def _trees(rows: int) -> int:
    return {100: 500, 1_000: 100}.get(rows, 5)


def _forest_matches(data: Problem, classes: bool) -> list[Match]:
    trees = _trees(len(data.data))
    learner = partial(R.random_forest, ntree=trees)
    forest = estimators.RandomForestClassifier if classes else estimators.RandomForestRegressor
    ours = _estimator("estimator", forest(ntree=trees), data, "factors")
    beside_r = _beside_r(data, learner, f"randomForest({{}}, ntree = {trees})", "factors", 5)
    return [*beside_r, Match(ours, forest_peers(data, classes, trees), 2, None)]


def _svm_matches(data: Problem, classes: bool) -> list[Match]:
    epsilon = 0.1 if len(data.data) <= 1000 else 0.5
    beside_r = _beside_r(
        data, partial(R.svm, epsilon=epsilon), f"svm({{}}, epsilon = {epsilon})", "dummies", 5
    )
    # Neither estimator scales, so that both solve the same problem.
    ours = estimators.SVC(scale=False) if classes else estimators.SVR(scale=False, epsilon=epsilon)
    peer = svm.SVC(gamma="auto") if classes else svm.SVR(gamma="auto", epsilon=epsilon)
    rival = _estimator("scikit-learn", peer, data, "dummies")
    return [*beside_r, Match(_estimator("estimator", ours, data, "dummies"), [rival], 2, None)]


def _c50_matches(data: Problem, classes: bool) -> list[Match]:
    trials = 10 if len(data.data) <= 1000 else 2
    beside_r = _beside_r(data, partial(R.c50, trials=trials), f"C5.0({{}}, trials = {trials})", "factors", 1)
    ours = _estimator("estimator", estimators.C50Classifier(trials=trials), data, "factors")
    return [*beside_r, beside_r[1]._replace(ours=ours)]


def times_of(contender: Contender) -> Times:
    fitted: deque[Any] = deque(maxlen=1)
    fit = seconds_of(lambda: fitted.append(contender.fit()), _BUDGET)
    return Times(fit, seconds_of(contender.predictor(fitted[-1]), _BUDGET))


def _rows(case: str, matches: list[Match]) -> Iterator[Row]:
    contenders = {id(c): c for match in matches for c in (match.ours, *match.rivals)}
    times = {key: times_of(contender) for key, contender in contenders.items()}
    for (index, action), match in product(enumerate(Times._fields), matches):
        theirs, name = min((times[id(rival)][index], rival.name) for rival in match.rivals)
        target = (match.fit_target, match.predict_target)[index]
        yield Row(f"{case}, {action}, {match.ours.name}", times[id(match.ours)][index], name, theirs, target)


def _grid(
    matches_of: Callable[[Problem, bool], list[Match]], tasks: tuple[bool, ...], noise: float
) -> Iterator[Row]:
    with one_thread():
        for classes, rows, kind in product(tasks, SIZES, KINDS):
            data = problem(kind, rows, min(rows, 10_000), classes, noise if rows > 1000 else 0.5)
            matches = matches_of(data, classes)
            if rows == SIZES[0]:
                list(_rows("loading and compiling", matches))
            yield from _rows(f"{'classes' if classes else 'regression'}, {rows:,} rows, {kind}", matches)


def lm() -> Iterator[Row]:
    """lm on one thread. All grids have 10 predictors, and predict as many rows as they fit, up to 10,000."""
    return _grid(_lm_matches, (False,), 0.5)


def forests() -> Iterator[Row]:
    """Forests on one thread: 500 trees on 100 rows, 100 on 1,000 and 5 on 50,000."""
    return _grid(_forest_matches, (False, True), 0.5)


def svms() -> Iterator[Row]:
    """SVMs on one thread. So that R ends soon, 50,000 rows have little noise and an epsilon of 0.5."""
    return _grid(_svm_matches, (False, True), 0.02)


def c50() -> Iterator[Row]:
    """C5.0 on one thread: 10 trials, and 2 on 50,000 rows."""
    return _grid(_c50_matches, (True,), 0.5)
