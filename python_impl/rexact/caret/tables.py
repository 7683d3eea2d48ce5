"""The tables of a `train` result, with R's columns and in R's order."""

from typing import Any

import numpy as np
import pandas as pd

from rexact import arithmetic
from rexact.caret.evaluation import HeldOut
from rexact.caret.learner import Learner
from rexact.caret.methods import Candidate
from rexact.caret.scores import default_summary, metrics_for, two_class_summary
from rexact.kernels.arrays import Ints

Row = dict[str, Any]


def _scores(predictions: list[HeldOut], learner: Learner) -> dict[str, float]:
    outcome, summary_function = learner.inputs.outcome, learner.control.summary_function
    predicted = np.concatenate([held_out.predicted for held_out in predictions])
    rows = np.concatenate([held_out.rows for held_out in predictions])
    if summary_function == "twoClassSummary":
        first_class = np.concatenate([held_out.probabilities[:, 0] for held_out in predictions])
        values = two_class_summary(predicted, first_class, outcome.values[rows])
    else:
        values = default_summary(predicted, outcome, rows)
    return dict(zip(metrics_for(outcome, summary_function), values, strict=True))


def summarise(
    grid: list[Candidate], held_out: list[HeldOut], learner: Learner
) -> tuple[list[Row], list[Row]]:
    """Each candidate's results, and each resample's scores. Leaving one out pools the predictions."""
    places: dict[int, list[int]] = {id(candidate): [] for candidate in grid}
    for place, one in enumerate(held_out):
        places[id(one.candidate)].append(place)
    if learner.control.method == "LOOCV":
        return [one | _scores([held_out[i] for i in places[id(one)]], learner) for one in grid], []
    scores = [_scores([one], learner) for one in held_out]
    results = [candidate | _moments([scores[i] for i in places[id(candidate)]]) for candidate in grid]
    rows = zip(scores, held_out, strict=True)
    return results, [own | one.candidate | {"Resample": one.resample} for own, one in rows]


def _moments(scores: list[dict[str, float]]) -> Row:
    values = {metric: np.array([row[metric] for row in scores]) for metric in scores[0]}
    means = {metric: arithmetic.mean(column, na_rm=True) for metric, column in values.items()}
    return means | {f"{metric}SD": arithmetic.sd(column, na_rm=True) for metric, column in values.items()}


def resample_table(best: Candidate, scores: list[Row], wanted: str) -> pd.DataFrame | None:
    if not scores or wanted == "none":
        return None
    if wanted == "all":
        return pd.DataFrame(scores)
    order = _merge_order(np.array([best.items() <= row.items() for row in scores]))
    return pd.DataFrame([{k: v for k, v in scores[row].items() if k not in best} for row in order])


def prediction_table(best: Candidate, held_out: list[HeldOut], learner: Learner) -> pd.DataFrame | None:
    """R's `fit$pred`, but with rows counted from 0."""
    inputs, control = learner.inputs, learner.control
    if control.save_predictions == "none" and control.method != "LOOCV":
        return None
    sizes, rows = [len(one.rows) for one in held_out], np.concatenate([one.rows for one in held_out])
    predicted = np.concatenate([one.predicted for one in held_out])
    columns = {
        "pred": predicted if inputs.outcome.is_numeric else inputs.classes_at(predicted),
        "obs": inputs.y[rows],
        "rowIndex": rows,
    }
    columns |= zip(inputs.outcome.levels, np.vstack([one.probabilities for one in held_out]).T, strict=False)
    columns |= {name: np.repeat([one.candidate[name] for one in held_out], sizes) for name in best}
    if control.method != "LOOCV":
        columns["Resample"] = np.repeat([one.resample for one in held_out], sizes)
    table = pd.DataFrame(columns)
    if control.save_predictions != "final":
        return table
    order = _merge_order(np.repeat([one.candidate is best for one in held_out], sizes))
    return table[list(dict.fromkeys([*best, *columns]))].take(order).reset_index(drop=True)


def _merge_order(wins: Any) -> Ints:
    """R picks the winner's rows with `merge`, whose Shell sort leaves them shuffled."""
    order, gap = np.arange(len(wins)), 1
    while gap <= len(wins) // 9:
        gap = 3 * gap + 1
    keys = np.append(wins, 2).astype(np.int8)  # the padding, -1, sorts last
    while gap:
        chains = np.append(order, np.full(-len(wins) % gap, -1)).reshape(-1, gap)
        order = np.take_along_axis(chains, keys[chains].argsort(0, kind="stable"), 0).ravel()[: len(wins)]
        gap //= 3
    return np.asarray(order[keys[order] == 1])
