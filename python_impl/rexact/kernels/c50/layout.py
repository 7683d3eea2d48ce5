"""The records and working arrays that the C5.0 kernels share."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from rexact.kernels.arrays import (
    Doubles,
    Doubles2D,
    Flags2D,
    Ints,
    Ints2D,
    Ints32,
    Ints32_2D,
    Records,
    Singles,
    Singles2D,
    Words,
    Words2D,
)

Record = Any

# Kinds of column. A factor with two levels is cut like an ordered one.
NUMERIC, ORDERED, GROUPED = range(3)
# The column of a node that tests nothing, and the level map of a test that is a cut.
NONE = -1
# A lighter branch counts as empty.
MIN_BRANCH_WEIGHT = 0.05
# A leaf or a level with less weight has none.
EMPTY = 1e-4

COLUMN = np.dtype(
    [
        ("kind", np.int32),
        ("size", np.int32),  # distinct values, or declared levels; also the code of a missing value
        ("has_missing", np.bool_),
        ("first_value", np.int64),  # in Data.values
        ("first_bin", np.int32),  # in a histogram; NONE if the column is kept sorted instead
        ("sorted_at", np.int32),  # in Tallies.sorted; NONE if the column has bins
    ],
    align=True,
)

NODE = np.dtype(
    [
        ("column", np.int32),
        ("cut", np.int32),  # codes up to this one take the first branch
        ("level_map", np.int32),  # where the branch of each level starts in Tree.level_maps
        ("first_child", np.int32),  # siblings are adjacent, and come after their parent
        ("branches", np.int32),
        ("parent", np.int32),
        ("label", np.int32),
        ("start", np.int32),  # the node's range of Rows.order
        ("stop", np.int32),
        ("histogram", np.int32),
        ("leaves", np.int32),
        ("tests", np.int32),  # in the subtree, before global pruning
        ("rank", np.int32),  # among the tests, in preorder
        ("weight", np.float32),
        ("error", np.float32),  # of the subtree: observed, but estimated during local pruning
        ("repeat", np.bool_),  # being pruned a second time
        ("marked", np.bool_),
    ],
    align=True,
)

CANDIDATE = np.dtype(
    [
        ("gain", np.float64),
        ("information", np.float64),  # of a grouping; that of a cut is worked out only if its gain qualifies
        ("weight_below", np.float64),
        ("unknown", np.float64),  # the weight of the rows that lack the value
        ("code_below", np.int32),  # the two ends of the gap that a cut falls in
        ("code_above", np.int32),
        ("branches", np.int32),
    ],
    align=True,
)

# A node's part in a walk over fractional cases: first as a branch of its parent, then as a test.
DIVISION = np.dtype(
    [
        ("weight", np.float64),
        ("bare_weight", np.float64),  # of its known rows, without the weights of their classes
        ("portion", np.float32),  # of each row that lacks the value
        ("known_rows", np.int32),
        ("counts_rows", np.bool_),  # in place of summing their weights
        ("missing_rows", np.int32),
        ("branch", np.int32),  # the one being visited
        ("start", np.int32),  # of that branch's rows in Rows.order
    ],
    align=True,
)
Divisions = Annotated[Records, DIVISION]


class Data(NamedTuple):
    columns: Annotated[Records, COLUMN]
    codes: Ints32_2D  # [column, row]: a level, or the rank of a value among the column's distinct ones
    values: Singles  # each numeric column's distinct values, ascending
    cells: Words2D  # [row, column with bins]: where the row's weight goes in a histogram
    labels: Words
    classes: int


class Settings(NamedTuple):
    min_cases: float
    log_confidence: float
    z_squared: float
    first_tree: bool
    leaf_ratio: float  # the leaves that a unit of weight is allowed after the first tree
    trimmed_weight: float  # rows no heavier than this take no part in growth
    reweights_classes: bool  # with costs and two classes
    class_weights: tuple[float, float]
    unit_weights: bool  # in the first tree, unless rows or classes have weights
    fractional: bool  # whether the `fractional` modules do the work
    shortcuts: bool  # whether bounds may rule out cuts and groupings


class Tree(NamedTuple):
    nodes: Annotated[Records, NODE]
    totals: Doubles2D  # [node, class], as C5.0 stores them: zero for a branch that counts as empty
    level_maps: Ints32
    used: Ints  # how many nodes and how much of level_maps


class Rows(NamedTuple):
    weights: Singles
    order: Words  # the rows of each node lie together
    branch: Words  # by row, at the node being divided; otherwise spare
    leaf: Words  # by row, in the latest finished tree; spare while the next is built
    cursors: Ints  # by branch
    spare_order: Words


class Tallies(NamedTuple):
    """What growth keeps about the columns of the nodes that it has yet to search."""

    histograms: Doubles2D  # [slot, bin * classes + class]
    sorted: Ints2D  # [column without bins, position]: code << 32 | row, ascending within each node
    spare: Ints
    digit_starts: Ints


class Gaps(NamedTuple):
    """One column at one node, by the values present, ascending."""

    codes: Ints32
    below: Doubles2D  # [class, value]: weight up to and including the value
    weight_below: Doubles
    rough: Singles2D  # [3, gap]: approximate entropy, and the reciprocal weights of the two sides
    known_totals: Doubles2D  # [2, class]: of the rows that have a value, exactly and as C5.0 sums a factor's


class Blocks(NamedTuple):
    """The groups of levels of one factor at one node."""

    of_level: Ints32  # a block is named after its first level; NONE if the level is absent
    alive: Words  # the blocks that have not been absorbed, ascending
    totals: Doubles2D  # [block, class]
    weights: Doubles
    entropies: Doubles
    shares: Doubles2D  # [block, class]
    merge_costs: Doubles2D  # [block, later block]: the gain that their union would lose, or a bound below it
    cost_is_exact: Flags2D
    partitions: Doubles2D  # [levels, blocks]: the ways to group so many levels into so many blocks


class Candidates(NamedTuple):
    by_column: Annotated[Records, CANDIDATE]
    groupings: Ints32  # by bin: the block of a level


class Search(NamedTuple):
    tallies: Tallies
    gaps: Gaps
    blocks: Blocks
    candidates: Candidates
    pending: Ints32


class Pruning(NamedTuple):
    reaching: Doubles2D  # [node, class]: the weight that gets there, however little
    trial: Doubles2D  # the same, if the subtree were raised
    trial_errors: Doubles
    pool: Doubles  # by class
    listed: Ints32
    pending: Ints32
    divisions: Divisions  # by node, for fractional cases


class NodeSummary(NamedTuple):
    """A node as one column sees it. Cuts of numbers use the exact weights, and factors the rounded ones."""

    weight: float
    exact_weight: float
    unknown: float  # the weight of the rows that lack the value
    known_weight: float
    known_share: float
    entropy: float  # of the rows that have it
    min_cases: float
    shortcuts: bool
