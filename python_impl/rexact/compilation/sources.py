"""A digest of all the source that a module of kernels can reach."""

import hashlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Parsing every file would add a tenth to the start of a short script.
_IMPORT = re.compile(
    r"^(?:from (rexact\.kernels[\w.]*) import (\([^)]*\)|.*)|import (rexact\.kernels[\w.]*))", re.MULTILINE
)

_digests: dict[str, tuple[object, str]] = {}


def imported_names(source: str) -> Iterator[str]:
    """The dotted names under `rexact.kernels` that a source imports. Not all of them are modules."""
    for package, members, module in _IMPORT.findall(source):
        yield package or module
        yield from (f"{package}.{member}" for member in re.findall(r"\w+", members))


def source_digest(name: str) -> str:
    """Of a module and whatever it imports. Ask while it loads, since its file may be edited later."""
    module = sys.modules[name]
    # Reloading a module gives it a new spec.
    if name not in _digests or _digests[name][0] is not module.__spec__:
        source = Path(str(module.__file__)).read_text(encoding="utf-8")
        imported = [source_digest(each) for each in imported_names(source) if each in sys.modules]
        _digests[name] = module.__spec__, hashlib.sha256("\0".join([source, *imported]).encode()).hexdigest()
    return _digests[name][1]
