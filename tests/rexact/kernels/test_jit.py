import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rexact
from rexact.compilation.sources import imported_names

PACKAGE = Path(rexact.__file__).parent
KERNELS = PACKAGE / "kernels"

SUM_AND_CACHE_HITS = """
import rexact
from rexact.kernels.vectors.summaries import summarise_rows
print(rexact.sum([1, 2]), summarise_rows.stats.cache_hits.total())
"""


def test_the_cache_notices_an_edit_to_a_step_in_another_file(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "rexact", ignore=shutil.ignore_patterns("__pycache__", "built"))

    def run():
        environment = {**os.environ, "PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
        environment["NUMBA_CACHE_DIR"] = str(tmp_path)
        command = [sys.executable, "-c", SUM_AND_CACHE_HITS]
        return subprocess.check_output(command, env=environment, text=True).split()

    assert run() == ["3.0", "0"]
    assert run() == ["3.0", "1"]

    # An upgrade can leave both the size and the time of a file as they were.
    step = tmp_path / "rexact/kernels/sums.py"
    before = step.stat()
    step.write_text(step.read_text().replace("running = widen(0.0)", "running = widen(5.0)"))
    os.utime(step, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run() == ["8.0", "0"]


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    "path", sorted(KERNELS.rglob("*.py")), ids=lambda path: str(path.relative_to(KERNELS))
)
def test_kernels_import_only_what_the_cache_watches(path):
    ours = {name for name in imported_modules(path) if name.split(".")[0] == "rexact"}
    if path != KERNELS / "jit.py":
        assert ours <= set(imported_names(path.read_text()))


def test_nothing_is_compiled_outside_the_kernels():
    compilers = ("rexact.kernels.jit", "numba.njit", "numba.jit", "numba.extending")
    outside = [path for path in PACKAGE.rglob("*.py") if KERNELS not in path.parents]
    assert [
        path for path in outside if any(name.startswith(compilers) for name in imported_modules(path))
    ] == []
