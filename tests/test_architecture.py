"""Imports point one way."""

import graphlib
import re

import pytest

from pairs import ROOT

HARNESS = ROOT / "harness" / "rparity"
REXACT = ROOT / "python_impl" / "rexact"


def imports(path):
    return re.findall(r"^\s*(?:from|import) ([\w.]+)", path.read_text(), re.MULTILINE)


def importers(package, name):
    found = (
        path for path in package.rglob("*.py") if any(each.split(".")[0] == name for each in imports(path))
    )
    return {path.relative_to(package).as_posix() for path in found}


def test_the_two_packages_touch_only_for_random_streams():
    assert importers(REXACT, "rparity") == set()
    assert importers(HARNESS, "rexact") == {"workers/python/streams.py", "workers/python/draws/variates.py"}


def test_only_the_r_worker_imports_rpy2():
    assert {path.rpartition("/")[0] for path in importers(HARNESS, "rpy2")} == {"workers/r"}


@pytest.mark.parametrize("package", [HARNESS, REXACT], ids=lambda path: path.name)
def test_no_part_of_a_package_depends_on_itself(package):
    uses = {}
    for path in package.rglob("*.py"):
        part = path.relative_to(package).parts[0].removesuffix(".py")
        named = {each.split(".")[1] for each in imports(path) if each.startswith(f"{package.name}.")}
        uses.setdefault(part, set()).update(named - {part})
    assert set(graphlib.TopologicalSorter(uses).static_order()) == set(uses)
