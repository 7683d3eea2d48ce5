"""The result for a terminal. The first divergence leads: both places, both values, the likely cause."""

from collections.abc import Iterator
from dataclasses import replace

from rparity.report import probes, speed, tables, wording
from rparity.report.notes import notes_of
from rparity.result import ExperimentResult, FunctionResult, Result, ValueResult
from rparity.values.display import shorten, some

_INDENT = " " * 6
_MOST_FINDINGS = 25
_WARNINGS = ("Accepted difference", "Remark", "Results left out")  # the notes that qualify a pass
_REASSURANCE = "The random streams end in the same state"


def render_terminal(result: Result, is_overview: bool, in_full: bool) -> str:
    """An overview gives what passes one line, unless `in_full` asks for a row for every value."""
    blocks = [[f"error: {error}"] for error in result.errors]
    passes = []
    names = [each.name for each in result.experiments] + [each.name for each in result.functions]
    width = max(map(len, names), default=0)
    for experiment in result.experiments:
        if is_overview and not in_full and experiment.verdict == "pass" and not experiment.speed:
            passes.append(f"ok    {experiment.name:{width}}  {_in_brief(experiment)}")
            passes += [_INDENT + line for line in _notes(experiment, only=_WARNINGS)]
        else:
            heading = [f"== {experiment.name}: {experiment.verdict}"] if is_overview else []
            blocks.append([*heading, *_experiment(experiment, is_overview, in_full)])
    for function in result.functions:
        if is_overview and not in_full and function.verdict == "pass":
            passes.append(f"ok    {function.name:{width}}  {probes.summary(function)}")
        else:
            blocks.append(list(_function(function, is_overview, in_full)))
    if result.experiments or result.functions:
        blocks.append([f"{wording.title(result)}. {wording.summary(result)}"])
    return wording.legible("\n\n".join("\n".join(block) for block in (passes, *blocks) if block))


def _in_brief(experiment: ExperimentResult) -> str:
    return f"{wording.coverage([experiment]).removesuffix('.')} ({wording.closeness(experiment)})"


def _function(function: FunctionResult, is_overview: bool, in_full: bool) -> Iterator[str]:
    if is_overview:
        yield f"== {function.name}: {function.verdict}"
    yield from probes.lines(function, in_full)
    if is_overview and not function.errors:
        yield probes.summary(function)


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


def _experiment(experiment: ExperimentResult, is_overview: bool, in_full: bool) -> Iterator[str]:
    yield from (f"error: {error}" for error in experiment.errors)
    yield from _findings(experiment, in_full)
    passed = [value.name for value in experiment.values if value.verdict == "pass"]
    if is_overview and in_full and experiment.values:
        columns, rows = tables.values(experiment)
        yield _table(
            tables.Table(columns, [[name, *(shorten(cell, 32) for cell in rest)] for name, *rest in rows])
        )
    elif passed:
        yield f"ok    {some(passed, most=40)}"
    yield from _notes(experiment)
    if experiment.speed:
        yield from (f"\n{_table(table)}" for table in speed.all_tables(experiment.speed, in_full))
        yield f"\n{speed.method(experiment.speed)}"
        if is_overview:
            yield f"The port is {wording.speedup(experiment.speed)}."


def _notes(experiment: ExperimentResult, only: tuple[str, ...] = ()) -> Iterator[str]:
    for label, names, text in notes_of(experiment):
        if only and (label not in only or text.startswith(_REASSURANCE)):
            continue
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


def _table(table: tables.Table) -> str:
    from tabulate import tabulate

    return tabulate(table.rows, [column.heading for column in table.columns], disable_numparse=True)
