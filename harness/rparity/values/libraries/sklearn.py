"""Fitted scikit-learn estimators."""

from typing import Any

import numpy as np

from rparity.values.libraries.support_vectors import machine_parts
from rparity.values.model_table import Labelled, Parts, Reader, add_model, attributes, data_attributes, part
from rparity.values.terms import INTERCEPT

# A penalty this weak is the usual way to ask for none.
_UNPENALISED_C = 1e8


def _once_fitted(reader: Reader) -> Reader:
    return lambda estimator: reader(estimator) if hasattr(estimator, "n_features_in_") else None


def _features(estimator: Any) -> list[str]:
    numbered = (f"x{at}" for at in range(estimator.n_features_in_))
    return list(getattr(estimator, "feature_names_in_", numbered))


@add_model("sklearn.BaseEstimator", family="")
def _estimator(estimator: Any) -> Parts | None:
    return {
        name[:-1]: each for name, each in (data_attributes(estimator) or {}).items() if name[-1] == "_"
    } or None


@add_model(
    "sklearn.LinearModel", "sklearn.LogisticRegression", "sklearn._GeneralizedLinearRegressor", family="fit"
)
@_once_fitted
def _linear(fit: Any) -> Parts:
    slopes, terms = np.atleast_2d(fit.coef_), _features(fit)
    if fit.fit_intercept:
        slopes, terms = np.column_stack([np.atleast_1d(fit.intercept_), slopes]), [INTERCEPT, *terms]
    coefficients = Labelled(slopes.T, terms)
    is_unpenalised = getattr(fit, "penalty", "") is None or getattr(fit, "C", 0) >= _UNPENALISED_C
    if hasattr(fit, "n_iter_") and (is_unpenalised or getattr(fit, "alpha", None) == 0):
        return {"coefficients": part(coefficients, 1e-2, "scikit-learn stops at a gradient of 1e-4")}
    return {"coefficients": coefficients}


@add_model("sklearn.PCA", family="pca")
@_once_fitted
def _components(pca: Any) -> Parts:
    return {
        "sdev": np.sqrt(pca.explained_variance_),
        "rotation": Labelled(pca.components_.T, _features(pca)),
        "proportion": pca.explained_variance_ratio_,
        "cumulative": np.cumsum(pca.explained_variance_ratio_),
    }


@add_model("sklearn._BaseKMeans", family="kmeans")
@_once_fitted
def _kmeans(fit: Any) -> Parts:
    return attributes(fit, cluster="labels_", centers="cluster_centers_", tot_withinss="inertia_")


@add_model("sklearn.AgglomerativeClustering", family="hclust")
@_once_fitted
def _dendrogram(fit: Any) -> Parts:
    return attributes(fit, merge="children_", height="distances_")


def _groups(fit: Any) -> Parts:
    return {"prior": Labelled(fit.priors_, fit.classes_), "means": fit.means_}


@add_model("sklearn.QuadraticDiscriminantAnalysis", family="qda")
@_once_fitted
def _quadratic(fit: Any) -> Parts:
    classes = zip(fit.rotations_, fit.scalings_, strict=True)
    return {
        **_groups(fit),
        "covariances": np.array([((axes * sizes) @ axes.T).ravel() for axes, sizes in classes]),
    }


@add_model("sklearn.LinearDiscriminantAnalysis", family="lda")
@_once_fitted
def _discriminants(fit: Any) -> Parts:
    """Its discriminants have R's directions, and lengths that depend on the solver and the version."""
    if not hasattr(fit, "scalings_"):
        return _groups(fit)
    scaling = fit.scalings_[:, : len(fit.explained_variance_ratio_)]
    directions = Labelled(scaling / np.linalg.norm(scaling, axis=0), _features(fit))
    return {**_groups(fit), "directions": directions, "proportion": fit.explained_variance_ratio_}


@add_model("sklearn.RandomForestClassifier", "sklearn.RandomForestRegressor", family="forest")
@_once_fitted
def _forest(fit: Any) -> Parts:
    parts = {"ntree": len(fit.estimators_), "mtry": fit.estimators_[0].max_features_}
    if fit.oob_score is not True:
        return parts
    return parts | ({"err.rate": 1 - fit.oob_score_} if hasattr(fit, "classes_") else {"rsq": fit.oob_score_})


@add_model("sklearn.BaseLibSVM", family="svm")
@_once_fitted
def _machine(fit: Any) -> Parts:
    coefs = fit.dual_coef_.toarray() if hasattr(fit.dual_coef_, "toarray") else fit.dual_coef_
    parts = machine_parts(fit.support_, coefs.T, -fit.intercept_, not hasattr(fit, "classes_"))
    reason = "libsvm stops once no gradient is more than 0.001 off"
    parts |= {name: part(parts[name], 5e-2, reason) for name in ("coefs", "rho")}
    return parts | attributes(fit, gamma="_gamma") | {"cost": fit.C or None}
