"""Compiled kernels on disk, each in a file named after everything that went into it.

numba's own cache goes by a file's path and time, and misses an edit to a function in another file. A name
made from content cannot be stale, and stays right when the file is copied to another machine.
"""

import contextlib
import hashlib
import os
import pickle
import sys
import tempfile
from pathlib import Path
from typing import Any

import numba
from numba.core import compiler, serialize
from numba.core.runtime import rtsys

from rexact.compilation.signatures import Signature, describe

BUILT_AHEAD = Path(__file__).parent / "built"


def user_folder() -> Path:
    """Where kernels that were not built ahead are kept."""
    home_cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 (never raises)
    return Path(numba.config.CACHE_DIR or home_cache, "rexact")


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(content)
        draft.replace(path)


class KernelCache:
    """Stands in for the cache of numba's dispatcher."""

    cache_path = None

    def __init__(self, name: str, digest: str) -> None:
        self._name, self._digest = name, digest

    def file_name(self, signature: Signature, target: object) -> str:
        versions = sys.implementation.cache_tag, getattr(sys, "abiflags", ""), numba.__version__
        options = bool(numba.config.BOUNDSCHECK), int(numba.config.OPT)
        key = repr((self._digest, versions, options, target, list(map(describe, signature))))
        return f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:24]}.nbc"

    def load_overload(self, signature: Signature, context: Any) -> Any:
        name = self.file_name(signature, context.codegen().magic_tuple())
        for folder in (BUILT_AHEAD, user_folder()):
            with contextlib.suppress(OSError):
                payload = (folder / name).read_bytes()
                # numba would first load its whole compiler. Compiled code needs only the runtime.
                rtsys.initialize(context)
                return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
        return None

    def save_overload(self, signature: Signature, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold only in this process
            return
        path = user_folder() / self.file_name(signature, compiled.codegen.magic_tuple())
        with contextlib.suppress(OSError):  # with nowhere to write, each process compiles for itself
            write_atomically(path, serialize.dumps(compiled._reduce()))
