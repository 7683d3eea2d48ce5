"""The trials of a fit: a tree, new weights, and the rules for stopping early."""

import numpy as np

from rexact.errors import NotPortedError
from rexact.kernels.c50.boosting import Ballot, reweight, vote
from rexact.kernels.c50.layout import Data, Rules, Tree
from rexact.models.c50.builder import Builder
from rexact.models.c50.control import C50Control

# From this many rows, those that have always been right sit out the growth of later trees.
_LARGE_DATA = 4002


def boost(data: Data, trials: int, control: C50Control) -> list[tuple[Tree, int]]:
    """The trees that are kept, each with its number of leaves."""
    kept = _trials(data, trials, control)
    return kept[:1] if len(kept) == 2 and control.early_stopping else kept


def _trials(data: Data, trials: int, control: C50Control) -> list[tuple[Tree, int]]:
    size = len(data.labels)
    builder = Builder(data)
    rules = _first_rules(control)
    built = [builder.build(rules)]
    rules = rules._replace(first_tree=False, leaf_ratio=float(np.float32(1.1 * built[0][1] / size)))
    ballot = Ballot(np.zeros((size, data.classes)), np.empty(size, np.bool_), np.empty(data.classes))
    lightest = 1.0
    for trial in range(1, trials):
        tree = built[-1][0]
        remaining, mistakes, wrong, right = vote(data, tree, builder.rows, ballot, trial, trials)
        if control.early_stopping and wrong < 0.1:
            break
        if control.early_stopping and (wrong / remaining >= 0.49 or (trial > 1 and len(tree.nodes) == 1)):
            return built[: max(1, trial - 1)]
        moved = (right - wrong) / 4
        if right:
            shrink, scale = (right - moved) / right, remaining / (right + wrong)
            reweight(builder.rows.weights, ballot.wrong, moved / max(mistakes, 1), shrink, scale)
        if not right or builder.rows.weights.min() < 0:
            raise NotPortedError(
                "c50() does not support early_stopping=False once row weights turn negative."
            )
        lightest *= shrink * scale
        sit_out = lightest + 0.001 if size >= _LARGE_DATA and lightest <= 0.2 else 0.0
        built.append(builder.build(rules._replace(sit_out=sit_out)))
    return built


def _first_rules(control: C50Control) -> Rules:
    return Rules(
        min_cases=float(control.min_cases),
        log_confidence=control.log_confidence,
        z_squared=control.z_squared,
        global_pruning=not control.no_global_pruning,
        first_tree=True,
        leaf_ratio=0.0,
        sit_out=0.0,
    )
