"""Any number of classes, one against one. libsvm numbers classes by their first appearance in the rows."""

import itertools
from typing import Any

import numpy as np

from rexact.errors import RexactError
from rexact.formula import Variable
from rexact.kernels.arrays import Doubles, Ints
from rexact.models.svm.machine import Machine
from rexact.models.svm.options import Options
from rexact.parallel import run_all

_ROWS_WORTH_THREADS = 2000


def class_costs(response: Variable, options: Options) -> Doubles:
    """The cost of a row of each level."""
    weights, given = np.ones(len(response.levels)), options.class_weights
    if given == "inverse":
        weights /= np.maximum(np.bincount(response.codes, minlength=len(weights)), 1)
    elif given is not None:
        for label, weight in given.items():
            weights[_level_of(label, response)] = weight
    return options.cost * weights


def _level_of(label: Any, response: Variable) -> int:
    for known in (response.levels, response.labels.tolist()):
        if label in known:
            return int(known.index(label))
    raise RexactError(f"class_weights names {label!r}, but the classes are {list(response.levels)}.")


def train_classifier(x: Doubles, codes: Ints, costs: Doubles, options: Options) -> tuple[Machine, Ints]:
    """The machine, and the level of each of its classes."""
    labels = list(dict.fromkeys(codes.tolist()))
    members = [(codes == label).nonzero()[0] for label in labels]
    row_costs = costs[codes]
    coefs = np.zeros((len(x), len(labels) - 1))

    def separate(pair: tuple[int, int]) -> float:
        first, second = members[pair[0]], members[pair[1]]
        rows = np.concatenate((first, second))
        solver = options.solver(x.take(rows, axis=0))
        found, rho = solver.separate(np.arange(len(rows)) < len(first), row_costs[rows])
        coefs[first, pair[1] - 1], coefs[second, pair[0]] = found[: len(first)], found[len(first) :]
        return rho

    pairs = list(itertools.combinations(range(len(labels)), 2))
    rho = run_all(separate, pairs) if len(x) >= _ROWS_WORTH_THREADS else list(map(separate, pairs))
    is_support = coefs.any(axis=1)
    groups = [rows[is_support[rows]] for rows in members]
    index, n_sv = np.concatenate(groups), np.array([len(group) for group in groups])
    kernel = options.kernel_function(x.shape[1])
    machine = Machine(kernel, x.take(index, axis=0), index, coefs.take(index, axis=0), n_sv, np.array(rho))
    return machine, np.array(labels)


def winners(decisions: Doubles, classes: int) -> Ints:
    """The class with the most votes. Ties go to the lowest number."""
    wins = decisions.T > 0
    if classes == 2:
        return np.where(wins[0], 0, 1)
    votes = np.zeros((classes, len(decisions)), np.int32)
    for first in range(classes - 1):
        own, wins = wins[: classes - first - 1], wins[classes - first - 1 :]
        votes[first] += own.sum(axis=0)
        votes[first + 1 :] += ~own
    chosen: Ints = votes.argmax(axis=0)
    return chosen
