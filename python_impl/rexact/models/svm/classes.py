"""Any number of classes, one against one. libsvm numbers classes by their first appearance in the rows."""

import functools
import itertools
from typing import Any

import numpy as np

from rexact.errors import RexactError
from rexact.formula import Variable
from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.svm.pairs import Classes, separate_pairs
from rexact.kernels.svm.solver import NEW_DATA, RESUME, RUNNING
from rexact.kernels.svm.workspace import new_workspace
from rexact.models.svm.machine import Machine
from rexact.models.svm.options import Options
from rexact.models.svm.solver import check_state
from rexact.parallel import run_all

# Squared class sizes in one job: some milliseconds, enough to be worth a thread.
_WORK_PER_JOB = 10**6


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


def classes_of(x: Doubles, codes: Ints, costs: Doubles) -> tuple[Classes, Ints]:
    """The rows of each class, and its level. `costs` are by level."""
    labels = np.array(list(dict.fromkeys(codes.tolist())))
    numbers = np.empty(len(costs), np.int64)
    numbers[labels] = np.arange(len(labels))
    members = numbers[codes].argsort(kind="stable")
    starts = np.array([0, *itertools.accumulate(np.bincount(codes)[labels].tolist())])
    return Classes(x, costs[codes], members, starts, np.empty((len(x), len(labels) - 1))), labels


@functools.lru_cache(maxsize=4)
def pairs_among(classes: int) -> Ints:
    """A row for each pair, in libsvm's order. The array is shared: never write to it."""
    return np.column_stack(np.triu_indices(classes, 1))


def train_classifier(x: Doubles, codes: Ints, costs: Doubles, options: Options) -> tuple[Machine, Ints]:
    """The machine, and the level of each of its classes."""
    classes, labels = classes_of(x, codes, costs)
    rho = separate(classes, pairs_among(len(labels)), options)
    support = classes.coefs.any(axis=1).nonzero()[0]
    index, ends = classes.members[support], support.searchsorted(classes.starts)
    vectors, coefs = x.take(index, axis=0), classes.coefs.take(support, axis=0)
    kernel = options.kernel_function(x.shape[1])
    return Machine(kernel, vectors, index, coefs, ends[1:] - ends[:-1], rho), labels


def separate(classes: Classes, pairs: Ints, options: Options) -> Doubles:
    """Fill in `classes.coefs`, and give each pair's rho."""
    sizes, rho = classes.starts[1:] - classes.starts[:-1], np.empty(len(pairs))
    largest = sorted(sizes.tolist())[-2:]
    per_job = pairs_per_job(largest[-1])

    def fill(start: int) -> None:
        _separate(classes, pairs[start : start + per_job], sum(largest), options, rho[start:])

    run_all(fill, range(0, len(pairs), per_job))
    return rho


def pairs_per_job(class_size: int) -> int:
    return 1 + _WORK_PER_JOB // class_size**2


def _separate(classes: Classes, pairs: Ints, most_rows: int, options: Options, rho: Doubles) -> None:
    columns = classes.x.shape[1]
    room = new_workspace(np.empty((most_rows, columns)), 1, options.cachesize, options.shrinking)
    function, stage = options.kernel_function(columns), NEW_DATA
    while len(pairs):
        state, reached = separate_pairs(room, function, options.settings, stage, classes, pairs, rho)
        check_state(state)
        stage, done = (RESUME, reached) if state == RUNNING else (NEW_DATA, reached + 1)
        pairs, rho = pairs[done:], rho[done:]
