"""A fit as C5.0 reports it: the trees, their errors on the training rows, and the use of each predictor."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rexact.formula import Design
from rexact.kernels.arrays import Doubles, Flags, Ints, Records, Singles
from rexact.kernels.c50.layout import MIN_BRANCH_WEIGHT, NONE
from rexact.models.c50.inputs import Encoding
from rexact.models.c50.saved import SavedModel
from rexact.summaries import Summary, summary_of, table

Possible = dict[int, list[int]]
"""For each factor tested above a node, the levels that can reach it."""


class Report(NamedTuple):
    design: Design
    encoding: Encoding
    saved: SavedModel
    x: Singles
    labels: Ints

    def summary(self) -> Summary:
        roots, attributes = self.saved.roots.tolist(), len(self.design.predictors) + 1
        trees = [f"Decision tree:\n\n{self._tree_text(root)}" for root in roots]
        if len(trees) > 1:
            trees = [f"-----  Trial {trial}:  -----\n\n{text}" for trial, text in enumerate(trees)]
        predicted = self.saved.classify(self.x, len(roots))[0]
        return summary_of(
            f"Read {len(self.x)} cases ({attributes} attributes)",
            *trees,
            f"Evaluation on training data ({len(self.x)} cases):",
            self._errors(predicted),
            self._confusion(predicted),
            self._usage(),
        )

    def _tree_text(self, root: int) -> str:
        nodes, members = self.saved.trees.nodes, self._members(root)
        if nodes["column"][root] == NONE:
            return self._leaf_text(root)
        heights = dict.fromkeys(members, 0)
        for at in reversed(members[1:]):
            parent = int(nodes["parent"][at])
            heights[parent] = max(heights[parent], heights[at] + 1)
        printed, lines = is_printed(nodes), []
        # A line's margin, that of its later siblings, its test, its node and the levels that get there.
        pending: list[tuple[str, str, str, int, Possible]] = [("", "", "", root, {})]
        while pending:
            margin, below, test, at, possible = pending.pop()
            if nodes["column"][at] == NONE:
                lines.append(f"{margin}{test}: {self._leaf_text(at)}")
                continue
            first = below
            if at != root:
                lines.append(f"{margin}{test}:")
                has_later_sibling = bool(pending) and nodes["parent"][pending[-1][3]] == nodes["parent"][at]
                first, below = below + ":...", below + (":   " if has_later_sibling else "    ")
            branches = [branch for branch in self._branches(at, possible) if printed[branch[1]]]
            branches.sort(key=lambda branch: heights[branch[1]])
            pending += [(below if k else first, below, *branch) for k, branch in enumerate(branches)][::-1]
        return "\n".join(lines)

    def _members(self, root: int) -> range:
        roots = self.saved.roots
        return range(root, roots[roots > root].min(initial=len(self.saved.trees.nodes)))

    def _size(self, root: int) -> int:
        nodes = self.saved.trees.nodes[self._members(root)]
        return int(np.count_nonzero((nodes["column"] == NONE) & (nodes["weight"] >= MIN_BRANCH_WEIGHT)))

    def _branches(self, at: int, possible: Possible) -> list[tuple[str, int, Possible]]:
        node = self.saved.trees.nodes[at]
        column, first = int(node["column"]), int(node["first_child"])
        name, levels = self.design.predictors[column].name, self.encoding.levels[column]
        if not levels:
            threshold = float(self.saved.unrounded.thresholds[at]) + 0.0  # adding 0 drops the sign of -0
            tests = [(f"{name} {sign} {threshold:.7g}", possible) for sign in ("<=", ">")]
        else:
            codes, is_cut = np.array(possible.get(column, range(len(levels)))), node["level_map"] == NONE
            taken = codes > node["cut"] if is_cut else self.saved.trees.level_maps[node["level_map"] + codes]
            groups = [codes[taken == branch].tolist() for branch in range(node["branches"])]
            tests = [
                (_levels_test(name, levels, group, is_cut), possible | {column: group}) for group in groups
            ]
        return [(test, first + k, reaching) for k, (test, reaching) in enumerate(tests)]

    def _leaf_text(self, at: int) -> str:
        node = self.saved.trees.nodes[at]
        weight = float(self.saved.unrounded.weights[at])
        error = float(np.float32(weight - self.saved.unrounded.totals[at, node["label"]]))
        counts = (weight, error) if error >= MIN_BRANCH_WEIGHT else (weight,)
        shown = "/".join(f"{round(count, 1):.7g}" for count in counts)
        return f"{self.design.response.levels[node['label']]} ({shown})"

    def _errors(self, predicted: Ints) -> str:
        roots, costs = self.saved.roots.tolist(), self.saved.trees.costs
        trials, sizes = list(map(str, range(len(roots)))), [str(self._size(at)) for at in roots]
        found = [self.saved.classify_by_tree(self.x, tree)[0] for tree in range(len(roots))]
        if len(roots) > 1:
            trials, sizes, found = [*trials, "boost"], [*sizes, ""], [*found, predicted]
        wrong = [np.count_nonzero(labels != self.labels) for labels in found]
        columns = {"Trial": trials} if len(roots) > 1 else {}
        columns |= {
            "Size": sizes,
            "Errors": [f"{count}({100 * count / len(self.x):4.1f}%)" for count in wrong],
        }
        if len(costs):
            columns["Cost"] = [f"{costs[labels, self.labels].mean():.2f}" for labels in found]
        return table(columns)

    def _confusion(self, predicted: Ints) -> str:
        levels = self.design.response.levels
        counts = np.bincount(predicted * len(levels) + self.labels, minlength=len(levels) ** 2)
        columns = dict(zip(levels, counts.reshape(len(levels), -1), strict=True))
        head, *rows = table(columns, [f"class {level}" for level in levels]).splitlines()
        return "\n".join([f"{head}    <-classified as", *rows])

    def _usage(self) -> str:
        lines = [f"{share:6.2f}%  {name}" for name, share in self.ranked(self.saved.usage(self.x)) if share]
        return "\n".join(["Attribute usage:\n", *lines]) if lines else ""

    def ranked(self, scores: Doubles) -> Iterator[tuple[str, float]]:
        """The predictors with their scores, the highest first."""
        for column in np.argsort(-scores, kind="stable"):
            yield self.design.predictors[column].name, float(scores[column])


def is_printed(nodes: Records) -> Flags:
    """C5.0 leaves out the first branch of a grouped test if it is empty, and R counts the printed leaves."""
    firsts = nodes["first_child"][(nodes["column"] != NONE) & (nodes["level_map"] != NONE)]
    printed = np.ones(len(nodes), np.bool_)
    printed[firsts] = nodes["weight"][firsts] >= MIN_BRANCH_WEIGHT
    return printed


def _levels_test(name: str, levels: Sequence[str], group: list[int], is_cut: bool) -> str:
    if len(group) == 1:
        return f"{name} = {levels[group[0]]}"
    if is_cut and group:
        return f"{name} in [{levels[group[0]]}-{levels[group[-1]]}]"
    return f"{name} in {{{','.join(levels[code] for code in group)}}}"
