"""Collects a test for each value that rparity.toml compares. Each script runs only once."""

import hashlib
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from rparity.config.experiments import load_experiments
from rparity.config.model import Experiment
from rparity.errors import ParityError
from rparity.files import locked
from rparity.pipeline import run_experiments
from rparity.report import wording
from rparity.report.terminal import finding
from rparity.result import ExperimentResult
from rparity.testing import COVERAGE, SHARED_FOLDER
from rparity.values.display import some
from rparity.workers.mailbox import receive, send


class ConfigFile(pytest.File):
    def collect(self) -> Iterator["ExperimentTests"]:
        try:
            experiments = load_experiments(self.path)
        except ParityError as error:
            raise self.CollectError(str(error)) from None
        named = {argument.split("::")[1] for argument in self.config.args if "::" in argument}
        self.not_run = [each.name for each in experiments if each.name not in named and (each.slow or named)]
        for experiment in experiments:
            if not experiment.slow or experiment.name in named:
                yield ExperimentTests.from_parent(self, name=experiment.name, experiment=experiment)


class ExperimentTests(pytest.Collector):
    def __init__(self, *, experiment: Experiment, **node: Any) -> None:
        super().__init__(**node)
        self._experiment = experiment

    def collect(self) -> Iterator["ValueTest"]:
        names = [each.name for each in self._experiment.requests if not self._experiment.borrows(each)]
        # With no list of values, only running the scripts tells which there are.
        for name in names or [value.name for value in self.result.values] or [self.name]:
            yield ValueTest.from_parent(self, name=name)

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
        return run_experiments([self._experiment], self.config.getoption("rparity_recorded"))[0]


class ValueTest(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, ExperimentTests)
        experiment = self.parent.result
        self.user_properties += [(COVERAGE, line) for line in self._coverage(experiment)]
        if experiment.errors:
            pytest.fail("\n".join(f"error: {error}" for error in experiment.errors), pytrace=False)
        value = next(value for value in experiment.values if value.name == self.name)
        if value.verdict != "pass":
            pytest.fail("\n".join([*finding(experiment, value), *experiment.remarks]), pytrace=False)

    def _coverage(self, experiment: ExperimentResult) -> Iterator[str]:
        yield f"{experiment.name}: {wording.coverage([experiment])}"
        for label, names, text in wording.notes(experiment):
            if label == "Results left out":
                yield f"{experiment.name}: {some(names, most=20)} ({text})"
        if (config := self.getparent(ConfigFile)) and config.not_run:
            yield f"Not run: {some(config.not_run, most=20)}."

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.nodeid.partition("::")[2]
