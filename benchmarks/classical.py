"""The classical models, through every interface, beside R and scikit-learn on one thread."""

import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import cluster, discriminant_analysis, linear_model, naive_bayes, neighbors

import rexact as R
from benchmarks.live_r import r_closure
from benchmarks.matches import Contender, Match, in_r, rows_of, warm_up
from benchmarks.problems import PREDICTORS, Problem, problem
from benchmarks.timing import Row, one_thread, warm_seconds_of

SIZES = (100, 1_000, 50_000)
_BESIDE_R, _BESIDE_PEER = 2, 1
_BUDGET = 0.05


def _matches(
    data: Problem, learner: Callable[..., Any], call: str, peer: Any, **predicting: str
) -> list[Match]:
    """`call` is R's, with {} for the data. Where we give posteriors, so does the peer."""
    x, new = data.predictors("dummies")
    r_predict = (
        "predict(model, new" + "".join(f", {name} = '{value}'" for name, value in predicting.items()) + ")"
    )

    def ours(name: str, *arguments: Any, new: Any) -> Contender:
        return Contender(
            name, partial(learner, *arguments), lambda fit: partial(fit.predict, new, **predicting)
        )

    formula, plain = ours("formula", "y ~ .", data.data, new=data.new), ours("x and y", x, data.y, new=new)
    r_formula = in_r("R", call.format("y ~ ., data = d"), r_predict, d=data.data, new=data.new)
    if "glm(" in call:
        r_new = r_predict.replace("new", "list(x = new)")
        r_plain = in_r("R", call.format("d$y ~ x"), r_new, x=x, d=data.data, new=new)
    else:
        r_plain = in_r("R", call.format("x, d$y"), r_predict, x=x, d=data.data, new=new)
    theirs = Contender(
        "scikit-learn", partial(peer.fit, x, data.y), lambda fit: partial(fit.predict_proba, new)
    )
    return [
        Match(formula, [r_formula], _BESIDE_R, _BESIDE_R),
        Match(plain, [r_plain], _BESIDE_R, _BESIDE_R),
        Match(plain, [theirs], _BESIDE_PEER, _BESIDE_PEER),
    ]


def _grid(matches_of: Callable[[Problem], list[Match]], name: str, most_new: int = 10_000) -> Iterator[Row]:
    with one_thread():
        for rows, kind in product(SIZES, ("numeric", "factor")):
            matches = matches_of(problem(kind, rows, min(rows, most_new), True, False))
            if rows == SIZES[0]:
                warm_up(matches)
            yield from rows_of(f"{name}, {rows:,} rows, {kind}", matches)


def glm() -> Iterator[Row]:
    """Logistic regression, beside scikit-learn's Newton solver without a penalty."""
    peer = linear_model.LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8)
    learner, call = partial(R.glm, family="binomial"), "suppressWarnings(glm({}, family = binomial))"
    with warnings.catch_warnings(action="ignore"):
        yield from _grid(partial(_matches, learner=learner, call=call, peer=peer, type="response"), "glm")


def classifiers() -> Iterator[Row]:
    """Discriminant analysis and naive Bayes, with their posteriors. Naive Bayes predicts up to 1,000 rows."""
    linear, quadratic = (
        discriminant_analysis.LinearDiscriminantAnalysis(),
        discriminant_analysis.QuadraticDiscriminantAnalysis(reg_param=0.01),
    )
    yield from _grid(partial(_matches, learner=R.lda, call="MASS::lda({})", peer=linear), "lda")
    with one_thread():  # with factors, a class of 50 rows is singular
        for rows in SIZES:
            data = problem("numeric", rows, min(rows, 10_000), True, False)
            matches = _matches(data, R.qda, "MASS::qda({})", quadratic)
            warm_up(matches)
            yield from rows_of(f"qda, {rows:,} rows, numeric", matches)
    bayes = partial(_matches, learner=R.naive_bayes, call="naiveBayes({})", peer=naive_bayes.GaussianNB())
    yield from _grid(partial(bayes, type="raw"), "naive Bayes", 1_000)


def _rows(
    case: str, ours: Callable[[], object], r: Callable[[], object], **peers: Callable[[], object]
) -> list[Row]:
    seconds = warm_seconds_of(ours, _BUDGET)
    rows = [Row(case, seconds, "R", warm_seconds_of(r, _BUDGET), _BESIDE_R)]
    if peers:
        theirs, name = min((warm_seconds_of(peer, _BUDGET), name) for name, peer in peers.items())
        rows.append(Row(case, seconds, name.replace("_", "-"), theirs, _BESIDE_PEER))
    return rows


def _groups(rows: int, seed: int = 0) -> tuple[Any, Any]:
    """Eight overlapping Gaussian groups."""
    centres, rng = (
        1.5 * np.random.default_rng(8).normal(size=(8, PREDICTORS)),
        np.random.default_rng(rows + seed),
    )
    labels = rng.integers(0, len(centres), rows)
    return centres[labels] + rng.normal(size=(rows, PREDICTORS)), labels


def knn() -> Iterator[Row]:
    """Five nearest neighbours of 1,000 queries, fit and prediction together, by brute force."""
    new, peer = _groups(1_000, 1)[0], neighbors.KNeighborsClassifier(5, algorithm="brute")
    with one_thread():
        for rows in SIZES:
            x, labels = _groups(rows)
            y, frame = pd.Categorical(labels.astype(str)), pd.DataFrame(x).add_prefix("V")
            yield from _rows(
                f"knn, {rows:,} rows",
                partial(R.knn, x, new, y, 5),
                r_closure("class::knn(x, new, y, 5)", x=x, new=new, y=y),
                scikit_learn=partial(_fit_and_predict, peer.fit, (x, labels), new),
            )
            data, new_frame = frame.assign(y=y), pd.DataFrame(new).add_prefix("V")
            yield from _rows(
                f"knn3 with a formula, {rows:,} rows",
                partial(_fit_and_predict, R.knn3, ("y ~ .", data), new_frame),
                r_closure("predict(caret::knn3(y ~ ., d), new)", d=data, new=new_frame),
            )


def _fit_and_predict(fit: Callable[..., Any], arguments: tuple[Any, ...], new: Any) -> object:
    return fit(*arguments).predict(new)


def kmeans() -> Iterator[Row]:
    """Eight clusters in ten columns. scikit-learn has only Lloyd's algorithm."""
    with one_thread(), warnings.catch_warnings(action="ignore"):
        for rows in SIZES:
            x = _groups(rows)[0]
            peer = cluster.KMeans(8, init=x[:8], n_init=1, max_iter=100, tol=0)
            for algorithm in ("Hartigan-Wong", "Lloyd", "MacQueen"):
                yield from _rows(
                    f"{algorithm} from given centres, {rows:,} rows",
                    partial(R.kmeans, x, x[:8], 100, algorithm=algorithm),
                    r_closure(f"suppressWarnings(kmeans(x, x[1:8, ], 100, algorithm = '{algorithm}'))", x=x),
                    **({"scikit_learn": partial(peer.fit, x)} if algorithm == "Lloyd" else {}),
                )
            yield from _rows(
                f"ten random starts, {rows:,} rows",
                partial(_seeded_starts, x),
                r_closure("set.seed(1); suppressWarnings(kmeans(x, 8, nstart = 10))", x=x),
            )


def _seeded_starts(x: Any) -> object:
    return R.kmeans(x, 8, nstart=10, rng=R.Rng(1))


def csv() -> Iterator[Row]:
    """read_csv on five columns of doubles and five of strings."""
    with one_thread(), tempfile.TemporaryDirectory() as folder:
        for rows in SIZES:
            path = Path(folder) / f"{rows}.csv"
            problem("factor", rows, 0, False, False).data.drop(columns="y").to_csv(path, index=False)
            yield from _rows(
                f"read_csv, {rows:,} rows",
                partial(R.read_csv, path),
                r_closure("read.csv(path)", path=str(path)),
                pandas=partial(pd.read_csv, path),
            )
