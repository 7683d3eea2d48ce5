"""The tables of a `train` result, with R's columns and in R's order."""

from typing import Any

import numpy as np
import pandas as pd

from rexact import arithmetic
from rexact.caret.evaluation import HeldOut
from rexact.caret.methods import Candidate
from rexact.caret.scores import metrics_for, score
from rexact.formula import Variable


def _scores(predictions: list[HeldOut], outcome: Variable) -> dict[str, float]:
    predicted = np.concatenate([held_out.predicted for held_out in predictions])
    rows = np.concatenate([held_out.rows for held_out in predictions])
    return dict(zip(metrics_for(outcome), score(predicted, outcome, rows), strict=True))


def resample_scores(predictions: list[HeldOut], outcome: Variable) -> list[dict[str, Any]]:
    return [_scores([one], outcome) | one.candidate | {"Resample": one.resample} for one in predictions]


def pooled_results(candidate: Candidate, predictions: list[HeldOut], outcome: Variable) -> dict[str, Any]:
    """Leaving one out scores all the predictions together."""
    return candidate | _scores([one for one in predictions if one.candidate == candidate], outcome)


def mean_results(candidate: Candidate, scores: list[dict[str, Any]], outcome: Variable) -> dict[str, Any]:
    own = [row for row in scores if candidate.items() <= row.items()]
    values = {metric: np.array([row[metric] for row in own]) for metric in metrics_for(outcome)}
    means = {metric: arithmetic.mean(column, na_rm=True) for metric, column in values.items()}
    spreads = {f"{metric}SD": arithmetic.sd(column, na_rm=True) for metric, column in values.items()}
    return candidate | means | spreads


def winner_scores(best: Candidate, scores: list[dict[str, Any]]) -> pd.DataFrame:
    """R picks these rows with `merge`, whose Shell sort leaves the resamples shuffled."""
    wins = [best.items() <= row.items() for row in scores]
    order = list(range(len(scores)))
    gap = 1
    while gap <= len(order) // 9:
        gap = 3 * gap + 1
    while gap:
        for start in range(gap):
            order[start::gap] = sorted(order[start::gap], key=wins.__getitem__)
        gap //= 3
    return pd.DataFrame([scores[row] for row in order if wins[row]]).drop(columns=list(best))
