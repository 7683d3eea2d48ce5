"""The result for a terminal. The first divergence leads: both places, both values, the likely cause."""

from collections.abc import Iterator
from dataclasses import replace

from rparity.report import probes, tables, wording
from rparity.result import ExperimentResult, Result, ValueResult
from rparity.values.display import shorten, some

_INDENT = " " * 6
_MOST_FINDINGS = 25


def render_terminal(result: Result, with_tables: bool, in_full: bool) -> str:
    """With tables every value gets a row; without, those that pass get one line between them."""
    blocks = [f"error: {error}" for error in result.errors]
    for experiment in result.experiments:
        heading = [f"== {experiment.name}: {experiment.verdict}"] if with_tables else []
        blocks.append("\n".join([*heading, *_experiment(experiment, with_tables, in_full)]))
    for function in result.functions:
        heading = [f"== {function.name}: {function.verdict}"] if with_tables else []
        counts = [probes.summary(function)] if with_tables and not function.errors else []
        blocks.append("\n".join([*heading, *probes.lines(function, in_full), *counts]))
    if result.experiments or result.functions:
        blocks.append(f"{wording.TITLES[result.verdict]}. {wording.summary(result)}")
    return wording.legible("\n\n".join(filter(None, blocks)))


def explanation(value: ValueResult) -> list[str]:
    return [*value.details, *value.hints]


def finding(experiment: ExperimentResult, value: ValueResult, quotes: bool = True) -> Iterator[str]:
    places = [place for place in wording.places(experiment, value) if place.shown.location]
    relation = (
        f"   (comes after {value.follows})"
        if value.follows
        else "   (independent of the above)" * value.is_independent
    )
    label = "FAIL " if value.verdict == "fail" else "ERROR"
    yield f"{label} {value.name}   {'  '.join(place.location for place in places)}{relation}".rstrip()
    for place in places if quotes else ():
        for at, line in enumerate(place.shown.source.splitlines()):
            yield f"{_INDENT}{place.language if at == 0 else '':<6} | {line}"
    yield from (_INDENT + line for line in explanation(value))


def _experiment(experiment: ExperimentResult, table: bool, in_full: bool) -> Iterator[str]:
    yield from (f"error: {error}" for error in experiment.errors)
    yield from _findings(experiment, in_full)
    passed = [value.name for value in experiment.values if value.verdict == "pass"]
    if table and experiment.values:
        yield _table(experiment)
    elif passed:
        yield f"ok    {some(passed, most=40)}"
    for label, names, text in wording.notes(experiment):
        if label in ("Not compared", "Results left out"):
            yield f"{label.lower()}: {some(names, most=20)} ({text})"
        else:
            yield f"{label.lower()}: {some(names)}{': ' if names and text else ''}{text}"


def _findings(experiment: ExperimentResult, in_full: bool) -> Iterator[str]:
    findings = [value for _, value in wording.findings(experiment)]
    said: set[str] = set()
    for value in findings[: None if in_full else _MOST_FINDINGS]:
        if in_full or value is findings[0]:
            yield from finding(experiment, value)
        else:
            # A later difference is often the first one again. Over seeds, each test is its own evidence.
            details = value.details[:2] if value.verdict == "fail" and experiment.runs == 1 else value.details
            hints = tuple(hint for hint in value.hints if hint not in said)
            yield from finding(experiment, replace(value, details=details, hints=hints), quotes=False)
        said.update(value.hints)
    if not in_full and len(findings) > _MOST_FINDINGS:
        yield f"... and {len(findings) - _MOST_FINDINGS:,} more; --all shows them."


def _table(experiment: ExperimentResult) -> str:
    from tabulate import tabulate

    table = tables.values(experiment)
    cells = [[name, *(shorten(cell, 32) for cell in rest)] for name, *rest in table.rows]
    return tabulate(cells, [column.heading for column in table.columns], disable_numparse=True)
