import os
import sys

import pytest

from pairs import Project
from rparity.r_installation import steady_blas

# The R in this process shares numpy's BLAS, so this must come before anything imports numpy.
os.environ.update(steady_blas())


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    return Project(folder)


@pytest.fixture(autouse=True)
def only_declared_signatures():
    """Any other call of a kernel is not built ahead, and would keep a user waiting."""
    yield
    if dispatchers := sys.modules.get("rexact.compilation.dispatchers"):
        calls = dispatchers.undeclared_calls.copy()
        dispatchers.undeclared_calls.clear()
        assert calls == []
