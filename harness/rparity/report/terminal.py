"""The result for a terminal. The first divergence leads: both places, both values, the likely cause."""

from collections.abc import Iterator

from rparity.report import tables, wording
from rparity.result import ExperimentResult, Result, ValueResult
from rparity.values.display import shorten, some

_INDENT = " " * 6


def render_terminal(result: Result, with_tables: bool, in_full: bool) -> str:
    """With tables every value gets a row; without, those that pass get one line between them."""
    blocks = [f"error: {error}" for error in result.errors]
    for experiment in result.experiments:
        heading = [f"== {experiment.name}: {experiment.verdict}"] if with_tables else []
        blocks.append("\n".join([*heading, *_experiment(experiment, with_tables, in_full)]))
    if result.experiments:
        blocks.append(f"{wording.TITLES[result.verdict]}. {wording.summary(result)}")
    return wording.legible("\n\n".join(blocks))


def explanation(value: ValueResult) -> list[str]:
    return [*value.details, *value.hints]


def finding(experiment: ExperimentResult, value: ValueResult) -> Iterator[str]:
    places = "  ".join(place.location for place in wording.places(experiment, value))
    yield f"{'FAIL ' if value.verdict == 'fail' else 'ERROR'} {value.name}   {places}"
    yield from (_INDENT + line for line in explanation(value))


def _experiment(experiment: ExperimentResult, table: bool, in_full: bool) -> Iterator[str]:
    yield from (f"error: {error}" for error in experiment.errors)
    yield from _findings(experiment, in_full or experiment.runs > 1)
    passed = [value.name for value in experiment.values if value.verdict == "pass"]
    if table and experiment.values:
        yield _table(experiment)
    elif passed:
        yield f"ok    {some(passed, most=40)}"
    for label, names, text in wording.notes(experiment):
        if label == "Not compared":
            yield f"not compared: {some(names, most=20)} ({text})"
        else:
            yield f"{label.lower()}: {some(names)}{': ' if names else ''}{text}"


def _findings(experiment: ExperimentResult, in_full: bool) -> Iterator[str]:
    first = experiment.first_divergence
    said = set(first.hints if first else ())
    for _, value in wording.findings(experiment):
        # A later difference is most often the first one again. Over seeds, each test is its own evidence.
        if in_full or first is None or value is first or value.verdict == "error":
            yield from finding(experiment, value)
        else:
            yield f"FAIL  {value.name}   comes after {first.name}"
            yield from (_INDENT + hint for hint in value.hints if not any(map(hint.endswith, said)))
            said.update(value.hints)


def _table(experiment: ExperimentResult) -> str:
    from tabulate import tabulate

    table = tables.values(experiment)
    cells = [[name, *(shorten(cell, 32) for cell in rest)] for name, *rest in table.rows]
    return tabulate(cells, [column.heading for column in table.columns], disable_numparse=True)
