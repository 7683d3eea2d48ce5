"""The requests of a probe: load a function, and answer calls of it."""

import os
import pickle
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from rparity.system import limit_memory
from rparity.workers.answers import Target
from rparity.workers.mailbox import write_message
from rparity.workers.session import Session

MAX_BYTES = 4 * 2**30  # of a process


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
