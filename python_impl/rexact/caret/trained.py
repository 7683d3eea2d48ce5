"""What `train` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from rexact.caret.control import TrainControl
from rexact.caret.learner import Learner
from rexact.caret.methods.base import Candidate, Type
from rexact.caret.preprocessing import PreProcess
from rexact.errors import RexactError, check_choice
from rexact.formula.rows import Missing
from rexact.keywords import checked_keywords
from rexact.plots import curves
from rexact.stream import Rng, stream_of
from rexact.summaries import Summary, formatted, summary_of, table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_RULES = {"oneSE": "the one SE rule", "tolerance": "a tolerance rule"}


@dataclass(frozen=True, repr=False, eq=False)
class Trained:
    method: str
    metric: str
    maximize: bool
    control: TrainControl
    """Its `index` has the training rows of each resample."""
    results: pd.DataFrame
    """A row for each candidate."""
    best_tune: Candidate
    resample: pd.DataFrame | None
    """Each resample's scores: the winner's or, with return_resamp="all", every candidate's."""
    pred: pd.DataFrame | None
    """The held-out predictions that save_predictions asks for. Its rowIndex counts from 0."""
    final_model: Any
    pre_process: PreProcess | None
    learner: Learner

    def __repr__(self) -> str:
        best = ", ".join(f"{name} {value}" for name, value in self.best_tune.items())
        return f"<train {self.method}: {best}, by {self.metric} over {len(self.control.index)} resamples>"

    @checked_keywords()
    def predict(
        self, newdata: Any = None, type: Type = "raw", *, na_action: Missing = "omit", rng: Rng | None = None
    ) -> Any:
        """The final model's predictions or, for "prob", a DataFrame with a column for each class."""
        inputs = self.learner.inputs
        check_choice("type", type, ("raw",) if inputs.outcome.is_numeric else ("raw", "prob"))
        check_choice("na_action", na_action, ("omit", "fail", "pass"))
        x = inputs.x if newdata is None else inputs.predictors_in(newdata, na_action)
        if self.pre_process is not None:
            x = self.pre_process.columns_in(x)
        (predicted,) = self.learner.predict(self.final_model, x, [self.best_tune], type, stream_of(rng))
        if type == "prob":
            return pd.DataFrame(predicted, columns=list(inputs.outcome.levels))
        return predicted if inputs.outcome.is_numeric else inputs.classes_at(predicted)

    def summary(self) -> Summary:
        """What R prints for the fit: the data, the resampling, each candidate's scores and the choice."""
        inputs, tuned = self.learner.inputs, self._tuned()
        sizes = [f"{len(inputs.outcome.values)} samples", f"{inputs.columns} predictors"]
        if levels := inputs.outcome.levels:
            sizes.append(f"{len(levels)} classes: {', '.join(map(repr, levels))}")
        steps = ", ".join(self.learner.steps)
        setup = (
            f"{f'Pre-processing: {steps}' if steps else 'No pre-processing'}\nResampling: {self._scheme()}"
        )
        if self.control.sampling:
            setup += f"\nAdditional sampling using {self.control.sampling}-sampling"
        blocks = [self.learner.method.label, "\n".join(sizes), setup]
        if len(self.results):
            shown = [*tuned, *(n for n in self.results.columns if n not in self.best_tune and n[-2:] != "SD")]
            blocks.append(f"Resampling results{' across tuning parameters' if tuned else ''}:")
            blocks.append(table({name: self.results[name] for name in shown}))
        if tuned:
            extreme = f"the {'largest' if self.maximize else 'smallest'} value"
            rule = _RULES.get(self.control.selection_function, extreme)
            best = ", ".join(f"{name} = {formatted([value])[0]}" for name, value in self.best_tune.items())
            blocks.append(
                f"{self.metric} was used to select the optimal model using {rule}.\n"
                f"The final values used for the model were {best}."
            )
        return summary_of(*blocks)

    def plot(self, metric: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """The score against the parameter with the most values, with a curve for each setting of the rest."""
        metric = self.metric if metric is None else metric
        check_choice(
            "metric", metric, tuple(name for name in self.results.columns if name not in self.best_tune)
        )
        if not (tuned := self._tuned()):
            raise RexactError("No tuning parameter has more than one value, so there is no curve to plot.")
        along = max(reversed(tuned), key=lambda name: self.results[name].nunique())
        others = [name for name in tuned if name != along]
        names = [", ".join(f"{n} {row[n]}" for n in others) for row in self.results.to_dict("records")]
        groups = self.results.groupby(pd.Series(names), sort=False)
        lines = {name: (rows[along], rows[metric]) for name, rows in groups}
        return curves(lines, along, f"{metric}, {self._scheme()}", ax, "o")

    def _tuned(self) -> list[str]:
        return [name for name in self.best_tune if self.results[name].nunique() > 1]

    def _scheme(self) -> str:
        control, count = self.control, len(self.control.index)
        return {
            "boot": f"Bootstrapped ({count} reps)",
            "cv": f"Cross-Validated ({count} fold)",
            "repeatedcv": f"Cross-Validated ({control.number} fold, repeated {control.repeats} times)",
            "LOOCV": "Leave-One-Out Cross-Validation",
            "LGOCV": f"Repeated Train/Test Splits Estimated ({count} reps, {control.p:.0%})",
            "none": "None",
        }[control.method]
