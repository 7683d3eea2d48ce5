"""The pytest plugin. Every pytest run loads this file, so it imports the rest only when that is used."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from rparity.testing import SHARED_FOLDER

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
    if file_path.match("rparity*.toml") and parent.session.isinitpath(file_path):
        from rparity.testing.collector import ConfigFile

        return ConfigFile.from_parent(parent, path=file_path)
    return None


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
