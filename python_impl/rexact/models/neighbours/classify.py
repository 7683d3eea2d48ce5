"""`knn` and `knn.cv` of R's package class."""

from typing import Any, NamedTuple

import numpy as np

from rexact.errors import RexactError, warn
from rexact.formula import variable_of
from rexact.formula.rows import complete_rows
from rexact.formula.tables import Table
from rexact.kernels.arrays import Doubles
from rexact.keywords import checked_keywords
from rexact.models.neighbours.searching import polled, training_of
from rexact.stream import Rng, stream_of
from rexact.vectors import count_of, flag


class Classified(NamedTuple):
    class_: Any
    prob: Doubles
    """The winner's share of the votes: R's attribute "prob"."""


@checked_keywords()
def knn(
    train: Any,
    test: Any,
    cl: Any,
    k: int = 1,
    l: int = 0,  # noqa: E741 (R's name)
    prob: bool = False,
    use_all: bool = True,
    *,
    rng: Rng | None = None,
) -> Any:
    """Classify each test row by the vote of its nearest training rows, as R's `class::knn` does.

    Nothing is scaled. Like R, this draws random numbers even where no vote is tied.

    Parameters
    ----------
    train, test
        Matrices or tables of numbers, whose columns pair by position. A vector as `test` is one row.
    cl
        The class of each training row.
    k
        The number of neighbours, below 500.
    l
        The fewest votes that decide. A row with fewer gets a missing class.
    prob
        Whether to give the winner's share of the votes too.
    use_all
        Whether all rows as near as the k-th vote, or a random choice of them.
    rng
        The stream to draw from, if not the default.

    Returns
    -------
    array or Categorical
        The classes, in the labels of `cl`. With `prob`, a pair of these (`class_`) and the shares (`prob`).

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> R.knn([[0, 0], [0, 1], [5, 5], [6, 5]], [[1, 1], [5, 6]], ["low", "low", "high", "high"], k=3)
    array(['low', 'high'], dtype=object)
    """
    known, new = Table(train), Table(test)
    x, queries = known.numbers("train"), new.numbers("test")
    if x.shape[1] > 1 and not new.is_named and np.ndim(test) == 1:
        queries = queries.reshape(1, -1)
    if queries.shape[1] != x.shape[1]:
        raise RexactError(f"train has {x.shape[1]} columns, but test has {queries.shape[1]}.")
    if known.is_named and new.names != known.names and set(new.names) == set(known.names):
        warn("test has the columns of train in another order. Like R, knn() pairs them by position.")
    return _classified(x, queries, cl, k, l, prob, use_all, stream_of(rng))


@checked_keywords()
def knn_cv(
    train: Any,
    cl: Any,
    k: int = 1,
    l: int = 0,  # noqa: E741 (R's name)
    prob: bool = False,
    use_all: bool = True,
    *,
    rng: Rng | None = None,
) -> Any:
    """Classify each row by its nearest other rows: leave-one-out, as R's `class::knn.cv` does.

    Parameters
    ----------
    train, cl, k, l, prob, use_all, rng
        As for `knn`.

    Returns
    -------
    array or Categorical
        As for `knn`, with a class for each training row.

    Examples
    --------
    >>> import rexact as R
    >>> R.set_seed(1)
    >>> R.knn_cv([[0], [1], [5], [6]], [1, 1, 2, 2])
    array([1, 1, 2, 2])
    """
    return _classified(Table(train).numbers("train"), None, cl, k, l, prob, use_all, stream_of(rng))


def _classified(
    x: Doubles, queries: Doubles | None, cl: Any, k: int, least: int, prob: bool, use_all: bool, stream: Rng
) -> Any:
    classes = variable_of("cl", cl).as_factor()
    complete_rows([classes], "fail")
    if len(classes.values) != len(x):
        raise RexactError(f"train has {len(x)} rows, but cl has {len(classes.values)} values.")
    training, is_left_out = training_of(x), queries is None
    k = training.usable_k(k, is_left_out)
    found = training.candidates(x if queries is None else queries, k, is_left_out)
    poll = polled(found, classes, k, count_of("l", least), flag("use_all", use_all), stream)
    winners = classes.decode(poll.winners)
    return Classified(winners, poll.shares) if flag("prob", prob) else winners
