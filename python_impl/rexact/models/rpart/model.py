"""A fitted tree."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from rexact.arithmetic import row_sums
from rexact.errors import RexactError, check_choice
from rexact.formula import Design, Frame
from rexact.kernels.arrays import Doubles, Ints, Words
from rexact.kernels.rpart.routing import find_nodes
from rexact.kernels.rpart.structures import Tree
from rexact.keywords import checked_keywords
from rexact.models.rpart import layout, plots, pruning, text
from rexact.models.rpart.complexity import CpTable
from rexact.models.rpart.control import Control
from rexact.summaries import Summary

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

Type = Literal["vector", "prob", "class", "matrix"]


class ClassWeights(NamedTuple):
    prior: Doubles
    totals: Doubles
    whole: float


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class RPart:
    """A tree, with the parts of R's object. `print` shows its nodes. Classes and rows count from 0."""

    design: Design
    control: Control
    tree: Tree
    classes: ClassWeights | None
    members: Words
    """The training rows, in an order in which each node's lie together."""
    y: Doubles
    table: CpTable
    pruned_at: float | None = None

    @property
    def method(self) -> str:
        return "anova" if self.classes is None else "class"

    @property
    def levels(self) -> tuple[str, ...]:
        """The classes, in the order of the columns of probabilities."""
        return self.design.response.levels

    @checked_keywords(na_action="pass")
    def predict(self, newdata: Any = None, type: Type | None = None) -> Any:
        """Predictions for new rows, which may have missing values, or else for the training rows.

        `type` is "prob" (the default for classes: a column for each of `levels`), "class", "vector" (the
        mean, or the class's position) or "matrix" (the rows of `yval2`).
        """
        ends = self.where if newdata is None else self.nodes_of(self.design.frame(newdata, "pass"))
        return self.values_at(ends, type)

    def nodes_of(self, new: Frame | Doubles) -> Ints:
        """The row of `frame` at which each row ends, given their frame or their `data_matrix`."""
        if isinstance(new, Frame):
            new = new.data_matrix("F", allow_infinite=True) if new.block is None else new.block
        ends = np.empty(len(new), np.int64)
        x = new.T if new.flags.forc else np.ascontiguousarray(new.T)
        find_nodes(x, self._routes, self.control.usesurrogate > 0, ends)
        return ends

    def values_at(self, ends: Ints, type: Type | None = None) -> Any:
        """What these rows of `frame` predict."""
        check_choice("type", type, (None, "vector", "prob", "class", "matrix"))
        values = self.tree.nodes["value"]
        if self.classes is None and type in ("prob", "class"):
            raise RexactError(f"type={type!r} needs a classification, and this is a regression tree.")
        if self.classes is None or type == "vector":
            return values.take(ends)
        if type == "class":
            return self.design.response.decode(values.astype(np.int64).take(ends))
        return (self.yval2 if type == "matrix" else self._probabilities).take(ends, axis=0)

    def predict_pruned(
        self, new: Frame | Doubles, cps: Sequence[float], type: Type | None = None
    ) -> list[Any]:
        """What `prune(cp)` would predict for each of `cps`, from one pass down this tree."""
        ends, nodes = self.nodes_of(new), self.tree.nodes
        return [self.values_at(pruning.survivors(nodes, self.complexity <= cp)[ends], type) for cp in cps]

    @checked_keywords()
    def prune(self, cp: float) -> "RPart":
        """The tree without the splits whose complexity is at most `cp`."""
        if np.ndim(cp) or not isinstance(np.asarray(cp).item(), int | float) or np.isnan(cp):
            raise RexactError(f"cp must be a number, not {cp!r}.")
        is_cut = self.complexity <= cp
        if not (is_cut & (self.tree.nodes["right"] > 0)).any():
            return self
        return dataclasses.replace(self, tree=pruning.pruned(self.tree, is_cut), pruned_at=float(cp))

    @functools.cached_property
    def where(self) -> Ints:
        """For each training row, the row of `frame` at which it ended."""
        return layout.final_nodes(self.tree.nodes, self.members)

    @functools.cached_property
    def complexity(self) -> Doubles:
        """The cp at which each node becomes a leaf."""
        nodes = self.tree.nodes
        with np.errstate(all="ignore"):
            return np.asarray(nodes["complexity"] * (1 / nodes["risk"][0]))

    @functools.cached_property
    def cptable(self) -> "pd.DataFrame":
        """A row for each pruned tree: CP, nsplit and rel error, and with cross-validation xerror and xstd."""
        return layout.cp_frame(pruning.shortened(self.table.rows(), self.pruned_at))

    @functools.cached_property
    def variable_importance(self) -> "pd.Series[float]":
        """What each predictor gains as a primary split and as a surrogate, largest first."""
        return layout.importance(self.tree, self.design)

    @functools.cached_property
    def frame(self) -> "pd.DataFrame":
        """A row for each node, labelled by R's numbers: node k has the children 2k and 2k + 1."""
        return layout.frame(self.tree, self.design, self.complexity)

    @functools.cached_property
    def yval2(self) -> Doubles:
        """By node: its class, the classes' weights, their probabilities, and the node's probability."""
        if self.classes is None:
            raise RexactError("Only a classification tree has yval2.")
        nodes, weights = self.tree.nodes, self.tree.class_weights
        shares = self._probabilities[:, : weights.shape[1]]
        return np.column_stack([nodes["value"], weights, shares, nodes["prior_weight"] / self.classes.whole])

    @property
    def splits(self) -> "pd.DataFrame":
        """Each split node's primary split, competitors and surrogates, in R's columns."""
        return self._split_tables[0]

    @property
    def csplit(self) -> Ints:
        """For each split on a factor, the side of each level: 1 is left, 3 is right and 2 is neither."""
        return self._split_tables[1]

    def printcp(self) -> Summary:
        """The cp table with its heading, as R's `printcp` shows it."""
        return text.cp_summary(self)

    def summary(self, cp: float = 0) -> Summary:
        """The cp table, the importances and each node's splits, but for nodes below a complexity of `cp`."""
        return text.summary(self, cp)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The tree, as R's `plot(uniform = TRUE)` and `text` draw it. Rows that meet a condition go left."""
        return plots.dendrogram(self, ax)

    def plotcp(self, ax: "Axes | None" = None) -> "Axes":
        """The cross-validated error by size of tree, with a line one standard error above the least."""
        return plots.cp_curve(self, ax)

    def plot_importance(self, ax: "Axes | None" = None) -> "Axes":
        """A dot chart of `variable_importance`."""
        return plots.importance(self, ax)

    def __repr__(self) -> str:
        return text.outline(self)

    @functools.cached_property
    def _split_tables(self) -> "tuple[pd.DataFrame, Ints]":
        return layout.split_tables(self.tree, self.design)

    @functools.cached_property
    def _routes(self) -> Tree:
        return layout.for_prediction(self.tree, self.design, self.control.usesurrogate)

    @functools.cached_property
    def _probabilities(self) -> Doubles:
        assert self.classes is not None
        scaled = self.tree.class_weights * (self.classes.prior / np.maximum(1, self.classes.totals))
        shares = np.zeros((len(scaled), len(self.levels)))
        with np.errstate(invalid="ignore"):
            shares[:, : scaled.shape[1]] = scaled / row_sums(scaled)[:, None]
        return shares
