import os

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
