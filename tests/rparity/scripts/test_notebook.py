import re

import pytest

from pairs import notebook
from rparity.errors import ParityError
from rparity.scripts.kernel import BUILTINS, CannotRun
from rparity.scripts.loading import load_script


def load(project, *cells, kernel="python"):
    return load_script(project.write("a.ipynb", notebook(*cells, kernel=kernel)), "a.ipynb", "Python")


def x_after(project, *cells):
    variables = dict(BUILTINS)
    exec(load(project, *cells).code, variables)
    return variables["x"]


@pytest.mark.parametrize(
    ("cells", "x"),
    [
        (["%matplotlib inline\n%load_ext autoreload\n!pip install -q 'a>=1' > /dev/null\nx = 1"], 1),
        (["x = (7\n% 4)", "x = x \\\n%2"], 1),
        (["x = '''\n%cd a\n!rm b'''"], "\n%cd a\n!rm b"),
        (["x = (1\n!= 2)"], True),
        (["%%time\nx = 1", "%time x += 1", "x = %time x + 1"], 3),
        (["x = 1", "%%timeit\nx = 2", "%timeit x = 3", "%%html\n<p>it's</p>", "len?", "pip install a"], 1),
        (["  x = 1\n  if x:\n      !ls -l | head\n      x = 2"], 2),
        (["x = 1", "from __future__ import annotations\ndef f(a: Unknown): ..."], 1),
        (["from IPython.display import display, Markdown as M  # to show\nx = M('a')\ndisplay(x)"], "a"),
        (["x = 'colab' in str(get_ipython())\nif x:\n    !wget data"], False),
        (
            ["%cd data", "%%writefile a.txt\n1,2", "with open('../data/a.txt') as f:\n    x = f.read()"],
            "1,2\n",
        ),
        (["%env RPARITY_TEST=a b", "import os\nx = os.environ.pop('RPARITY_TEST')"], "a b"),
        (["x = 1\n%run data/double.py\nx += 1"], 3),
    ],
)
def test_cells_run_as_under_ipython(project, monkeypatch, cells, x):
    project.write("data/double.py", "x *= 2")
    monkeypatch.chdir(project.folder)
    assert x_after(project, *cells) == x


@pytest.mark.parametrize(
    "cell",
    [
        "!python prepare.py",
        "!echo 1 > data.csv",
        "!pip install a && unzip b",
        "!ls $(make)",
        "files = !ls",
        "%%bash\nmake",
        "%%R\nx <- 1",
        "%store -r x",
        "%cd $folder",
    ],
)
def test_what_the_code_may_need_is_refused_with_its_place(project, cell):
    with pytest.raises(ParityError, match=r"a\.ipynb:cell 3:2: rparity .* the code may need"):
        load(project, "x = 1", "\n" + cell)


def test_a_refusal_in_a_branch_cannot_be_caught(project):
    with pytest.raises(CannotRun):
        x_after(project, "try:\n    !make\nexcept Exception:\n    x = 1")


def test_only_a_cells_last_semicolon_hides_a_value(project):
    script = load(project, "a;\nb", "f(\n1);  # quiet\n\n", "c = ';'  # ;")
    assert [script.position(line).within("a") for line in script.silent] == ["a:cell 3:2"]


def test_tags_are_honoured(project):
    script = load(project, ("a\nb", "raises-exception"), ("c", "skip-execution"), "d")
    lines = script.code.split("\n")
    assert [lines[line - 1] for line in sorted(script.may_fail)] == ["a", "b"]
    assert lines[script.resumes_after(min(script.may_fail)) - 1] == "d"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (notebook("x", kernel="R"), "a.ipynb is a notebook for R, not for Python"),
        ('{\n"cells": [\n<<<<<<< HEAD', "a.ipynb:3: this is not a notebook's JSON"),
        ('{"worksheets": []}', "a.ipynb is not a notebook in format 4"),
        ("[]", "a.ipynb is not a notebook in format 4"),
        (notebook(""), "a.ipynb has no Python code to run"),
    ],
)
def test_a_file_that_is_no_notebook_for_this_side(project, text, message):
    with pytest.raises(ParityError, match=re.escape(message)):
        load_script(project.write("a.ipynb", text), "a.ipynb", "Python")
