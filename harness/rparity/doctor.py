"""`rparity doctor`: tries the set-up as a real run would, and says what it lacks."""

import platform
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rparity.config.experiments import Entry, load_entries
from rparity.config.functions import Function, Location
from rparity.config.model import Experiment
from rparity.errors import ParityError
from rparity.files import shown_path
from rparity.r_libraries import library_variables, locked_versions, renv_project
from rparity.running.environment import Environment, versions_of
from rparity.running.process import Worker
from rparity.scripts.loading import load_script
from rparity.scripts.packages import r_packages_in
from rparity.scripts.working_directory import working_directory
from rparity.workers.r.startup import installation


class Diagnosis(NamedTuple):
    is_fine: bool
    text: str


class _Needs(NamedTuple):
    """Of the scripts that see the same R libraries."""

    environment: Environment
    packages: set[str]


def examine(config: Path) -> Iterator[Diagnosis]:
    return iter(dict.fromkeys(_findings(config)))


def _findings(config: Path) -> Iterator[Diagnosis]:
    yield Diagnosis(True, f"Python {platform.python_version()}")
    needs: dict[str, _Needs] = {}
    if config.exists():
        yield from _tried(partial(_examine_config, config, needs))
    for each in needs.values() or [_Needs(Environment((config.parent,)), set())]:
        yield from _tried(partial(_examine_r, *each))


def _tried(examination: Callable[[], Iterable[Diagnosis]]) -> Iterator[Diagnosis]:
    try:
        yield from examination()
    except ParityError as error:
        yield Diagnosis(False, str(error))


def _examine_config(config: Path, needs: dict[str, _Needs]) -> Iterator[Diagnosis]:
    entries = load_entries(config)
    for entry in entries:
        for path in (*filter(None, (_file_of(entry.r), _file_of(entry.python))), *entry.inputs):
            if not path.exists():
                yield Diagnosis(False, f"{shown_path(path, entry.root)}, which {entry.name} names")
        for examination in (partial(_note_needs, entry, needs), partial(_examine_port, entry)):
            yield from _tried(examination)
    if entries:
        functions = sum(isinstance(entry, Function) for entry in entries)
        probed = f" and {functions} function(s)" if functions else ""
        yield Diagnosis(True, f"{config}, with {len(entries) - functions} experiment(s){probed}")


def _file_of(side: Path | Location) -> Path | None:
    home = side.home if isinstance(side, Location) else side
    return home if isinstance(home, Path) else None


def _note_needs(entry: Entry, needs: dict[str, _Needs]) -> list[Diagnosis]:
    folders: tuple[Path, ...] = (entry.root,)
    code = "\n".join([entry.r.text, *entry.calls]) if isinstance(entry, Function) else ""
    if (path := _file_of(entry.r)) and path.exists():
        script = load_script(path, shown_path(path, entry.root), "R")
        workdir = entry.root if isinstance(entry, Function) else entry.workdir
        folders = (path.parent, workdir or working_directory(script, entry.root))
        code += f"\n{script.code}"
    _, packages = needs.setdefault(str(library_variables(folders)), _Needs(Environment(folders), set()))
    packages.update(r_packages_in(code))
    return []


def _examine_port(entry: Entry) -> Iterator[Diagnosis]:
    if (path := _file_of(entry.python)) and path.exists():
        load_script(path, shown_path(path, entry.root), "Python")
    if interpreter := entry.interpreter:
        versions = " and ".join(f"{name} {version}" for name, version in versions_of(interpreter).items())
        yield Diagnosis(True, f"the interpreter {shown_path(interpreter, entry.root)}, with {versions}")


def _examine_r(environment: Environment, packages: set[str]) -> Iterator[Diagnosis]:
    with Worker("R", environment=environment) as worker:
        found = worker.ask(installation, Experiment.timeout)
    yield Diagnosis(True, f"R {found.version} ({found.platform}), through rpy2 in its {found.rpy2_mode} mode")
    locked: dict[str, str] = {}
    if project := renv_project(environment.folders):
        yield Diagnosis(True, f"the renv project in {project}")
        locked = locked_versions(project)
    else:
        for name, paths in library_variables(environment.folders).items():
            yield Diagnosis(True, f"{name} is {paths}")
    for package in sorted(packages):
        version = found.packages.get(package)
        if package in locked and version != locked[package]:
            here = f", not {version}" if version else ""
            yield Diagnosis(
                False, f"the R package {package} {locked[package]}{here}. In R, run renv::restore()."
            )
        elif version:
            yield Diagnosis(True, f"the R package {package} {version}")
        else:
            yield Diagnosis(False, f'the R package {package}. In R, run install.packages("{package}").')
