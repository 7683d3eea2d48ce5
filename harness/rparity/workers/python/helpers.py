"""Puts taps into the port's own modules as they are imported."""

import ast
import sys
import types
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path

from rparity.scripts.loading import load_script
from rparity.scripts.model import Script
from rparity.workers.event_log import helper_label
from rparity.workers.python.flows import FlowFinder
from rparity.workers.python.streams import is_library


class HelperFinder:
    def __init__(self, finder: FlowFinder, script: Script) -> None:
        self._finder = finder
        self._script = script
        self.labels = {str(script.path): script.label}

    def install(self) -> None:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: types.ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and type(spec.loader) is SourceFileLoader and self._is_helper(spec.origin or ""):
            spec.loader.get_code = lambda _: self._compile(Path(spec.origin or ""))  # type: ignore[method-assign, assignment]
        return spec

    def _is_helper(self, path: str) -> bool:
        return not is_library(path) and Path(path).is_relative_to(self._script.path.parent)

    def _compile(self, path: Path) -> types.CodeType:
        helper = load_script(path, helper_label(path, self._script), "Python")
        self.labels[str(path)] = helper.label
        module = ast.parse(helper.code, path)
        self._finder.analyse(module.body, helper, is_helper=True)
        return compile(module, str(path), "exec", dont_inherit=True)
