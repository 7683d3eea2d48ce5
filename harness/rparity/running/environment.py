"""How a worker is started: by which Python, and with which variables."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import rparity
from rparity import system
from rparity.errors import ParityError
from rparity.r_installation import r_search_path, steady_blas
from rparity.r_libraries import library_variables
from rparity.scripts.model import LanguageName

OLDEST = {"Python": (3, 10), "numpy": (1, 21)}

# Any Python that may be named can run this.
_VERSIONS = """
import sys
print("Python %d.%d.%d" % sys.version_info[:3])
import numpy
print("numpy " + numpy.__version__)
"""
_LENT_PACKAGE = """\
__path__ = [{folder!r}]
__file__ = {file!r}
with open(__file__, "rb") as _source:
    exec(compile(_source.read(), __file__, "exec"))
"""
_SECONDS_TO_START = 120


@dataclass(frozen=True)
class Environment:
    folders: tuple[Path, ...] = (Path(),)  # the code's: a project's R library is sought from there upwards
    interpreter: Path | None = None  # for the Python side, if not our own

    def command(self, side: LanguageName, scratch: Path) -> list[str]:
        if python := self._other_python(side):
            versions_of(Path(python))  # a worker that cannot start could not say why
        # Before 3.11 there is no -P. The folder that it keeps off the search path is our scratch folder.
        return [
            *([python] if python else [sys.executable, "-P"]),
            "-m",
            "rparity.workers",
            str(scratch),
            side,
        ]

    def variables(self, side: LanguageName, single_threaded: bool, scratch: Path) -> dict[str, str]:
        variables = {**os.environ, "TMPDIR": str(scratch), "PYTHONUTF8": "1", "MPLBACKEND": "Agg"}
        # The worker starts in another folder.
        search = [os.path.abspath(each) for each in variables.get("PYTHONPATH", "").split(os.pathsep) if each]  # noqa: PTH100
        if python := self._other_python(side):
            search.insert(0, str(_lend_rparity(scratch)))
            variables["PATH"] = os.pathsep.join([str(Path(python).parent), *os.get_exec_path()])
        if search:
            variables["PYTHONPATH"] = os.pathsep.join(search)
        if single_threaded:
            variables |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")
        if side == "R":
            variables |= {"PATH": r_search_path(), "LC_ALL": system.UTF_8_LOCALE, "LANGUAGE": "en"}
            variables |= {"R_PROFILE_USER": os.devnull, "R_ENVIRON_USER": os.devnull, "CLI_NO_THREAD": "1"}
            variables |= {"OPENBLAS_NUM_THREADS": "1", **steady_blas()}  # R's last bits depend on both
            variables |= library_variables(self.folders)
        return variables

    def _other_python(self, side: LanguageName) -> str | None:
        if side == "R" or self.interpreter is None:
            return None
        return _program(self.interpreter)


def versions_of(interpreter: Path) -> dict[str, str]:
    """Of Python and numpy there. Raises ParityError unless a port can run in that environment."""
    try:
        done = subprocess.run(
            [_program(interpreter), "-c", _VERSIONS],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            cwd=Path(_program(interpreter)).parent,
            timeout=_SECONDS_TO_START,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ParityError(f"the interpreter {interpreter} does not start: {error}") from None
    lines = (line.partition(" ") for line in done.stdout.splitlines())
    versions = {name: version for name, _, version in lines if name in OLDEST}
    for name, oldest in OLDEST.items():
        needed = f"A port's environment needs {name} {'.'.join(map(str, oldest))} or later."
        if name not in versions:
            cause = done.stderr.strip().rpartition("\n")[2] or "it printed no version"
            raise ParityError(f"the interpreter {interpreter} has no working {name} ({cause}). {needed}")
        if tuple(map(int, versions[name].split(".")[:2])) < oldest:
            raise ParityError(f"the interpreter {interpreter} has {name} {versions[name]}. {needed}")
    return versions


def _program(interpreter: Path) -> str:
    """It may name an environment's folder. Links stay, since a venv's Python is one."""
    within = ("", "bin/python", "Scripts/python", "python")
    found = (shutil.which(interpreter / name) for name in within)
    if (program := next(filter(None, found), None)) is None:
        raise ParityError(f"the interpreter {interpreter} is neither a program nor a Python environment.")
    return str(Path(program).absolute())


def _lend_rparity(scratch: Path) -> Path:
    """A folder from which rparity alone can be imported, and none of the packages installed beside it."""
    package = scratch / "lent" / "rparity"
    package.mkdir(parents=True)
    code = _LENT_PACKAGE.format(folder=str(Path(rparity.__file__).parent), file=rparity.__file__)
    (package / "__init__.py").write_text(code, encoding="utf-8")
    return package.parent
