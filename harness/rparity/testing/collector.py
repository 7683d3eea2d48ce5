"""Collects a test for each value that rparity.toml lists, and each function. Collecting runs nothing."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from rparity.config.experiments import load_entries
from rparity.config.functions import Function
from rparity.config.model import Experiment
from rparity.errors import ParityError
from rparity.explain.hints import as_keywords
from rparity.pipeline import run_entries
from rparity.report import probes, wording
from rparity.report.notes import notes_of
from rparity.report.terminal import finding
from rparity.result import ExperimentResult
from rparity.system import locked
from rparity.testing import COVERAGE, SHARED_FOLDER
from rparity.values.display import some
from rparity.workers.mailbox import receive, send


class ConfigFile(pytest.File):
    def collect(self) -> Iterator["ExperimentTests | FunctionTest"]:
        try:
            entries = load_entries(self.path)
        except ParityError as error:
            raise self.CollectError(str(error)) from None
        named = {argument.split("::")[1] for argument in self.config.args if "::" in argument}
        self.not_run = [each.name for each in entries if each.name not in named and (each.slow or named)]
        for entry in entries:
            if not entry.slow or entry.name in named:
                node = ExperimentTests if isinstance(entry, Experiment) else FunctionTest
                yield node.from_parent(self, name=entry.name, entry=entry)


class ExperimentTests(pytest.Collector):
    def __init__(self, *, entry: Experiment, **node: Any) -> None:
        super().__init__(**node)
        self._experiment = entry

    def collect(self) -> Iterator["ValueTest"]:
        names = [each.name for each in self._experiment.requests if not self._experiment.borrows(each)]
        # Without a list of values, only a run would tell which there are, so one test has them all.
        for name in names or ["results"]:
            yield ValueTest.from_parent(self, name=name, is_whole=not names)

    @cached_property
    def result(self) -> ExperimentResult:
        shared = getattr(self.config, "workerinput", {}).get(SHARED_FOLDER)
        if shared is None:
            return self._run()
        folder = Path(shared) / hashlib.sha256(f"{self.path} {self.name}".encode()).hexdigest()
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder):
            if not (folder / "result").exists():
                send(folder / "result", self._run())
            result: ExperimentResult = receive(folder / "result")
            return result

    def _run(self) -> ExperimentResult:
        return run_entries([self._experiment], self.config.getoption("rparity_recorded")).experiments[0]


class _Test(pytest.Item):
    def note_coverage(self, lines: Iterable[str]) -> None:
        self.user_properties += [(COVERAGE, line) for line in lines]
        if (config := self.getparent(ConfigFile)) and config.not_run:
            self.user_properties.append((COVERAGE, f"Not run: {some(config.not_run, most=20)}."))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.nodeid.partition("::")[2]


class FunctionTest(_Test):
    def __init__(self, *, entry: Function, **node: Any) -> None:
        super().__init__(**node)
        self._function = entry

    def runtest(self) -> None:
        function = run_entries([self._function], self.config.getoption("rparity_recorded")).functions[0]
        self.note_coverage([] if function.errors else [f"{self.name}: {probes.summary(function)}"])
        if function.verdict != "pass":
            pytest.fail("\n".join(probes.lines(function)), pytrace=False)


class ValueTest(_Test):
    def __init__(self, *, is_whole: bool, **node: Any) -> None:
        super().__init__(**node)
        self._is_whole = is_whole

    def runtest(self) -> None:
        assert isinstance(self.parent, ExperimentTests)
        experiment = self.parent.result
        self.note_coverage(self._coverage(experiment))
        if errors := wording.experiment_errors(experiment):
            pytest.fail("\n".join(f"error: {error}" for error in errors), pytrace=False)
        if self._is_whole:
            values = [value for _, value in wording.findings(experiment)]
        else:
            values = [next(value for value in experiment.values if value.name == self.name)]
        if lines := [
            line
            for value in values
            if value.verdict != "pass"
            for line in finding(experiment, replace(value, hints=tuple(map(as_keywords, value.hints))))
        ]:
            pytest.fail("\n".join([*lines, *experiment.remarks]), pytrace=False)

    def _coverage(self, experiment: ExperimentResult) -> Iterator[str]:
        yield f"{experiment.name}: {wording.coverage([experiment])}"
        for label, names, text in notes_of(experiment):
            if label == "Results left out":
                yield f"{experiment.name}: {some(names, most=20)} ({text})"
