"""Grow one regression tree."""

from typing import NamedTuple

import numpy as np

from rexact.kernels.arrays import Doubles, Flags, Words
from rexact.kernels.forest import regression_exact as exact
from rexact.kernels.forest.argmax import NONE, Argmax, make_pending_draws, new_argmax, offer
from rexact.kernels.forest.estimates import UNCLEAR
from rexact.kernels.forest.grouping import group_rows
from rexact.kernels.forest.growth import (
    Growth,
    Split,
    cut_of,
    draw_predictor,
    partition,
    record_split,
    rows_of,
)
from rexact.kernels.forest.regression_estimate import (
    Estimator,
    Packing,
    estimate_factor,
    estimate_numeric,
    new_estimator,
    pack_responses,
)
from rexact.kernels.forest.tree import Nodes
from rexact.kernels.generator import skip
from rexact.kernels.intrinsics import signed
from rexact.kernels.jit import inlined, step


class Regression(NamedTuple):
    y: Doubles  # centred
    estimator: Estimator
    entries: exact.Entries
    is_detached: Flags  # by entry: a one-sided split took it from its row
    size: Words  # by node: its entries
    offset: Words  # by node: where its entries start in R's one array
    counted: Words  # by node: the entries in its running mean
    sums: Doubles  # by node
    gains: Doubles  # by node; NaN if only estimated


def new_regression(y: Doubles, growth: Growth) -> Regression:
    sample_size, nodes = len(growth.bag.drawn), growth.limits.nodes
    size, offset, counted = np.zeros((3, nodes), np.uint32)
    searches = new_estimator(y, sample_size, growth.limits.shortcuts), exact.new_entries(y, sample_size)
    return Regression(y, *searches, np.empty(sample_size, bool), size, offset, counted, *np.empty((2, nodes)))


@inlined
def _search(growth: Growth, task: Regression, rows: Words, packing: Packing) -> tuple[Split, bool, int]:
    """The winning split, whether its gain is R's own, and the last predictor drawn."""
    columns, entries, size = growth.columns, task.entries, packing.size
    best, best_is_exact, argmax = Split(NONE, 0.0, 0, 0, 0.0), True, new_argmax(0.0)
    is_listed, total, threshold, column = False, 0.0, 0.0, 0
    for turn in range(growth.limits.mtry):
        column = draw_predictor(growth, turn)
        count = group_rows(growth.groups, columns.codes[column], columns.spans[column], rows, growth.amounts)
        if count < 2:
            continue
        levels = columns.levels[column]
        if levels:
            found, leads = estimate_factor(task.estimator, growth.groups, count, column, levels, packing)
        else:
            found, leads = estimate_numeric(task.estimator, growth.groups, count, column, packing)
        gain, to_beat = found.score, argmax.best
        is_exact = leads == UNCLEAR or not abs(gain - to_beat) > packing.margin
        if is_exact:
            if not is_listed:
                is_listed, total = True, exact.list_entries(growth, entries, rows, size)
            cuts = exact.score_cuts(growth, entries, column, rows, size, total)
            if cuts == 0:
                continue
            gain, threshold = exact.best_of_cuts(growth, entries, cuts, threshold)
            found = exact.split_at(growth, entries, column, size, threshold)
            if not best_is_exact and not abs(gain - to_beat) > packing.margin:
                to_beat = exact.best_gain(growth, entries, best.column, rows, size, total)
                best_is_exact = True
        else:
            skip(growth.state, leads)
        argmax = offer(Argmax(to_beat, argmax.leader, argmax.odds, 0), gain, column, growth.state, False)
        argmax = make_pending_draws(argmax, growth.state)
        if argmax.leader == column:
            best, best_is_exact = found, is_exact
    return Split(best.column, argmax.best, best.route, best.above, best.cut), best_is_exact, column


@step
def _exact_gain(growth: Growth, task: Regression, column: int, rows: Words, size: int) -> float:
    total = exact.list_entries(growth, task.entries, rows, size)
    return exact.best_gain(growth, task.entries, column, rows, size, total)


@step
def _detach_last_entry(growth: Growth, task: Regression, node: int, size: int) -> int:
    """Take the last of the listed entries out of a node. Returns its row."""
    row = task.entries.rows[size - 1]
    entry = task.entries.latest[row]
    task.is_detached[entry] = True
    task.entries.latest[row] = task.entries.earlier[entry]
    growth.bag.times[row] -= 1
    if growth.bag.times[row] == 0:
        rows = rows_of(growth, node)
        for i in range(len(rows)):
            if rows[i] == row:
                rows[i] = rows[len(rows) - 1]
        growth.end[node] -= 1
    return int(row)


@step
def _split_one_sided(growth: Growth, task: Regression, tree: Nodes, node: int, last_column: int) -> None:
    """A split of no gain can send every entry one way. R then makes a leaf of one entry on the other side."""
    left, size = signed(tree.left[node]), signed(task.size[node])
    all_right = task.size[left] == 0
    full, single = (left + 1, left) if all_right else (left, left + 1)
    exact.list_entries(growth, task.entries, rows_of(growth, full), size)
    exact.sort_entries(growth, task.entries, last_column, size)
    row = _detach_last_entry(growth, task, full, size)
    task.size[full], task.size[single], task.sums[single] = size - 1, 1, task.y[row]
    if all_right:  # R reads a place in its array as a place in the sample, and so takes a foreign row
        row = growth.bag.drawn[task.offset[node] + growth.sorter.order[0]]
    tree.cut[single] = task.y[row]


@inlined
def _divide(growth: Growth, task: Regression, tree: Nodes, node: int, left: int) -> bool:
    """Search a node, and split it if any predictor leads."""
    rows, size = rows_of(growth, node), signed(task.size[node])
    packing = pack_responses(task.estimator, growth.amounts, growth.bag.times, rows, size)
    split, is_exact, last_column = _search(growth, task, rows, packing)
    if split.column == NONE:
        return False
    gain, cut = split.score if is_exact else np.nan, cut_of(growth, split)
    # The midpoint of neighbouring doubles can round to the upper one, which then goes left too.
    rounds_up = split.above != 0 and cut == growth.columns.values[split.column, split.above]
    if rounds_up or (not is_exact and split.score + growth.impurity[split.column] < packing.noise):
        gain = _exact_gain(growth, task, split.column, rows, size)
    task.gains[node] = gain
    split = Split(split.column, gain, split.above if rounds_up else split.route, 0, cut)
    left_total = partition(growth, node, left, split, True)
    record_split(tree, node, left, split.column, cut)
    left_size = left_total & ~(-1 << packing.count_bits)
    task.size[left], task.size[left + 1] = left_size, size - left_size
    tree.cut[left] = tree.cut[left + 1] = 0.0
    if left_size == 0 or left_size == size:
        _split_one_sided(growth, task, tree, node, last_column)
    task.offset[left], task.offset[left + 1] = task.offset[node], task.offset[node] + task.size[left]
    return True


@inlined
def _average_leaves(growth: Growth, task: Regression, tree: Nodes, nodes: int) -> None:
    """One pass over the sample gives every leaf its entries in R's order."""
    for node in range(nodes):
        task.counted[node] = 0
    for entry in range(len(growth.bag.drawn)):
        if not task.is_detached[entry]:
            row = growth.bag.drawn[entry]
            leaf = growth.node_of[row]
            tree.cut[leaf] = exact.running_mean(tree.cut[leaf], signed(task.counted[leaf]), task.y[row])
            task.counted[leaf] += 1
            task.sums[leaf] = tree.cut[leaf] * task.counted[leaf]


@inlined
def _credit_gains(growth: Growth, task: Regression, tree: Nodes, splits: Words) -> None:
    """An estimate is too coarse for the importance, so such a gain is taken from the children's means."""
    for i in range(len(splits) - 1, -1, -1):
        node, left = splits[i], 2 * i + 1
        task.sums[node] = task.sums[left] + task.sums[left + 1]
        left_size, right_size = float(task.size[left]), float(task.size[left + 1])
        spread = task.sums[left] * right_size - task.sums[left + 1] * left_size
        gain = spread * spread / (left_size * right_size * (left_size + right_size))
        growth.impurity[tree.column[node]] += gain if np.isnan(task.gains[node]) else task.gains[node]


@step
def grow_regression_tree(growth: Growth, task: Regression, tree: Nodes) -> int:
    """Grow a tree on the sample at the root. Returns the number of nodes."""
    exact.link_entries(task.entries, growth.bag.drawn)
    for entry in range(len(growth.bag.drawn)):
        task.is_detached[entry] = False
        growth.node_of[growth.bag.drawn[entry]] = 0
    tree.left[0], tree.column[0], tree.cut[0], task.size[0] = 0, 0, 0.0, len(growth.bag.drawn)
    queue, visited, queued, nodes = growth.queue, 0, 1, 1
    queue[0] = 0
    while visited < queued and nodes + 2 <= growth.limits.nodes:
        node = queue[visited]
        visited += 1
        if _divide(growth, task, tree, node, nodes):
            queue[nodes >> 1] = node  # the visited part of the queue comes to list the splits
            for child in (nodes, nodes + 1):
                queue[queued] = child
                queued += task.size[child] > growth.limits.nodesize
            nodes += 2
    _average_leaves(growth, task, tree, nodes)
    _credit_gains(growth, task, tree, queue[: nodes >> 1])
    return nodes
