"""`random_forest`: from a formula and data, or x and y, to a fitted forest."""

from typing import Any

from rexact.errors import check_choice, refuse_options
from rexact.formula import Frame, check_subset_has_formula, frame_of, given_pair
from rexact.formula.rows import Missing
from rexact.models.forest.fits import Forest
from rexact.models.forest.growing import grow
from rexact.models.forest.settings import Settings
from rexact.models.forest.training import level_counts, predictor_matrix, training_of
from rexact.stream import Rng, stream_of


def random_forest(
    formula: Any = None,
    data: Any = None,
    ntree: int = 500,
    mtry: float | None = None,
    importance: bool = False,
    *,
    x: Any = None,
    y: Any = None,
    subset: Any = None,
    na_action: Missing = "fail",
    replace: bool = True,
    sampsize: Any = None,
    strata: Any = None,
    classwt: Any = None,
    cutoff: Any = None,
    nodesize: int | None = None,
    maxnodes: int | None = None,
    n_perm: int = 1,
    weights: Any = None,
    keep_inbag: bool = False,
    proximity: bool = False,
    norm_votes: bool = True,
    rng: Rng | None = None,
    **options: object,
) -> Forest:
    """R's `randomForest`, for a formula and data or for x and y.

    A response of categories or strings means classification, and one of numbers means regression.
    """
    refuse_options("random_forest", options)
    check_choice("na_action", na_action, ("fail", "omit"))
    x, y = given_pair("random_forest", formula, data, x, y)
    check_subset_has_formula("random_forest", x, subset)
    frame = frame_of(x, y, na_action, subset=subset)
    settings = Settings(
        ntree=ntree,
        mtry=mtry,
        replace=replace,
        classwt=classwt,
        cutoff=cutoff,
        strata=strata,
        sampsize=sampsize,
        nodesize=nodesize,
        maxnodes=maxnodes,
        importance=importance,
        n_perm=n_perm,
        weights=weights,
        keep_inbag=keep_inbag,
        proximity=proximity,
    )
    return fit_frame(frame, settings, stream_of(rng), norm_votes)


def fit_frame(frame: Frame, settings: Settings, rng: Rng, norm_votes: bool = True) -> Forest:
    levels = level_counts(frame.predictors)
    training = training_of(predictor_matrix(frame, levels), frame.response, levels)
    return Forest(frame.design, frame.response.values.copy(), grow(training, settings, rng), norm_votes)
