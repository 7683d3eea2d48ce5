"""A boosted classifier."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rexact.errors import RexactError
from rexact.formula import Design, Frame, model_frame, variable_of
from rexact.kernels.arrays import Doubles, Flags
from rexact.kernels.boosting.rounds import cast_vote
from rexact.models.adaboost.learner import Committee
from rexact.plots import curves
from rexact.summaries import Summary, summary_of, table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Stop = Literal["perfect", "no better than chance"]


@dataclass(frozen=True, eq=False, repr=False)
class AdaBoost:
    """The three arrays have an entry for each round that was kept."""

    design: Design
    learner: str
    committee: Committee
    weighted_errors: Doubles
    votes: Doubles
    train_errors: Doubles
    stopped: Stop | None
    """What the learner was when it ended the boosting, or None if all the rounds were run."""

    @property
    def levels(self) -> tuple[str, ...]:
        return self.design.response.levels

    def predict(self, newdata: Any) -> Any:
        """The class with more votes. A tie goes to the first."""
        return self.design.response.decode((self.decision_values(newdata) > 0).astype(np.int64))

    def decision_values(self, newdata: Any) -> Doubles:
        """The votes for the second class less those for the first."""
        frame = self.design.frame(newdata)
        scores = np.zeros(frame.size)
        for _ in self._staged_errors(frame, scores, np.zeros(frame.size, bool)):
            pass
        return scores

    def error_rates(self, newdata: Any, y: Any = None) -> Doubles:
        """The share of rows that are misclassified after each round. A formula finds y in `newdata`."""
        frame, truth = self.design.frame(newdata), self._truth(newdata, y)
        if len(truth) != frame.size:
            raise RexactError(f"The new data have {frame.size} rows, but y has {len(truth)} values.")
        return np.fromiter(self._staged_errors(frame, np.zeros(frame.size), truth), np.float64)

    def summary(self) -> Summary:
        """The model, and each learner's error and vote at up to ten evenly spaced rounds."""
        shown = np.unique(np.linspace(0, len(self.votes) - 1, 10).round().astype(int))
        history = {
            "weighted error": self.weighted_errors,
            "vote": self.votes,
            "training error": self.train_errors,
        }
        ending = f"\nStopped by a learner that was {self.stopped}" if self.stopped else ""
        return summary_of(
            f"Discrete AdaBoost over {self.learner}: {self.design.formula or 'y ~ .'}\n"
            f"Classes: {', '.join(self.levels)}\nRounds: {len(self.votes)}{ending}",
            table({"round": shown + 1} | {name: values[shown] for name, values in history.items()}, digits=4),
        )

    def plot(self, newdata: Any = None, y: Any = None, ax: "Axes | None" = None) -> "Axes":
        """The training error by round, and with new data their `error_rates` too."""
        rounds = np.arange(len(self.votes)) + 1
        lines = {"training": (rounds, self.train_errors)}
        if newdata is not None:
            lines["test"] = rounds, self.error_rates(newdata, y)
        return curves(lines, "rounds", "Error", ax)

    def _staged_errors(self, frame: Frame, scores: Doubles, truth: Flags) -> Iterator[float]:
        for vote, said in zip(self.votes.tolist(), self.committee.classify(frame), strict=True):
            yield cast_vote(scores, vote, said, truth)

    def _truth(self, newdata: Any, y: Any) -> Flags:
        if y is not None:
            response = variable_of("y", y)
        elif self.design.formula is not None:
            response = model_frame(f"{self.design.formula.rpartition('~')[0]} ~ 1", newdata, "fail").response
        else:
            raise RexactError("A model that was fitted to x and y needs y for its error rates.")
        codes = response.as_factor().codes_among(self.levels)
        if not (codes >= 0).all():
            raise RexactError(f"Every value of {response.name} must be one of the classes {self.levels}.")
        truth: Flags = codes == 1
        return truth

    def __repr__(self) -> str:
        ending = f", stopped by a learner that was {self.stopped}" if self.stopped else ""
        return (
            f"<AdaBoost over {self.learner}, rounds: {len(self.votes)}{ending}, "
            f"training error: {self.train_errors[-1]:.2%}>"
        )
