"""caret's `knn3` and `knnreg`, which keep their training data for `predict`."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rexact.errors import RexactError, check_choice
from rexact.formula import Design, Frame, Variable, check_subset_has_formula, frame_of, given_pair
from rexact.formula.rows import NaAction, checked_action
from rexact.kernels.arrays import Doubles
from rexact.kernels.neighbours import votes
from rexact.kernels.neighbours.search import NearRows
from rexact.keywords import checked_keywords
from rexact.models.neighbours.searching import TrainingSet, polled, training_of
from rexact.stream import Rng, stream_of
from rexact.summaries import Summary, summary_of, table
from rexact.vectors import count_of


@dataclass(frozen=True, repr=False, eq=False)
class _Neighbours:
    design: Design
    k: int
    _training: TrainingSet
    _response: Variable

    def __repr__(self) -> str:
        return f"<{self.k}-nearest neighbours {self.design.formula or 'y ~ x'}: {self._training.size} rows>"

    @property
    def x(self) -> Doubles:
        """The training rows: R's `fit$learn$X`."""
        tiles = self._training.tiles[:, :-1]  # without the squared lengths
        return np.array(tiles.transpose(0, 2, 1).reshape(-1, tiles.shape[1])[: self._training.size])

    @property
    def y(self) -> Any:
        """Their responses."""
        response = self._response
        return response.decode(response.codes) if response.levels else response.values.copy()

    def _candidates(self, newdata: Any) -> tuple[NearRows, int]:
        k = self._training.usable_k(self.k)
        return self._training.candidates(np.ascontiguousarray(self.design.numbers_in(newdata, "fail")), k), k


class Knn3(_Neighbours):
    @property
    def levels(self) -> tuple[str, ...]:
        """The columns of the probabilities: as in R, the levels up to the last that has training rows."""
        return self._response.levels[: self._response.codes.max() + 1]

    @checked_keywords()
    def predict(
        self, newdata: Any, type: Literal["prob", "class"] = "prob", *, rng: Rng | None = None
    ) -> Any:
        """Each level's share of the votes, or the class. Both make the same draws."""
        check_choice("type", type, ("prob", "class"))
        sizes, stream = np.bincount(self._response.codes), stream_of(rng)
        if not sizes.all():
            raise RexactError(f"The class {self.levels[sizes.argmin()]!r} has no training rows.")
        found, k = self._candidates(newdata)
        counts, winners, _ = polled(found, self._response, k, 0, True, stream)
        votes.choose_among_leaders(stream.for_drawing(), counts, stream.sample_kind == "Rounding", winners)
        return counts / np.diff(found.starts)[:, None] if type == "prob" else self._response.decode(winners)

    def summary(self) -> Summary:
        """What R prints for the fit."""
        sizes = np.bincount(self._response.codes)
        heading = f"{self.k}-nearest neighbor model\nTraining set outcome distribution:"
        return summary_of(heading, table(dict(zip(self.levels, sizes[:, None], strict=True))))


class KnnRegression(_Neighbours):
    @checked_keywords()
    def predict(self, newdata: Any) -> Doubles:
        """The mean response of each row's neighbours. Nothing is drawn."""
        found, _ = self._candidates(newdata)
        means = np.empty(len(found.starts) - 1)
        votes.average(found, self._response.values, means)
        return means

    def summary(self) -> Summary:
        """What R prints for the fit."""
        return summary_of(f"{self.k}-nearest neighbor regression model")


@checked_keywords()
def knn3(
    formula: Any = None,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
    k: int = 5,
    *,
    x: Any = None,
    y: Any = None,
) -> Knn3:
    """A nearest-neighbour classifier that gives every class's share of the votes: caret's `knn3`.

    Parameters
    ----------
    formula, data
        A formula whose response holds classes, and a DataFrame or a dict of columns. Nothing is scaled.
    subset
        The rows to use: positions from 0, or a flag for each row. It needs a formula.
    na_action
        "omit" drops incomplete rows, and is the default with a formula. "fail" refuses them.
    k
        The number of neighbours, below 500. All rows as near as the k-th vote.
    x, y
        Numeric predictors and classes, in place of a formula and data.

    Returns
    -------
    Knn3
        With `predict(newdata, type="prob")`, or `type="class"`.

    Examples
    --------
    >>> import rexact as R
    >>> fit = R.knn3("size ~ x", {"x": [0, 1, 5, 6], "size": ["a", "a", "b", "b"]}, k=3)
    >>> fit.predict({"x": [2]}).round(2)
    array([[0.67, 0.33]])
    """
    frame = _frame("knn3", given_pair("knn3", formula, data, x, y), subset, na_action)
    if frame.response.is_numeric:
        raise RexactError(
            f"knn3() needs classes, and {frame.response.name} is numeric. Use R.factor or knnreg."
        )
    return Knn3(*_parts(frame, k))


@checked_keywords()
def knnreg(
    formula: Any = None,
    data: Any = None,
    subset: Any = None,
    na_action: NaAction | None = None,
    k: int = 5,
    *,
    x: Any = None,
    y: Any = None,
) -> KnnRegression:
    """Regression by the mean response of the nearest rows: caret's `knnreg`.

    Parameters
    ----------
    formula, data, subset, na_action, k, x, y
        As for `knn3`, but with a numeric response.

    Returns
    -------
    KnnRegression
        With `predict(newdata)`.

    Examples
    --------
    >>> import rexact as R
    >>> R.knnreg("y ~ x", {"x": [0, 1, 5, 6], "y": [10, 20, 50, 60]}, k=2).predict({"x": [2]})
    array([15.])
    """
    frame = _frame("knnreg", given_pair("knnreg", formula, data, x, y), subset, na_action)
    if not frame.response.is_numeric or np.isinf(frame.response.values).any():
        raise RexactError(f"knnreg() needs {frame.response.name} to hold finite numbers.")
    return KnnRegression(*_parts(frame, k))


def _frame(function: str, pair: tuple[Any, Any], subset: Any, na_action: NaAction | None) -> Frame:
    check_subset_has_formula(function, pair[0], subset)
    return frame_of(*pair, checked_action(na_action), subset=subset)


def _parts(frame: Frame, k: int) -> tuple[Design, int, TrainingSet, Variable]:
    response = frame.response.with_values(frame.response.values.copy())
    return frame.design, count_of("k", k, 1), training_of(np.ascontiguousarray(frame.numbers())), response
