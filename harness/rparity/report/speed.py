"""What every format says of a benchmark."""

from collections.abc import Iterator

from rparity.report import wording
from rparity.report.tables import Column, Table
from rparity.result import Speed, Timing
from rparity.values.display import shorten

_MOST_STATEMENTS = 5
_LEAST_SHARE = 0.01


def method(speed: Speed) -> str:
    runs = len(speed.r.later)
    return f"Each side ran alone, in turn, once and then {runs} times more, on {speed.machine}."


def totals(speed: Speed) -> Table:
    sides = speed.r, speed.python
    rows = [
        ["First run", *(wording.duration(side.first) for side in sides)],
        ["Later runs", *(wording.duration(side.seconds) for side in sides)],
        ["Peak memory", *(wording.memory(side.peak_bytes) for side in sides)],
    ]
    return Table([Column("Whole process", "text"), Column("R"), Column("Python")], rows)


def statements(language: str, timing: Timing, in_full: bool = False) -> Table:
    """The slowest first."""
    spent = [(each.seconds, each.location, shorten(each.source, 60)) for each in timing.statements]
    spent = sorted([*spent, (timing.start_and_exit, "start-up and exit", "")], key=lambda each: -each[0])
    whole = sum(seconds for seconds, _, _ in spent)
    if not in_full:
        spent = [each for each in spent[:_MOST_STATEMENTS] if each[0] >= _LEAST_SHARE * whole]
    columns = [Column(f"{language}'s time", "text"), Column("Time"), Column("Share"), Column("Code", "name")]
    rows = [
        [place, wording.duration(seconds), f"{seconds / whole:.0%}", code] for seconds, place, code in spent
    ]
    return Table(columns, rows)


def all_tables(speed: Speed, in_full: bool = False) -> Iterator[Table]:
    yield totals(speed)
    yield statements("R", speed.r, in_full)
    yield statements("Python", speed.python, in_full)
