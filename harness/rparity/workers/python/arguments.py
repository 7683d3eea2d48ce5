"""The other ways to call a function, from its signature and its docstring."""

import contextlib
import inspect
import math
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

# Most of these say how a result is made or shown, and not what it is.
_UNTRIED = re.compile(
    r"verbose|disp|copy|inplace|out$|overwrite|n_jobs|workers|threads|path|file|buf|engine|progress|check_|callback"
    r"|seed|random_state|rng|keepdims|subok|like$|where$|device|memory|storage|compression|chunksize|iterator|_"
    r"|skip(rows|footer)|nrows|max_rows"  # these can mimic any filter that drops the last rows
)
_TOLERANCE = re.compile(r"[a-z]{0,4}_?tol(erance)?|eps(ilon)?")
_ABSENT = inspect.Parameter.empty
_MOST_CHOICES = 16


class Variant(NamedTuple):
    """Arguments to put in, by position or by keyword. One that is `_ABSENT` is taken out."""

    arguments: tuple[tuple[int | str, Any], ...]
    text: str
    rank: int
    tightens: bool = False

    def applied(self, positional: list[Any], keywords: dict[str, Any]) -> None:
        given = [positional[at] if isinstance(at, int) else keywords.get(at) for at, _ in self.arguments]
        for (at, value), other in zip(self.arguments, reversed(given), strict=True):
            if isinstance(at, int) and value is _ABSENT:
                del positional[at:]
            elif isinstance(at, int):
                positional[at] = other if value is _SWAPPED else value
            elif value is _ABSENT:
                keywords.pop(at, None)
            else:
                keywords[at] = value


_SWAPPED = object()


def variants(
    function: Any, positional: Sequence[Any], keywords: dict[str, Any], numbers: Sequence[float]
) -> Iterator[Variant]:
    text = _documentation(function)
    parameters = _parameters(function, text)
    ordered = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    named = {each.name for each in parameters}
    parameters += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY)
        for name in keywords
        if name not in named and name.isidentifier()
    ]
    for parameter in parameters:
        name = parameter.name
        at: int | str = ordered.index(parameter) if parameter in ordered[: len(positional)] else name
        if _UNTRIED.match(name) or parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        current = positional[at] if isinstance(at, int) else keywords.get(name, parameter.default)
        if name in keywords and (default := parameter.default) is not _ABSENT:
            is_plain = isinstance(default, str | int | float)
            yield Variant(
                ((name, _ABSENT),),
                f"{name}={_spelt(default)}" if is_plain else f"{name} left at its default",
                1,
            )
        is_given = isinstance(at, int) or name in keywords
        seen = {repr(current)}
        for value, rank in _values(
            name, current, f"{parameter.annotation}\n{_section(name, text)}", numbers, is_given
        ):
            if repr(value) not in seen:
                seen.add(repr(value))
                tightens = bool(_TOLERANCE.fullmatch(name)) and isinstance(value, float) and value < 1e-9
                yield Variant(((at, value),), f"{name}={_spelt(value)}", rank, tightens)
    unused = [
        each.name
        for each in parameters
        if each not in ordered[: len(positional)] and each.name not in keywords
    ]
    yield from _given_by_name(positional, [name for name in unused if not _UNTRIED.match(name)], text)
    if len(positional) > 1 and _are_alike(*positional[:2]):
        names = (
            " and ".join(each.name for each in ordered[:2]) if len(ordered) > 1 else "the first two arguments"
        )
        yield Variant(((0, _SWAPPED), (1, _SWAPPED)), f"{names} swapped", 0)


def _given_by_name(positional: Sequence[Any], names: Sequence[str], text: str) -> Iterator[Variant]:
    """A last number may have landed on another parameter than was meant, as on scipy's `loc` for `scale`."""
    if not positional or type(last := positional[-1]) not in (int, float) or not last:
        return
    for name in (
        each
        for each in names
        if re.search(r"\b(int|float|array_like)\b", _section(each, text).partition("\n")[0])
    ):
        for value in (last, 1 / last):
            arguments = (len(positional) - 1, _ABSENT), (name, value)
            yield Variant(arguments, f"{name}={_spelt(value)} in place of the last positional argument", 2)


def _spelt(value: Any) -> str:
    return f"{value:.12g}" if isinstance(value, float) else repr(value)


def _are_alike(first: Any, second: Any) -> bool:
    return not isinstance(first, str) and all(
        hasattr(each, "__len__") == hasattr(first, "__len__") and not isinstance(each, str)
        for each in (first, second)
    )


def _documentation(function: Any) -> str:
    """An array's methods refer to numpy's functions for their options."""
    twin = getattr(sys.modules.get("numpy"), getattr(function, "__name__", ""), None)
    is_method = (
        inspect.isbuiltin(function) and type(getattr(function, "__self__", None)).__module__ == "numpy"
    )
    return f"{inspect.getdoc(function) or ''}\n{inspect.getdoc(twin) if is_method and twin else ''}"


def _parameters(function: Any, text: str) -> list[inspect.Parameter]:
    """Compiled functions may have no signature, and others leave options to **kwargs."""
    found: list[inspect.Parameter] = []
    with contextlib.suppress(TypeError, ValueError):
        found = list(inspect.signature(function).parameters.values())
    if found and all(each.kind != each.VAR_KEYWORD for each in found):
        return found
    listed = re.search(r"^Parameters\n-+\n(.*?)(?=^\w[\w ]*\n-{3}|\Z)", text, re.MULTILINE | re.DOTALL)
    documented = dict.fromkeys(re.findall(r"^([a-zA-Z]\w*) ?:", listed[1] if listed else "", re.MULTILINE))
    names = {each.name for each in found}
    return found + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None)
        for name in documented
        if name not in names and name not in ("lambda", "class")
    ]


def _section(name: str, text: str) -> str:
    found = re.search(rf"^( *)(?:\w+, )*{name}(?:, \w+)* ?[:(].*(?:\n\1 +.*|\n *$)*", text, re.MULTILINE)
    return found[0] if found else ""


def _values(
    name: str, current: Any, about: str, numbers: Sequence[float], is_given: bool
) -> Iterator[tuple[Any, int]]:
    """Each with its rank."""
    kind = "\n".join(about.splitlines()[:2])
    is_unset = current is None or type(current).__name__ in ("_NoValueType", "_NoDefault")
    if isinstance(current, bool) or (is_unset and "bool" in kind):
        yield from ((True, 0), (False, 0))
    if isinstance(current, str | bool) or is_unset:
        choices = re.findall(r"""(?<![\w'])['"`]([A-Za-z][\w\-.]{0,30})['"`](?!\w)""", about)
        choices += re.findall(r"^\s*[-*] +([\w\-]{1,30})(?: ?:|$)", about, re.MULTILINE)
        yield from (
            (each, 1)
            for each in list(dict.fromkeys(choices))[:_MOST_CHOICES]
            if each not in ("True", "False", "None", name)
        )
    if "None" in kind and not is_unset and isinstance(current, str | int | float):
        yield None, 1
    if _TOLERANCE.fullmatch(name):
        yield 1e-14, 1
        yield 1e-10, 2
    if is_unset and re.search(r"\b(int|float)\b", kind):
        yield from ((each, 3) for each in (0, 1, *numbers))
    if isinstance(current, bool) or not isinstance(current, int | float) or not math.isfinite(current):
        return
    if float(current).is_integer() and abs(current) < 100:
        yield from (
            (int(each), 0 if current == 0 and each == 1 else 2)
            for each in (1, 0, 2, current + 1, current - 1)
        )
    yield from ((each, 1) for each in numbers)
    if 0 < current < 1:  # a level on one side is an alpha on the other
        yield from ((round(1 - each, 12), 2) for each in numbers if 0 < each < 1)
    if is_given and current > 0:
        yield 1 / current, 1
    if is_given and 0 < current <= 100:  # a larger number may be a size
        yield from (
            (each, 3)
            for each in (
                1 - current,
                math.sqrt(current),
                current**2,
                current / 100,
                current * 100,
                current / 2,
                current * 2,
            )
        )
