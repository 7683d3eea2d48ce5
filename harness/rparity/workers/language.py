"""What the tracer needs to know of a language: what a script's text says, and what running it did."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from rparity.rules import Selector
from rparity.scripts.model import Script
from rparity.trace import Nature, Role, Trace
from rparity.values.display import shorten
from rparity.values.model import Data, Value
from rparity.workers.seeds import SeedSwap

if TYPE_CHECKING:
    from rparity.workers.replay import Replay

MAX_WARNINGS = 20
MAX_OUTPUTS = 20_000  # values shown or written; a loop's single values count once for each call in its text

# What the text makes of a value. "gathered" only puts values together, so it is an input if they all are;
# a "count" of rows or elements is a look unless it counts something computed.
Form = Nature | Literal["gathered", "count"]

# What the value itself turns out to be, where that overrules the text.
Kind = Nature | Literal["code", ""]


class Flow(NamedTuple):
    """One thing that the text does with a value. A statement run for its effect has "dropped" it."""

    action: Literal["assigned", "shown", "written", "dropped"]
    name: str
    line: int
    last_line: int
    reads: tuple[str, ...] = ()
    form: Form = "computed"
    role: Role = "value"
    certain: bool = True  # False in a branch or a loop, which may not run
    expression: str = ""
    manner: Literal["", "summary", "percent"] = ""
    script: Script | None = None  # the helper file that holds it, if the script itself does not


class Statement(NamedTuple):
    line: int
    last_line: int
    flows: Sequence[Flow] = ()  # in the order of the text; not those inside its functions


class OutputValue(NamedTuple):
    """A value that was shown or written."""

    flow: Flow
    value: Value
    kind: Kind = ""
    is_series: bool = False
    file: str = ""


@dataclass
class Effects:
    """What has happened since the last statement."""

    read: Collection[str] = ()  # the variables whose earlier value was used
    assigned: Mapping[str, Kind] = field(default_factory=dict)
    removed: Collection[str] = ()
    outputs: Sequence[OutputValue] = ()
    flows: Sequence[Flow] = ()  # those of the files that the statement sourced
    stream: Data | None = None  # the state of R's generator, if it is seeded and has moved
    drew: bool = False
    simulated: bool = False
    warnings: Sequence[str] = ()


class ScriptError(Exception):
    def __init__(self, message: str, line: int | None = None, calls: Sequence[str] = ()) -> None:
        super().__init__(shorten(message.strip(), 2000))
        self.line = line
        self.calls = calls  # the user's own, from the outermost


class Language(Protocol):
    script: Script
    statements: list[Statement]

    def preload(self, packages: Collection[str] = ()) -> None:
        """Load these packages and those that the script names, without running it."""

    def begin(self, swap: SeedSwap, borrowed: Mapping[str, Value]) -> None: ...

    def execute(self, step: int) -> None: ...

    def effects(self) -> Effects: ...

    def previous(self, name: str, only_if_cheap: bool) -> Value | None:
        """What a variable held before the last statement replaced or removed it."""

    def read(self, names: Sequence[str]) -> Iterable[Value]: ...

    def is_name(self, selector: Selector) -> bool: ...

    def evaluate(self, expression: str) -> Value: ...

    def replay(self) -> "Replay":
        """For what-if trials, once the script has ended."""

    def end(self, trace: Trace) -> Trace:
        """Close what the script left open, and add what only this language knows."""
