"""A script or a document, as code."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

Language = Literal["R", "Python"]


class Position(NamedTuple):
    """Where the user finds a line of code: a line of the file or, in a notebook, of a cell."""

    line: int
    cell: int | None = None

    def within(self, label: str) -> str:
        return f"{label}:{self.line}" if self.cell is None else f"{label}:cell {self.cell}:{self.line}"


@dataclass(frozen=True)
class Script:
    path: Path
    label: str  # its name in messages
    language: Language
    code: str  # all that is run, with "\n" for line ends
    is_document: bool = False
    positions: tuple[Position, ...] = ()  # for each line of `code`; none where they are the file's own lines
    may_fail: frozenset[int] = frozenset()  # lines of `code` whose errors the document goes on from

    def position(self, line: int) -> Position:
        return self.positions[min(line, len(self.positions)) - 1] if self.positions else Position(line)
