"""Choosing a node's test: every column has a candidate, and the best ratio among the good gains wins."""

import numpy as np

from rexact.kernels.arrays import Doubles, Records
from rexact.kernels.c50.cuts import cut_information, evaluate_cut, evaluate_only_cut
from rexact.kernels.c50.entropy import entropy, exact_sum, lg, single
from rexact.kernels.c50.grouping import evaluate_grouping
from rexact.kernels.c50.layout import (
    EMPTY,
    GROUPED,
    NONE,
    NUMERIC,
    Data,
    Gaps,
    NodeSummary,
    Record,
    Rows,
    Search,
    Settings,
)
from rexact.kernels.c50.tallies import read_bins, read_sorted
from rexact.kernels.jit import inlined, step

_MIN_GAIN = 1e-4
# C5.0 gives every cut a third branch, for missing values.
_CUT_WIDTH = 3


@step
def _known_part(gaps: Gaps, count: int, kind: int, node: NodeSummary) -> NodeSummary:
    """The last of the `count` values in `gaps` is the missing one. This fills in `gaps.known_totals`."""
    exact, rounded, unknown = gaps.known_totals[0], gaps.known_totals[1], 0.0
    for label in range(len(exact)):
        exact[label] = rounded[label] = 0.0
        for k in range(count - 1):
            exact[label] += gaps.below[label, k]
            rounded[label] = single(rounded[label] + gaps.below[label, k])
        unknown += gaps.below[label, count - 1]
    if kind == NUMERIC:
        known = node.exact_weight - unknown
        share, disorder = 1 - (1 - known / node.exact_weight), entropy(exact)
    else:
        known = single(node.weight - unknown)
        share, disorder = single(1 - single(unknown / node.weight)), entropy(rounded)
    return NodeSummary(
        node.weight,
        node.exact_weight,
        unknown,
        known,
        share,
        disorder / known,
        node.min_cases,
        node.shortcuts,
    )


@inlined
def _evaluate_column(
    data: Data,
    rows: Rows,
    search: Search,
    node: Record,
    totals: Doubles,
    summary: NodeSummary,
    index: int,
    empty: float,
) -> None:
    tallies, gaps = search.tallies, search.gaps
    column, candidate = data.columns[index], search.candidates.by_column[index]
    bins = tallies.histograms[node.histogram][max(column.first_bin, 0) * data.classes :]
    count = 0
    if column.first_bin == NONE:
        count = read_sorted(tallies.sorted[column.sorted_at][node.start : node.stop], data, rows, gaps)
    elif column.has_missing or (column.kind != GROUPED and column.size != 2):
        count = read_bins(bins, column.size + column.has_missing, empty, gaps)
    if count and gaps.codes[count - 1] == column.size:
        summary, totals = _known_part(gaps, count, column.kind, summary), gaps.known_totals[0]
        count -= 1
    candidate.gain, candidate.unknown = 0.0, summary.unknown
    if column.kind == GROUPED:
        grouping = search.candidates.groupings[column.first_bin : column.first_bin + column.size]
        evaluate_grouping(bins, search.blocks, summary, grouping, candidate)
    elif column.size == 2:
        evaluate_only_cut(bins[: data.classes], totals, summary, column.kind, candidate)
    elif count > 1:
        evaluate_cut(gaps, count, totals, summary, column.kind, data.values[column.first_value :], candidate)


@step
def evaluate_columns(
    data: Data, settings: Settings, rows: Rows, search: Search, node: Record, totals: Doubles
) -> NodeSummary:
    """Fill in each column's candidate, and return what they were measured against."""
    weight = np.float64(node.weight)
    summary = NodeSummary(
        weight,
        exact_sum(totals),
        0.0,
        weight,
        1.0,
        entropy(totals) / weight,
        settings.min_cases,
        settings.shortcuts,
    )
    # Subtraction may leave a trace in an emptied bin. Fractional cases can be lighter, and need none.
    empty = 0.0 if settings.fractional else EMPTY
    for index in range(len(data.columns)):
        _evaluate_column(data, rows, search, node, totals, summary, index, empty)
    return summary


@inlined
def _gain_bar(data: Data, candidates: Records, node: NodeSummary) -> float:
    """The mean gain. As the classes grow past 500 rows, the cost of naming a column takes its place."""
    count, total = 0, 0.0
    for index in range(len(candidates)):
        if candidates[index].gain >= _MIN_GAIN:
            count += 1
            total += candidates[index].gain
    blend = min(1.0, max(0.0, single((len(data.labels) // data.classes - 500) / 500)))
    return 0.999 * (single(1 - blend) * (total / count) + single(0.9 * blend) * (lg(count) / node.weight))


@step
def best_candidate(data: Data, candidates: Records, node: NodeSummary, most_leaves: float) -> int:
    """The winning column, or NONE."""
    for index in range(len(candidates)):
        if candidates[index].branches > most_leaves + 1:
            candidates[index].gain = 0.0
    bar = _gain_bar(data, candidates, node)
    best, best_ratio, best_width = NONE, 0.0, 0
    for index in range(len(candidates)):
        candidate, kind = candidates[index], data.columns[index].kind
        if candidate.gain < _MIN_GAIN or candidate.gain < bar:
            continue
        information = candidate.information if kind == GROUPED else cut_information(candidate, kind, node)
        if information <= 0:
            continue
        ratio = single(candidate.gain / information)
        width = candidate.branches if kind == GROUPED else _CUT_WIDTH
        simpler = width < best_width or (width == best_width and candidate.gain > candidates[best].gain)
        if ratio > best_ratio or (ratio > 0.999 * best_ratio and simpler):
            best, best_ratio, best_width = index, ratio, width
    return best
