"""A boosted model."""

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rexact import arithmetic
from rexact.errors import NotPortedError, RexactError, check_choice, warn
from rexact.formula import Design, Frame
from rexact.kernels.arrays import Doubles
from rexact.kernels.gbm.routing import add_trees
from rexact.kernels.gbm.structures import Ensemble
from rexact.keywords import checked_keywords
from rexact.models.gbm import inspection
from rexact.models.gbm.levels import Renumbering, renumbered
from rexact.models.gbm.training import Options
from rexact.plots import axes_or_new, curves, dot_chart
from rexact.summaries import Summary, summary_of, table
from rexact.vectors import count_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Type = Literal["link", "response"]

_ROWS_IN_A_BLOCK = 512


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Gbm:
    """The parts of R's object. The errors and the improvement have an entry for each iteration."""

    design: Design
    distribution: str
    options: Options
    n_train: int
    renumbering: Renumbering
    ranges: Doubles
    """The least and the greatest value of each predictor."""
    ensemble: Ensemble
    init_f: float
    fit: Doubles
    """The score of each row. For the multinomial, the first row of each class has moved to the front."""
    train_error: Doubles
    valid_error: Doubles
    oobag_improve: Doubles
    cv_error: Doubles | None = None
    cv_fitted: Doubles | None = None

    @property
    def n_trees(self) -> int:
        return self.options.n_trees

    @property
    def classes(self) -> tuple[str, ...]:
        """Of the multinomial, in the order of its columns."""
        return self.design.response.levels if self.distribution == "multinomial" else ()

    @checked_keywords(single_tree=False)
    def predict(
        self, newdata: Any, n_trees: int | Sequence[int] | None = None, type: Type = "link"
    ) -> Doubles:
        """Scores, or with `type="response"` probabilities. The multinomial has a column for each class.

        Several `n_trees` add a last axis. The default is `perf()`: the best number, or else all.
        Missing values and new levels take a branch of their own.
        """
        counts = np.atleast_1d(self.perf() if n_trees is None else n_trees).tolist()
        staged = self.predict_staged(self.design.frame(newdata, "pass", "missing"), counts, type)
        return staged[0] if n_trees is None or np.ndim(n_trees) == 0 else np.moveaxis(staged, 0, -1)

    def predict_staged(self, new: Frame | Doubles, n_trees: Sequence[int], type: Type = "link") -> Doubles:
        """The predictions for each of `n_trees` in turn, from one pass over a frame or its `data_matrix`."""
        check_choice("type", type, ("link", "response"))
        if isinstance(new, Frame):
            new = new.data_matrix("F", allow_infinite=True)
        wanted = [self._count(count) for count in n_trees]
        if not wanted:
            raise RexactError("n_trees is empty.")
        counts = np.array(sorted(set(wanted)))
        scores = np.full((len(counts), len(self.classes) or 1, len(new)), self.init_f)
        x, places = renumbered(new.T, self.renumbering), np.empty(_ROWS_IN_A_BLOCK, np.int64)
        add_trees(x, self.ensemble, self.options.shrinkage, counts, places, scores)
        scores = scores[counts.searchsorted(wanted)]
        return self._on_scale(scores.transpose(0, 2, 1) if self.classes else scores[:, 0], type)

    @checked_keywords(plot_it=False, oobag_curve=False, overlay=True)
    def perf(self, method: Literal["test", "cv"] | None = None) -> int:
        """The number of trees with the least deviance, as R's `gbm.perf`.

        By default the held-out rows judge, or else the folds. With neither, it is all the trees.
        """
        if str(method) == "OOB":
            raise NotPortedError("perf() does not support method='OOB', for which R smooths by loess.")
        check_choice("method", method, (None, "test", "cv"))
        measured = self._validation_errors()
        if method is None and not measured:
            return self.n_trees
        errors = measured.get(method or next(iter(measured)))
        if errors is None or np.isnan(errors).all():
            raise RexactError(
                "That deviance was not measured: 'test' needs train_fraction, and 'cv' cv_folds."
            )
        return int(np.nanargmin(errors)) + 1

    def relative_influence(self, n_trees: int | None = None) -> "pd.Series[float]":
        """Each predictor's total improvement over the first `n_trees` trees, by default `perf()`."""
        import pandas as pd

        iterations = self.perf() if n_trees is None else self._count(n_trees)
        trees = self.ensemble.trees[: iterations * (len(self.classes) or 1)]
        names = [variable.name for variable in self.design.predictors]
        return pd.Series(inspection.influence(trees, len(names)), names)

    @property
    def rel_inf(self) -> "pd.Series[float]":
        """The percentages of R's `summary`, largest first."""
        influence = self.relative_influence(self.n_trees)
        return 100 * influence.sort_values(ascending=False, kind="stable") / arithmetic.sum(influence)

    def pretty_tree(self, i_tree: int = 0) -> "pd.DataFrame":
        """One tree, from 0, as R's `pretty.gbm.tree`. A factor's split is a position in `c_splits`."""
        if count_of("i_tree", i_tree) >= len(self.ensemble.trees):
            raise RexactError(f"i_tree must be below {len(self.ensemble.trees)}, not {i_tree}.")
        return inspection.tree_table(self.ensemble.trees, int(i_tree), self.options.shrinkage)

    @property
    def c_splits(self) -> list[Any]:
        """For each split on a factor, -1 for the levels that go left and 1 for the others."""
        return inspection.factor_splits(self)

    def partial_dependence(
        self,
        i_var: int | str = 0,
        n_trees: int | None = None,
        continuous_resolution: int = 100,
        type: Type = "link",
    ) -> "pd.DataFrame":
        """The prediction along one predictor, averaged over the others: R's `plot(return.grid = TRUE)`."""
        import pandas as pd

        check_choice("type", type, ("link", "response"))
        names = [variable.name for variable in self.design.predictors]
        check_choice("i_var", i_var, names if isinstance(i_var, str) else range(len(names)))
        column = names.index(i_var) if isinstance(i_var, str) else int(i_var)
        shown, grid = inspection.grid_of(
            self, column, count_of("continuous_resolution", continuous_resolution, 2)
        )
        scores = inspection.dependence(
            self, column, grid, self._count(self.n_trees if n_trees is None else n_trees)
        )
        values = pd.DataFrame(self._on_scale(scores, type), columns=list(self.classes or "y"))
        values.insert(0, names[column], shown, allow_duplicates=True)
        return values

    def plot(
        self, i_var: int | str = 0, n_trees: int | None = None, type: Type = "link", ax: "Axes | None" = None
    ) -> "Axes":
        """The `partial_dependence` on one predictor."""
        (name, x), *columns = self.partial_dependence(i_var, n_trees, type=type).items()
        ax = curves({label: (x, values) for label, values in columns}, str(name), "partial dependence", ax)
        if x.dtype.kind != "f":
            for line in ax.lines[-len(columns) :]:
                line.set(linestyle="", marker="o")
        return ax

    def plot_error(self, ax: "Axes | None" = None) -> "Axes":
        """The deviances by iteration, with the best marked, as R's `gbm.perf` draws them."""
        errors, iterations = (
            {"train": self.train_error} | self._validation_errors(),
            np.arange(self.n_trees) + 1,
        )
        ax = axes_or_new(ax)
        curves(
            {name: (iterations, e) for name, e in errors.items()},
            "Iteration",
            f"{self.distribution} deviance",
            ax,
        )
        if len(errors) > 1:
            ax.axvline(self.perf(), linestyle="--", color="grey")
        return ax

    def plot_importance(self, ax: "Axes | None" = None) -> "Axes":
        """A dot chart of `rel_inf`."""
        shares = self.rel_inf
        return dot_chart(list(shares.index), shares, "Relative influence", ax)

    def summary(self) -> Summary:
        """What R's `print` says of the fit, and the relative influences of its `summary`."""
        shares = self.rel_inf
        return summary_of(repr(self), table({"var": shares.index, "rel.inf": shares}, list(shares.index)))

    def __repr__(self) -> str:
        names, influence = {"cv": "cross-validation", "test": "test-set"}, self.relative_influence()
        measured, used = self._validation_errors(), np.count_nonzero(influence)
        return "\n".join(
            [
                f"A gradient boosted model with {self.distribution} loss function.",
                f"{self.n_trees} iterations were performed.",
                *(f"The best {names[m]} iteration was {self.perf(m)}." for m in reversed(measured)),
                f"There were {len(influence)} predictors of which {used} had non-zero influence.",
            ]
        )

    def _validation_errors(self) -> dict[Any, Doubles]:
        errors = {"test": self.valid_error, "cv": self.cv_error}
        return {name: e for name, e in errors.items() if e is not None and not np.isnan(e).all()}

    def _count(self, n_trees: int) -> int:
        if count_of("n_trees", n_trees) > self.n_trees:
            warn(f"n_trees is {n_trees}, but only {self.n_trees} were fitted. Those are used, as in R.")
        return min(int(n_trees), self.n_trees)

    def _on_scale(self, scores: Doubles, type: Type) -> Doubles:
        if type == "link" or self.distribution == "gaussian":
            return scores
        if not self.classes:
            return np.asarray(
                1 / (1 + arithmetic.exp(-scores if self.distribution == "bernoulli" else -2 * scores))
            )
        odds = arithmetic.exp(scores)
        return np.asarray(
            odds / arithmetic.row_sums(odds.reshape(-1, len(self.classes))).reshape(*odds.shape[:-1], 1)
        )
