"""`random_forest`: from a formula and data, or x and y, to a fitted forest."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from rexact.errors import NotPortedError, check_choice
from rexact.formula import Frame, check_subset_has_formula, frame_of, given_pair
from rexact.formula.rows import Missing
from rexact.keywords import checked_keywords
from rexact.models.forest.fits import Forest
from rexact.models.forest.growing import grow
from rexact.models.forest.settings import Settings
from rexact.models.forest.training import level_counts, predictor_matrix, training_of
from rexact.stream import Rng, stream_of

ByLevel = ArrayLike | Mapping[Any, float]


@checked_keywords(
    xtest=None,
    ytest=None,
    local_imp=False,
    do_trace=False,
    keep_forest=True,
    corr_bias=False,
)
def random_forest(
    formula: Any = None,
    data: Any = None,
    ntree: int = 500,
    mtry: float | None = None,
    importance: bool = False,
    *,
    x: Any = None,
    y: Any = None,
    subset: ArrayLike | None = None,
    na_action: Missing = "fail",
    replace: bool = True,
    sampsize: ByLevel | None = None,
    strata: ArrayLike | None = None,
    classwt: ByLevel | None = None,
    cutoff: ByLevel | None = None,
    nodesize: int | None = None,
    maxnodes: int | None = None,
    n_perm: int = 1,
    weights: ArrayLike | None = None,
    keep_inbag: bool = False,
    proximity: bool = False,
    oob_prox: bool = True,
    norm_votes: bool = True,
    rng: Rng | None = None,
) -> Forest:
    """Breiman's random forest, as R's `randomForest` grows it: the same seed gives the same trees.

    A response of categories or strings means classification, and one of numbers means regression.

    Parameters
    ----------
    formula, data
        A formula such as "y ~ ." and a DataFrame or dict of columns; or, by position, `x` and `y`.
    ntree : int
        The number of trees.
    mtry : int
        The predictors tried at each split. Of p, the default is sqrt(p) for classes and p / 3 otherwise.
    importance : bool
        Whether to measure permutation importance too. It makes draws, and so changes later trees.
    x, y
        The predictors, as a DataFrame or a matrix, and the response.
    subset : positions from 0, or flags
        The rows to use, with a formula.
    na_action : "fail" or "omit"
        What to do with rows that have missing values.
    replace : bool
        Whether each tree's sample is drawn with replacement.
    sampsize : int, sequence or dict
        The size of each tree's sample: by default all rows, or 63.2% of them without replacement. For
        classification it may have a size for each stratum, in level order or by name.
    strata : sequence
        Each row's stratum. By default the classes are the strata.
    classwt : sequence or dict
        The priors of the classes, which need not sum to 1.
    cutoff : sequence or dict
        The class with the highest ratio of its share of the votes to its cutoff wins. Equal by default.
    nodesize : int
        A node this small is not split: by default 1 for classes and 5 otherwise.
    maxnodes : int
        The most leaves that a tree may have.
    n_perm : int
        The permutations of each predictor for each tree, in the importance of a regression.
    weights : sequence
        Each row's relative chance to be drawn.
    keep_inbag : bool
        Whether to keep `inbag`: how often each tree drew each row.
    proximity : bool
        Whether to keep `proximity`: how often two rows that a tree left out share a leaf.
    oob_prox : bool
        Whether `proximity` counts only rows that a tree left out. False is not ported.
    norm_votes : bool
        Whether `votes` are shares, and not counts.
    rng : Rng
        The stream to draw from, in place of the one that `set_seed` sets.

    Returns
    -------
    Forest
        With `predict`, `importance`, `summary`, `plot`, `var_imp_plot` and R's parts, such as `oob_error`,
        `predicted`, `mse`, `err_rate` and `confusion`.

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> x, z = R.runif(100), R.runif(100)
    >>> fit = R.random_forest("y ~ .", {"x": x, "z": z, "y": 3 * x + R.rnorm(100, sd=0.3)}, ntree=100)
    >>> fit.summary()
                   Type of random forest: regression
                         Number of trees: 100
    No. of variables tried at each split: 1
    <BLANKLINE>
              Mean of squared residuals: 0.1326221
                        % Var explained: 81.34
    >>> fit.predict({"x": [0.1, 0.9], "z": [0.5, 0.5]}).round(2)
    array([0.09, 2.55])
    """
    if proximity and not oob_prox:
        raise NotPortedError("random_forest() does not support proximity with oob_prox=False.")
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
