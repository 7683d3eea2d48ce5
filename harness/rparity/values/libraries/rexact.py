"""The fits of rexact, which already speak R's language."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from rparity.values.libraries.support_vectors import machine_parts
from rparity.values.model import Opaque
from rparity.values.model_table import Parts, add_model, attributes


@add_model("rexact.RexactEstimator", family="")
def _estimator(estimator: Any) -> object:
    return getattr(estimator, "model_", None)


@add_model("rexact.LinearFit", family="fit")
def _linear(fit: Any) -> Parts:
    table = fit.coefficient_table
    parts = {name: table.iloc[:, at] for at, name in enumerate(("std.error", "t.value", "p.values"), 1)}
    parts |= attributes(fit, coefficients="coefficients", df_residual="df_residual", aic="aic", sigma="sigma")
    parts |= attributes(fit, deviance="deviance", null_deviance="null_deviance", r_squared="r_squared")
    parts |= attributes(fit, adj_r_squared="adj_r_squared")
    return parts | attributes(getattr(fit, "fstatistic", None), fstatistic="value")


@add_model("rexact.Forest", family="forest")
def _forest(fit: Any) -> Parts:
    parts = attributes(fit, ntree="ntree", mtry="mtry")
    if fit.classes:
        return parts | {"err.rate": fit.oob_error, "confusion": fit.confusion}
    return parts | {"mse": fit.oob_error, "rsq": fit.rsq[-1]}


@add_model("rexact.SupportVectorMachine", family="svm")
def _machine(fit: Any) -> Parts:
    parts = machine_parts(fit.index, fit.coefs, fit.rho, fit.labels is None)
    return parts | attributes(fit, cost="cost", gamma="gamma")


@add_model("rexact.Tuning", family="tune")
def _tuning(fit: Any) -> Parts:
    parts = attributes(fit, best_parameters="best_parameters", best_performance="best_performance")
    return parts | {"error": fit.performances["error"]}


@add_model("rexact.C50Model", family="C5.0")
def _c50(fit: Any) -> Parts:
    trees = fit.summary().partition("Evaluation on training data")[0].split("Decision tree:")[1:]
    branches = [leaf for tree in trees for leaf in sorted(_leaves(tree))]
    saved = fit._report.saved
    nodes, weights = saved.trees.nodes, saved.trees.totals
    is_cut = (nodes["column"] >= 0) & saved.is_numeric[nodes["column"]]
    return {
        "size": fit.size,
        "trials": fit.trials,
        "branches": branches,
        "cuts": np.sort(nodes["cut"][is_cut]).astype(float),
        "weights": np.sort(weights[weights > 0]),
    }


def _leaves(tree: str) -> Iterator[str]:
    """Each leaf of a printed tree, with the tests above it."""
    path: list[str] = []
    for margin, text in re.findall(r"^((?::\.{3}|[: ]   )*)(.+)", tree, re.MULTILINE):
        path[len(margin) // 4 :] = [text]
        if re.search(r"\([0-9./e+]+\)$", text):
            yield " ".join(path)


@add_model("rexact.Gbm", family="gbm")
def _gbm(fit: Any) -> Parts:
    errors = attributes(fit, train_error="train_error", cv_error="cv_error")
    return attributes(fit, n_trees="n_trees", initF="init_f", rel_inf="rel_inf") | errors


@add_model("rexact._Neighbours", family="knn")
def _neighbours(fit: Any) -> Parts:
    return attributes(fit, k="k", x="x", y="y")


@add_model("rexact.RPart", family="rpart")
def _tree(fit: Any) -> Parts:
    nodes = fit.frame.reset_index(drop=True)
    is_split = (nodes["var"] != "<leaf>").to_numpy()
    rows = (is_split + nodes["ncompete"] + nodes["nsurrogate"]).to_numpy()
    primary = fit.splits.iloc[(np.cumsum(rows) - rows)[is_split]]
    return {
        **{name: nodes[name] for name in ("var", "n", "dev")},
        "yval": nodes["yval"] + (fit.method == "class"),
        "cuts": primary["index"][primary["ncat"].abs() == 1].to_numpy(),
    }


@add_model("rexact.AdaBoost", family="")
def _adaboost(fit: Any) -> Parts:
    return attributes(fit, weighted_errors="weighted_errors", votes="votes", train_errors="train_errors")


@add_model("rexact.TrainControl", "rexact.TuneControl", "rexact.C50Control", "rexact.Control", family="")
def _control(_: Any) -> Opaque:
    """R's is a list of functions and unused defaults. What it decides is compared in the fit."""
    return Opaque("the settings of a fit")


@add_model("rexact.Trained", family="train")
def _trained(fit: Any) -> Parts | None:
    return attributes(fit, results="results", bestTune="best_tune") or None


@add_model("rexact.ConfusionMatrix", family="confusion")
def _confusion(fit: Any) -> Parts:
    return attributes(fit, table="table", overall="overall", byClass="by_class")


@add_model("rexact.KMeans", family="kmeans")
def _kmeans(fit: Any) -> Parts:
    names = ("cluster", "centers", "size", "withinss", "tot_withinss")
    return attributes(fit, **{name: name for name in names})


@add_model("rexact.LinearDiscriminant", family="lda")
def _lda(fit: Any) -> Parts:
    shares = fit.svd**2 / (fit.svd**2).sum()
    return {"prior": fit.prior, "means": np.asarray(fit.means), "scaling": fit.scaling, "proportion": shares}


@add_model("rexact.QuadraticDiscriminant", family="qda")
def _qda(fit: Any) -> Parts:
    return {"prior": fit.prior, "means": np.asarray(fit.means), "ldet": fit.ldet}


@add_model("rexact.NaiveBayes", family="naive Bayes")
def _naive_bayes(fit: Any) -> Parts:
    tables = {name: table.to_numpy() for name, table in fit.tables.items()}
    return {"apriori": fit.apriori / fit.apriori.sum(), "tables": tables}
