"""The trials of a fit: a tree, new weights, and the rules for stopping early."""

from collections.abc import Callable

import numpy as np

from rexact.errors import NotPortedError
from rexact.exact_paths import shortcuts_allowed
from rexact.kernels.c50.boosting import reweight
from rexact.kernels.c50.layout import Data, Settings, Tree
from rexact.models.c50.builder import Builder
from rexact.models.c50.control import C50Control
from rexact.models.c50.weighting import Weighting
from rexact.progress import progress_bar

# From this many rows, those that have always been right are trimmed from the growth of later trees.
_LARGE_DATA = 4002
# Boosting takes no weight below this. Sums of lighter ones would not be exact.
_LEAST_WEIGHT = 0.001


def boost(data: Data, weighting: Weighting, trials: int, control: C50Control) -> list[tuple[Tree, int]]:
    """The trees that are kept, each with its number of leaves."""
    with progress_bar("c50", trials) as advance:
        kept = _trials(data, weighting, trials, control, advance)
    return kept[:1] if len(kept) == 2 and control.early_stopping else kept


def _trials(
    data: Data, weighting: Weighting, trials: int, control: C50Control, advance: Callable[[int], None]
) -> list[tuple[Tree, int]]:
    size, settings = len(data.labels), _first_settings(data, weighting, control)
    builder = Builder(data, weighting, settings.fractional, not control.no_global_pruning)
    built = [builder.build(settings)]
    leaf_ratio = float(np.float32(1.1 * built[0][1] / size))
    settings = settings._replace(first_tree=False, unit_weights=False, leaf_ratio=leaf_ratio)
    lightest = min(1.0, *settings.class_weights)
    for trial in range(1, trials):
        advance(1)
        tree = built[-1][0]
        remaining, mistakes, wrong, right = builder.vote(tree, trial, trials)
        if control.early_stopping and wrong < 0.1:
            break
        if control.early_stopping and (wrong / remaining >= 0.49 or (trial > 1 and len(tree.nodes) == 1)):
            return built[: max(1, trial - 1)]
        moved = (right - wrong) / 4
        if right:
            shrink, scale = (right - moved) / right, remaining / (right + wrong)
            reweight(builder.rows.weights, builder.votes.wrong, moved / max(mistakes, 1), shrink, scale)
        if not right or builder.rows.weights.min() < 0:
            raise NotPortedError("c50() cannot go on boosting once a row's weight has turned negative.")
        lightest *= shrink * scale
        trimmed_weight = lightest + 0.001 if size >= _LARGE_DATA and lightest <= 0.2 else 0.0
        built.append(builder.build(settings._replace(trimmed_weight=trimmed_weight)))
    return built


def _first_settings(data: Data, weighting: Weighting, control: C50Control) -> Settings:
    class_weights, shortcuts = weighting.classes or (1.0, 1.0), shortcuts_allowed()
    sums_are_exact = not data.columns["has_missing"].any() and weighting.rows.min() >= _LEAST_WEIGHT
    return Settings(
        min_cases=float(np.float32(control.min_cases * min(class_weights))),
        log_confidence=control.log_confidence,
        z_squared=control.z_squared,
        first_tree=True,
        leaf_ratio=0.0,
        trimmed_weight=0.0,
        reweights_classes=weighting.classes is not None,
        class_weights=class_weights,
        unit_weights=weighting.is_plain,
        fractional=not (shortcuts and sums_are_exact),
        shortcuts=shortcuts,
    )
