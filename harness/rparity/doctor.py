"""`rparity doctor`: tries the set-up as a real run would, and says what it lacks."""

import platform
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rparity.config.experiments import load_experiments
from rparity.config.model import Experiment
from rparity.errors import ParityError
from rparity.files import read_text, shown_path
from rparity.running.jobs import r_job
from rparity.running.pool import Pool
from rparity.values.to_python import to_python

_PACKAGE_USE = re.compile(
    r"""\b(?:library|require)\(\s*["']?([A-Za-z][\w.]*)["']?\s*\)|\b([A-Za-z][\w.]*)::"""
)


_INSTALLED = """
versions <- installed.packages()[, "Version"]
installed <- versions[unique(names(versions))]
"""


class Finding(NamedTuple):
    is_fine: bool
    text: str


def examine(config: Path) -> Iterator[Finding]:
    yield Finding(True, f"Python {platform.python_version()}")
    packages: set[str] = set()
    try:
        experiments = load_experiments(config) if config.exists() else []
        for experiment in experiments:
            for path in (experiment.r, experiment.python, *experiment.inputs):
                if not path.exists():
                    yield Finding(
                        False, f"{shown_path(path, experiment.root)}, which {experiment.name} names"
                    )
            packages |= _packages_of(experiment.r)
        if experiments:
            yield Finding(True, f"{config}, with {len(experiments)} experiment(s)")
    except ParityError as error:
        yield Finding(False, str(error))
    try:
        yield from _examine_r(sorted(packages))
    except ParityError as error:
        yield Finding(False, str(error))


def _packages_of(script: Path) -> set[str]:
    code = re.sub("#.*", "", read_text(script)) if script.is_file() else ""
    return {attached or prefixed for attached, prefixed in _PACKAGE_USE.findall(code)}


def _examine_r(packages: list[str]) -> Iterator[Finding]:
    with tempfile.TemporaryDirectory() as folder, Pool() as pool:
        script = Path(folder) / "doctor.R"
        script.write_text(_INSTALLED)
        trace = pool.submit(r_job(Experiment("doctor", script.parent, script, script), False)).result()[0]
    yield Finding(True, f"R {trace.versions['R']} ({trace.setting['platform']}), through rpy2")
    installed = dict(to_python(trace.observations["installed"].value))
    for package in packages:
        if package in installed:
            yield Finding(True, f"the R package {package} {installed[package]}")
        else:
            yield Finding(False, f'the R package {package}. In R, run install.packages("{package}").')
