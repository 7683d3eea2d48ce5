"""What a recording depends on, and whether any of it has changed."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rparity.config.model import Experiment
from rparity.errors import ParityError
from rparity.files import ABSENT, current_digest, file_digest, relative_path
from rparity.values import OWN_MODELS
from rparity.workers.job import Job

# R and its packages consult these on their own. They describe the machine, which a gate need not share.
_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr/lib", "/usr/share/zoneinfo", sys.prefix)


@dataclass(frozen=True)
class Source:
    name: str
    root: Path
    folder: Path  # where the recording lives
    settings: Mapping[str, Any]  # all that shapes R's trace, as JSON
    declared: Sequence[Path]  # files and folders that count whether or not R was seen to read them
    command: str  # what makes the recording afresh

    def declared_digests(self) -> dict[str, str]:
        """Taken before R runs, so that an edit during a long run leaves the recording stale."""
        files: list[Path] = []
        for path in self.declared:
            if not path.exists():
                raise ParityError(f"{self.key(path)}, which {self.name} depends on, does not exist.")
            files += sorted(each for each in path.rglob("*") if each.is_file()) if path.is_dir() else [path]
        return {self.key(path): file_digest(path) for path in files}

    def watched_digests(self, seen: Mapping[Path, str]) -> dict[str, str]:
        ignored = [folder for folder in _SYSTEM if not self.root.resolve().is_relative_to(folder)]
        return {
            self.key(path): digest
            for path, digest in seen.items()
            if not any(map(path.is_relative_to, ignored))
        }

    def key(self, path: Path) -> str:
        """A path that still holds when the checkout moves. `..` stays, since it may follow a link."""
        for root in (self.root, self.root.resolve()):
            if path.is_relative_to(root):
                return path.relative_to(root).as_posix()
        shared = os.path.commonpath([path, self.root.resolve()])
        return (
            str(path) if shared in ("/", tempfile.gettempdir()) else relative_path(path, self.root.resolve())
        )

    def changes(
        self, files: Mapping[str, str], variables: Mapping[str, str], settings: Mapping[str, Any]
    ) -> Iterable[str]:
        for key, digest in files.items():
            if (now := current_digest(self.root / key)) != digest:
                change = "is gone" if now == ABSENT else "is new" if digest == ABSENT else "has changed"
                yield f"{key} {change}"
        for name, digest in variables.items():
            if variable_digest(name) != digest:
                yield f"the environment variable {name} has changed"
        if all(path.exists() for path in self.declared):
            yield from (f"{key} is new" for key in self.declared_digests() if key not in files)
        for key in sorted({*settings, *self.settings}):
            if settings.get(key) != self.settings.get(key):
                yield f"the setting `{key}` has changed"


def variable_digest(name: str) -> str:
    """The value may be a secret, so only a digest that is slow to guess is stored."""
    if name not in os.environ:
        return ABSENT
    return hashlib.pbkdf2_hmac("sha256", os.fsencode(os.environ[name]), os.fsencode(name), 50_000).hex()


def source_of(experiment: Experiment, job: Job) -> Source:
    assert experiment.recording is not None
    settings = {
        "r": relative_path(job.script.path, experiment.root),
        "workdir": relative_path(job.workdir, experiment.root),
        "values": sorted(selector.key for selector in job.selectors) or "all",
        "inputs": sorted(relative_path(path, experiment.root) for path in experiment.inputs),
        "sample_kind": job.sample_kind,
        "collation": job.collation,
        "seeds": job.runs,
        "hold_seeds": job.hold_seeds,
        **({"same_draws": True} if job.logs_draws else {}),
    }
    own_models = experiment.root.glob(f"{OWN_MODELS}.R")
    declared = (job.script.path, *job.script.includes, *own_models, *experiment.inputs)
    command = f"rparity record {experiment.name}"
    return Source(experiment.name, experiment.root, experiment.recording, settings, declared, command)
