"""What the decorators in `kernels/jit.py` make of a function."""

import functools
from collections.abc import Callable
from itertools import chain
from typing import Any, NoReturn, Self

import numba
from numba.core.registry import CPUDispatcher

from rexact.compilation.cache import KernelCache
from rexact.compilation.signatures import Signature, converted, declared_signatures, mismatches
from rexact.compilation.sources import source_digest

# The calls that no declared signature could serve. They work, but compile, so the tests allow none.
undeclared_calls: list[str] = []


def _full_name(function: Callable[..., Any]) -> str:
    return f"{function.__module__.removeprefix('rexact.kernels.')}.{function.__name__}"


class Step:
    """Its dispatcher is made only if a caller has to compile: making hundreds would slow every start."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        # numba looks for these two names to paste a function into its caller.
        self.py_func, self.targetoptions = function, options

    @classmethod
    def of(cls, function: Callable[..., Any], **options: Any) -> Self:
        source_digest(function.__module__)  # must be taken while the module loads
        return cls(function, options)

    @functools.cached_property
    def _dispatcher(self) -> Any:
        return numba.njit(**self.targetoptions)(self.py_func)

    @property
    def _numba_type_(self) -> Any:
        return numba.typeof(self._dispatcher)

    def __call__(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError(f"{_full_name(self.py_func)} is a step, which only compiled code can call.")


class Kernel(CPUDispatcher):  # type: ignore[misc]
    cache: KernelCache

    @classmethod
    def of(cls, function: Callable[..., Any], **options: Any) -> Self:
        kernel: Self = numba.njit(**options)(function)
        kernel.__class__ = cls
        kernel._cache = kernel.cache = KernelCache(_full_name(function), source_digest(function.__module__))
        return kernel

    @functools.cached_property
    def declared(self) -> list[Signature]:
        return declared_signatures(self.py_func)

    def _compile_for_args(self, *arguments: Any) -> Any:
        """numba asks this for the code to run, when none that it has loaded takes exactly these types."""
        given = tuple(map(self.typeof_pyval, arguments))
        if given in self.declared:
            return self.compile(given)
        for signature in self.declared:
            faults = list(chain(*map(mismatches, given, signature, self.py_func.__code__.co_varnames)))
            if not faults:
                return functools.partial(_call_converted, self.compile(signature), signature)
        undeclared_calls.append(f"{_full_name(self.py_func)}: {'; '.join(faults)}")
        return super()._compile_for_args(*arguments)


def _call_converted(entry: Callable[..., Any], signature: Signature, *arguments: Any) -> Any:
    return entry(*map(converted, arguments, signature))
