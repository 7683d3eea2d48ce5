"""The tables that the Markdown and HTML reports share, as plain text for each format to mark up."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Literal, NamedTuple

from rparity.report import probes, wording
from rparity.result import ExperimentResult, Result, ValueResult


class Column(NamedTuple):
    heading: str
    kind: Literal["experiment", "function", "name", "text", "number", "verdict"] = "number"


class Table(NamedTuple):
    columns: list[Column]
    rows: list[list[str]]


_VALUE = Column("Value", "name")
_NUMBERS = [Column("Published"), Column("R"), Column("Python")]
_VERDICT = Column("Verdict", "verdict")


def experiments(result: Result) -> Table:
    columns = [
        Column("Experiment", "experiment"),
        Column("Results", "text"),
        Column("How close", "text"),
        Column("Speed", "text"),
        _VERDICT,
    ]
    rows = (
        [
            experiment.name,
            wording.coverage([experiment]).removesuffix(".") if experiment.values else "",
            wording.closeness(experiment),
            wording.speedup(experiment.speed),
            experiment.verdict,
        ]
        for experiment in result.experiments
    )
    return _without_empty_columns(columns, rows)


def functions(result: Result) -> Table:
    columns = [Column("Function", "function"), Column("In R", "name"), Column("Calls", "text"), _VERDICT]
    rows = (
        [each.name, each.r, "" if each.errors else probes.summary(each), each.verdict]
        for each in result.functions
    )
    return _without_empty_columns(columns, rows)


def headline_numbers(result: Result) -> Table:
    """The values that have a published number or, if none has, those that are single numbers."""
    every = [(experiment.name, value) for experiment in result.experiments for value in experiment.values]
    chosen = [(name, value) for name, value in every if value.reference] or [
        (name, value) for name, value in every if value.r.number is not None
    ]
    rows = ([name, value.name, *_numbers(value), wording.outcome(value)] for name, value in chosen)
    return _without_empty_columns([Column("Experiment", "experiment"), _VALUE, *_NUMBERS, _VERDICT], rows)


def values(experiment: ExperimentResult) -> Table:
    columns = [_VALUE, *_NUMBERS, Column("Difference"), Column("Tolerance"), _VERDICT]
    rows = (
        [value.name, *_numbers(value), wording.difference(value), value.tolerance, wording.outcome(value)]
        for value in experiment.values
    )
    return _without_empty_columns(columns, rows)


class Cost(NamedTuple):
    """Seconds or bytes, on both sides."""

    name: str
    amounts: tuple[float | None, float | None]
    texts: tuple[str, str]


def step_costs(experiment: ExperimentResult) -> list[Cost]:
    steps = (_time(value.name, value.r.seconds, value.python.seconds) for value in experiment.values)
    return [step for step in steps if any(seconds and seconds >= wording.INSTANT for seconds in step.amounts)]


def whole_costs(experiment: ExperimentResult) -> list[Cost]:
    r, python = experiment.r.peak_bytes, experiment.python.peak_bytes
    time = _time("Whole script", experiment.r.seconds, experiment.python.seconds)
    memory = Cost("Peak memory", (r, python), (wording.memory(r), wording.memory(python)))
    return [cost for cost in (time, memory) if any(cost.texts)]


def _time(name: str, r: float | None, python: float | None) -> Cost:
    return Cost(name, (r, python), (wording.duration(r), wording.duration(python)))


def _numbers(value: ValueResult) -> list[str]:
    if value.is_statistical and (runs := value.distribution):
        return [wording.published(value), *(f"mean {fmean(side):.7g}" for side in (runs.r, runs.python))]
    return [wording.published(value), value.r.text, value.python.text]


def _without_empty_columns(columns: Sequence[Column], rows: Iterable[Sequence[str]]) -> Table:
    cells = list(rows)
    kept = [i for i in range(len(columns)) if i == 0 or any(row[i] for row in cells)]
    return Table([columns[i] for i in kept], [[row[i] for i in kept] for row in cells])
