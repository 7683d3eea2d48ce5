"""Every model, fit and predict, through every interface, on one thread."""

import contextlib
import runpy
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

from sklearn import ensemble, linear_model, svm

import rexact as R
from benchmarks.matches import Contender, Match, in_python, in_r, rows_of, warm_up
from benchmarks.problems import KINDS, Problem, many_levels, problem
from benchmarks.timing import ROOT, Row, one_thread
from rexact import estimators
from rexact.parallel import thread_count

SIZES = (100, 1_000, 50_000)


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


def estimator_on(name: str, estimator: Any, data: Problem, coding: str) -> Contender:
    x, new = data.predictors(coding)
    return in_python(name, partial(estimator.fit, x, data.y), new)


def _lm_matches(data: Problem, classes: bool) -> list[Match]:
    x, new = data.predictors("dummies")
    formula, plain = _beside_r(data, R.lm, "lm({})", "dummies", 1)
    r_plain = in_r("R", "lm(y ~ x)", "predict(model, list(x = new))", x=x, y=data.y, new=new)
    peer = estimator_on("scikit-learn", linear_model.LinearRegression(), data, "dummies")
    return [formula, plain._replace(rivals=[r_plain]), Match(plain.ours, [peer], None, None)]


def _forest_peers(data: Problem, classes: bool, trees: int, threads: int = 1) -> list[Contender]:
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
    return [ranger, estimator_on("scikit-learn", scikit, data, "codes")]


def _is_large(rows: int) -> bool:
    return rows == SIZES[-1]


def _forest_matches(data: Problem, classes: bool) -> list[Match]:
    trees = {100: 500, 1_000: 100, 50_000: 20 if classes else 5}[len(data.data)]
    learner = partial(R.random_forest, ntree=trees)
    forest = estimators.RandomForestClassifier if classes else estimators.RandomForestRegressor
    ours = estimator_on("estimator", forest(ntree=trees), data, "factors")
    beside_r = _beside_r(data, learner, f"randomForest({{}}, ntree = {trees})", "factors", 5)
    return [*beside_r, Match(ours, _forest_peers(data, classes, trees), 2, None)]


def _svm_matches(data: Problem, classes: bool) -> list[Match]:
    epsilon, scale = (0.5, False) if _is_large(len(data.data)) else (0.1, True)
    call = f"svm({{}}, epsilon = {epsilon}, scale = {str(scale).upper()})"
    beside_r = _beside_r(data, partial(R.svm, epsilon=epsilon, scale=scale), call, "dummies", 5)
    # Neither estimator scales, so that both solve the same problem.
    ours = estimators.SVC(scale=False) if classes else estimators.SVR(scale=False, epsilon=epsilon)
    peer = svm.SVC(gamma="auto") if classes else svm.SVR(gamma="auto", epsilon=epsilon)
    rival = estimator_on("scikit-learn", peer, data, "dummies")
    return [*beside_r, Match(estimator_on("estimator", ours, data, "dummies"), [rival], 2, None)]


def _c50_matches(data: Problem, classes: bool) -> list[Match]:
    trials = 2 if _is_large(len(data.data)) else 10
    beside_r = _beside_r(data, partial(R.c50, trials=trials), f"C5.0({{}}, trials = {trials})", "factors", 1)
    ours = estimator_on("estimator", estimators.C50Classifier(trials=trials), data, "factors")
    return [*beside_r, beside_r[1]._replace(ours=ours)]


def grid(
    matches_of: Callable[[Problem, bool], list[Match]], tasks: tuple[bool, ...], easy_if_large: bool = False
) -> Iterator[Row]:
    with one_thread():
        for classes, rows, kind in product(tasks, SIZES, KINDS):
            data = problem(kind, rows, min(rows, 10_000), classes, easy_if_large and _is_large(rows))
            matches = matches_of(data, classes)
            if rows == SIZES[0]:
                warm_up(matches)
            yield from rows_of(f"{'classes' if classes else 'regression'}, {rows:,} rows, {kind}", matches)


def lm() -> Iterator[Row]:
    """lm on one thread. All grids have 10 predictors, and predict as many rows as they fit, up to 10,000."""
    return grid(_lm_matches, (False,))


def forests() -> Iterator[Row]:
    """Forests on one thread: 500 trees on 100 rows, 100 on 1,000, and on 50,000 20 (classes) or 5."""
    return grid(_forest_matches, (False, True))


def forests_with_many_levels() -> Iterator[Row]:
    """100 trees on 1,000 rows, with several classes and a large factor that R splits by random sets."""
    with one_thread():
        for levels, classes in ((12, 3), (30, 5), (53, 10)):
            matches = _forest_matches(many_levels(1_000, levels, classes), True)[-1:]
            warm_up(matches)
            yield from rows_of(f"{classes} classes, {levels} levels", matches)


def svms() -> Iterator[Row]:
    """SVMs on one thread. So that R ends soon, 50,000 rows are an easy problem: unscaled, epsilon 0.5."""
    return grid(_svm_matches, (False, True), easy_if_large=True)


def c50() -> Iterator[Row]:
    """C5.0 on one thread: 10 trials, and 2 on 50,000 rows."""
    return grid(_c50_matches, (True,))


def credit() -> Iterator[Row]:
    """The models of the credit experiments: 1,000 rows and 20 predictors, 13 of them factors."""
    with contextlib.chdir(ROOT):
        table = runpy.run_path("python_impl/ports/credit_data.py")["credit"].rename(
            columns={"Good.Loan": "y"}
        )
    data = Problem(table, table.drop(columns="y"))
    forest = _beside_r(data, R.random_forest, "randomForest({})", "factors", 10)[0]
    boosted = _beside_r(data, partial(R.c50, trials=40), "C5.0({}, trials = 40)", "factors", 5)[0]

    def beside_peers(threads: int, target: float | None) -> Match:
        return Match(forest.ours, _forest_peers(data, True, 500, threads), target, None)

    with one_thread():
        warm_up([forest, boosted, beside_peers(1, 2)])
        yield from rows_of("500 trees, one thread", [forest, beside_peers(1, 2)])
        yield from rows_of("C5.0 with 40 trials, one thread", [boosted])
    # Each tree follows on from the draws of the last, so an exact forest grows on one thread whatever it has.
    yield from rows_of(f"500 trees, {thread_count()} threads", [beside_peers(thread_count(), None)])
