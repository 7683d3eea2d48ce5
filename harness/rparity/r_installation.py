"""Finds R, and how to start it, without starting it."""

import importlib.util
import os
import shutil
import sys
from pathlib import Path

from rparity.errors import ParityError
from rparity.system import has_avx512

HOW_TO_GET_R = (
    "Install R 4.2 or later (on Debian or Ubuntu, `apt install r-base-dev`), then rpy2 with "
    '`pip install ".[r]"` in a clone of rparity; `make setup` there does both. '
    "`rparity run --recorded` needs neither."
)


def r_search_path() -> str:
    """A conda environment's R is found even when the environment is not activated."""
    own = Path(sys.prefix) / "bin"
    path = os.environ.get("PATH", os.defpath)
    return f"{own}{os.pathsep}{path}" if (own / "R").exists() else path


def steady_blas() -> dict[str, str]:
    """Variables under which OpenBLAS gives R the same last bits on any x86-64 machine.

    Its AVX-512 code rounds differently. That changes the contrasts of an ordered factor, and so whole trees.
    """
    if "OPENBLAS_CORETYPE" in os.environ or not has_avx512():
        return {}
    return {"OPENBLAS_CORETYPE": "Haswell"}


def require_r() -> None:
    home = os.environ.get("R_HOME")
    if home and not shutil.which("Rscript", path=Path(home) / "bin"):
        raise ParityError(f"R_HOME is {home}, and there is no R there. {HOW_TO_GET_R}")
    if not home and not shutil.which("R", path=r_search_path()):
        raise ParityError(f"R is not installed, or not on the PATH. {HOW_TO_GET_R}")
    if importlib.util.find_spec("rpy2") is None:
        raise ParityError(f"rpy2, which runs R, is not installed. {HOW_TO_GET_R}")
