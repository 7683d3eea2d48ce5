"""Fitted forests, with the parts of R's randomForest object."""

from typing import TYPE_CHECKING, Any

import numpy as np

from rexact import arithmetic, plots
from rexact.errors import RexactError, check_choice, refuse_options, warn
from rexact.formula import Design
from rexact.kernels.arrays import Doubles, Ints
from rexact.keywords import checked_keywords
from rexact.models.forest.growing import Grown
from rexact.models.forest.settings import cutoff_of
from rexact.models.forest.summary import class_errors, heading, regression_errors
from rexact.models.forest.training import predictor_matrix
from rexact.stream import Rng, stream_of
from rexact.summaries import Summary, summary_of
from rexact.vectors import count_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class Forest:
    """A regression forest or a classification forest. `classes` is empty for the first."""

    def __init__(self, design: Design, y: Doubles, grown: Grown, norm_votes: bool) -> None:
        self.design, self._y, self._grown, self._norm_votes = design, y, grown, norm_votes
        self.classes = design.response.levels if len(grown.trees.cutoff) else ()
        self.type = "classification" if self.classes else "regression"
        self.ntree, self.mtry = len(grown.errors), grown.mtry
        self.oob_times = grown.oob_tally.sum(axis=1).astype(np.int64) if self.classes else grown.oob_times
        self.inbag, self.proximity = grown.inbag, grown.proximity
        self.oob_error = float(grown.errors[-1, 0])

    def __repr__(self) -> str:
        error = f"error rate {self.oob_error:.2%}" if self.classes else f"MSE {self.oob_error:.7g}"
        return f"<random forest for {self.type}: {self.ntree} trees, mtry {self.mtry}, out-of-bag {error}>"

    def summary(self) -> Summary:
        """What R prints: the forest's size, its out-of-bag error and, for classes, the confusion matrix."""
        if self.classes:
            errors = class_errors(self.oob_error, self.confusion)
        else:
            errors = regression_errors(self.oob_error, self.rsq[-1])
        return summary_of(heading(self.type, self.ntree, self.mtry), errors)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """R's `plot`: the out-of-bag error after each tree, overall and for each class."""
        trees = np.arange(1, self.ntree + 1)
        names = ["OOB", *(f"class {name}" for name in self.classes)]
        lines = {name: (trees, errors) for name, errors in zip(names, self._grown.errors.T, strict=True)}
        return plots.curves(lines, "trees", "error rate" if self.classes else "mean squared error", ax)

    @checked_keywords(sort=True)
    def var_imp_plot(
        self,
        n_var: int = 30,
        type: int | None = None,
        class_: Any = None,
        scale: bool = True,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """R's `varImpPlot` of the `n_var` most important predictors, for one measure of `importance`.

        Without a `type`, that is the permutation importance if the forest has it, and else the impurity's.
        """
        measure = self.importance(type or (1 if self._grown.losses.size else 2), class_, scale)
        top = count_of("n_var", n_var, 1)
        return plots.dot_chart(list(measure.index), measure.iloc[:, 0], measure.columns[0], ax, top)

    def _require(self, task: str, name: str) -> None:
        if self.type != task:
            raise RexactError(f"{name} is for {task}, and this forest does {self.type}.")

    @property
    def mse(self) -> Doubles:
        """The out-of-bag mean squared error after each tree."""
        self._require("regression", "mse")
        return self._grown.errors[:, 0].copy()

    @property
    def rsq(self) -> Doubles:
        """The share of the variance explained, out of bag, after each tree."""
        self._require("regression", "rsq")
        size = len(self._y)
        with np.errstate(all="ignore"):
            return 1 - self.mse / (arithmetic.sd(self._y) ** 2 * (size - 1) / size)

    @property
    def err_rate(self) -> Doubles:
        """The out-of-bag error rates after each tree: a column for all rows, then one for each class."""
        self._require("classification", "err_rate")
        return self._grown.errors.copy()

    @property
    def votes(self) -> Doubles:
        """Each row's out-of-bag votes by class: shares, unless the forest was fitted without `norm_votes`."""
        self._require("classification", "votes")
        return _shares(self._grown.oob_tally) if self._norm_votes else self._grown.oob_tally.copy()

    @property
    def predicted(self) -> Any:
        """Each row's prediction by the trees that left it out; missing if there were none."""
        if not self.classes:
            return np.where(self.oob_times > 0, self._grown.oob_tally + self._grown.trees.mean, np.nan)
        winners, response = self._grown.oob_classes, self.design.response
        decoded = response.decode(winners.copy())
        if response.categorical is None and (winners < 0).any():
            return np.where(winners < 0, np.array(None), decoded)
        return decoded

    @property
    def confusion(self) -> "pd.DataFrame":
        """True classes by out-of-bag prediction, and each class's error rate."""
        import pandas as pd

        self._require("classification", "confusion")
        counts, voted = np.zeros((len(self.classes),) * 2, np.int64), self._grown.oob_classes >= 0
        np.add.at(counts, (self._y[voted].astype(np.int64), self._grown.oob_classes[voted]), 1)
        table = pd.DataFrame(counts, list(self.classes), list(self.classes))
        table["class.error"] = 1 - _shares(counts).diagonal()
        return table

    @checked_keywords(predict_all=False, proximity=False, nodes=False)
    def predict(
        self,
        newdata: Any = None,
        type: str = "response",
        *,
        norm_votes: bool = True,
        cutoff: Any = None,
        rng: Rng | None = None,
    ) -> Any:
        """Predict new rows or, without `newdata`, the training rows by the trees that left each out.

        Parameters
        ----------
        newdata : DataFrame, dict of columns or matrix
            The predictors, by name if they had names.
        type : "response", "prob" or "vote"
            The predicted value or class, or an array with a column for each of `classes`.
        norm_votes : bool
            Whether "vote" gives shares, and not counts.
        cutoff : sequence or dict
            In place of the forest's own.
        rng : Rng
            The stream that breaks tied votes, in place of the shared one.
        """
        check_choice("type", type, ("response", "class", "prob", "vote"))
        is_response = type in ("response", "class")
        if not is_response or cutoff is not None:
            self._require("classification", f"type={type!r}" if cutoff is None else "cutoff")
        if newdata is None:
            refuse_options("Without newdata, predict", {} if cutoff is None else {"cutoff": cutoff})
            if is_response:
                return self.predicted
            return _shares(self.votes) if norm_votes or type == "prob" else self.votes
        trees, x = self._grown.trees, self._matrix(newdata)
        if not self.classes:
            return trees.predict(x, stream_of(rng))
        votes = trees.tally(x)
        # R breaks ties, and so draws, whatever the type.
        winners = trees.winners(
            votes, stream_of(rng), None if cutoff is None else cutoff_of(cutoff, self.classes)
        )
        if is_response:
            return self.design.response.decode(winners)
        return _shares(votes) if norm_votes or type == "prob" else votes

    def _matrix(self, newdata: Any) -> Doubles:
        frame = self.design.frame(newdata, numbered_afresh=["ordered"])
        predictors = list(frame.predictors)
        for i, variable in enumerate(predictors):
            if variable.kind == "character":
                predictors[i] = variable.without_unused_levels()
                if not np.array_equal(predictors[i].values, variable.values):
                    message = f"The new data lack some strings of {variable.name}. Like R, the forest numbers"
                    advice = "the rest afresh, and so takes them for others. Make the column a Categorical."
                    warn(f"{message} {advice}")
        return predictor_matrix(frame._replace(predictors=tuple(predictors)), self._grown.trees.levels)

    def _by_predictor(self, values: Doubles, columns: list[str]) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(values, [variable.name for variable in self.design.predictors], columns)

    def _permutation_measures(self) -> tuple[Doubles, Doubles, list[str]]:
        """The mean losses, their standard errors and their names."""
        if not self._grown.losses.size:
            raise RexactError("Permutation importance needs a forest fitted with importance=True.")
        means = self._grown.losses / self.ntree
        with np.errstate(all="ignore"):
            errors = np.sqrt((self._grown.squared_losses / self.ntree - means * means) / self.ntree)
        return means, errors, [*self.classes, "MeanDecreaseAccuracy" if self.classes else "%IncMSE"]

    @property
    def importance_sd(self) -> "pd.DataFrame":
        """The standard errors of the permutation importance."""
        return self._by_predictor(*self._permutation_measures()[1:])

    @checked_keywords()
    def importance(self, type: int | None = None, class_: Any = None, scale: bool = True) -> "pd.DataFrame":
        """Type 1 is by permutation, for all rows or for `class_`; type 2 is by impurity; None gives all."""
        check_choice("type", type, (None, 1, 2))
        if class_ is not None:
            self._require("classification", "class_")
            check_choice("class_", str(class_), self.classes)
            check_choice("With class_, type", type, (1,))
        impurity = self._grown.impurity[:, None] / self.ntree
        impurity_name = "MeanDecreaseGini" if self.classes else "IncNodePurity"
        if type == 2 or (type is None and not self._grown.losses.size):
            return self._by_predictor(impurity, [impurity_name])
        means, errors, names = self._permutation_measures()
        if scale:
            means /= np.where(errors < 2.0**-52, 1.0, errors)
        if type is None:
            return self._by_predictor(np.hstack([means, impurity]), [*names, impurity_name])
        chosen = -1 if class_ is None else names.index(str(class_))
        return self._by_predictor(means[:, [chosen]], [names[chosen]])

    def treesize(self, terminal: bool = True) -> Ints:
        """The leaves of each tree, or all its nodes."""
        sizes = self._grown.trees.sizes
        return (sizes + 1) // 2 if terminal else sizes.copy()

    @checked_keywords(by_tree=False, count=True)
    def var_used(self) -> Ints:
        """How many splits use each predictor."""
        used = [nodes.column[nodes.left > 0] for nodes, _ in self._grown.trees.batches]
        return np.bincount(np.concatenate(used), minlength=len(self.design.predictors))

    @checked_keywords(label_var=False)
    def get_tree(self, k: int = 0) -> "pd.DataFrame":
        """R's `getTree`, numbered from 1 inside as there. A regression's split nodes have no prediction."""
        import pandas as pd

        left, column, cut = self._grown.trees.tree(count_of("k", k))
        is_split = left > 0
        prediction = cut + (1 if self.classes else self._grown.trees.mean)
        return pd.DataFrame(
            {
                "left daughter": np.where(is_split, left + 1, 0).astype(np.int64),
                "right daughter": np.where(is_split, left + 2, 0).astype(np.int64),
                "split var": np.where(is_split, column + 1, 0).astype(np.int64),
                "split point": np.where(is_split, cut, 0.0),
                "status": np.where(is_split, 1 if self.classes else -3, -1),
                "prediction": np.where(is_split, 0.0 if self.classes else np.nan, prediction),
            }
        )


def _shares(counts: Doubles | Ints) -> Doubles:
    with np.errstate(invalid="ignore"):
        shares: Doubles = counts / counts.sum(axis=1, keepdims=True)
    return shares
