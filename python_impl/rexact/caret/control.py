"""How `train` resamples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from rexact.caret import resamples
from rexact.caret.resamples import Resamples
from rexact.draws import sample
from rexact.errors import NotPortedError, RexactError, check_choice
from rexact.formula import Variable
from rexact.formula.rows import positions_of
from rexact.keywords import checked_keywords
from rexact.stream import Rng
from rexact.vectors import count_of

_METHODS = ("boot", "cv", "repeatedcv", "LOOCV", "LGOCV", "none")
_LARGEST_INTEGER = 2**31 - 1


@dataclass(frozen=True, repr=False, eq=False)
class TrainControl:
    method: str
    number: int
    repeats: int
    p: float
    search: str
    return_resamp: str
    index: Resamples
    """The rows that each resample trains on. Unless the caller gave them, empty until `train` draws them."""
    class_probs: bool
    summary_function: str
    selection_function: str
    save_predictions: str
    sampling: str | None
    seeds: list[list[int]] | None
    pre_proc_options: dict[str, Any]

    def __repr__(self) -> str:
        repeats = f", {self.repeats} repeats" if self.method == "repeatedcv" else ""
        return f"<train_control {self.method}: number {self.number}{repeats}>"

    def with_resamples(self, outcome: Variable, rng: Rng) -> "TrainControl":
        """caret draws one seed from the caller's stream, and the resamples from a stream of their own."""
        own = rng.seeded(int(sample(_LARGEST_INTEGER, 1, rng=rng)[0]) + 1)
        size = len(outcome.values)
        given = {name: positions_of(rows, size) for name, rows in self.index.items()}
        return replace(self, index=given or self._draw(outcome, own))

    def _draw(self, outcome: Variable, rng: Rng) -> Any:
        match self.method:
            case "boot":
                return resamples.create_resample(outcome, self.number, rng=rng)
            case "cv":
                return resamples.create_folds(outcome, self.number, return_train=True, rng=rng)
            case "repeatedcv":
                return resamples.create_multi_folds(outcome, self.number, self.repeats, rng=rng)
            case "LOOCV":
                return resamples.create_folds(outcome, len(outcome.values), return_train=True, rng=rng)
            case "LGOCV":
                return resamples.create_data_partition(outcome, self.number, self.p, rng=rng)
        return {"Resample1": np.arange(len(outcome.values))}


@checked_keywords(
    initial_window=None, horizon=1, fixed_window=True, skip=0, index_out=None, index_final=None,
    timing_samps=0, trim=False, prediction_bounds=None, adaptive=None,
)  # fmt: skip
def train_control(
    method: Literal["boot", "cv", "repeatedcv", "LOOCV", "LGOCV", "none"] = "boot",
    number: int | None = None,
    repeats: int | None = None,
    *,
    p: float = 0.75,
    search: Literal["grid", "random"] = "grid",
    return_resamp: Literal["final", "all", "none"] = "final",
    save_predictions: bool | Literal["final", "all", "none"] = False,
    class_probs: bool = False,
    summary_function: Literal["defaultSummary", "twoClassSummary"] = "defaultSummary",
    selection_function: Literal["best", "oneSE", "tolerance"] = "best",
    pre_proc_options: Mapping[str, Any] | None = None,
    sampling: Literal["down", "up"] | None = None,
    index: Mapping[str, Any] | Sequence[Any] | None = None,
    seeds: Sequence[Any] | None = None,
    verbose_iter: bool = False,
    return_data: bool = True,
    allow_parallel: bool = True,
) -> TrainControl:
    """How `train` resamples, scores and chooses, as caret's `trainControl`.

    Parameters
    ----------
    method
        The bootstrap, folds, repeated folds, leaving one out, random splits, or no resampling.
    number
        Of folds (10), or else of resamples (25).
    repeats
        Of the folds, for "repeatedcv".
    p
        The share of the rows that train, for "LGOCV".
    search
        Whether a default grid is regular or drawn.
    return_resamp
        Whose scores `fit.resample` keeps: the winner's, every candidate's, or none.
    save_predictions
        Whose held-out predictions `fit.pred` keeps. True means "all".
    class_probs
        Whether held-out rows get probabilities too.
    summary_function
        "twoClassSummary" scores by ROC, Sens and Spec, with the first class as the event.
        It needs `class_probs`.
    selection_function
        Choose the best candidate, or the simplest within one standard error or within 1.5% of it.
    pre_proc_options
        Options of `pre_process`, such as `{"thresh": 0.8}`.
    sampling
        Balance the classes before each fit, by shrinking the larger or by repeating rows of the smaller.
    index
        The training rows of each resample, from 0, in place of drawn ones.
    seeds
        For each resample a list with a seed for each fit, and last the seed of the final fit.
    verbose_iter, return_data, allow_parallel
        They change no result, in R or here.

    Returns
    -------
    TrainControl
        For `train`'s `tr_control`.

    Examples
    --------
    >>> import rexact as R
    >>> R.train_control("repeatedcv", 5, 3, class_probs=True, summary_function="twoClassSummary")
    <train_control repeatedcv: number 5, 3 repeats>
    """
    if method not in _METHODS:
        raise NotPortedError(f"train_control() supports the methods {', '.join(_METHODS)}, not {method!r}.")
    check_choice("search", search, ("grid", "random"))
    check_choice("return_resamp", return_resamp, ("final", "all", "none"))
    saved = save_predictions if isinstance(save_predictions, str) else "all" if save_predictions else "none"
    check_choice("save_predictions", saved, ("final", "all", "none"))
    _check_ported("summary_function", summary_function, ("defaultSummary", "twoClassSummary"))
    _check_ported("selection_function", selection_function, ("best", "oneSE", "tolerance"))
    _check_ported("sampling", sampling, (None, "down", "up"))
    if summary_function == "twoClassSummary" and not class_probs:
        raise RexactError("twoClassSummary needs class_probs=True.")
    if selection_function == "oneSE" and method == "LOOCV":
        raise RexactError("oneSE needs a score for each resample, and LOOCV gives only one for all.")
    has_folds = method in ("cv", "repeatedcv")
    if number is None:
        number = 10 if has_folds else 25
    return TrainControl(
        method,
        count_of("number", number, 2 if has_folds else 1),
        1 if repeats is None else count_of("repeats", repeats, 1),
        p,
        search,
        return_resamp,
        {} if index is None else _named_index(index),
        bool(class_probs),
        summary_function,
        selection_function,
        str(saved),
        sampling,
        None if seeds is None else _seed_lists(seeds),
        dict(pre_proc_options or {}),
    )


def _check_ported(name: str, value: object, ported: tuple[str | None, ...]) -> None:
    if value not in ported:
        raise NotPortedError(
            f"train_control() supports {name} {', '.join(map(repr, ported))}, not {value!r}."
        )


def _seed_lists(seeds: Any) -> list[list[int]]:
    lists = [np.ravel(each).tolist() for each in seeds] if np.iterable(seeds) else []
    if not (lists and all(lists)):
        raise RexactError("seeds must have a list of seeds for each resample, and one for the final fit.")
    return lists


def _named_index(index: Any) -> Resamples:
    if not isinstance(index, Mapping | list | tuple) or not index:
        raise RexactError("index must be a dict or a list with the training rows of each resample.")
    return dict(index) if isinstance(index, Mapping) else resamples.named("Resample", index)
