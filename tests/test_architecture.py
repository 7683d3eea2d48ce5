"""Imports point one way, and one name means one thing."""

import ast
import collections
import functools
import graphlib
import itertools
import os

import pytest

from pairs import ROOT

HARNESS = ROOT / "harness" / "rparity"
REXACT = ROOT / "python_impl" / "rexact"

each_package = pytest.mark.parametrize("package", [HARNESS, REXACT], ids=lambda path: path.name)

# Every model has these parts, and calls them alike within its own folders.
PARTS_OF_A_MODEL = {
    *("Data", "Folds", "Limits", "Options", "Search", "Settings", "TrainingSet", "Tree", "Workspace")
}


@functools.cache
def syntax_of(path):
    return ast.parse(path.read_text())


LAZY_NAMES = {
    name.name: f"rexact.{line.module}"
    for line in syntax_of(REXACT / "__init__.pyi").body
    for name in line.names
}


def is_for_annotations(statement):
    return isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING"


def imports(*statements):
    """Dotted names. One that rexact's root would load on first use counts as its own module."""
    for node in itertools.chain.from_iterable(map(ast.walk, statements)):
        match node:
            case ast.Import(names=names):
                yield from (each.name for each in names)
            case ast.ImportFrom(module="rexact", names=names):
                yield from (LAZY_NAMES.get(each.name, f"rexact.{each.name}") for each in names)
            case ast.ImportFrom(module=module, names=names):
                yield from (f"{module}.{each.name}" for each in names)
            case ast.Attribute(value=ast.Name(id="rexact"), attr=name):
                yield LAZY_NAMES.get(name, f"rexact.{name}")


def cycle_in(package):
    """Among the files and folders of any one folder."""
    uses = collections.defaultdict(set)
    for path in package.rglob("*.py"):
        user = path.relative_to(package.parent).with_suffix("").parts
        # The files that print or plot a fit name its class in their annotations, and its methods call them.
        statements = [
            each for each in syntax_of(path).body if not (user[1] == "models" and is_for_annotations(each))
        ]
        for used in (tuple(name.split(".")) for name in imports(*statements)):
            shared = len(os.path.commonprefix([user, used]))
            if 0 < shared < min(len(user), len(used)):
                uses[".".join(user[: shared + 1])].add(".".join(used[: shared + 1]))
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


def importers(package, name):
    found = (
        path
        for path in package.rglob("*.py")
        if any(each.split(".")[0] == name for each in imports(syntax_of(path)))
    )
    return {path.relative_to(package).as_posix() for path in found}


def test_the_two_packages_touch_only_for_random_streams():
    assert importers(REXACT, "rparity") == set()
    assert importers(HARNESS, "rexact") == {"workers/python/streams.py", "workers/python/draws/variates.py"}


def test_only_the_r_worker_imports_rpy2():
    assert {path.rpartition("/")[0] for path in importers(HARNESS, "rpy2")} == {"workers/r"}


@each_package
def test_no_part_of_a_package_depends_on_itself(package):
    assert cycle_in(package) == []


def test_a_cycle_through_the_lazy_root_is_seen(tmp_path):
    package = tmp_path / "rexact"
    package.mkdir()
    (package / "stream.py").write_text("import rexact\n\nrexact.runif(1)")
    (package / "draws.py").write_text("from rexact import Rng")
    assert set(cycle_in(package)) == {"rexact.stream", "rexact.draws"}


def test_rexact_reaches_through_its_root_only_by_names_that_can_be_read():
    for path in REXACT.rglob("*.py"):
        nodes = list(ast.walk(syntax_of(path)))
        roots = {node for node in nodes if isinstance(node, ast.Name) and node.id == "rexact"}
        assert roots <= {node.value for node in nodes if isinstance(node, ast.Attribute)}, path


@each_package
def test_no_two_classes_share_a_name(package):
    homes = collections.defaultdict(list)
    for path in package.rglob("*.py"):
        part, *rest = path.relative_to(package).parts
        for node in syntax_of(path).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                is_part = part in ("kernels", "models") and node.name in PARTS_OF_A_MODEL
                homes[rest[0] if is_part else "", node.name].append("/".join([part, *rest]))
    assert {name: paths for (_, name), paths in homes.items() if len(paths) > 1} == {}
