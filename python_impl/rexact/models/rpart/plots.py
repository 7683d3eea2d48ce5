"""A tree's plots."""

from typing import TYPE_CHECKING

import numpy as np

from rexact.errors import RexactError
from rexact.models.rpart.text import condition
from rexact.plots import as_text, axes_or_new, dot_chart

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from rexact.models.rpart.model import RPart


def dendrogram(fit: "RPart", ax: "Axes | None") -> "Axes":
    ax, nodes = axes_or_new(ax), fit.tree.nodes
    across, heights = np.cumsum(nodes["right"] == 0).astype(float), -nodes["depth"]
    for place in reversed(range(len(nodes))):
        node, height = nodes[place], heights[place]
        if node["right"]:
            left, right = across[place + 1], across[node["right"]]
            across[place] = (left + right) / 2
            ax.plot([left, left, right, right], [height - 1, height, height, height - 1], "k", linewidth=0.8)
            label, anchor = condition(fit, place + 1, digits=4), "bottom"
        else:
            value = f"{node['value']:.4g}" if fit.classes is None else fit.levels[int(node["value"])]
            label, anchor = f"{value}\nn={node['size']}", "top"
        ax.text(across[place], height, as_text(label), ha="center", va=anchor, fontsize="small")
    ax.set(xlim=(0.5, across.max() + 0.5), ylim=(heights.min() - 0.5, 0.3))
    ax.set_axis_off()
    return ax


def cp_curve(fit: "RPart", ax: "Axes | None") -> "Axes":
    table = fit.cptable
    if "xerror" not in table:
        raise RexactError("This tree was not cross-validated. Fit it with an xval of at least 2.")
    ax, best = axes_or_new(ax), table.iloc[int(table["xerror"].to_numpy().argmin())]
    ax.errorbar(table["nsplit"] + 1, table["xerror"], table["xstd"], marker="o")
    ax.axhline(best["xerror"] + best["xstd"], linestyle=":", color="grey")
    ax.set(xlabel="size of tree", ylabel="X-val Relative Error")
    return ax


def importance(fit: "RPart", ax: "Axes | None") -> "Axes":
    return dot_chart(list(fit.variable_importance.index), fit.variable_importance, "Importance", ax)
