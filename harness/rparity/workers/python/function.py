"""A ported function, loaded to be called many times."""

import functools
import importlib
import importlib.util
import inspect
import os
import sys
import traceback
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from rparity.errors import ParityError
from rparity.values.display import shorten
from rparity.values.from_python import from_python
from rparity.values.model import Opaque, Value
from rparity.values.model_table import load_own_models
from rparity.workers.answers import MAX_ELEMENTS, Answer, Target
from rparity.workers.python.streams import is_library, seed_all
from rparity.workers.replay import Cause, Subject, TrialError, investigate


class PythonFunction:
    def __init__(self, target: Target, scratch: Path) -> None:
        self._target = target
        sys.dont_write_bytecode = True  # no __pycache__ beside the user's modules
        os.chdir(target.root)
        load_own_models(target.root)
        try:
            self._function = functools.reduce(getattr, target.name.split("."), _module(target))
        except BaseException as error:
            raise ParityError(
                f"the port {target.name} cannot be loaded: {_text(error)}{_place(error)}"
            ) from None
        if not callable(self._function):
            raise ParityError(f"the port {target.name} is not a function.")
        self._namespace: dict[str, Any] = {"np": np, "port": self._function}
        self._replay: Any = None
        self._edited = ""
        warnings.simplefilter("ignore")

    def parameters(self) -> list[tuple[str, str]]:
        """Each name, with the name of its `inspect` kind."""
        try:
            return [
                (name, each.kind.name) for name, each in inspect.signature(self._function).parameters.items()
            ]
        except ValueError:  # compiled code need not say
            return [("args", "VAR_POSITIONAL"), ("kwargs", "VAR_KEYWORD")]

    def import_pandas(self) -> None:
        self._namespace["pd"] = importlib.import_module("pandas")

    def what_if(
        self,
        code: str,
        gap: Callable[[Value], float],
        is_same: Callable[[Value, Value], bool],
        seconds: float,
    ) -> Cause | None:
        """A change to a call inside the port that closes this code's gap. It rewrites the port."""
        from rparity.workers.python.replay import PythonReplay

        self._replay = self._replay or PythonReplay([], self._namespace, "<probe>")
        subject = Subject((), code, None, frozenset(), bool, gap)
        try:
            subject = replace(
                subject, is_same=functools.partial(is_same, self._replay.start(subject, (), seconds))
            )
        except TrialError:
            return None
        cause = investigate(self._replay, subject, seconds).cause
        return cause and cause._replace(changes=tuple(each._replace(key=None) for each in cause.changes))

    def answer(self, code: str, seed: int) -> Answer:
        seed_all(seed, self._target.sample_kind)
        self._edited = ""
        try:
            result = eval(code, self._namespace | {"port": self._watched_call})
        except BaseException as error:
            return Answer(None, _text(error), _place(error).strip(" ()"))
        if isinstance(result, np.ndarray) and result.size > MAX_ELEMENTS:
            return Answer(Opaque(f"more than {MAX_ELEMENTS:,} elements"))
        return Answer(from_python(result), edited=self._edited)

    def _watched_call(self, /, *arguments: Any, **keywords: Any) -> Any:
        """R's caller never sees its data changed, so a port must not change them either."""
        given = {f"argument {at}": each for at, each in enumerate(arguments, 1)} | keywords
        before = {name: _contents(each) for name, each in given.items()}
        result = self._function(*arguments, **keywords)
        self._edited = next((name for name, each in given.items() if _contents(each) != before[name]), "")
        return result


def _contents(thing: Any) -> object:
    if isinstance(thing, np.ndarray) and thing.dtype != object:
        return thing.shape, thing.tobytes()
    if isinstance(thing, list | dict):
        return [
            (key, _contents(each))
            for key, each in (thing.items() if isinstance(thing, dict) else enumerate(thing))
        ]
    if hasattr(thing, "axes"):  # a Series or a DataFrame
        return [*(axis.tolist() for axis in thing.axes), repr(thing.to_numpy().tolist())]
    return repr(thing.tolist() if hasattr(thing, "tolist") else thing)


def _module(target: Target) -> Any:
    if isinstance(target.home, str):
        sys.path.insert(0, str(target.root))
        return importlib.import_module(target.home)
    sys.path.insert(0, str(target.home.parent))
    # A file may share its name with a module that is loaded already, such as statistics.py.
    name = target.home.stem + "_" * (target.home.stem in sys.modules)
    spec = importlib.util.spec_from_file_location(name, target.home)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _text(error: BaseException) -> str:
    return shorten(f"{type(error).__name__}: {error}".removesuffix(": "), 300)


def _place(error: BaseException) -> str:
    """The last line of the user's own code that the error passed through."""
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        path = frame.f_code.co_filename
        if path != __file__ and not path.startswith("<") and not is_library(path):
            place = f" ({Path(path).name}:{line})"
    return place
