"""caret's `confusionMatrix`."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import special

from rexact.caret.scores import kappa_of
from rexact.errors import RexactError, check_choice
from rexact.formula import variable_of
from rexact.kernels.arrays import Doubles, Ints
from rexact.keywords import checked_keywords
from rexact.summaries import Summary, summary_of, table

_HIDDEN = {
    "sens_spec": ["Precision", "Recall", "F1"],
    "prec_recall": ["Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"],
    "everything": [],
}


@dataclass(frozen=True, repr=False, eq=False)
class ConfusionMatrix:
    table: pd.DataFrame
    """The counts, with predictions in rows."""
    overall: "pd.Series[float]"
    by_class: "pd.Series[float] | pd.DataFrame"
    """For the positive one of two classes, or else with a row for each class."""
    positive: str | None
    mode: str

    def __repr__(self) -> str:
        return self.summary()

    def summary(self) -> Summary:
        """What R prints."""
        overall = self.overall
        lines = {
            "Accuracy": f"{overall['Accuracy']:.4f}",
            "95% CI": f"({overall['AccuracyLower']:.4f}, {overall['AccuracyUpper']:.4f})",
            "No Information Rate": f"{overall['AccuracyNull']:.4f}",
            "P-Value [Acc > NIR]": f"{overall['AccuracyPValue']:.4g}",
            "Kappa": f"{overall['Kappa']:.4f}",
            "Mcnemar's Test P-Value": f"{overall['McnemarPValue']:.4g}",
        }
        counts = table({name: self.table[name] for name in self.table}, list(self.table.index))
        if isinstance(self.by_class, pd.DataFrame):
            shown = self.by_class.drop(columns=_HIDDEN[self.mode]).round(4)
            classes = "Statistics by Class:\n\n" + table(dict(shown.iterrows()), list(shown.columns))
        else:
            rates = {
                str(name): f"{rate:.4f}" for name, rate in self.by_class.drop(_HIDDEN[self.mode]).items()
            }
            classes = _aligned(rates | {"'Positive' Class": str(self.positive)})
        heading = "Confusion Matrix and Statistics"
        return summary_of(heading, f"Prediction (rows) by Reference\n{counts}", _aligned(lines), classes)


def _aligned(lines: dict[str, str]) -> str:
    return "\n".join(f"{name:>23} : {'NA' if text == 'nan' else text}" for name, text in lines.items())


@checked_keywords(prevalence=None)
def confusion_matrix(
    data: Any,
    reference: Any = None,
    positive: Any = None,
    dnn: tuple[str, str] = ("Prediction", "Reference"),
    *,
    mode: Literal["sens_spec", "prec_recall", "everything"] = "sens_spec",
) -> ConfusionMatrix:
    """Count predicted against true classes and score them, as caret's `confusionMatrix`.

    Parameters
    ----------
    data
        The predicted classes, which come first, unlike in scikit-learn. Or a square table of counts with
        predictions in rows.
    reference
        The true classes, whose levels order the table. Pairs with a missing value are left out.
    positive
        Which of two classes is the event. By default it is the first.
    dnn
        The titles of the table's rows and columns.
    mode
        Which measures are printed. `by_class` always has them all.

    Returns
    -------
    ConfusionMatrix
        With `table`, `overall`, `by_class` and `positive`, under R's labels.

    Examples
    --------
    >>> import rexact as R
    >>> scores = R.confusion_matrix(["no", "yes", "yes", "yes"], ["no", "no", "yes", "yes"], positive="yes")
    >>> float(scores.overall["Accuracy"]), float(scores.by_class["Specificity"])
    (0.75, 0.5)
    """
    check_choice("mode", mode, tuple(_HIDDEN))
    counts, levels = _given_counts(data) if reference is None else _counted(data, reference)
    if len(levels) < 2 or not counts.any():
        raise RexactError("A confusion matrix needs at least two classes, and a complete pair.")
    frame = pd.DataFrame(counts, pd.Index(levels, name=dnn[0]), pd.Index(levels, name=dnn[1]))
    by_class = pd.DataFrame(_by_class(counts), [f"Class: {level}" for level in levels])
    overall = pd.Series(_overall(counts))
    if len(levels) > 2:
        return ConfusionMatrix(frame, overall, by_class, None, mode)
    event = levels[0] if positive is None else variable_of("positive", [positive]).as_factor().levels[0]
    check_choice("positive", event, levels)
    return ConfusionMatrix(frame, overall, by_class.iloc[levels.index(event)].rename(None), event, mode)


def _counted(data: Any, reference: Any) -> tuple[Ints, tuple[str, ...]]:
    predicted, observed = (
        variable_of("data", data).as_factor(),
        variable_of("reference", reference).as_factor(),
    )
    if len(predicted.values) != len(observed.values):
        raise RexactError(f"data has {len(predicted.values)} values, and reference {len(observed.values)}.")
    rows, size = predicted.codes_among(observed.levels), len(observed.levels)
    if (is_foreign := rows < 0).any():
        level = predicted.levels[int(predicted.values[is_foreign.argmax()])]
        raise RexactError(f"data has the class {level!r}, which is no level of reference.")
    cells = rows * size + observed.values
    counts = np.bincount(cells[~np.isnan(cells)].astype(np.int64), minlength=size * size)
    return counts.reshape(size, size), observed.levels


def _given_counts(data: Any) -> tuple[Ints, tuple[str, ...]]:
    counts = np.asarray(data)
    is_square = counts.ndim == 2 and counts.shape[0] == counts.shape[1] and counts.dtype.kind in "fiu"
    if not (is_square and np.isfinite(counts).all() and (counts >= 0).all() and (counts % 1 == 0).all()):
        raise RexactError("Without reference, data must be a square table of counts.")
    labelled = pd.DataFrame(data)
    if list(labelled.index) != list(labelled.columns):
        raise RexactError("The table must have the same classes, in the same order, in its rows and columns.")
    return counts.astype(np.int64), tuple(map(str, labelled.columns))


def _overall(counts: Ints) -> dict[str, float]:
    total, right = int(counts.sum()), int(counts.trace())
    predicted, observed = counts.sum(axis=1) / total, counts.sum(axis=0) / total
    return {
        "Accuracy": right / total,
        "Kappa": kappa_of(right / total, predicted, observed),
        # The Clopper-Pearson interval.
        "AccuracyLower": special.betaincinv(right, total - right + 1, 0.025) if right else 0.0,
        "AccuracyUpper": special.betaincinv(right + 1, total - right, 0.975) if right < total else 1.0,
        "AccuracyNull": observed.max(),
        "AccuracyPValue": special.betainc(right, total - right + 1, observed.max()) if right else 1.0,
        "McnemarPValue": _mcnemar(counts),
    }


def _mcnemar(counts: Ints) -> float:
    """With more than two classes, Bowker's test of symmetry."""
    upper = np.triu_indices(len(counts), 1)
    gaps, sums = np.abs(counts - counts.T)[upper], (counts + counts.T)[upper]
    if not sums.all():
        return math.nan
    if len(counts) == 2 and gaps.any():
        gaps -= 1
    return float(special.chdtrc(len(sums), np.sum(gaps**2 / sums)))


def _by_class(counts: Ints) -> dict[str, Doubles]:
    """Each class against all the others."""
    total, hits, called, present = counts.sum(), counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        recall, precision, prevalence = hits / present, hits / called, present / total
        specificity = (total - called - present + hits) / (total - present)
        # By Bayes' rule, as in caret, so these have no value for a class that never occurs.
        found, cleared = recall * prevalence, specificity * (1 - prevalence)
        return {
            "Sensitivity": recall,
            "Specificity": specificity,
            "Pos Pred Value": found / (found + (1 - specificity) * (1 - prevalence)),
            "Neg Pred Value": cleared / ((1 - recall) * prevalence + cleared),
            "Precision": precision,
            "Recall": recall,
            "F1": 2 * precision * recall / (precision + recall),
            "Prevalence": prevalence,
            "Detection Rate": hits / total,
            "Detection Prevalence": called / total,
            "Balanced Accuracy": (recall + specificity) / 2,
        }
