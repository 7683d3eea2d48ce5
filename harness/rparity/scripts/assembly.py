"""Gathers the pieces of a document into one Script."""

import contextlib
import os
import posixpath
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from rparity.errors import ParityError
from rparity.files import relative_path
from rparity.scripts.model import Condition, LanguageName, Position, Script
from rparity.scripts.text import UNDECODED, read_loosely, repair_r_comments

NOT_UTF_8 = "this is not UTF-8 text. Save the file as UTF-8."


class SourceLine(NamedTuple):
    text: str
    position: Position


class Assembly:
    def __init__(self, path: Path, label: str, language: LanguageName) -> None:
        self.path = path
        self.label = label
        self.language = language
        self.lines: list[SourceLine] = []
        self.prelude: list[SourceLine] = []  # goes before `lines`, whenever it is added
        self._may_fail: list[int] = []
        self._cells: list[range] = []
        self._conditions: list[Condition] = []
        self._silent: list[int] = []
        self._includes: list[Path] = []
        self._remarks: list[str] = []
        self._open = [path.resolve()]

    def add(self, lines: Iterable[SourceLine], may_fail: bool = False, silent: int | None = None) -> None:
        """`silent` counts from 1 among `lines`."""
        start = self._next()
        self.lines += lines
        if may_fail:
            self._may_fail += range(start, self._next())
        if silent is not None:
            self._silent.append(start + silent - 1)

    @contextlib.contextmanager
    def cell(self) -> Iterator[None]:
        start = self._next()
        yield
        self._cells.append(range(start, self._next()))

    @contextlib.contextmanager
    def only_if(self, expression: str) -> Iterator[None]:
        start, place = self._next(), len(self._conditions)
        yield
        self._conditions.insert(place, Condition(expression, range(start, self._next())))

    @contextlib.contextmanager
    def inside(self, path: Path, position: Position) -> Iterator[None]:
        if path.resolve() in self._open:
            raise self.fault(position, f"{self.label_of(path)} includes itself.")
        self._open.append(path.resolve())
        yield
        self._open.pop()

    def read(self, path: Path, position: Position) -> list[SourceLine]:
        """The lines of a file that the document pulls in at `position`."""
        label = self.label_of(path)
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on text that is too long to be a path)
            raise self.fault(position, f"{label} does not exist.")
        self._includes.append(path)
        return lines_of(read_loosely(path, label), file=label)

    def label_of(self, path: Path) -> str:
        return posixpath.normpath(
            posixpath.join(posixpath.dirname(self.label), relative_path(path, self.path.parent))
        )

    def remark(self, position: Position, text: str) -> None:
        self._remarks.append(f"{position.within(self.label)}: {text}")

    def fault(self, position: Position, text: str) -> ParityError:
        return ParityError(f"{position.within(self.label)}: {text}")

    def script(self) -> Script:
        if not any(line.text.strip() for line in self.lines):
            raise ParityError(f"{self.label} has no {self.language} code to run.")
        lines, shift = self.prelude + self.lines, len(self.prelude)
        code = "\n".join(line.text for line in lines)
        if self.language == "R":
            code = repair_r_comments(code)
        if byte := UNDECODED.search(code):
            position = lines[code.count("\n", 0, byte.start())].position
            raise self.fault(position, NOT_UTF_8)

        def moved(span: range) -> range:
            return range(span.start + shift, span.stop + shift)

        return Script(
            self.path,
            self.label,
            self.language,
            code + "\n",
            is_document=True,
            positions=tuple(line.position for line in lines),
            may_fail=frozenset(line + shift for line in self._may_fail),
            cells=tuple(map(moved, self._cells)),
            conditions=tuple(Condition(test, moved(span)) for test, span in self._conditions),
            silent=frozenset(line + shift for line in self._silent),
            includes=tuple(dict.fromkeys(self._includes)),
            remarks=tuple(dict.fromkeys(self._remarks)),
        )

    def _next(self) -> int:
        return len(self.lines) + 1


def lines_of(text: str, cell: int | None = None, file: str | None = None) -> list[SourceLine]:
    return [SourceLine(line, Position(number, cell, file)) for number, line in enumerate(text.split("\n"), 1)]


def written_at(position: Position, code: str) -> list[SourceLine]:
    """Code of ours that stands for what the document says at `position`."""
    return [SourceLine(line, position) for line in code.split("\n")]


def text_of(lines: Iterable[SourceLine]) -> str:
    return "\n".join(line.text for line in lines)
