"""The requests of a probe: load a function, and answer calls of it."""

import os
import pickle
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rparity.scripts.model import LanguageName
from rparity.system import limit_memory
from rparity.workers.mailbox import write_message
from rparity.workers.session import Session

if TYPE_CHECKING:
    from rparity.values.model import Value

# Of an answer, and of a process.
MAX_ELEMENTS = 1_000_000
MAX_BYTES = 4 * 2**30


class Target(NamedTuple):
    """A function, and the conditions under which it runs."""

    side: LanguageName
    home: str | Path  # a package or module, or a file
    name: str
    root: Path
    sample_kind: str
    collation: str
    watch_files: bool = False


class Answer(NamedTuple):
    value: "Value | None"  # None after an error
    error: str = ""
    place: str = ""  # where a port raised
    is_lost: bool = False  # the process crashed, or the call did not end
    drew: bool = False  # R drew random numbers
    warned: bool = False


class Formal(NamedTuple):
    name: str
    is_required: bool
    default: "Value"  # as it is in one call; NULL if there is none
    choices: tuple[str, ...]
    may_be_na: bool


class SeenCall(NamedTuple):
    """A call that an example made."""

    arguments: "list[tuple[str, bool, bool, Value]]"  # name, whether named, whether a formula, value
    formals: list[Formal]
    classes: tuple[str, ...]  # those that its arguments lost on the way to plain data


def load(target: Target, session: Session) -> None:
    if target.side == "R":
        from rparity.workers.r.function import RFunction as Function
    else:
        from rparity.workers.python.function import PythonFunction as Function  # type: ignore[assignment]
    scratch = session.mailbox.folder / "scratch"
    scratch.mkdir()
    session.kept["function"] = Function(target, scratch)
    os.chdir(scratch)
    limit_memory(MAX_BYTES)


def copy_in(copies: Mapping[str, Path], session: Session) -> None:
    for name, source in copies.items():
        copy = session.mailbox.folder / "scratch" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)


def tell(method: str, arguments: Sequence[object], session: Session) -> Any:
    """What a method of the loaded function says."""
    return getattr(session.kept["function"], method)(*arguments)


def answer_calls(calls: Sequence[tuple[str, int]], session: Session) -> None:
    """Each answer goes to a file at once, so that a crash loses none and shows which call caused it."""
    function, scratch = session.kept["function"], session.mailbox.folder / "scratch"
    with answers_file(session.mailbox.folder).open("ab") as file:
        for code, seed in calls:
            os.chdir(scratch)
            write_message(file, pickle.dumps(function.answer(code, seed), pickle.HIGHEST_PROTOCOL))


def answers_file(folder: Path) -> Path:
    return folder / "answers"
