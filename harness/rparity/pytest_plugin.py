"""The pytest plugin. Every pytest run loads this file, so it imports the rest only when that is used.

For the same reason it keeps to hooks and names that pytest 6 has.
"""

import inspect
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from rparity.testing import COVERAGE, SHARED_FOLDER, Caller


def pytest_addoption(parser: "pytest.Parser") -> None:
    add = parser.getgroup("rparity").addoption
    add("--rparity-recorded", action="store_true", help="take R's answers from the recordings")
    add("--rparity-record", action="store_true", help="record what the run_r fixture gets from R")
    add("--rparity-prune", action="store_true", help="with either, remove run_r's unused recordings")


def pytest_configure(config: "pytest.Config") -> None:
    replays, records = config.getoption("rparity_recorded"), config.getoption("rparity_record")
    if replays and records:
        raise pytest.UsageError("--rparity-record needs live R, so it cannot go with --rparity-recorded.")
    if config.getoption("rparity_prune") and not (replays or records):
        raise pytest.UsageError("--rparity-prune needs --rparity-record or --rparity-recorded.")
    config.pluginmanager.register(_Calls(), "rparity-calls")
    if config.getoption("rparity_prune") and not hasattr(config, "workerinput"):
        from rparity.testing.pruning import Pruner

        config.pluginmanager.register(Pruner(config), "rparity-pruner")


if hasattr(pytest, "version_tuple"):  # from pytest 7, whose hooks take a pathlib.Path

    def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        # Only when it is named: a plain `pytest` should not start R for minutes on end.
        if file_path.match("rparity*.toml") and _is_named(file_path, parent.config):
            from rparity.testing.collector import ConfigFile

            return ConfigFile.from_parent(parent, path=file_path)
        return None


def _is_named(path: Path, config: "pytest.Config") -> bool:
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


class _Calls:
    """Keeps track of who would be calling `run_r`, which all tests share."""

    def __init__(self) -> None:
        self.caller = Caller()
        self._shared_folder: str | None = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: Any) -> None:
        self.caller.test = item.nodeid
        self.caller.folder = Path(getattr(item, "path", None) or item.fspath).parent

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Iterator[None]:
        # A shared fixture's paths must not depend on which test happens to need it first.
        folder = self.caller.folder
        if fixturedef.scope in ("session", "package") and (
            code := getattr(inspect.unwrap(fixturedef.func), "__code__", None)
        ):
            self.caller.folder = Path(code.co_filename).parent
        yield
        self.caller.folder = folder

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self) -> Iterator[None]:
        outcome: Any = yield
        if self.caller.used:
            outcome.get_result().rparity_used, self.caller.used = self.caller.used, []

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """Gives pytest-xdist's workers one folder, through which they share each experiment's result."""
        if self._shared_folder is None:
            folder = tempfile.TemporaryDirectory(prefix="rparity-")
            node.config.add_cleanup(folder.cleanup)
            self._shared_folder = folder.name
        node.workerinput[SHARED_FOLDER] = self._shared_folder


@pytest.fixture(scope="session")
def run_r(pytestconfig: Any) -> Iterator[Callable[..., Any]]:
    """`run_r(code_or_path, **inputs)` runs R with Python values as inputs, and returns R's variables."""
    from rparity.testing.snippets import Snippets

    caller, option = pytestconfig.pluginmanager.get_plugin("rparity-calls").caller, pytestconfig.getoption
    snippets = Snippets(pytestconfig.rootpath, caller, option("rparity_recorded"), option("rparity_record"))
    yield snippets
    snippets.workers.close()
