"""Finds a project's own R packages. R starts without its start-up files, which would have found them."""

import glob
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from rparity.errors import ParityError
from rparity.files import read_text

_ASSIGNMENT = re.compile(r"""^\s*(R_LIBS\w*|RENV_PATHS_LIBRARY)\s*=\s*(["']?)(.*?)\2\s*$""", re.MULTILINE)
_VARIABLE = re.compile(r"\$\{(\w+)(?::?-([^}]*))?\}")
_DEFAULT_USER_LIBRARY = "%U"


def renv_project(folders: Sequence[Path]) -> Path | None:
    return _nearest(folders, "renv/activate.R")


def locked_versions(project: Path) -> dict[str, str]:
    if not (lock := project / "renv.lock").is_file():
        return {}
    try:
        return {name: entry["Version"] for name, entry in json.loads(read_text(lock))["Packages"].items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ParityError(f"{lock} cannot be read: {error!r}") from None


def library_variables(folders: Sequence[Path]) -> dict[str, str]:
    """R_LIBS and its like for code in `folders`, with paths that hold wherever R is started."""
    settings = {name: (text, Path.cwd()) for name, text in os.environ.items()} | _from_renviron(folders)
    variables = {
        name: os.pathsep.join(_absolute(path, base) for path in text.split(os.pathsep) if path)
        for name, (text, base) in settings.items()
        if name in ("R_LIBS", "R_LIBS_USER", "R_LIBS_SITE") and text != "NULL"
    }
    if project := renv_project(folders):
        library = _absolute(settings.get("RENV_PATHS_LIBRARY", ("renv/library",))[0], project)
        # R fills in its version and platform. From R 4.4, renv adds a folder for the operating system.
        own = [f"{library}/*/R-%v/%p", f"{library}/R-%v/%p"]
        variables["R_LIBS_USER"] = os.pathsep.join(
            [*own, variables.get("R_LIBS_USER") or _DEFAULT_USER_LIBRARY]
        )
    return variables


def _from_renviron(folders: Sequence[Path]) -> dict[str, tuple[str, Path]]:
    """Those in the project's file, or else in the user's, with the folder that they start from."""
    base = _nearest(folders, ".Renviron") or Path(os.path.expanduser("~"))  # noqa: PTH111 (never raises)
    if not os.access(path := base / ".Renviron", os.R_OK):
        return {}
    text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    return {
        name: (_VARIABLE.sub(lambda use: os.environ.get(use[1]) or use[2] or "", setting), base)
        for name, _, setting in _ASSIGNMENT.findall(text)
    }


def _absolute(path: str, base: Path) -> str:
    """R expands ~, wildcards, and specifiers such as %U."""
    return path if path[:1] in ("~", "%") else str(Path(glob.escape(str(base)), path))


def _nearest(folders: Sequence[Path], name: str) -> Path | None:
    above = (each for folder in map(Path.absolute, folders) for each in (folder, *folder.parents))
    return next((each for each in above if os.path.isfile(each / name)), None)  # noqa: PTH113
