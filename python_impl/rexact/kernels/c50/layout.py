"""The records and working arrays that the C5.0 kernels share."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rexact.kernels.arrays import Doubles, Flags, Ints, Ints32, Singles, Words

Records = NDArray[Any]
Record = Any

# Kinds of column. A factor with two levels is cut like an ordered one.
NUMERIC, ORDERED, GROUPED = range(3)
# The column of a node that tests nothing, and the level map of a test that is a cut.
NONE = -1
# A lighter branch counts as empty.
MIN_BRANCH_WEIGHT = 0.05

COLUMN = np.dtype(
    [
        ("kind", np.int32),
        ("size", np.int32),  # distinct values, or declared levels
        ("first_value", np.int64),  # in Data.values
        ("first_bin", np.int32),  # in a histogram; NONE if the column is kept sorted instead
        ("sorted_at", np.int32),  # in Rows.sorted; NONE if the column has bins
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
        ("start", np.int32),  # the node's stretch of Rows.order
        ("stop", np.int32),
        ("histogram", np.int32),
        ("leaves", np.int32),
        ("weight", np.float32),
        ("error", np.float32),  # of the subtree: observed, but estimated during local pruning
        ("vote", np.uint32),  # in boosting
        ("confidence", np.float32),
        ("repeat", np.bool_),  # being pruned a second time
        ("marked", np.bool_),
    ],
    align=True,
)

OFFER = np.dtype(
    [
        ("gain", np.float64),
        ("information", np.float64),  # of a grouping; that of a cut is worked out only if its gain qualifies
        ("weight_below", np.float64),
        ("code_below", np.int32),  # the two ends of the gap that a cut falls in
        ("code_above", np.int32),
        ("branches", np.int32),
    ],
    align=True,
)


class Data(NamedTuple):
    columns: Records
    codes: Ints32  # [column, row]: a level, or the rank of a value among the column's distinct ones
    values: Singles  # each numeric column's distinct values, ascending
    cells: Words  # [row, column with bins]: where the row's weight goes in a histogram
    labels: Words
    classes: int


class Rules(NamedTuple):
    min_cases: float
    log_confidence: float
    z_squared: float
    global_pruning: bool
    first_tree: bool
    leaf_ratio: float  # the leaves that a unit of weight is allowed after the first tree
    sit_out: float  # rows no heavier than this take no part in growth


class Tree(NamedTuple):
    nodes: Records
    totals: Doubles  # [node, class], as C5.0 stores them: zero for a branch that counts as empty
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

    histograms: Doubles  # [slot, bin * classes + class]
    sorted: Ints  # [column without bins, position]: code << 32 | row, ascending within each node
    spare: Ints
    digit_starts: Ints


class Gaps(NamedTuple):
    """One column at one node, by the values present, ascending."""

    codes: Ints32
    below: Doubles  # [class, value]: weight up to and including the value
    weight_below: Doubles
    rough: Singles  # [3, gap]: approximate entropy, and the reciprocal weights of the two sides


class Blocks(NamedTuple):
    """The groups of levels of one factor at one node."""

    of_level: Ints32  # a block is named after its first level; NONE if the level is absent
    alive: Words  # the blocks that have not been absorbed, ascending
    totals: Doubles  # [block, class]
    weights: Doubles
    entropies: Doubles
    shares: Doubles  # [block, class]
    merge_costs: Doubles  # [block, later block]: the gain that their union would lose, or a bound below it
    cost_is_exact: Flags
    partitions: Doubles  # [levels, blocks]: the ways to group so many levels into so many blocks


class Offers(NamedTuple):
    by_column: Records
    groupings: Ints32  # by bin: the block of a level


class Search(NamedTuple):
    tallies: Tallies
    gaps: Gaps
    blocks: Blocks
    offers: Offers
    pending: Ints32


class Pruning(NamedTuple):
    reaching: Doubles  # [node, class]: the weight that gets there, however little
    trial: Doubles  # the same, if an heir took the rows of its siblings too
    trial_errors: Doubles
    pool: Doubles  # by class
    listed: Ints32
    pending: Ints32


class NodeSummary(NamedTuple):
    weight: float
    exact_weight: float
    entropy: float
    min_cases: float
    min_numeric_cases: float  # on each side of a threshold
