"""Curves and distributions over seeds, as SVG that is the same on every run."""

import io
import re
import textwrap
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from rparity.report import wording
from rparity.result import Curve, Distribution, ExperimentResult

_INK, _GREY, _RED = "#1f2933", "#c9cfd6", "#d1242f"
_SIDE_COLOURS = {"R": "#2a6fbb", "Python": "#c47f00"}
# No red, which is the baseline's.
_LINE_COLOURS = ("#0b6e75", "#7b4fb0", "#8a6100", "#2a6fbb", "#4d7c0f", "#52606d")
_STYLE = {
    "svg.fonttype": "none",  # small, searchable, and drawn with the reader's fonts
    "svg.hashsalt": "rparity",
    "text.parse_math": False,
    "font.sans-serif": ["DejaVu Sans"],
    "font.size": 9,
    "text.color": _INK,
    "axes.edgecolor": _GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "grid.color": "#eceff2",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
}
_MOST_MARKERS = 25
_LARGEST_DRAWABLE = 1e300  # beyond it, an axis overflows

_Legend = list[tuple[Artist, str]]


class Drawing(NamedTuple):
    title: str
    description: str  # for a reader who cannot see it
    svg: str


def draw_figures(experiment: ExperimentResult) -> list[Drawing]:
    return [
        *map(_curve, experiment.curves),
        *(_distribution(value.name, value.distribution) for value in experiment.values if value.distribution),
    ]


def _curve(curve: Curve) -> Drawing:
    names = ", ".join(dict.fromkeys(line.name for line in curve.lines))
    description = f"{curve.title}: {names} against {curve.x_label or 'position'}, in R and in Python"
    height = 3 + 0.1 * len(curve.lines)
    return Drawing(curve.title, description, _svg(curve.title, height, partial(_plot_curve, curve)))


def _distribution(name: str, distribution: Distribution) -> Drawing:
    title = f"{name} over {wording.counted(len(distribution.r), 'seed')}"
    svg = _svg(title, 1.7, partial(_plot_distribution, distribution))
    return Drawing(f"{name} over seeds", f"{title}, in R and in Python", svg)


def _plot_curve(curve: Curve, axes: Axes) -> _Legend:
    names = list(dict.fromkeys(line.name for line in curve.lines))
    legend: _Legend = []
    # R comes first, so that it lies under Python and fills the legend's first column.
    for line in sorted(curve.lines, key=lambda line: line.side != "R"):
        colour = _LINE_COLOURS[names.index(line.name) % len(_LINE_COLOURS)]
        size = min(len(line.x), len(line.y))
        look = _line_look(line.side, marked=size <= _MOST_MARKERS)
        (drawn,) = axes.plot(_drawable(line.x[:size]), _drawable(line.y[:size]), color=colour, **look)
        legend.append((drawn, f"{_shortened(line.name, 22)} ({line.side})"))
    if curve.baseline:
        name, level = curve.baseline
        for drawable in _only_drawable([level]):
            drawn = axes.axhline(drawable, color=_RED, linestyle="--", linewidth=1.2)
            legend.insert(sum(line.side == "R" for line in curve.lines), (drawn, _shortened(name, 28)))
    if all(float(x).is_integer() for line in curve.lines for x in line.x):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.set_xlabel(_wrapped(curve.x_label, 56))
    axes.set_ylabel(_wrapped(curve.y_label, 32))
    axes.grid()
    return legend


def _line_look(side: str, marked: bool) -> dict[str, Any]:
    """R is a wide pale band and Python a thin line, so both show where they coincide."""
    if side == "R":
        return {"linewidth": 5, "alpha": 0.28, "marker": "o" if marked else "", "markersize": 10, "mew": 0}
    return {"linewidth": 1.1, "marker": "o" if marked else "", "markersize": 3}


def _plot_distribution(distribution: Distribution, axes: Axes) -> _Legend:
    legend: dict[str, Artist] = {}
    for row, (colour, runs) in enumerate(
        zip(_SIDE_COLOURS.values(), (distribution.r, distribution.python), strict=True)
    ):
        numbers = _only_drawable(runs)
        if numbers.size:
            # Multiples of the golden ratio spread the dots evenly, and alike on both sides.
            offsets = (np.arange(numbers.size) * 0.618034 + 0.5) % 1 - 0.5
            axes.plot(numbers, row + 0.5 * offsets, "o", color=colour, alpha=0.6, markersize=4.5, mew=0)
            (legend["mean"],) = axes.plot(numbers.mean(), row, "|", color=_INK, markersize=18, mew=1.5)
    if distribution.published is not None:
        for level in _only_drawable([distribution.published]):
            legend[f"published: {level:.10g}"] = axes.axvline(
                level, color=_RED, linestyle="--", linewidth=1.2
            )
    axes.set_yticks([0, 1], list(_SIDE_COLOURS))
    axes.set_ylim(1.55, -0.55)
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="x")
    return [(artist, label) for label, artist in legend.items()]


def _svg(title: str, height: float, plot: Callable[[Axes], _Legend]) -> str:
    out = io.StringIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # Our font only measures the text; the reader's fonts draw it.
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        figure = Figure(figsize=(4.8, height), layout="constrained")
        figure.suptitle(_wrapped(title, 56), x=0.01, horizontalalignment="left", fontsize=10)
        _add_legend(figure, plot(figure.add_subplot()))
        figure.savefig(out, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return _compact(out.getvalue())


def _add_legend(figure: Figure, entries: _Legend) -> None:
    if not entries:
        return
    artists, labels = zip(*entries, strict=True)
    # matplotlib before 3.10 drops labels that start with an underscore, so they are filled in afterwards.
    legend = figure.legend(artists, ["label"] * len(labels), loc="outside lower center", ncols=2)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)


def _compact(svg: str) -> str:
    """Drop the prologue, the indentation, and the digits beyond a hundredth of a point."""
    svg = re.sub(r"\n +<", "\n<", svg[svg.index("<svg") :])
    return re.sub(r"<(?:path|use) [^>]*>", lambda tag: re.sub(r"(\.\d\d)\d+|\n", r"\1", tag[0]), svg).replace(
        "'DejaVu Sans', sans-serif", "'DejaVu Sans', Verdana, sans-serif"
    )


def _drawable(numbers: Sequence[float]) -> NDArray[np.float64]:
    """What no axis can hold becomes NaN, which leaves a gap in a line."""
    array = np.array(numbers, dtype=np.float64)
    return np.where(np.abs(array) <= _LARGEST_DRAWABLE, array, np.nan)


def _only_drawable(numbers: Sequence[float]) -> NDArray[np.float64]:
    array = _drawable(numbers)
    return array[~np.isnan(array)]


def _wrapped(text: str, width: int) -> str:
    return "\n".join(textwrap.wrap(_shortened(text, 2 * width), width))


def _shortened(text: str, width: int) -> str:
    line = " ".join(wording.legible(text).split())
    return line if len(line) <= width else f"{line[: width - 1]}…"
