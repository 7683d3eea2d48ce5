"""Who asked for a draw: the port, or a library for its own ends."""

import functools
import linecache
import sys
from collections.abc import Callable
from types import FrameType
from typing import NamedTuple

from rparity.scripts.model import Script
from rparity.workers.python.streams import is_library

# These only pass on what their caller asks for.
_CONDUITS = (
    *("pandas.core.", "pandas.util.", "scipy._lib.", "scipy.stats._distn_infrastructure"),
    *("scipy.stats._continuous_distns", "scipy.stats._discrete_distns", "scipy.stats._multivariate"),
)


class DrawCaller(NamedTuple):
    location: str
    code: str
    library: str = ""  # the one that draws, if the port only called it


class Callers:
    def __init__(self, script: Script, label_of: Callable[[str], str | None]) -> None:
        """`label_of` names the port's own files, by their paths."""
        self._script = script
        self._label_of = label_of
        self._at = functools.cache(self._caller)

    def find(self) -> DrawCaller | None:
        """Of the stand-in that calls this. None if the port has no part in the draw, or it is left alone."""
        frame: FrameType | None = sys._getframe(2)
        library = ""
        while frame:
            module, path = frame.f_globals.get("__name__", ""), frame.f_code.co_filename
            if module.startswith("rparity."):
                return None
            if not _is_library(path):
                return self._at(path, frame.f_lineno, library)
            if not module.startswith(_CONDUITS):
                library = module.partition(".")[0]
                if library == "importlib":
                    return None
            frame = frame.f_back
        return None

    def _caller(self, path: str, line: int, library: str) -> DrawCaller:
        if path == str(self._script.path):
            location = self._script.position(line).within(self._script.label)
            return DrawCaller(location, self._script.code.split("\n")[line - 1].strip(), library)
        return DrawCaller(
            f"{self._label_of(path) or path}:{line}", linecache.getline(path, line).strip(), library
        )


@functools.cache
def _is_library(path: str) -> bool:
    return is_library(path) or path.startswith("<frozen ")
