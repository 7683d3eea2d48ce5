"""What passes between a probe and its workers: the function to load, and what it answers."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rparity.scripts.model import LanguageName

if TYPE_CHECKING:
    from rparity.values.model import Value

MAX_ELEMENTS = 1_000_000  # of an answer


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
    edited: str = ""  # the argument that a port changed in place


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
