"""Puts compiled kernels into a wheel, for the Python and the numba that build it."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class KernelHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        self._folder = tempfile.TemporaryDirectory()
        command = [sys.executable, "-m", "rexact.build", "--portable", "--into", self._folder.name]
        # The folder is first on the path, and pip's own variables, which lead to numba, stay as they are.
        if subprocess.run(command, cwd=Path(self.root, "python_impl"), check=False).returncode:
            self.app.display_warning(
                "The kernels could not be built ahead, so each will compile on first use."
            )
        build_data["force_include"][self._folder.name] = "rexact/compilation/built"
