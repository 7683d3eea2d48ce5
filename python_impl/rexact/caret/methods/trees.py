"""rpart's trees, alone and bagged as by ipred."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import rexact
from rexact.caret.inputs import Inputs
from rexact.caret.methods.base import Candidate, Method, Options, Type, for_trees, overall
from rexact.errors import RexactError
from rexact.formula import Design, Frame, frame_of
from rexact.formula.collation import sort_key
from rexact.kernels.arrays import Ints
from rexact.keywords import NO_DEFAULT, known_keywords
from rexact.stream import Rng
from rexact.vectors import count_of


class _Sample(NamedTuple):
    training: Any
    is_plain: bool
    """All numbers, none missing. Surrogates serve only missing values, and levels that a node never saw."""
    holds_out: bool = False
    """Whether the rows to predict are among those that were read, and so are plain too."""

    def take(self, rows: Ints) -> "_Sample":
        return _Sample(self.training.take(rows), self.is_plain, holds_out=True)

    def lean(self, control: Any) -> Any:
        """A control that gives the same predictions sooner."""
        surrogates = 0 if self.is_plain and self.holds_out else control.maxsurrogate
        return control._replace(maxcompete=0, maxsurrogate=surrogates)


class _Trees(Method):
    takes_missing = True

    def read(self, x: Any, y: Any, options: Options) -> tuple[Any, Any]:
        from rexact.models.rpart import TrainingSet

        frame = frame_of(x, y, "pass")
        matrix = frame.data_matrix("F", allow_infinite=True)
        is_plain = all(variable.is_numeric for variable in frame.predictors) and np.isfinite(matrix).all()
        return _Sample(TrainingSet.of(frame), bool(is_plain)), matrix


class SingleTree(_Trees):
    label = "CART"
    parameters = ("cp",)

    def default_grid(self, inputs: Inputs, length: int, rng: Rng) -> dict[str, Any]:
        cps = _all_cps(inputs, rng)
        return {"cp": cps[:length] if len(cps) >= length else np.linspace(cps.min(), cps.max(), length)}

    def random_grid(self, inputs: Inputs, length: int, rng: Rng) -> dict[str, Any]:
        return {"cp": rexact.sample(_all_cps(inputs, rng), length, replace=True, rng=rng)}

    def check(self, candidate: Candidate) -> None:
        if not isinstance(candidate["cp"], Real) or np.isnan(float(candidate["cp"])):
            raise RexactError(f"cp must be a number, not {candidate['cp']!r}.")

    def complexity(self, candidate: Candidate) -> tuple[Any, ...]:
        return (-candidate["cp"],)

    def fits(self, grid: Sequence[Candidate]) -> list[list[Candidate]]:
        return [sorted(grid, key=self.position)]

    def fit(self, data: _Sample, candidate: Candidate, rng: Rng, options: Options) -> Any:
        return self._grown(data, data.lean(_control(options, {}))._replace(cp=candidate["cp"]), options)

    def final_fit(self, data: _Sample, candidate: Candidate, rng: Rng, options: Options) -> Any:
        return self._grown(data, _control(options, {})._replace(cp=0.0), options).prune(candidate["cp"])

    def _grown(self, data: _Sample, control: Any, options: Options) -> Any:
        from rexact.models.rpart import fit_tree

        known_keywords("train", options, ("control", "parms", "cost"), {})
        return fit_tree(data.training, control._replace(xval=0), options.get("parms"), options.get("cost"))

    def predict(self, model: Any, x: Any, served: Sequence[Candidate], type: Type, rng: Rng) -> list[Any]:
        new, kind = for_trees(x, model), "vector" if type == "raw" else type
        fitted = model.values_at(model.nodes_of(new), kind)
        return [fitted, *model.predict_pruned(new, [candidate["cp"] for candidate in served[1:]], kind)]

    def importance(self, model: Any) -> pd.DataFrame:
        return overall(_improvements(model))


@dataclass(frozen=True, repr=False, eq=False)
class TreeBag:
    """The final model of "treebag": a tree for each bootstrap sample."""

    design: Design
    trees: list[Any]

    def __repr__(self) -> str:
        return f"<{len(self.trees)} bagged trees>"


class BaggedTrees(_Trees):
    label = "Bagged CART"

    def fit(self, data: _Sample, candidate: Candidate, rng: Rng, options: Options) -> Any:
        return self._grown(data, data.lean(self._control(data, options)), rng, options)

    def final_fit(self, data: _Sample, candidate: Candidate, rng: Rng, options: Options) -> Any:
        return self._grown(data, self._control(data, options), rng, options)

    def _control(self, data: _Sample, options: Options) -> Any:
        usual = {} if data.training.design.response.is_numeric else {"minsplit": 2, "cp": 0}
        return _control(options, usual | {"xval": 0})

    def _grown(self, data: _Sample, control: Any, rng: Rng, options: Options) -> TreeBag:
        from rexact.models.rpart import fit_tree

        known_keywords("treebag", options, ("nbagg", "control", "keep_x"), {"coob": False, "ns": NO_DEFAULT})
        if np.any(control.xval):
            fit_tree(
                data.training, control, rng=rng
            )  # ipred discards this tree, but its folds move the stream
        size, count = len(data.training.y), count_of("nbagg", options.get("nbagg", 25), 2)
        samples = (rexact.sample(size, size, replace=True, rng=rng) for _ in range(count))
        return TreeBag(
            data.training.design, [fit_tree(data.training.take(rows), control, rng=rng) for rows in samples]
        )

    def predict(self, model: TreeBag, x: Any, served: Sequence[Candidate], type: Type, rng: Rng) -> list[Any]:
        new = for_trees(x, model)
        new = new.data_matrix("F", allow_infinite=True) if isinstance(new, Frame) else new
        each = np.array([tree.values_at(tree.nodes_of(new), "vector") for tree in model.trees])
        if model.design.response.is_numeric:
            return [each.cumsum(axis=0)[-1] / len(each)]  # in the order of the trees, as ipred adds them
        votes = np.column_stack([(each == k).sum(axis=0) for k in range(len(model.design.response.levels))])
        if type == "prob":
            return [votes / len(each)]
        leads, winners = votes == votes.max(axis=1, keepdims=True), votes.argmax(axis=1)
        for row in np.flatnonzero(leads.sum(axis=1) > 1):
            winners[row] = rexact.sample(np.flatnonzero(leads[row]), 1, rng=rng)[0]
        return [winners]

    def importance(self, model: TreeBag) -> pd.DataFrame:
        means = pd.concat(map(_improvements, model.trees), axis=1).mean(axis=1)
        return overall(means[sorted(means.index, key=sort_key)])


def _all_cps(inputs: Inputs, rng: Rng) -> Any:
    """caret cross-validates this tree and reads only its cps, so the folds are drawn but not grown."""
    rexact.sample(len(inputs.outcome.values), rng=rng)
    return rexact.rpart(x=inputs.for_resampling(), y=inputs.y, cp=0, xval=0).cptable["CP"].to_numpy()


def _control(options: Options, usual: Options) -> Any:
    from rexact.models.rpart import Control

    control = options.get("control", usual)
    if not isinstance(control, Control | Mapping):
        raise RexactError(f"control must come from rpart_control(), or be a dict, not {control!r}.")
    return control if isinstance(control, Control) else rexact.rpart_control(**control)


def _improvements(tree: Any) -> "pd.Series[float]":
    """What each predictor gains as a primary or competing split. Those without any come last."""
    nodes = tree.frame[tree.frame["var"] != "<leaf>"]
    runs = np.column_stack([1 + nodes["ncompete"], nodes["nsurrogate"]]).ravel().astype(np.int64)
    competes = np.repeat(np.tile([True, False], len(nodes)), runs)
    gains = tree.splits["improve"][competes].groupby(level=0).sum()
    unused = [variable.name for variable in tree.design.predictors if variable.name not in gains]
    totals: pd.Series[float] = gains.reindex([*sorted(gains.index, key=sort_key), *unused], fill_value=0.0)
    return totals
