"""The two kinds of plot that fits draw. Each draws on the given axes, or on new ones, and returns them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def axes_or_new(ax: "Axes | None") -> "Axes":
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def as_text(name: object) -> str:
    """matplotlib would read a name between dollar signs as mathematics."""
    return str(name).replace("$", r"\$")


def curves(
    lines: Mapping[Any, tuple[ArrayLike, ArrayLike]],
    xlabel: str,
    ylabel: str,
    ax: "Axes | None" = None,
    marker: str = "",
) -> "Axes":
    """A line for each name, from its x and y. Several get a legend."""
    ax = axes_or_new(ax)
    drawn = [ax.plot(x, y, marker=marker, label=as_text(name))[0] for name, (x, y) in lines.items()]
    ax.set(xlabel=as_text(xlabel), ylabel=as_text(ylabel))
    if len(drawn) > 1:
        ax.legend(drawn, map(as_text, lines))
    return ax


def dot_chart(
    names: Sequence[Any], values: ArrayLike, xlabel: str, ax: "Axes | None" = None, top: int = 30
) -> "Axes":
    """R's `dotchart` of the `top` largest values, with the largest uppermost."""
    ax, numbers = axes_or_new(ax), np.asarray(values, float)
    order = np.argsort(-numbers, kind="stable")[:top][::-1]
    ax.plot(numbers[order], range(len(order)), "o")
    ax.set_yticks(range(len(order)), [as_text(names[i]) for i in order])
    ax.grid(axis="y", linestyle=":")
    ax.set_xlabel(as_text(xlabel))
    return ax
