"""Which tests a recording of `run_r` serves, and the removal of those that serve none."""

import shutil
from pathlib import Path
from typing import Any

from rparity.config.experiments import recordings_folder
from rparity.system import locked

_TESTS = "tests.txt"


def name_test(recording: Path, test: str) -> None:
    with locked(recording):
        if test not in (tests := _tests_of(recording)):
            (recording / _TESTS).write_text("".join(f"{each}\n" for each in sorted([*tests, test])), "utf-8")


def _tests_of(recording: Path) -> list[str]:
    file = recording / _TESTS
    return file.read_text("utf-8").splitlines() if file.exists() else []


class Pruner:
    """A plugin. A recording goes if this run did not use it, and each of its tests has passed or is gone."""

    def __init__(self, config: Any) -> None:
        self._root: Path = config.rootpath
        self._used: set[str] = set()
        self._passed: dict[str, bool] = {}
        options = ("keyword", "markexpr", "deselect", "lf", "stepwise")
        self._has_whole_files = not any(config.getoption(option, None) for option in options)
        self._has_whole_files &= not any("::" in argument for argument in config.args)
        self._has_every_file = config.invocation_params.dir == self._root and not any(
            config.getoption(option, None) for option in ("file_or_dir", "ignore", "ignore_glob")
        )

    def pytest_deselected(self) -> None:
        self._has_whole_files = False

    def pytest_collectreport(self, report: Any) -> None:
        self._has_every_file &= report.passed

    def pytest_runtest_logreport(self, report: Any) -> None:
        self._used.update(getattr(report, "rparity_used", ()))
        if report.when == "call" or not report.passed:
            self._passed[report.nodeid] = report.passed and self._passed.get(report.nodeid, True)

    def pytest_terminal_summary(self, terminalreporter: Any, exitstatus: int) -> None:
        if exitstatus or not self._passed:
            terminalreporter.write_line("rparity: nothing was pruned, since the run did not pass.")
            return
        files = {test.partition("::")[0] for test in self._passed} if self._has_whole_files else set()
        is_complete = self._has_whole_files and self._has_every_file and all(self._passed.values())

        def is_done_with(test: str) -> bool:
            file = test.partition("::")[0]
            return self._passed.get(test, file in files or not (self._root / file).exists())

        def is_unused(recording: Path) -> bool:
            tests = _tests_of(recording)
            return recording.name not in self._used and (
                all(map(is_done_with, tests)) if tests else is_complete
            )

        recordings = (index.parent for index in recordings_folder(self._root).glob("run_r/*/index.json"))
        unused = list(filter(is_unused, recordings))
        for recording in unused:
            shutil.rmtree(recording)
        terminalreporter.write_line(f"rparity: {len(unused)} unused recording(s) of run_r removed.")
