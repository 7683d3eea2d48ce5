"""The outcome of a search, with its summary and its plot."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rexact.errors import RexactError
from rexact.kernels.arrays import Ints
from rexact.models.svm import SupportVectorMachine
from rexact.plots import as_text, curves
from rexact.summaries import Summary, summary_of, table

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class Tuning(NamedTuple):
    best_parameters: dict[str, Any]
    best_performance: float
    performances: "pd.DataFrame"
    """A row for each candidate: its parameters, `error` and `dispersion`."""
    best_model: SupportVectorMachine
    train_ind: list[Ints]
    sampling: str

    def __repr__(self) -> str:
        return (
            f"<tune: best of {len(self.performances)} is {self.best_parameters}, "
            f"error {self.best_performance:.7g}>"
        )

    def summary(self) -> Summary:
        """The best candidate, and the error of each."""
        if not self.best_parameters:
            return summary_of(f"Error estimation of 'svm' using {self.sampling}: {self.best_performance:.7g}")
        best = table({name: [_cell(value)] for name, value in self.best_parameters.items()})
        columns = {name: list(map(_cell, column)) for name, column in self.performances.items()}
        return summary_of(
            "Parameter tuning of 'svm':",
            f"- sampling method: {self.sampling}",
            f"- best parameters:\n{best}",
            f"- best performance: {self.best_performance:.7g}",
            f"- Detailed performance results:\n{table(columns, range(len(self.performances)))}",
        )

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Error against the parameter with most values, with a line for each setting of the others.

        It draws on `ax`, or on new axes, and returns them. Values that span a hundredfold get a log scale.
        """
        if not self.best_parameters:
            raise RexactError("There is nothing to plot: the search had no ranges.")
        cells = {name: list(map(_cell, self.performances[name])) for name in self.best_parameters}
        across = max(cells, key=lambda name: len(set(cells[name])))
        others = [name for name in cells if name != across and len(set(cells[name])) > 1]
        x = np.array([as_text(cell) if isinstance(cell, str) else cell for cell in cells[across]])
        is_numeric, errors = x.dtype.kind in "iuf", self.performances["error"].to_numpy()
        rows_by_line: dict[str, list[int]] = {}
        for row in x.argsort(kind="stable") if is_numeric else range(len(x)):
            setting = ", ".join(f"{name} = {cells[name][row]}" for name in others)
            rows_by_line.setdefault(setting, []).append(row)
        lines = {setting: (x[rows], errors[rows]) for setting, rows in rows_by_line.items()}
        ax = curves(lines, across, "error", ax, marker="o")
        if is_numeric and 0 < 100 * x.min() <= x.max():
            ax.set_xscale("log")
        return ax


def _cell(value: Any) -> Any:
    """A number as it is, and any other setting as text."""
    return value if isinstance(value, int | float | np.number) and not isinstance(value, bool) else str(value)
