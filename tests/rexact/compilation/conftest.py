import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rexact


class Installation:
    """A copy of rexact, with a user's cache of its own."""

    def __init__(self, folder, *left_out):
        self.folder, self.package, self.cache = folder, folder / "rexact", folder / "cache"
        ignored = shutil.ignore_patterns("__pycache__", *left_out)
        shutil.copytree(Path(rexact.__file__).parent, self.package, ignore=ignored)

    def python(self, *arguments, stderr=None, **variables):
        variables = {"PYTHONPATH": self.folder, "NUMBA_CACHE_DIR": self.cache, **variables}
        environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1", **variables}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, env=environment, cwd=self.folder, stderr=stderr, text=True)

    def compiled(self):
        """The kernels that had to be compiled."""
        return sorted(path.name.partition("-")[0] for path in self.cache.rglob("*.nbc"))


@pytest.fixture
def installation(tmp_path):
    return Installation(tmp_path)


@pytest.fixture
def small(tmp_path):
    """Its only kernels are `first.answer`, whose step uses a constant in a third file, and `other.one`."""
    copy = Installation(tmp_path, "built", "kernels")
    kernels = copy.package / "kernels"
    (kernels / "deep").mkdir(parents=True)
    shutil.copy(Path(rexact.__file__).parent / "kernels/jit.py", kernels)
    head = "from rexact.kernels.jit import kernel, step\n"
    for name, source in {
        "__init__": "",
        "deep/__init__": "",
        "deep/constant": "OFFSET = 1\n",
        "deep/middle": f"{head}from rexact.kernels.deep import (\n    constant,\n)\n"
        "@step\ndef shifted(x):\n    return x + constant.OFFSET\n",
        "first": f"{head}from rexact.kernels.deep.middle import shifted\n"
        "@kernel\ndef answer(x: int) -> int:\n    return shifted(x)\n",
        "other": f"{head}@kernel\ndef one() -> int:\n    return 1\n",
    }.items():
        (kernels / f"{name}.py").write_text(source)
    return copy
