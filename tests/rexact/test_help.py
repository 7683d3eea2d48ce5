"""Every public function can be learnt from `help()`."""

import doctest
import inspect
import re

import matplotlib
import pytest

import rexact as R

FUNCTIONS = {name: value for name in R.__all__ if inspect.isfunction(value := getattr(R, name))}


def sections(function):
    """The parts of a numpydoc docstring, by heading."""
    parts = re.split(r"^(\w+)\n-{3,}\n", inspect.getdoc(function) or "", flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_docstring_explains_each_parameter_and_the_result(name):
    parts, signature = sections(FUNCTIONS[name]), inspect.signature(FUNCTIONS[name])
    entries = re.findall(r"^(\S[^:\n]*)(?::.*)?\n    \S", parts.get("Parameters", ""), re.MULTILINE)
    explained = [each.strip(" *") for entry in entries for each in entry.split(",")]
    assert sorted(explained) == sorted(signature.parameters)
    assert "Returns" in parts or signature.return_annotation is None


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_runs_and_shows_what_it_says(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    example = doctest.DocTestParser().get_doctest(sections(FUNCTIONS[name])["Examples"], {}, name, None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(example)
    assert outcome.failed == 0
    assert any(f"{name}(" in step.source for step in example.examples)
    assert any(step.want for step in example.examples)
