"""What pairing gives."""

from dataclasses import dataclass
from typing import Literal

from rparity.result import NotCompared
from rparity.rules import Request
from rparity.trace import Event

By = Literal["file", "name", "value", "place", "list", ""]

BORROWED = "borrowed from R"
IGNORED = "ignored"
NOT_ASKED_FOR = "not asked for"


@dataclass(frozen=True)
class Match:
    """Two values to compare. With one side missing, `problem` says why nothing can be judged."""

    request: Request
    r: Event | None
    python: Event | None
    by: By = ""
    is_result: bool = True
    problem: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pairing:
    matches: tuple[Match, ...]  # in R's order
    left_out: tuple[NotCompared, ...] = ()  # results, on purpose
    not_compared: tuple[NotCompared, ...] = ()  # other variables
    only_python: tuple[Event, ...] = ()
    errors: tuple[str, ...] = ()
