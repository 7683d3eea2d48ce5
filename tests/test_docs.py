"""Runs what the manual shows.

In each page, in order: a block with `title="FILE"` is saved as that file, any other Python block is run, and
each `$ command` of a console block must print the lines under it. "..." stands for any text.
"""

import re
import shutil
import subprocess
import tomllib

import pytest

from pairs import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r'^(```+)(\w+)(?: title="(.+?)")?\n(.*?)^\1', re.MULTILINE | re.DOTALL)


def page_id(page):
    return str(page.relative_to(ROOT))


def run_console(session, folder):
    for command, expected in re.findall(r"^\$ (.+)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        done = subprocess.run(
            command, shell=True, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        pattern = ".*".join(map(re.escape, expected.strip().split("...")))
        assert re.fullmatch(pattern, done.stdout.strip(), re.DOTALL), f"$ {command}\n{done.stdout}"


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=page_id)
def test_the_examples_run_as_shown(page, project, monkeypatch):
    monkeypatch.chdir(project.folder)
    for folder in ("data", "examples"):
        shutil.copytree(ROOT / folder, project.folder / folder)
    namespace = {}
    for _, language, title, text in BLOCK.findall(page.read_text()):
        if title:
            project.write(title, text)
        elif language == "python":
            exec(compile(text, page_id(page), "exec"), namespace)
        elif language == "console":
            run_console(text, project.folder)
        elif language == "toml":
            tomllib.loads(text)


@pytest.mark.parametrize("page", PAGES, ids=page_id)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_shows_what_a_run_gives(project):
    outcome = project.rparity("run", "simulated_ensembles", "--recorded", "--config", ROOT / "rparity.toml")
    published = [value for value in outcome.values.values() if value["reference"]]
    rows = re.findall(r"^\|.*?\| ([\d.]+) \| ([\d.]+) \| ([\d.]+) \|", PAGES[0].read_text(), re.MULTILINE)
    assert len(rows) == 10
    assert rows == [(each["reference"], f"{each['r']:.10g}", f"{each['python']:.10g}") for each in published]
