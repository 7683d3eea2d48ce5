"""A port in an environment of its own. tests/install tries the oldest and the newest."""

import sys
import sysconfig
import venv
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def environment(project, monkeypatch):
    """Its folder of packages, which is empty."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv.create(project.folder / "env", symlinks=True)
    return Path(sysconfig.get_path("purelib", "venv", {"base": project.folder / "env"}))


def test_the_port_sees_its_own_packages_and_no_others(project, environment, monkeypatch):
    (environment / "numpy").symlink_to(Path(np.__file__).parent)
    (environment / "own.py").write_text("third = 1 / 3")
    port = """
        import importlib.util, own
        assert not any(map(importlib.util.find_spec, ["numba", "rexact", "pandas"]))
        x = own.third * given
    """
    project.pair("given <- c(1.5, 2.25)\nx <- given / 3", port)
    assert project.rparity("init", "original.R", "port.py", "--python", "env", "--use-r", "given").status == 0
    monkeypatch.setenv("PYTHONPATH", str(Path(sys.modules["rparity"].__file__).parent.parent))
    assert f"the interpreter env, with Python 3.{sys.version_info.minor}" in project.rparity("doctor").text
    monkeypatch.delenv("PYTHONPATH")
    outcome = project.rparity("run")
    assert outcome.status == 0, outcome.text


@pytest.mark.parametrize(
    ("numpy", "interpreter", "words"),
    [
        ("", "absent", "is neither a program nor a Python environment"),
        ("raise ImportError('broken')", "env/bin/python", "has no working numpy (ImportError: broken)"),
        ("__version__ = '1.19.5'", "env", "has numpy 1.19.5. A port's environment needs numpy 1.21 or later"),
    ],
)
def test_an_environment_that_will_not_do_is_named(project, environment, numpy, interpreter, words):
    (environment / "numpy.py").write_text(numpy)
    outcome = project.check("x <- 1", "x = 1", "--python", interpreter)
    assert (outcome.status, words in outcome.text) == (2, True), outcome.text
