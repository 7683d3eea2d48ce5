"""The fitted model that `c50` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from rexact.errors import RexactError, check_choice, warn
from rexact.formula import Design, Frame
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.c50.layout import NONE
from rexact.keywords import checked_keywords
from rexact.models.c50.summary import Report
from rexact.summaries import Summary
from rexact.vectors import count_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class C50Model:
    """One C5.0 tree, or several boosted ones."""

    size: Ints
    """The leaves of each tree. As in R, empty ones count only if a single trial was asked for."""
    _report: Report

    def __repr__(self) -> str:
        trees = "1 tree" if self.trials == 1 else f"{self.trials} trees"
        return f"<c50 {self.design.formula or 'y ~ x'}: {trees}, {self.size.sum()} leaves>"

    @property
    def design(self) -> Design:
        return self._report.design

    @property
    def trials(self) -> int:
        """The trees that were kept: R's `fit$trials["Actual"]`."""
        return len(self.size)

    @property
    def levels(self) -> tuple[str, ...]:
        return self.design.response.levels

    @checked_keywords(na_action="pass")
    def predict(self, newdata: Any, type: str = "class", trials: int | None = None) -> Any:
        """Classify new rows, which may have missing values.

        Parameters
        ----------
        newdata
            A table or a matrix with the predictors.
        type
            "class", or "prob" for probabilities, which a model with costs does not have.
        trials
            How many of the trees to use. All by default.

        Returns
        -------
        A Categorical if the response was one, otherwise an array; for "prob", a column for each of `levels`.
        """
        check_choice("type", type, ("class", "prob"))
        if type == "prob" and len(self._report.saved.trees.costs):
            raise RexactError("A model with costs has no probabilities, as in R. Fit one without them.")
        wanted = self.trials if trials is None else count_of("trials", trials, 1)
        if wanted > self.trials:
            warn(f"The model has only {self.trials} trials, not {wanted}.")
        labels, probabilities = self.classify(self.design.frame(newdata, missing="pass"), wanted)
        return probabilities if type == "prob" else self.design.response.decode(labels)

    def classify(self, frame: Frame, trials: int) -> tuple[Ints, Doubles]:
        """Positions in `levels`, and probabilities."""
        return self._report.saved.classify(self._report.encoding.matrix(frame), min(trials, self.trials))

    def summary(self) -> Summary:
        """The trees, their errors on the training rows, and how much each predictor is used."""
        return self._report.summary()

    def importance(self, metric: str = "usage") -> "pd.Series[float]":
        """R's `C5imp`, the highest first.

        Parameters
        ----------
        metric
            "usage" for the percentage of training rows whose value of the predictor some tree tests, or
            "splits" for its percentage of all tests.
        """
        import pandas as pd

        check_choice("metric", metric, ("usage", "splits"))
        saved, x = self._report.saved, self._report.x
        if metric == "usage":
            scores = np.array([round(share, 2) for share in saved.usage(x).tolist()])
        else:
            tested = saved.trees.nodes["column"][saved.trees.nodes["column"] != NONE]
            scores = 100 * np.bincount(tested, minlength=x.shape[1]) / max(len(tested), 1)
        return pd.Series(dict(self._report.ranked(scores)), name="Overall")
