"""The `run_r` fixture: a script or a few lines of R, run live or replayed."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from rparity.config.experiments import recordings_folder
from rparity.config.model import Experiment
from rparity.errors import ParityError, RecordingError
from rparity.files import shown_path
from rparity.recording.source import Source
from rparity.recording.store import load, save
from rparity.recording.value_codec import Encoder, Json, digest
from rparity.scripts.loading import load_script
from rparity.scripts.packages import r_packages_in
from rparity.scripts.working_directory import working_directory
from rparity.testing import Caller
from rparity.testing.live_r import LiveWorkers
from rparity.testing.outcomes import RVariables, input_of
from rparity.testing.pruning import name_test
from rparity.values.model import Value
from rparity.workers.snippets import Snippet

# All that R is given of a value. A recording's name rests on these alone, and so outlasts other keys.
_GIVEN_KEYS = {
    *("type", "kind", "levels", "ordered", "unit", "zone", "data", "missing", "labels"),
    *("parts", "names", "rows", "row_labels", "why", "refused"),
}


@dataclass(frozen=True)
class Snippets:
    root: Path
    caller: Caller
    replays: bool = False
    records: bool = False
    workers: LiveWorkers = field(default_factory=LiveWorkers)

    def __call__(self, code: str | os.PathLike[str], /, **inputs: object) -> RVariables:
        """A path, or text that ends in ".R", names a script, relative to the test's folder."""
        __tracebackhide__ = True
        values = {name: input_of(thing) for name, thing in inputs.items()}
        path, workdir, file = self.caller.folder / "snippet.R", self.caller.folder, None
        if not isinstance(code, str) or (
            code.endswith((".R", ".r")) and "<-" not in code and "\n" not in code
        ):
            file = path = self.caller.folder / code
            if not path.is_file():
                raise ParityError(f"the R script {shown_path(path, self.root)} does not exist.")
            script = load_script(path, path.name, "R")
            code, workdir = script.code, working_directory(script, self.root)
        packages = tuple(sorted(r_packages_in(code) - {"base", "stats", "utils"}))
        settings = Experiment.sample_kind, Experiment.collation
        lines = code.removeprefix("\ufeff").replace("\r\n", "\n")
        snippet = Snippet(lines, path, workdir, self.root, values, packages, *settings, self.records)
        if not (self.replays or self.records):
            return RVariables(self.workers.run(snippet, Experiment.timeout))
        source = self._source(snippet._replace(code=code), file)
        self.caller.used.append(source.folder.name)
        if self.replays:
            try:
                trace = load(source)[0]
            except RecordingError as error:
                # No `pytest.raises` may take a missing answer for R's error.
                raise pytest.fail.Exception(f"error: {error}", pytrace=False) from None
            return RVariables(trace)
        declared = source.declared_digests()
        trace = self.workers.run(snippet, Experiment.timeout)
        save(source, declared, [trace])
        name_test(source.folder, self.caller.test)
        return RVariables(trace)

    def _source(self, snippet: Snippet, file: Path | None) -> Source:
        """Named by all that R is given, so that a test can replay only the answer to its own question."""
        settings = {
            "r": snippet.code if file is None else self._relative(file),
            "workdir": self._relative(snippet.workdir),
            "values": "all",
            "inputs": _digest_of(snippet.inputs),
            "sample_kind": snippet.sample_kind,
            "collation": snippet.collation,
            "seeds": 1,
            "hold_seeds": 0,
        }
        folder = (
            recordings_folder(self.root)
            / "run_r"
            / digest(json.dumps(settings, sort_keys=True).encode())[:20]
        )
        name = f"{snippet.path.name} with these inputs"
        return Source(name, self.root, folder, settings, (file,) if file else (), "pytest --rparity-record")

    def _relative(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()


def _digest_of(inputs: Mapping[str, Value]) -> str:
    def essence(node: Json) -> Json:
        kept = {key: part for key, part in node.items() if key in _GIVEN_KEYS}
        return kept | ({"parts": list(map(essence, kept["parts"]))} if "parts" in kept else {})

    encoder = Encoder()
    encoded = {name: essence(encoder.value(value)) for name, value in inputs.items()}
    return digest(json.dumps(encoded, sort_keys=True).encode())
