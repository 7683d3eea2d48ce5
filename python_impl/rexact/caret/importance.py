"""caret's `varImp`."""

import itertools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rexact.caret.inputs import Inputs
from rexact.caret.scores import area_under_curve
from rexact.caret.trained import Trained
from rexact.errors import NotPortedError, RexactError
from rexact.formula.tables import Table
from rexact.keywords import checked_keywords
from rexact.plots import dot_chart
from rexact.summaries import Summary, summary_of, table

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, repr=False, eq=False)
class VarImp:
    importance: pd.DataFrame
    """A row for each predictor, and the column "Overall" or one for each class."""
    model: str

    def __repr__(self) -> str:
        return self.summary()

    def summary(self, top: int = 20) -> Summary:
        """The `top` predictors, most important first."""
        rows = self.importance.iloc[np.argsort(-self.importance.max(axis=1).to_numpy(), kind="stable")[:top]]
        columns = {name: rows[name].round(3) for name in rows}
        return summary_of(f"{self.model} variable importance", table(columns, list(rows.index)))

    def plot(self, top: int = 30, ax: "Axes | None" = None) -> "Axes":
        """A dot chart of the `top` predictors. With several columns, each predictor shows its largest."""
        return dot_chart(list(self.importance.index), self.importance.max(axis=1), "Importance", ax, top)


@checked_keywords(nonpara=True)
def var_imp(object: Trained, use_model: bool = True, *, scale: bool = True) -> VarImp:
    """The importance of each predictor to a tuned model, as caret's `varImp`.

    Parameters
    ----------
    object
        A result of `train`.
    use_model
        Use the model's own measure. Otherwise, and for knn and lda, a predictor's importance is the area
        under its own ROC curve.
    scale
        Stretch the values to run from 0 to 100.

    Returns
    -------
    VarImp
        With the DataFrame `importance`, `summary` and `plot`.

    Examples
    --------
    >>> import rexact as R
    >>> data = {"a": range(40), "b": [1, 2] * 20, "y": ["low"] * 20 + ["high"] * 20}
    >>> fit = R.train("y ~ .", data, "rpart", tune_grid={"cp": 0.1}, tr_control=R.train_control("none"))
    >>> R.var_imp(fit).importance["Overall"].to_dict()
    {'a': 100.0, 'b': 0.0}
    """
    if not isinstance(object, Trained):
        raise RexactError(f"var_imp() needs a result of train(), not a {type(object).__name__}.")
    own = object.learner.method.importance(object.final_model) if use_model else None
    values = _areas(object.learner.inputs) if own is None else own
    if scale:
        values = values - values.to_numpy().min()
        values = values / values.to_numpy().max() * 100
    return VarImp(values, "ROC curve" if own is None else object.method)


def _areas(inputs: Inputs) -> pd.DataFrame:
    """For each class, the largest area that a predictor reaches against any other class."""
    outcome = inputs.outcome
    if outcome.is_numeric:
        raise NotPortedError("var_imp() does not support loess, which caret uses for this regression.")
    variables = Table(inputs.x).variables()
    design = inputs.design
    is_plain = all(v.is_numeric for v in design.predictors) and all(
        n.kind == "name" for n in design.expressions
    )
    if not is_plain or len(variables) != len(design.predictors):
        raise RexactError("An importance by ROC curve needs predictors that are plain columns of numbers.")
    areas = np.zeros((len(variables), len(outcome.levels)))
    for row, variable in zip(areas, variables, strict=True):
        by_class = [variable.values[outcome.values == code] for code in range(len(row))]
        for first, second in itertools.combinations(range(len(row)), 2):
            area = area_under_curve(by_class[first], by_class[second])
            row[[first, second]] = np.maximum(row[[first, second]], max(area, 1 - area))
    return pd.DataFrame(areas, [variable.name for variable in variables], list(outcome.levels))
