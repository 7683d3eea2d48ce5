"""Finds the folder that a script expects to be run in."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from rparity.scripts.model import Script

_LITERAL = r"""(?:"[^"\n]{0,250}"|'[^'\n]{0,250}')"""
# Literals that may be the parts of one path, as in file.path("..", "data") or Path("..") / "data".
_CHAIN = re.compile(rf"\#.*|(?P<base>[,/+]\s*)?(?P<parts>{_LITERAL}(?:(?:\s*,|\)?\s*/)\s*{_LITERAL}){{0,8}})")
_CLIMBS = re.compile(
    r"""dirname\((?:os\.)?(?:getwd|getcwd)\(|(?:cwd\(\)|Path\((?:"\.?"|'\.?')?\)\.\w+\(\))\.parent"""
    r"""|["']\.\.["'/]"""
)


def working_directory(script: Script, root: Path) -> Path:
    """The script's own folder, unless the paths that it quotes fit `root`, or a folder in between, better."""
    own = script.path.parent
    between = [folder for folder in own.parents if folder.is_relative_to(root)]
    code = "\n".join([script.code, *_helpers(script)])
    whole: set[str] = set()  # paths that start at the working directory
    loose: set[str] = set()  # those that may follow another, as in file.path(base, "data")
    for chain in _CHAIN.finditer(code):
        parts = [literal[1:-1] for literal in re.findall(_LITERAL, chain["parts"] or "")]
        paths = {"/".join(parts[:end]) for end in range(1, len(parts) + 1)}
        (loose if chain["base"] else whole).update(paths)
        loose.update(parts)
    # A script that climbs out of its working directory finds those paths under a folder above it.
    if _CLIMBS.search(re.sub(r"(?m)^\s*#.*", "", code)):
        loose.clear()
        folders = {path for path in whole if path.startswith("../")}
    else:
        folders = whole | loose

    def fit(folder: Path) -> list[int]:
        # Files weigh more, because a word in quotes may match a folder by chance.
        evidence = ((os.path.isfile, whole), (os.path.isfile, loose), (os.path.isdir, folders))
        return [sum(exists(folder / path) for path in paths) for exists, paths in evidence]

    return max([own, root, *between], key=fit)


def _helpers(script: Script) -> Iterator[str]:
    """The text of the files beside it that it may source or import."""
    words = set(re.findall(r"\w+", script.code))
    for path in script.path.parent.glob("*.[Rr]" if script.language == "R" else "*.py"):
        if path.stem in words and path != script.path and path.is_file() and os.access(path, os.R_OK):
            yield path.read_text(encoding="utf-8", errors="replace")
