"""The table that gives the parts of Python's models. It knows classes by name, and imports none of them."""

import functools
import importlib
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from rparity.values.model import Model, Part, Value

Parts = Mapping[str, Any]
Reader = Callable[[Any], Parts | None]

# By the top-level package and the name of a class. A class of the user's own may leave out the package.
_TABLE: dict[tuple[str, str], tuple[str, Reader]] = {}
_LIBRARIES = ("scipy",)


@dataclass(frozen=True)
class _Approximate:
    value: object
    rtol: float
    reason: str


@dataclass(frozen=True)
class Labelled:
    """An array with labels for its rows, such as a model's terms."""

    values: Any
    labels: Any


def part(value: object, rtol: float, reason: str) -> object:
    """A part that an iteration produces, with its own tolerance. `reason` completes "since ..."."""
    return _Approximate(value, rtol, reason)


def add_model(*classes: str, family: str) -> Callable[[Reader], Reader]:
    """Registers a function that gives the parts of these classes and their subclasses, in R's words.

    A class is "Name" or "package.Name". A part that is None is left out.
    """

    def register(reader: Reader) -> Reader:
        for name in classes:
            _TABLE[name.partition(".")[0] if "." in name else "", name.rpartition(".")[2]] = family, reader
        _entry.cache_clear()
        return reader

    return register


@functools.lru_cache(maxsize=1024)
def _entry(kind: type) -> tuple[str, Reader] | None:
    for base in kind.__mro__:
        package = str(base.__module__).partition(".")[0]
        if package in _LIBRARIES:
            importlib.import_module(f"rparity.values.libraries.{package}")
        if entry := _TABLE.get(("", base.__name__)) or _TABLE.get((package, base.__name__)):
            return entry
    return None


def model_of(thing: Any, convert: Callable[[object], Value]) -> Model | None:
    if (entry := _entry(thing.__class__)) is None:
        return None
    family, reader = entry
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        found = reader(thing)
    if found is None:
        return None
    parts = tuple(_part(name, each, convert) for name, each in found.items() if each is not None)
    return Model(type(thing).__name__, parts, family=family)


def _part(name: str, thing: object, convert: Callable[[object], Value]) -> Part:
    if isinstance(thing, _Approximate):
        return Part(name, convert(thing.value), thing.rtol, thing.reason)
    return Part(name, convert(thing))
