"""Choosing a node's test: every column makes an offer, and the best ratio among the good gains wins."""

from rexact.kernels.arrays import Doubles
from rexact.kernels.c50.cuts import cut_information, offer_cut, offer_only_cut
from rexact.kernels.c50.entropy import inlined, lg, single
from rexact.kernels.c50.grouping import offer_grouping
from rexact.kernels.c50.layout import GROUPED, NONE, Data, NodeSummary, Record, Records, Rows, Search
from rexact.kernels.c50.tallies import read_bins, read_sorted
from rexact.kernels.jit import step

_MIN_GAIN = 1e-4
# C5.0 gives every cut a third branch, for missing values.
_CUT_WIDTH = 3


@step(_nrt=False)
def collect_offers(
    data: Data, rows: Rows, search: Search, node: Record, totals: Doubles, summary: NodeSummary
) -> None:
    tallies, gaps, offers = search.tallies, search.gaps, search.offers
    histogram = tallies.histograms[node.histogram]
    for index in range(len(data.columns)):
        column, offer = data.columns[index], offers.by_column[index]
        offer.gain = 0.0
        if column.first_bin == NONE:
            count = read_sorted(tallies.sorted[column.sorted_at][node.start : node.stop], data, rows, gaps)
        else:
            bins = histogram[column.first_bin * data.classes :]
            if column.kind == GROUPED:
                grouping = offers.groupings[column.first_bin : column.first_bin + column.size]
                offer_grouping(bins, search.blocks, summary, grouping, offer)
                continue
            if column.size == 2:
                offer_only_cut(bins[: data.classes], totals, summary, column.kind, offer)
                continue
            count = read_bins(bins, column.size, gaps)
        if count > 1:
            offer_cut(gaps, count, totals, summary, column.kind, data.values[column.first_value :], offer)


@inlined
def _gain_bar(data: Data, offers: Records, node: NodeSummary) -> float:
    """The mean gain. As the classes grow past 500 rows, the cost of naming a column takes its place."""
    count, total = 0, 0.0
    for index in range(len(offers)):
        if offers[index].gain >= _MIN_GAIN:
            count += 1
            total += offers[index].gain
    blend = min(1.0, max(0.0, single((len(data.labels) // data.classes - 500) / 500)))
    return 0.999 * (single(1 - blend) * (total / count) + single(0.9 * blend) * (lg(count) / node.weight))


@step(_nrt=False)
def best_offer(data: Data, offers: Records, node: NodeSummary, allowance: float) -> int:
    """The winning column, or NONE."""
    for index in range(len(offers)):
        if offers[index].branches > allowance + 1:
            offers[index].gain = 0.0
    bar = _gain_bar(data, offers, node)
    best, best_ratio, best_width = NONE, 0.0, 0
    for index in range(len(offers)):
        offer, kind = offers[index], data.columns[index].kind
        if offer.gain < _MIN_GAIN or offer.gain < bar:
            continue
        information = offer.information if kind == GROUPED else cut_information(offer, kind, node)
        if information <= 0:
            continue
        ratio = single(offer.gain / information)
        width = offer.branches if kind == GROUPED else _CUT_WIDTH
        simpler = width < best_width or (width == best_width and offer.gain > offers[best].gain)
        if ratio > best_ratio or (ratio > 0.999 * best_ratio and simpler):
            best, best_ratio, best_width = index, ratio, width
    return best
