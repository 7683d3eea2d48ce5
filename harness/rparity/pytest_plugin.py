"""The pytest plugin. Every pytest run loads this file, so it imports the rest only when that is used."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from rparity.testing import COVERAGE, SHARED_FOLDER

_shared_folder = pytest.StashKey[str]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("rparity")
    group.addoption("--rparity-recorded", action="store_true", help="take R's answers from the recordings")
    group.addoption("--rparity-record", action="store_true", help="record what the run_r fixture gets from R")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("rparity_recorded") and config.getoption("rparity_record"):
        raise pytest.UsageError("--rparity-record needs live R, so it cannot go with --rparity-recorded.")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # Only when it is named: a plain `pytest` should not start R for minutes on end.
    if file_path.match("rparity*.toml") and _is_named(file_path, parent.config):
        from rparity.testing.collector import ConfigFile

        return ConfigFile.from_parent(parent, path=file_path)
    return None


def _is_named(path: Path, config: pytest.Config) -> bool:
    """pytest's own list of named paths drops a file whose folder is named too."""
    named = (config.invocation_params.dir / argument.partition("::")[0] for argument in config.args)
    return path.resolve() in map(Path.resolve, named)


def pytest_terminal_summary(terminalreporter: Any) -> None:
    """Says how much each experiment covered. That travels with the reports, from xdist's workers too."""
    reports = (report for group in terminalreporter.stats.values() for report in group)
    properties = (each for report in reports for each in getattr(report, "user_properties", ()))
    if lines := list(dict.fromkeys(text for name, text in properties if name == COVERAGE)):
        terminalreporter.section("rparity")
        terminalreporter.line("\n".join(lines))


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    """Gives pytest-xdist's workers one folder, through which they share each experiment's result."""
    config: pytest.Config = node.config
    if _shared_folder not in config.stash:
        folder = tempfile.TemporaryDirectory(prefix="rparity-")
        config.add_cleanup(folder.cleanup)
        config.stash[_shared_folder] = folder.name
    node.workerinput[SHARED_FOLDER] = config.stash[_shared_folder]


@pytest.fixture
def run_r(request: pytest.FixtureRequest) -> Callable[..., Any]:
    """`run_r(code_or_path, **inputs)` runs R with Python values as inputs, and returns R's variables."""
    from rparity.testing.snippets import Snippets

    option = request.config.getoption
    return Snippets(
        request.config.rootpath, request.path.parent, option("rparity_recorded"), option("rparity_record")
    )
