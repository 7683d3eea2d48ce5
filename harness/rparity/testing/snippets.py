"""The `run_r` fixture: a script or a few lines of R, run live or replayed."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rparity.config.experiments import experiment_from, recordings_folder
from rparity.config.model import Experiment
from rparity.config.table import nearest
from rparity.recording.source import Source, source_of
from rparity.recording.store import load, save
from rparity.recording.value_codec import Encoder, digest
from rparity.running.jobs import r_job
from rparity.running.pool import Pool
from rparity.trace import Trace
from rparity.values.from_python import from_python
from rparity.values.model import Value
from rparity.values.to_python import to_python


class RVariables(Mapping[str, Any]):
    """The variables that R ended with, as Python values."""

    def __init__(self, trace: Trace) -> None:
        self._values = {
            name: seen.value for name, seen in trace.observations.items() if seen.origin.role != "code"
        }

    def __getitem__(self, name: str) -> Any:
        if name not in self._values:
            raise KeyError(f"R has no variable {name}. {nearest(name, self._values)}")
        return to_python(self._values[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


@dataclass(frozen=True)
class Snippets:
    root: Path
    test_folder: Path
    replays: bool
    records: bool

    def __call__(self, code: str | os.PathLike[str], /, **inputs: object) -> RVariables:
        """A path, or text that ends in ".R", names a script, relative to the test's folder."""
        __tracebackhide__ = True
        given = {name: from_python(thing) for name, thing in inputs.items()}
        if not isinstance(code, str) or (
            code.endswith((".R", ".r")) and "<-" not in code and "\n" not in code
        ):
            return self._variables(self._experiment(self.test_folder / code), given, code=None)
        with tempfile.TemporaryDirectory() as folder:
            script = Path(folder) / "snippet.R"
            script.write_text(code, encoding="utf-8")
            return self._variables(replace(self._experiment(script), workdir=self.test_folder), given, code)

    def _experiment(self, script: Path) -> Experiment:
        experiment = experiment_from({"r": str(script), "python": "none"}, script.name, self.root)
        return replace(experiment, recording=recordings_folder(self.root) / "run_r")

    def _variables(self, experiment: Experiment, given: Mapping[str, Value], code: str | None) -> RVariables:
        __tracebackhide__ = True
        job = r_job(experiment, self.records, (given,))
        job = replace(job, script=replace(job.script, label=experiment.name))
        source = _keyed(source_of(experiment, job), given, code)
        if self.replays:
            return RVariables(load(source)[0])
        declared = source.declared_digests()
        with Pool() as pool:
            traces = pool.submit(job).result()
        if self.records:
            save(source, declared, traces)
        return RVariables(traces[0])


def _keyed(source: Source, given: Mapping[str, Value], code: str | None) -> Source:
    """Named by all that R is given, so that a test can replay only the answer to its own question."""
    encoder = Encoder()
    inputs = json.dumps({name: encoder.value(value) for name, value in given.items()}, sort_keys=True)
    settings = {**source.settings, "inputs": digest(inputs.encode())}
    if code is not None:
        source, settings["r"] = replace(source, declared=()), code
    key = digest(json.dumps(settings, sort_keys=True).encode())[:20]
    name = f"{source.name} with these inputs"
    return replace(
        source, name=name, folder=source.folder / key, settings=settings, command="pytest --rparity-record"
    )
