"""R's `gbm`."""

import dataclasses
import math
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from rexact.errors import warn
from rexact.formula import frame_of, given_pair
from rexact.keywords import checked_keywords
from rexact.models.gbm.boosting import boost_trees
from rexact.models.gbm.model import Gbm
from rexact.models.gbm.training import Options, TrainingSet, fraction
from rexact.models.gbm.validation import cross_validate
from rexact.stream import Rng, stream_of
from rexact.vectors import count_of, flag


@checked_keywords(var_monotone=None, offset=None, keep_data=True, verbose=False)
def gbm(
    formula: Any = None,
    data: Any = None,
    distribution: Literal["gaussian", "bernoulli", "adaboost", "multinomial"] | None = None,
    *,
    x: Any = None,
    y: Any = None,
    weights: ArrayLike | str | None = None,
    n_trees: int = 100,
    interaction_depth: int = 1,
    n_minobsinnode: int = 10,
    shrinkage: float = 0.1,
    bag_fraction: float = 0.5,
    train_fraction: float = 1,
    cv_folds: int = 0,
    class_stratify_cv: bool | None = None,
    n_cores: int | None = None,
    rng: Rng | None = None,
) -> Gbm:
    """Boost regression trees by their gradient, as R's `gbm::gbm` does, with the same draws.

    Parameters
    ----------
    formula, data
        Such as "y ~ .", and a DataFrame or a dict of columns. Predictors may have missing values.
    distribution
        The loss: "gaussian" for numbers, "bernoulli" or "adaboost" for 0 and 1, or "multinomial" for classes.
        By default it is "bernoulli" for a response with two values, and otherwise follows its type.
    x, y
        Predictors and response, in place of a formula and data. R's `gbm.fit` has a `shrinkage` of 0.001.
    weights
        A weight for each row, or an expression in the data's columns.
    n_trees
        The number of iterations.
    interaction_depth
        The number of splits in each tree, from 1 to 49.
    n_minobsinnode
        The fewest bagged rows on each side of a split.
    shrinkage
        The learning rate, by which each tree is multiplied.
    bag_fraction
        The share of the training rows that each tree sees, drawn without replacement.
    train_fraction
        The share of the rows, from the first, that train. The others give `valid_error`.
    cv_folds
        With 2 or more, cross-validation gives `cv_error`.
    class_stratify_cv
        Whether each class is spread evenly over the folds. By default it is so for the multinomial alone.
    n_cores
        R's value, which affects its draws: with 1, the final fit goes on from the last fold's stream.
    rng
        The stream to draw from, if not the default one.

    Returns
    -------
    Gbm
        The model, with `predict`, `train_error`, `perf`, `rel_inf`, `summary` and `plot`.

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> data = {"dose": R.runif(500, 0, 10), "noise": R.rnorm(500)}
    >>> data["effect"] = 5 * (data["dose"] > 6) + R.rnorm(500)
    >>> fit = R.gbm("effect ~ .", data, distribution="gaussian", n_trees=200, cv_folds=5)
    >>> fit.predict({"dose": [2, 8], "noise": [0, 0]}, n_trees=fit.perf("cv")).round().astype(int)
    array([0, 5])
    """
    options = Options(n_trees, interaction_depth, n_minobsinnode, shrinkage, bag_fraction).checked()
    frame = frame_of(*given_pair("gbm", formula, data, x, y), "pass", weights=weights)
    training, stream = TrainingSet.of(frame, distribution), stream_of(rng)
    n_train = math.floor(fraction("train_fraction", train_fraction) * frame.size)
    validated: dict[str, Any] = {}
    if (folds := count_of("cv_folds", cv_folds)) > 1:
        stratify = _stratifies(class_stratify_cv, training.distribution)
        on_one_stream = n_cores is not None and count_of("n_cores", n_cores, least=1) == 1
        rows = training.take(np.arange(n_train))._replace(weights=training.weights)
        errors, fitted = cross_validate(rows, options, folds, stratify, on_one_stream, stream)
        validated = {"cv_error": errors, "cv_fitted": fitted}
    fit = dataclasses.replace(boost_trees(training, options, n_train, stream), **validated)
    if fit.classes:
        warn("R's gbm advises against its multinomial distribution. Its deviances lag by an iteration.")
    for column in np.flatnonzero(fit.ranges[0] == fit.ranges[1]):
        warn(f"{training.design.predictors[column].name} has no variation.")
    return fit


def _stratifies(given: bool | None, distribution: str) -> bool:
    if given is None:
        return distribution == "multinomial"
    if flag("class_stratify_cv", given) and distribution not in ("bernoulli", "multinomial"):
        warn("As in R, class_stratify_cv is ignored but for the bernoulli and multinomial distributions.")
        return False
    return given
