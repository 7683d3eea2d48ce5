import ast
from pathlib import Path

import pytest

import rexact
from rexact.compilation.sources import imported_names

PACKAGE = Path(rexact.__file__).parent
KERNELS = PACKAGE / "kernels"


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
