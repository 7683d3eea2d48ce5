"""Writes every report of a run into one folder."""

import re
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path

from rparity.report.figures import Drawing, draw_figures
from rparity.report.html import render_html
from rparity.report.json_result import render_json
from rparity.report.junit import render_junit
from rparity.report.markdown import render_markdown
from rparity.result import Result

_FIGURES = "figures"


def write_reports(result: Result, folder: Path) -> None:
    """Write parity.md with its figures, parity.html, parity.json and junit.xml."""
    drawings = [draw_figures(experiment) for experiment in result.experiments]
    _remove_our_figures(folder / _FIGURES)
    links = [
        _write_figures(experiment.name, own, folder / _FIGURES)
        for experiment, own in zip(result.experiments, drawings, strict=True)
    ]
    _write(folder / "parity.md", render_markdown(result, links))
    _write(folder / "parity.html", render_html(result, drawings))
    _write(folder / "parity.json", render_json(result))
    _write(folder / "junit.xml", render_junit(result))


def _signature(path: Path) -> str:
    """The first line of a figure of ours. It names the file, so a copy that the user keeps is not ours."""
    return f"<!-- rparity wrote {path.name} and replaces it on each run. -->"


def _remove_our_figures(folder: Path) -> None:
    for path in list(folder.glob("*.svg")):
        if path.is_file() and _is_signed(path):
            path.unlink()


def _is_signed(path: Path) -> bool:
    signature = _signature(path).encode(errors="replace")
    try:
        with path.open("rb") as file:
            return file.read(len(signature)) == signature
    except PermissionError:
        return False


def _write_figures(experiment: str, drawings: Sequence[Drawing], folder: Path) -> dict[str, str]:
    links = {}
    for drawing in drawings:
        path = _free_path(folder, f"{experiment} {drawing.title}")
        _write(path, f"{_signature(path)}\n{drawing.svg}")
        links[f"{_FIGURES}/{path.name}"] = drawing.description
    return links


def _free_path(folder: Path, title: str) -> Path:
    """A name that is safe in any file system and link, and that no file has."""
    stem = "-".join(re.findall("[a-z0-9_]+", title.lower()))[:100].rstrip("-") or "figure"
    names = chain([f"{stem}.svg"], (f"{stem}-{number}.svg" for number in count(2)))
    return next(path for name in names if not ((path := folder / name).exists() or path.is_symlink()))


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
