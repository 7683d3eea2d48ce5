"""The two decorators that compile rexact, and a disk cache that is never stale."""

import contextlib
import functools
import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

# Division by zero gives inf or NaN, as in R.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


@functools.cache
def _source_digest(folder: Path) -> str:
    sources = [*sorted(Path(__file__).parent.glob("*.py")), *sorted(folder.glob("*.py"))]
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in sources)).hexdigest()


class _SourceKeyedCache(FunctionCache):  # type: ignore[misc]
    """Names each compiled kernel after every source file that it may call.

    numba's own cache watches only the kernel's file, and numbers its entries, so two processes that
    compile at once can swap them.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._digest = _source_digest(Path(inspect.getfile(function)).parent)

    def _select_file(self, signature: Any, codegen: Any) -> None:
        key = repr((self._digest, numba.config.BOUNDSCHECK, signature, codegen.magic_tuple()))
        name = f"{self._impl.filename_base}-{hashlib.sha256(key.encode()).hexdigest()[:24]}"
        self._cache_file = IndexDataCacheFile(self._cache_path, name, self._digest)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first load its whole compiler, which takes 0.2 s. Compiled code needs only the runtime.
        rtsys.initialize(context)
        self._select_file(signature, context.codegen())
        return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        self._select_file(signature, compiled.codegen)
        super().save_overload(signature, compiled)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and releases the GIL."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    # numba raises this where it has no folder to write to. Each process then compiles for itself.
    with contextlib.suppress(RuntimeError):
        dispatcher._cache = _SourceKeyedCache(function)
    return cast(Function, dispatcher)


@overload
def step(function: Function, /) -> Function: ...
@overload
def step(**options: Any) -> Callable[[Function], Function]: ...
def step(function: Any = None, /, **options: Any) -> Any:
    """Compile a function that only kernels and other steps call. Python must never call it."""
    decorate = numba.njit(no_cpython_wrapper=True, **_OPTIONS, **options)
    return decorate if function is None else decorate(function)
