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


class _Compiled(CPUDispatcher):  # type: ignore[misc]
    @classmethod
    def of(cls, function: Callable[..., Any], **options: Any) -> Self:
        dispatcher: Self = numba.njit(**options)(function)
        dispatcher.__class__ = cls
        dispatcher._watch(source_digest(function.__module__))
        return dispatcher

    def _watch(self, digest: str) -> None:
        """Only a kernel is kept on disk, but a step's source too must be read while it loads."""

    @property
    def full_name(self) -> str:
        return f"{self.py_func.__module__.removeprefix('rexact.kernels.')}.{self.py_func.__name__}"


class Step(_Compiled):
    def __call__(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError(
            f"{self.full_name} is a step, which only compiled code can call. Python calls kernels."
        )


class Kernel(_Compiled):
    def _watch(self, digest: str) -> None:
        self._cache = self.cache = KernelCache(self.full_name, digest)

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
                entry = self.compile(signature)
                return lambda *values: entry(*map(converted, values, signature))
        undeclared_calls.append(f"{self.full_name}: {'; '.join(faults)}")
        return super()._compile_for_args(*arguments)
