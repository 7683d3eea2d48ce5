"""R's `rpart`."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from rexact import arithmetic
from rexact.errors import RexactError, check_choice, warn
from rexact.formula import Frame, frame_of, given_pair
from rexact.formula.evaluation import evaluate
from rexact.formula.tables import Table
from rexact.formula.terms import terms_of
from rexact.kernels.arrays import Flags
from rexact.kernels.rpart.structures import Tree
from rexact.keywords import checked_keywords
from rexact.models.rpart.complexity import CpTable, draw_folds
from rexact.models.rpart.control import Control, rpart_control
from rexact.models.rpart.grower import Grower
from rexact.models.rpart.model import ClassWeights, RPart
from rexact.models.rpart.training import TrainingSet, checked_costs, checked_parms
from rexact.stream import Rng, stream_of

_DEFAULTS = rpart_control()


@checked_keywords(model=False)
def rpart(
    formula: Any = None,
    data: Any = None,
    weights: ArrayLike | str | None = None,
    subset: ArrayLike | None = None,
    na_action: Literal["rpart", "omit", "fail"] = "rpart",
    method: Literal["anova", "class"] | None = None,
    *,
    x: Any = None,
    y: Any = None,
    parms: Mapping[str, Any] | None = None,
    control: Control | Mapping[str, Any] | None = None,
    cost: ArrayLike | None = None,
    minsplit: float | None = None,
    minbucket: float | None = None,
    cp: float = 0.01,
    maxcompete: int = 4,
    maxsurrogate: int = 5,
    usesurrogate: int = 2,
    xval: int | ArrayLike = 10,
    surrogatestyle: int = 0,
    maxdepth: int = 30,
    rng: Rng | None = None,
) -> RPart:
    """Grow a classification or regression tree, as R's `rpart::rpart` does, with the same draws.

    Parameters
    ----------
    formula, data
        Such as "y ~ .", and a DataFrame or a dict of columns. Factors are split by subsets of their levels.
    weights
        A weight for each row, or an expression in the data's columns.
    subset
        The rows to use: positions from 0, or a flag for each row.
    na_action
        "rpart" leaves out only the rows that lack the response or every predictor. "omit" leaves out all
        incomplete rows, and "fail" refuses them.
    method
        "anova" for regression or "class" for classification. By default, strings and factors are classes.
    x, y
        Predictors and response, in place of a formula and data.
    parms
        For classification, a dict with any of `prior` (a share for each class), `loss` (a matrix with a row
        for each true class) and `split` ("gini" or "information").
    control
        From `rpart_control`, or a dict of some of its options. It overrides the options below.
    cost
        A number for each predictor, by which the improvement of its splits is divided.
    minsplit, minbucket
        The fewest rows in a node that may be split (20), and in a leaf (a third of that).
    cp
        The complexity parameter: the share of the root's risk that a split must remove.
    maxcompete, maxsurrogate, usesurrogate, surrogatestyle
        How many runners-up and surrogates to find, and how to use and rank surrogates. See `rpart_control`.
    xval
        The number of folds for the cp table's cross-validation (0 for none), or each row's fold.
    maxdepth
        The greatest depth of a node, from 1 to 30.
    rng
        The stream from which the folds are drawn, if not the default one.

    Returns
    -------
    RPart
        The tree, with `predict`, `prune`, `cptable`, `variable_importance`, `frame`, `summary` and `plot`.

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> dose = R.runif(200, 0, 10)
    >>> data = {"dose": dose, "effect": 5 * (dose > 6) + R.rnorm(200)}
    >>> tree = R.rpart("effect ~ dose", data, cp=0.001)
    >>> best = tree.cptable.CP[tree.cptable.xerror.idxmin()]
    >>> tree.prune(best).predict({"dose": [2, 8]}).round(1)
    array([0., 5.])
    """
    loose = rpart_control(
        minsplit, minbucket, cp, maxcompete, maxsurrogate, usesurrogate, xval, surrogatestyle, maxdepth
    )
    control = _merged(loose, control)
    check_choice("na_action", na_action, ("rpart", "omit", "fail"))
    # R's own x and y only say whether the fit keeps its data.
    given = given_pair("rpart", formula, data, *(None if isinstance(v, bool) else v for v in (x, y)))
    frame = frame_of(*given, "pass" if na_action == "rpart" else na_action, subset=subset, weights=weights)
    if (unusable := _unusable_rows(frame, given[1])).any():
        rows = (np.arange(frame.size) if frame.rows is None else frame.rows)[~unusable]
        frame = frame_of(*given, "pass", subset=rows, weights=weights)
        if np.shape(control.xval) == unusable.shape:
            control = control._replace(xval=np.asarray(control.xval)[~unusable])
    return fit_tree(TrainingSet.of(frame, method), control, parms, cost, rng)


def fit_tree(
    training: TrainingSet,
    control: Control,
    parms: Mapping[str, Any] | None = None,
    cost: ArrayLike | None = None,
    rng: Rng | None = None,
) -> RPart:
    """`rpart`, on prepared data."""
    checked = checked_parms(parms, training.class_count())
    grower = Grower(training, control, checked, checked_costs(cost, len(training.design.predictors)))
    folds = draw_folds(control.xval, len(training.y), stream_of(rng))
    tree = Tree._make(part.copy() for part in grower.grow_tree())
    classes = None
    if len(checked.loss):
        classes = ClassWeights(grower.prior, grower.class_totals, arithmetic.sum(training.weights))
    table = CpTable(tree.nodes, folds, grower)
    return RPart(
        training.design, control, tree, classes, grower.work.members.astype(np.uint32), training.y, table
    )


def _merged(loose: Control, control: Control | Mapping[str, Any] | None) -> Control:
    if isinstance(control, Mapping):
        return loose.updated(control)
    if control is None:
        return loose
    if not isinstance(control, Control):
        raise RexactError(f"control must come from rpart_control(), or be a dict, not {control!r}.")
    if not all(map(np.array_equal, loose, _DEFAULTS)):
        warn("As in R, control overrides options such as cp that are given beside it. Put them all in it.")
    return control


def _unusable_rows(frame: Frame, data: Any) -> Flags:
    """R's `na.rpart`, for which a weight, or a variable that the formula removes, is one more predictor."""
    unusable = np.isnan(frame.response.values)
    if frame.weights is None and frame.predictors and np.isnan(frame.predictors[0].values).any():
        is_empty = np.isnan(frame.data_matrix("F", allow_infinite=True)).all(axis=1)
        if frame.design.formula is not None:
            table = Table(data)
            for node in terms_of(frame.design.formula, table.names).unused:
                values = evaluate(node, table, {}).values
                is_empty &= np.isnan(values if frame.rows is None else values[frame.rows])
        unusable |= is_empty
    return unusable
