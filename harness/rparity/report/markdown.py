"""parity.md, in GitHub's Markdown."""

import re
from collections.abc import Iterator, Mapping, Sequence

from tabulate import tabulate

from rparity.report import probes, speed, tables, wording
from rparity.report.notes import Note, notes_of
from rparity.result import ExperimentResult, FunctionResult, Result, ValueResult

_MARKUP = re.compile(
    r"""[\\`*\[\]&~#] | <(?!\s)
    | (?<![^\W_])_ | _(?![^\W_])  # inside a word, an underscore is no emphasis
    | :(?=//) | (?<=www)\.  # bare links
    | ^> | ^[-+](?![\d.])  # what would open a quotation, a list or a rule
    """,
    re.VERBOSE | re.IGNORECASE,
)
# GitHub finds addresses, formulas and emoji after it has read the backslashes, but not across elements.
_LATE_MARKUP = re.compile(r"[@$]|:(?=[\w+-]+:)")


def render_markdown(result: Result, figures: Sequence[Mapping[str, str]]) -> str:
    """`figures` holds, for each experiment, the path and the description of each of its figures."""
    blocks = list(_opening(result))
    for experiment, images in zip(result.experiments, figures, strict=True):
        blocks.extend(_experiment(experiment, images))
    for function in result.functions:
        blocks.extend(_function(function))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _opening(result: Result) -> Iterator[str]:
    yield f"# {wording.title(result)}"
    yield _text(wording.subject(result))
    yield from map(_text, wording.paragraphs(result.project.description))
    yield wording.summary(result)
    yield from map(_fenced, wording.run_errors(result))
    yield _table(tables.experiments(result))
    yield _table(tables.functions(result))
    yield "\n".join(
        _note(Note("Source", tuple(names), source)) for source, names in wording.sources(result).items()
    )


def _experiment(experiment: ExperimentResult, images: Mapping[str, str]) -> Iterator[str]:
    yield f"## {_text(experiment.name)}"
    title = _text(experiment.title)
    scripts = f"{_code(experiment.r.script)} against {_code(experiment.python.script)}"
    scripts += wording.over_seeds(experiment)
    yield f"**{title}**<br>\n{scripts}" if title else scripts
    yield from map(_text, wording.paragraphs(experiment.notes))
    if errors := wording.experiment_errors(experiment):
        yield f"**{wording.TITLES['error']}**"
        yield from map(_fenced, errors)
    if findings := wording.findings(experiment):
        yield from _finding(experiment, *findings[0])
        others = [block for finding in findings[1:] for block in _finding(experiment, *finding)]
        yield from _folded(f"{wording.counted(len(findings) - 1, 'more value')} did not pass", others)
    if experiment.speed:
        yield f"The port is {wording.speedup(experiment.speed)}. {_text(speed.method(experiment.speed))}"
        yield from map(_table, speed.all_tables(experiment.speed))
    yield _table(tables.values(experiment))
    yield "\n".join(map(_note, notes_of(experiment)))
    yield "\n".join(f"![{_text(description)}]({path})" for path, description in images.items())
    yield from _folded("Times, memory and versions", list(_costs_and_versions(experiment)))


def _function(function: FunctionResult) -> Iterator[str]:
    yield f"## {_text(function.name)}"
    counts = "" if function.errors else f" {probes.summary(function)}"
    yield f"{_code(function.r)} against {_code(function.python)}: **{function.verdict}**.{counts}"
    if lines := list(probes.lines(function)):
        yield _fenced("\n".join(lines))


def _finding(experiment: ExperimentResult, label: str, value: ValueResult) -> Iterator[str]:
    yield f"**{label}:** {_code(value.name)}"
    yield _fenced(wording.finding_text(experiment, value))
    yield "\n".join(f"- **Hint:** {_text(hint)}" for hint in value.hints)


def _costs_and_versions(experiment: ExperimentResult) -> Iterator[str]:
    rows = [
        *([_code(cost.name), *cost.texts] for cost in tables.step_costs(experiment)),
        *([cost.name, *cost.texts] for cost in tables.whole_costs(experiment)),
    ]
    if rows:
        yield wording.step_caveat(experiment)
        yield _tabulated(["Step", "R", "Python"], ["left", "right", "right"], rows)
    yield "\n".join(f"- {_text(line)}" for line in wording.provenance(experiment))


def _folded(summary: str, blocks: Sequence[str]) -> list[str]:
    return [f"<details><summary>{summary}</summary>", *blocks, "</details>"] if any(blocks) else []


def _note(note: Note) -> str:
    names = f" ({', '.join(map(_code, note.names))})" if note.names else ""
    return f"- **{note.label}**{names}: {_text(note.text)}".removesuffix(": ")


def _table(table: tables.Table) -> str:
    if not table.rows:
        return ""
    return _tabulated(
        [column.heading for column in table.columns],
        ["right" if column.kind == "number" else "left" for column in table.columns],
        [list(map(_cell, table.columns, row)) for row in table.rows],
    )


def _tabulated(headings: list[str], alignments: list[str], rows: list[list[str]]) -> str:
    # A pipe ends a cell even inside a code span.
    cells = [[cell.replace("|", r"\|") for cell in row] for row in rows]
    return tabulate(cells, headings, tablefmt="pipe", colalign=alignments, disable_numparse=True)


def _cell(column: tables.Column, text: str) -> str:
    if column.kind == "verdict":
        return text if text == "pass" else f"**{text}**"
    if column.kind in ("experiment", "function"):
        anchor = re.sub(r"[^\w-]", "", _one_line(text).lower().replace(" ", "-"))  # GitHub's, for a heading
        return f"[{_text(text)}](#{anchor})"
    return _code(text) if column.kind == "name" else _text(text)


def _text(text: str) -> str:
    line = _MARKUP.sub(r"\\\g<0>", _one_line(text))
    line = re.sub(r"^\d+(?=[.)](?: |$))", r"\g<0>\\", line)  # a numbered list
    return _LATE_MARKUP.sub(r"<span>\g<0></span>", line)


def _code(text: str) -> str:
    line = _one_line(text)
    ticks = _backticks_around(line, at_least=1)
    padding = " " if "`" in line else ""
    return f"{ticks}{padding}{line}{padding}{ticks}" if line else ""


def _fenced(text: str) -> str:
    fence = _backticks_around(text, at_least=3)
    return f"{fence}text\n{wording.legible(text).rstrip()}\n{fence}"


def _backticks_around(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


def _one_line(text: str) -> str:
    return " ".join(wording.legible(text).split())
