"""The decorators that compile rexact. Python calls a `kernel`; only compiled code may call the others."""

from collections.abc import Callable
from typing import Any, TypeVar, cast, overload

from rexact.compilation.dispatchers import Kernel, Step

Function = TypeVar("Function", bound=Callable[..., Any])

# Division by zero gives inf or NaN, as in R. Left unsaid, fastmath would be inherited from the first caller.
_OPTIONS = {"error_model": "numpy", "fastmath": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """An entry point: built ahead for the signature that its annotations declare. It releases the GIL."""
    return cast(Function, Kernel.of(function, **_OPTIONS, nogil=True, _nrt=True))


@overload
def step(function: Function, /) -> Function: ...
@overload
def step(**options: Any) -> Callable[[Function], Function]: ...
def step(function: Any = None, /, **options: Any) -> Any:
    """A function that counts no references, so it can neither allocate nor return an array.

    `options` are numba's, such as `fastmath` for a sum whose last bits do not matter.
    """

    def decorate(function: Function) -> Function:
        merged = _OPTIONS | {"no_cpython_wrapper": True, "_nrt": False} | options
        return cast(Function, Step.of(function, **merged))

    return decorate if function is None else decorate(function)


def inlined(function: Function) -> Function:
    """A step that becomes part of its caller: passing tuples of arrays can cost more than the work."""
    return step(forceinline=True)(function)


def allocating(function: Function) -> Function:
    """A step that counts references, so it may allocate and return arrays. Each array costs it some time."""
    return step(_nrt=True)(function)


def view(function: Function) -> Function:
    """A step that returns slices of its arguments. numba pastes it into its caller's source."""
    return step(inline="always")(function)
