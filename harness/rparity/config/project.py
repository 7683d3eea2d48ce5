"""What a report is about: the `[project]` table of rparity.toml, and the commit."""

import subprocess
import tomllib
from pathlib import Path

from rparity.config.table import TomlTable
from rparity.files import read_text
from rparity.result import Project


def read_project(top: TomlTable, root: Path) -> Project:
    table = top.table("project", ("name", "description"))
    return Project(table.text("name", root.name), table.text("description", "").strip())


def project_of(config: Path | None, reports: Path) -> Project:
    """Changes within `reports` are the last run's own, and do not count."""
    root = config.absolute().parent if config else Path.cwd()
    project = read_project(TomlTable(tomllib.loads(read_text(config)) if config else {}, ""), root)
    commit = _git(root, "rev-parse", "--short", "HEAD")
    changed = _git(root, "diff", "--name-only", "--relative", "-z", "HEAD").split("\0")
    is_changed = any(
        not (root / name).resolve().is_relative_to(reports.resolve()) for name in changed if name
    )
    return Project(project.name, project.description, commit, is_changed)


def _git(folder: Path, *arguments: str) -> str:
    """Empty outside a repository, or without git."""
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return ""
    return done.stdout.decode(errors="replace").strip()
