"""Writes a pair of scripts and runs the command line on it, as a user would."""

import contextlib
import io
import json
import shutil
import textwrap
from dataclasses import dataclass
from pathlib import Path

from rparity.cli import main

ROOT = Path(__file__).parent.parent


def copy_project(folder):
    """Our experiments, as a user's project: the scripts, their data, their settings and their recordings."""
    for part in ("r_scripts", "python_impl/ports", "data", "reports/recordings"):
        shutil.copytree(ROOT / part, folder / part)
    for config in ROOT.glob("rparity*.toml"):
        shutil.copy(config, folder)


def notebook(*cells, kernel="python"):
    """A heading, then a code cell for each source or (source, tag), with a stored output that is wrong."""
    stale = [{"output_type": "stream", "name": "stdout", "text": ["123.456"]}]
    made = [{"cell_type": "markdown", "metadata": {}, "source": ["# Title"]}]
    for source, *tags in ((cell,) if isinstance(cell, str) else cell for cell in cells):
        lines = source.splitlines(keepends=True)
        made.append({"cell_type": "code", "metadata": {"tags": tags}, "source": lines, "outputs": stale})
    return json.dumps({"nbformat": 4, "metadata": {"kernelspec": {"language": kernel}}, "cells": made})


@dataclass
class Outcome:
    status: int
    text: str
    result: dict | None

    @property
    def experiment(self):
        return self.result["experiments"][0]

    @property
    def values(self):
        return {value["name"]: value for value in self.experiment["values"]}

    @property
    def verdicts(self):
        return {name: value["verdict"] for name, value in self.values.items()}

    @property
    def not_compared(self):
        return {entry["name"]: entry["why"] for entry in self.experiment["not_compared"]}


class Project:
    """A folder in which commands run."""

    def __init__(self, folder):
        self.folder = folder
        self._json = folder.parent / f"{folder.name}.json"

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
        return path

    def edit(self, name, old, new):
        """Replaces the first `old`."""
        content = (self.folder / name).read_bytes()
        assert old.encode() in content
        self.write(name, content.replace(old.encode(), new.encode(), 1))

    def rparity(self, *arguments):
        judges = arguments[0] in ("check", "run", "probe", "bench")
        self._json.unlink(missing_ok=True)
        output = io.StringIO()
        with (
            contextlib.chdir(self.folder),
            contextlib.redirect_stdout(output),
            contextlib.redirect_stderr(output),
        ):
            status = main([*map(str, arguments), *(["--json", str(self._json)] if judges else [])])
        assert "rparity itself failed" not in output.getvalue(), output.getvalue()
        return Outcome(status, output.getvalue(), json.loads(self._json.read_text()) if judges else None)

    def pair(self, r, python):
        self.write("original.R", r)
        self.write("port.py", python)

    def check(self, r, python, *options):
        self.pair(r, python)
        return self.rparity("check", "original.R", "port.py", *options)

    def experiment(self, r, python, settings=""):
        """An experiment named demo."""
        self.pair(r, python)
        entry = '[experiments.demo]\nr = "original.R"\npython = "port.py"\n'
        self.write("rparity.toml", entry + textwrap.dedent(settings))

    def statuses(self, r, *ports):
        """Through the gate, which has the power of a live run and needs R only once."""
        self.experiment(r, "")
        recorded = self.rparity("record")
        assert recorded.status == 0, recorded.text
        outcomes = []
        for text in ports:
            self.write("port.py", text)
            outcomes.append(self.rparity("run", "--recorded"))
        return [each.status for each in outcomes], "\n\n".join(each.text for each in outcomes)

    def run(self, r, python, settings=""):
        self.experiment(r, python, settings)
        return self.rparity("run")
