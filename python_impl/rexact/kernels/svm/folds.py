"""libsvm's folds: the problems that each poses, and its predictions for the rows that it holds out.

A whole fit is a fold that holds out nothing. Each numbers the classes by first appearance in its own rows.
"""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Ints2D
from rexact.kernels.jit import allocating, inlined, kernel
from rexact.kernels.svm.decisions import Expansion, decide, vote
from rexact.kernels.svm.functions import KernelFunction
from rexact.kernels.svm.pairs import Problems, copy_row, most_rows


class Folds(NamedTuple):
    problems: Problems
    labels: Ints  # the level of each group
    firsts: Ints2D  # each fold's first group and first pair, and then the ends


@kernel
def shuffle(order: Ints, uniforms: Doubles) -> None:
    """libsvm's own shuffle, which takes one uniform for each row whatever the sampler."""
    for position in range(len(order)):
        other = position + int(uniforms[position] * (len(order) - position))
        order[position], order[other] = order[other], order[position]


@inlined
def _group_rows(codes: Ints, rows: Ints, members: Ints, starts: Ints, labels: Ints, scratch: Ints2D) -> int:
    """List the rows by class from `starts[0]` on, and fill in the later starts. Returns how many classes."""
    sizes, cursors, count = scratch[0], scratch[1], 0
    for level in range(len(sizes)):
        sizes[level] = 0
    for k in range(len(rows)):
        if sizes[codes[rows[k]]] == 0:
            labels[count] = codes[rows[k]]
            count += 1
        sizes[codes[rows[k]]] += 1
    for group in range(count):
        cursors[labels[group]], starts[group + 1] = starts[group], starts[group] + sizes[labels[group]]
    for k in range(len(rows)):
        members[cursors[codes[rows[k]]]] = rows[k]
        cursors[codes[rows[k]]] += 1
    return count


@inlined
def set_pair(pairs: Ints2D, pair: int, offset: int, first: int, second: int) -> None:
    """Of two groups, counted from `offset`. A group has a column of coefficients for each other one."""
    pairs[pair, 0], pairs[pair, 1] = offset + first, offset + second
    pairs[pair, 2], pairs[pair, 3] = max(second - 1, 0), first


@kernel
def deal_folds(codes: Ints, classes: int, order: Ints, limits: Ints) -> Folds:
    """Fold k holds out `order[limits[k] : limits[k + 1]]`.

    `classes` is the number of distinct codes, or 0 if all rows form one group that is paired with itself.
    """
    count, groups = len(limits) - 1, max(classes, 1)
    members, starts = np.empty(count * len(order), np.int64), np.zeros(count * groups + 1, np.int64)
    pairs = np.empty((count * max(groups * (groups - 1) // 2, 1), 4), np.int64)
    labels, firsts = np.empty(count * groups, np.int64), np.zeros((count + 1, 2), np.int64)
    rows, scratch = np.empty(len(order), np.int64), np.empty((2, codes.max() + 1), np.int64)
    offset = pair = 0
    for fold in range(count):
        held_out = limits[fold + 1] - limits[fold]
        for k in range(len(order) - held_out):
            rows[k] = order[k if k < limits[fold] else k + held_out]
        groups = _group_rows(
            codes, rows[: len(order) - held_out], members, starts[offset:], labels[offset:], scratch
        )
        for first in range(groups):
            for second in range(first + (classes > 0), groups):
                set_pair(pairs, pair, offset, first, second)
                pair += 1
        offset += groups
        firsts[fold + 1, 0], firsts[fold + 1, 1] = offset, pair
    coefs, pairs = np.zeros((starts[offset], classes - 1 if classes else 1)), pairs[:pair]
    return Folds(
        Problems(members, starts, pairs, coefs, np.empty(pair), most_rows(starts, pairs)), labels, firsts
    )


@inlined
def _is_support(coefs: Doubles2D, member: int) -> bool:
    found = False
    for column in range(coefs.shape[1]):
        found |= abs(coefs[member, column]) > 0
    return found


@kernel
def support_of(x: Doubles2D, folds: Folds, fold: int) -> tuple[Expansion, Ints]:
    """A solved fold's support vectors with their coefficients, and their rows."""
    problems, first, end = folds.problems, folds.firsts[fold, 0], folds.firsts[fold + 1, 0]
    rho = problems.rho[folds.firsts[fold, 1] : folds.firsts[fold + 1, 1]]
    sizes, support = (
        np.zeros(end - first, np.int64),
        np.empty(problems.starts[end] - problems.starts[first], np.int64),
    )
    count = 0
    for group in range(first, end):
        for member in range(problems.starts[group], problems.starts[group + 1]):
            if _is_support(problems.coefs, member):
                support[count] = member
                count += 1
                sizes[group - first] += 1
    vectors, index = np.empty((count, x.shape[1])), np.empty(count, np.int64)
    coefs = np.empty((count, max(end - first - 1, min(len(rho), 1))))
    for k in range(count):
        index[k] = problems.members[support[k]]
        copy_row(x, index[k], vectors, k)
        for column in range(coefs.shape[1]):
            coefs[k, column] = problems.coefs[support[k], column]
    return Expansion(vectors, coefs, sizes, rho), index


@allocating
def decide_rows(function: KernelFunction, x: Doubles2D, folds: Folds, fold: int, rows: Ints) -> Doubles2D:
    model, new = support_of(x, folds, fold)[0], np.empty((len(rows), x.shape[1]))
    for k in range(len(rows)):
        copy_row(x, rows[k], new, k)
    decisions = np.empty((len(rows), len(model.rho)))
    decide(function, model, new, decisions)
    return decisions


@kernel
def predict_held_out(
    function: KernelFunction,
    x: Doubles2D,
    folds: Folds,
    votes: bool,
    order: Ints,
    limits: Ints,
    predicted: Doubles,
) -> None:
    """Fill in each held-out row's level by `votes`, or else its decision value."""
    for fold in range(len(limits) - 1):
        rows = order[limits[fold] : limits[fold + 1]]
        decisions, winners = decide_rows(function, x, folds, fold, rows), np.empty(len(rows), np.int64)
        if votes:
            vote(decisions, folds.labels[folds.firsts[fold, 0] : folds.firsts[fold + 1, 0]], winners)
        for k in range(len(rows)):
            predicted[rows[k]] = winners[k] if votes else decisions[k, 0]
