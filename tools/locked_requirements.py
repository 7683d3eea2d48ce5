"""Prints, for pip, the versions that pixi.lock has of the project's dependencies and of any others named."""

import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def pinned(name: str, lock: str) -> str:
    """conda-forge has matplotlib without its GUI as matplotlib-base."""
    (version,) = set(re.findall(rf"/{re.escape(name)}(?:-base)?-(\d[^-]*)-[^-/]+$", lock, re.MULTILINE))
    return f"{name}=={version}"


if __name__ == "__main__":
    requirements = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    lock = (ROOT / "pixi.lock").read_text("utf-8")
    for requirement in (*requirements, "llvmlite", "hatchling", *sys.argv[1:]):
        print(pinned(re.split(r"[^\w.-]", requirement)[0], lock))
