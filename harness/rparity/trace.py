"""What one side did, as a log of events. Live R, a recording and a Python run all give this type."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

from rparity.draw_log import DrawLog, Served
from rparity.values.model import Opaque, Value

# "asked" is an expression or an earlier assignment that the configuration lists.
Action = Literal["assigned", "shown", "written", "asked"]

# "counter" is a loop's own variable, "looped" is assigned inside a loop, "code" is a function or module.
Role = Literal["value", "looped", "counter", "code"]

# Only what is computed can be a result. A "label" names what is printed beside it, and a "message" is text
# that holds formatted numbers, which count on their own.
Nature = Literal["computed", "input", "housekeeping", "look", "plot", "label", "message"]

NOT_KEPT = Opaque("a value that was not kept")


@dataclass(frozen=True)
class Step:
    """A top-level statement."""

    line: int
    seconds: float
    location: str = ""  # "original.R:3"
    statement: int = 0  # its position in the script, of which a document may skip some


@dataclass(frozen=True)
class Place:
    """A whole statement in a file, or in a cell of a notebook."""

    file: str = ""  # "original.R", or "analysis.ipynb:cell 4"
    line: int | None = None  # None for an expression from the configuration
    last_line: int | None = None
    source: str = ""

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Origin:
    """When an event took place, and the state of the random stream just after."""

    step: int  # an index into Trace.steps; one past the end for an expression
    role: Role = "value"
    assignments: int = 1  # how many top-level statements have assigned the name so far
    stream: str | None = None  # a digest of R's generator, once it is seeded
    last_draw: int | None = None  # the latest step that drew from R's generator, among those it depends on
    last_simulation: int | None = None  # the latest step that simulated data under a replaced seed


@dataclass(frozen=True, eq=False)
class Event:
    action: Action
    name: str  # the variable, if there is one, or the file written
    value: Value
    origin: Origin
    place: Place = Place()
    inputs: tuple[int, ...] = ()  # the assignments that it was computed from, as positions in the log
    nature: Nature = "computed"
    expression: str = ""  # what was shown or written, as the script spells it
    is_final: bool = False  # the variable still holds this when the script ends
    is_summary: bool = False  # of the variable that it is named after
    is_series: bool = False  # single values that a loop showed one by one
    is_percent: bool = False  # shown as 100 times this

    @property
    def counts(self) -> bool:
        """Whether it is, or else must feed, a result."""
        is_value = self.action != "asked" and self.origin.role not in ("counter", "code")
        return is_value and self.nature == "computed"


@dataclass(frozen=True)
class FileUse:
    read: frozenset[Path] = frozenset()
    written: frozenset[Path] = frozenset()
    cached: frozenset[Path] = frozenset()  # read in place of a write that the script skipped
    digests: Mapping[Path, str] = field(default_factory=dict)  # of what a recording depends on
    variables: frozenset[str] = frozenset()  # the environment variables that the script read
    untracked: tuple[str, ...] = ()  # sources that no digest can cover, such as system()


@dataclass(frozen=True)
class Trace:
    events: tuple[Event, ...]
    steps: tuple[Step, ...] = ()
    warnings: tuple[str, ...] = ()
    versions: Mapping[str, str] = field(default_factory=dict)
    setting: Mapping[str, str] = field(default_factory=dict)
    files: FileUse = field(default_factory=FileUse)
    final_stream: str | None = None
    sampled: bool = False  # whether R's sample() was called
    peak_bytes: int = 0
    has_outputs: bool = True  # False for a recording of format 1, which holds variables alone
    phrases: tuple[str, ...] = ()  # words that the script prints only under a condition, printed or not
    excused: tuple[str, ...] = ()  # errors of the port's statements that a borrowed value replaces
    draws: DrawLog | None = None  # R's, under same_draws
    served: Served | None = None  # what the port was given of them

    @cached_property
    def observations(self) -> Mapping[str, Event]:
        """The final variables, in the order of their last assignment, and then all that was asked for."""
        finals = {event.name: event for event in self.events if event.is_final}
        return finals | {event.name: event for event in self.events if event.action == "asked"}

    def counterpart(self, event: Event, run: "Trace") -> Event | None:
        """The same event in another run of the script."""
        return run._by_key.get(self._keys[event]) if run is not self else event

    @cached_property
    def _keys(self) -> Mapping[Event, tuple[object, ...]]:
        keys, repeats = {}, Counter[tuple[object, ...]]()
        for event in self.events:
            when = () if event.is_final else (event.origin.step, event.place.line, event.expression)
            repeats[key := (event.action, event.name, *when)] += 1
            keys[event] = (*key, repeats[key])
        return keys

    @cached_property
    def _by_key(self) -> Mapping[tuple[object, ...], Event]:
        return {key: event for event, key in self._keys.items()}

    def ancestors(self, positions: Iterable[int], known: set[int] | None = None) -> set[int]:
        """All that these events were computed from, added to `known`, whose own ancestors it holds."""
        found = set() if known is None else known
        waiting = [source for position in positions for source in self.events[position].inputs]
        while waiting:
            if (position := waiting.pop()) not in found:
                found.add(position)
                waiting += self.events[position].inputs
        return found
