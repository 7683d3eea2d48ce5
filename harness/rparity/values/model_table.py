"""The table that gives the parts of Python's models. It knows classes by name, and imports none of them."""

import functools
import importlib
import runpy
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from rparity.errors import ParityError
from rparity.values import OWN_MODELS
from rparity.values.model import Array, Model, Opaque, Part, Value
from rparity.values.names import as_label

Parts = Mapping[str, Any]
Reader = Callable[[Any], Any]
Convert = Callable[[object], Value]

# By the top-level package and the name of a class. A class of the user's own may leave out the package.
_TABLE: dict[tuple[str, str], tuple[str, Reader]] = {}
_LIBRARIES = ("rexact", "scipy", "sklearn", "statsmodels")


@dataclass(frozen=True)
class _Approximate:
    value: object
    rtol: float
    reason: str


@dataclass(frozen=True)
class Labelled:
    """An array with labels for its rows, such as a model's terms."""

    values: Any
    labels: Iterable[object] | None


def part(value: object, rtol: float, reason: str) -> object:
    """A part that an iteration produces, with its own tolerance. `reason` completes "since ..."."""
    return _Approximate(value, rtol, reason)


def add_model(*classes: str, family: str) -> Callable[[Reader], Reader]:
    """Registers a function that gives the parts of these classes and their subclasses.

    A class is "Name" or "package.Name". The function returns a dict of parts under R's names, in which
    None is left out; or another model that stands for this one; or None if the object has no parts yet.
    """

    def register(reader: Reader) -> Reader:
        for name in classes:
            _TABLE[name.partition(".")[0] if "." in name else "", name.rpartition(".")[2]] = family, reader
        _entry.cache_clear()
        return reader

    return register


def load_own_models(root: Path) -> None:
    if (path := root / f"{OWN_MODELS}.py").is_file():
        try:
            runpy.run_path(str(path))
        except Exception as error:
            raise ParityError(f"{path.name} failed: {error!r}") from None


def attributes(thing: object, **names: str) -> dict[str, Any]:
    """Those of these attributes that the object can give, under R's names: `std_error` is "std.error"."""
    found = {}
    for name, attribute in names.items():
        try:
            found[name.replace("_", ".")] = getattr(thing, attribute)
        except (AttributeError, NotImplementedError, ValueError):  # as a penalised fit's errors do
            continue
    return found


def data_attributes(thing: object) -> Parts | None:
    """The public attributes that hold data, for an object that no entry describes."""
    found = {name: each for name, each in getattr(thing, "__dict__", {}).items() if not name.startswith("_")}
    plain = (int, float, str, list, tuple, dict)
    return {
        name: each for name, each in found.items() if isinstance(each, plain) or hasattr(each, "__array__")
    } or None


def is_users_own(kind: type) -> bool:
    package = kind.__module__.partition(".")[0]
    if package == "__main__":
        return True
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    return package not in sys.stdlib_module_names and package not in _LIBRARIES and "-packages" not in file


@functools.lru_cache(maxsize=1024)
def _entry(kind: type) -> tuple[str, Reader] | None:
    for base in kind.__mro__:
        if entry := _TABLE.get(("", base.__name__)):
            return entry
        package = str(base.__module__).partition(".")[0]
        own = _TABLE.get((package, base.__name__))
        if package in _LIBRARIES:
            importlib.import_module(f"rparity.values.libraries.{package}")
        if entry := own or _TABLE.get((package, base.__name__)):
            _TABLE[package, base.__name__] = entry  # the user's entry outranks ours
            return entry
    return None


def model_of(thing: object, convert: Convert) -> Model | Opaque | None:
    kind: type = type(thing)
    if (entry := _entry(kind)) is None:
        return None
    family, reader = entry
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        found = reader(thing)
    if isinstance(found, Opaque):
        return found
    return as_model(thing, found, convert, family) if isinstance(found, Mapping) else model_of(found, convert)


def as_model(thing: object, parts: Parts, convert: Convert, family: str = "") -> Model:
    present = (_part(name, each, convert) for name, each in parts.items() if each is not None)
    return Model(type(thing).__name__, tuple(present), family=family)


def _part(name: str, thing: object, convert: Convert) -> Part:
    if isinstance(thing, _Approximate):
        return replace(_part(name, thing.value, convert), rtol=thing.rtol, reason=thing.reason)
    if isinstance(thing, Opaque):
        return Part(name, thing)
    if not isinstance(thing, Labelled):
        return Part(name, convert(thing))
    value = convert(np.asarray(thing.values))
    if isinstance(value, Array) and thing.labels is not None:
        labels = np.array([as_label(label) for label in np.asarray(thing.labels).tolist()], object)
        value = (
            replace(value, labels=(labels, *value.labels[1:])) if len(labels) == len(value.data) else value
        )
    return Part(name, value)
