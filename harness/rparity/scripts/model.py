"""A script or a document, as code."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

LanguageName = Literal["R", "Python"]


class Position(NamedTuple):
    """Where the user finds a line of code: a line of the file or, in a notebook, of a cell."""

    line: int
    cell: int | None = None
    file: str | None = None  # the label of a file that the document pulls in

    def within(self, label: str) -> str:
        cell = "" if self.cell is None else f"cell {self.cell}:"
        return f"{self.file or label}:{cell}{self.line}"


class Condition(NamedTuple):
    """Lines that run only if an expression is TRUE when they are reached."""

    expression: str
    lines: range


@dataclass(frozen=True)
class Script:
    path: Path
    label: str  # its name in messages
    language: LanguageName
    code: str  # all that is run, with "\n" for line ends
    is_document: bool = False
    positions: tuple[Position, ...] = ()  # for each line of `code`; none where they are the file's own lines
    may_fail: frozenset[int] = frozenset()  # lines of `code` whose errors the document goes on from
    cells: tuple[range, ...] = ()  # lines of `code` that an error among them ends together
    conditions: tuple[Condition, ...] = ()  # each comes before those nested in it
    silent: frozenset[int] = frozenset()  # last lines of the expressions whose value a semicolon hides
    includes: tuple[Path, ...] = ()  # the other files that shaped `code`
    remarks: tuple[str, ...] = ()  # on code that was left out

    def position(self, line: int) -> Position:
        return self.positions[min(line, len(self.positions)) - 1] if self.positions else Position(line)

    def resumes_after(self, line: int) -> int:
        """The first line that may run after an error in the statement that starts at `line`."""
        return next((cell.stop for cell in self.cells if line in cell), line)
