"""Compiled kernels on disk, each in a file named after everything that went into it.

numba's own cache goes by a file's path and time, and misses an edit to a function in another file. A name
made from content cannot be stale, and stays right when the file is copied to another machine.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding

from rexact.compilation.signatures import Signature, describe
from rexact.compilation.targets import Target, portable_target
from rexact.progress import on_terminal

BUILT_AHEAD = Path(__file__).parent / "built"

_LAYOUT = 2  # of a file, as `serialised` writes it
_NEWEST_TESTED_NUMBA = (0, 68)
# Tested, so that a wheel from the locked environment serves the numba that pip installs.
_SHARES_KERNELS_WITH = {"0.68.1": "0.68.0"}
_SECONDS_KEPT = 30 * 24 * 3600


def user_folder() -> Path:
    """Where kernels that were not built ahead are kept. Raises RuntimeError for a user with no home."""
    return Path(
        numba.config.CACHE_DIR or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "rexact"
    )


def stored(name: str) -> Iterator[bytes]:
    """The content of each file of this name."""
    with contextlib.suppress(OSError):
        yield (BUILT_AHEAD / name).read_bytes()
    with contextlib.suppress(OSError, RuntimeError):
        yield (user_folder() / name).read_bytes()


def serialised(compiled: Any) -> bytes:
    from numba.core import serialize

    if compiled.library.has_dynamic_globals:
        raise ValueError(f"{compiled.fndesc.qualname} holds addresses that are valid only in this process.")
    module = compiled.library._get_module_for_linking()
    symbols = [each.name for each in (*module.functions, *module.global_variables) if not each.is_declaration]
    return bytes(serialize.dumps((symbols, compiled._reduce())))


def write_atomically(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(content)
        draft.replace(path)


def _rebuilt(payload: bytes, context: Any) -> Any:
    from numba.core.compiler import CompileResult
    from numba.core.runtime import rtsys

    symbols, ((name, kind, (machine_code, bitcode)), *facts) = pickle.loads(payload)
    if numba.version_info.short > _NEWEST_TESTED_NUMBA:
        context.refresh()  # numba's own way, which loads the whole compiler and takes twice as long
        return CompileResult._rebuild(context, (name, kind, (machine_code, bitcode)), *facts)
    rtsys.initialize(context)
    # Reading the bitcode is most of the time to load, and only a caller that has to compile needs it.
    context.codegen()._engine._defined_symbols.update(symbols)
    nothing = binding.parse_assembly("").as_bitcode()
    compiled = CompileResult._rebuild(context, (name, kind, (machine_code, nothing)), *facts)
    compiled.library._get_module_for_linking = functools.cache(lambda: binding.parse_bitcode(bitcode))
    return compiled


@functools.cache
def _say_once_that_it_compiles() -> None:
    if on_terminal():
        print(
            "rexact: compiling for this machine, which can take a minute. Later runs reuse the result.\n"
            "        `python -m rexact.build` compiles everything ahead.",
            file=sys.stderr,
            flush=True,
        )


class KernelCache:
    """Stands in for the cache of numba's dispatcher.

    It relies on parts of numba that are not public. Whatever goes wrong there, or with a file, costs only
    the time to compile.
    """

    cache_path = None

    def __init__(self, name: str, digest: str) -> None:
        self._name, self._digest = name, digest

    def file_name(self, signature: Signature, target: Target) -> str:
        release = _SHARES_KERNELS_WITH.get(numba.__version__, numba.__version__)
        versions = sys.implementation.cache_tag, getattr(sys, "abiflags", ""), release
        options = bool(numba.config.BOUNDSCHECK), int(numba.config.OPT)
        key = repr((_LAYOUT, self._digest, versions, options, target.key(), list(map(describe, signature))))
        return f"{self._name}-{hashlib.sha256(key.encode()).hexdigest()[:24]}.nbc"

    def load_overload(self, signature: Signature, context: Any) -> Any:
        with contextlib.suppress(Exception):
            native = Target(*context.codegen().magic_tuple())
            for target in filter(None, (native, portable_target(native))):
                for payload in stored(self.file_name(signature, target)):
                    with contextlib.suppress(Exception):
                        return _rebuilt(payload, context)
        _say_once_that_it_compiles()
        return None

    def save_overload(self, signature: Signature, compiled: Any) -> None:
        with contextlib.suppress(Exception):
            self.keep(
                self.file_name(signature, Target(*compiled.codegen.magic_tuple())), serialised(compiled)
            )

    def keep(self, name: str, payload: bytes) -> None:
        """In the user's folder, if it can be written, from which this kernel's old versions go."""
        with contextlib.suppress(OSError, RuntimeError):
            write_atomically(user_folder() / name, payload)
            for path in user_folder().glob(f"{self._name}-*.nbc"):
                if time.time() - path.stat().st_mtime > _SECONDS_KEPT:
                    path.unlink()
