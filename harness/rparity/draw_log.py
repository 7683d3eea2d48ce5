"""For `same_draws`: what R drew, and how the port's draws went when it was given the same."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

Numbers = Any  # a numpy array; naming its type would import numpy when the command starts


class DrawSite(NamedTuple):
    """A call in R's code that draws."""

    law: str  # as R's C routines name them; "index" is sample() with replacement, and "sample" without
    code: str
    step: int  # of the top-level statement that led to it
    location: str
    is_optional: bool  # a package made it for its own ends, so the port need not


class DrawCall(NamedTuple):
    """`times` calls in a row, of `size` draws each. Without a site, R's stream jumps to `parameters[0]`."""

    site: DrawSite | None
    size: int
    times: int
    parameters: tuple[Numbers, ...]


@dataclass(frozen=True, eq=False)
class DrawLog:
    """The calls alone are kept: with the seeds, they give the numbers again."""

    sites: tuple[DrawSite, ...]
    # For each DrawCall: site from 1, size, times, number of parameters, then the length and values of each.
    numbers: Numbers

    def calls(self) -> Iterator[DrawCall]:
        numbers, at = self.numbers, 0
        while at < len(numbers):
            site, size, times, vectors = map(int, numbers[at : at + 4].tolist())
            at += 4
            parameters = []
            for _ in range(vectors):
                start, at = at + 1, at + 1 + int(numbers[at])
                parameters.append(numbers[start:at])
            yield DrawCall(self.sites[site - 1] if site else None, size, times, tuple(parameters))


class Rescaling(NamedTuple):
    """A location or a scale that one side passes to its draw and the other may apply afterwards."""

    location: str  # in the port
    site: DrawSite
    parameter: int


@dataclass(frozen=True)
class DrawReplay:
    """How to give the port R's draws."""

    log: DrawLog
    optional_steps: frozenset[int] = frozenset()  # R's statements whose draws the port need not make
    by_column: tuple[str, ...] = ()  # the port's places whose arrays are filled as R fills them
    forced: Rescaling | None = None  # in a trial, R's parameter replaces the port's here

    def fills_by_column(self, location: str) -> bool:
        return any(is_at(location, entry) for entry in self.by_column)


class Draw(NamedTuple):
    location: str
    code: str
    description: str  # "30 draws of exp(scale = 0.5)"


class Parting(NamedTuple):
    problem: str
    r: Draw | None
    python: Draw | None


@dataclass
class Served:
    """What the port was given."""

    count: int = 0
    parting: Parting | None = None  # the first
    rescalings: dict[Rescaling, Parting] = field(default_factory=dict)
    # The places that fill arrays by row, each with whether R's calls suggest columns.
    by_row: dict[str, bool] = field(default_factory=dict)
    places: dict[str, str] = field(default_factory=dict)  # those that were served, with their code
    left_alone: dict[str, None] = field(default_factory=dict)


def is_at(location: str, entry: str) -> bool:
    """Whether `entry`, a file or a place in it, covers this location."""
    return f"/{entry.removeprefix('./')}:" in f"/{location}:"
