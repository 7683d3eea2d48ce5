"""Growing a tree depth first, while estimating each node's complexity so as to stop early."""

from typing import Any

from rexact.kernels.arrays import Ints
from rexact.kernels.jit import inlined, kernel, step
from rexact.kernels.rpart.splitting import split_node
from rexact.kernels.rpart.structures import Criterion, Data, Limits, Nodes, Tally, Tree, Workspace
from rexact.kernels.rpart.values import evaluate_classes, evaluate_mean
from rexact.kernels.trees.lists import NEITHER, partition

OUT_OF_ROOM = -1


@inlined
def _add_node(place: int, entries: Ints, data: Data, criterion: Criterion, tree: Tree) -> None:
    node = tree.nodes[place]
    node.right = node.competitors = node.surrogates = node.left_size = node.right_size = 0
    node.fallback, node.size = NEITHER, len(entries)
    if len(data.classes):
        evaluate_classes(node, entries, data.classes, data.weights, criterion, tree.class_weights[place])
    else:
        evaluate_mean(node, entries, data.y, data.weights)
    node.subtree_risk, node.subtree_splits = node.risk, 0


@inlined
def _gain(node: Any, left: Any, right: Any) -> float:
    """The fall in risk for each split of the subtree."""
    fall: float = node.risk - (left.subtree_risk + right.subtree_risk)
    return fall / int(left.subtree_splits + right.subtree_splits + 1)


@step
def _settle(nodes: Nodes, place: int, alpha: float) -> bool:
    """Set the complexity of a node whose children are done, and say whether its split stays."""
    node, left, right = nodes[place], nodes[place + 1], nodes[nodes[place].right]
    weaker, stronger = (left, right) if right.complexity > left.complexity else (right, left)
    for child in (weaker, stronger):
        if not _gain(node, left, right) > child.complexity:
            break
        child.subtree_risk, child.subtree_splits = child.risk, 0
    node.complexity = _gain(node, left, right)
    if node.complexity <= alpha:
        node.right = node.competitors = node.surrogates = 0
        return False
    node.subtree_risk = left.subtree_risk + right.subtree_risk
    node.subtree_splits = left.subtree_splits + right.subtree_splits + 1
    return True


@inlined
def _right_bound(parent: Any, left: Any) -> float:
    estimate = max((parent.risk - left.subtree_risk) / (left.subtree_splits + 1), parent.risk - left.risk)
    return float(min(parent.bound, estimate))


@inlined
def _partition_lists(node: Any, work: Workspace) -> None:
    for column in range(len(work.lists)):
        entries = work.lists[column, node.start : node.start + node.size]
        partition(entries, work.sides, node.left_size + node.right_size < node.size, work.scratch)


@kernel
def grow(
    rows: Ints,
    alpha: float,
    is_relative: bool,
    data: Data,
    criterion: Criterion,
    limits: Limits,
    work: Workspace,
    tally: Tally,
    tree: Tree,
) -> tuple[int, int, int]:
    """Grow a tree on the rows, which `work` lists. Gives the numbers of its nodes, splits and directions.

    A split must lower the risk by `alpha`, which `is_relative` makes a share of the root's risk.
    """
    nodes, place, used = tree.nodes, 0, (0, 0)
    parent, start, bound, entries = 0, 0, 0.0, rows
    unpartitioned = -1  # a node's lists are partitioned only once a child needs them
    while True:
        if place == len(nodes):
            return OUT_OF_ROOM, 0, 0
        _add_node(place, entries, data, criterion, tree)
        node = nodes[place]
        if place == 0:
            bound, alpha = node.risk, alpha * node.risk if is_relative else alpha
        node.parent, node.depth, node.start = parent, nodes[parent].depth + 1 if place else 0, start
        node.first_split, node.first_direction = used
        node.bound, node.complexity = bound, alpha
        if node.size >= limits.minsplit and min(node.risk, bound) > alpha and node.depth < limits.maxdepth:
            most = limits.maxcompete + 1 + limits.maxsurrogate
            if used[0] + most > len(tree.splits) or used[1] + 2 * len(work.directions) > len(tree.directions):
                return OUT_OF_ROOM, 0, 0
            if unpartitioned == parent:
                _partition_lists(nodes[parent], work)
                unpartitioned = -1
            used = split_node(place, data, criterion, limits, work, tally, tree)

        if used[0] > node.first_split:
            parent = unpartitioned = place
            place, bound, entries = (
                place + 1,
                min(node.risk, bound) - alpha,
                work.members[start:][: node.left_size],
            )
            continue
        done = place
        place = node.end = place + 1
        while done and nodes[nodes[done].parent].right:
            done = nodes[done].parent
            if not _settle(nodes, done, alpha):
                place, used = done + 1, (int(nodes[done].first_split), int(nodes[done].first_direction))
            nodes[done].end = place
        if done == 0:
            break
        parent = nodes[done].parent
        nodes[parent].right, start = place, nodes[done].start + nodes[done].size
        bound = _right_bound(nodes[parent], nodes[done]) - alpha
        entries = work.members[start:][: nodes[parent].right_size]

    for node in nodes[1:place]:
        node.complexity = min(node.complexity, nodes[node.parent].complexity)
    return place, used[0], used[1]
