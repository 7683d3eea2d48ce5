"""parity.html: one file, which needs neither a network nor a script."""

from base64 import b64encode
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from rparity.report import probes, scatter, speed, tables, wording
from rparity.report.figures import Drawing
from rparity.report.notes import notes_of
from rparity.result import Result

_NOISE_SECONDS = 0.05


def render_html(result: Result, figures: Sequence[Sequence[Drawing]]) -> str:
    """`figures` holds the figures of each experiment."""
    environment = Environment(
        loader=PackageLoader("rparity.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        wording=wording,
        notes_of=notes_of,
        probes=probes,
        tables=tables,
        scatter=scatter,
        speed=speed,
        longest=_longest,
    )
    environment.filters["data_url"] = _data_url
    page = environment.get_template("page.html.jinja").render(result=result, figures=figures)
    return wording.legible(page)


def _data_url(svg: str) -> str:
    # As an image, a figure keeps its ids and styles to itself.
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


def _longest(costs: Sequence[tables.Cost]) -> float:
    """The amount that fills a bar. Mere noise in the times does not fill one."""
    return max([_NOISE_SECONDS, *(amount for cost in costs for amount in cost.amounts if amount)])
