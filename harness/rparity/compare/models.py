"""Pairs the parts of two models. A partner must be of the model's family and have its core."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from rparity.compare.address import Address
from rparity.compare.findings import Finding, Pair, Unjudged
from rparity.values.display import describe, some
from rparity.values.model import Frame, Items, Model, Part, Value
from rparity.values.names import match_names

Align = Callable[[Value, Value, Address], Iterator[Finding]]


def is_of_kind(r: Model, python: Value) -> bool:
    """Whether Python's value could be the partner of this model, whatever its numbers are."""
    theirs = _as_model(r, python)
    if theirs is None:
        return _plain_view(r, python) is not None
    return not _lacking(r, _partners(r, theirs))


def align_models(
    r: Value, python: Value, address: Address, align_part: Align, align: Align
) -> Iterator[Finding]:
    if isinstance(r, Model) and (theirs := _as_model(r, python)) is not None:
        yield from _parts(r, theirs, address, align_part if r.family else align)
    elif isinstance(r, Model) and (view := _plain_view(r, python)) is not None:
        yield from align(view, python, address)
    elif not isinstance(r, Model) and isinstance(python, Model) and python.data is not None:
        yield from align(r, python.data, address)
    else:
        yield Unjudged(f"{address}: R has {describe(r)}, Python {describe(python)}", refused=True)


def _plain_view(r: Model, python: Value) -> Value | None:
    return None if isinstance(python, Model) else r.data


def _as_model(r: Model, python: Value) -> Model | None:
    if isinstance(python, Model):
        if r.family == python.family:
            return python
        if r.family and python.family:
            return None
        return python if python.data is None else _as_model(r, python.data)
    if isinstance(python, Items | Frame) and python.names:
        values = python.items if isinstance(python, Items) else python.columns
        fields = Model("dict", tuple(map(Part, python.names, values)))
        return fields if r.data is None or not _lacking(r, _partners(r, fields)) else None
    return None


def _partners(r: Model, python: Model) -> dict[str, Part]:
    matched = match_names([part.name for part in r.parts], [part.name for part in python.parts])
    return {r.parts[ours].name: python.parts[theirs] for ours, theirs in matched.items()}


def _lacking(r: Model, partners: dict[str, Part]) -> list[str]:
    return [" or ".join(group) for group in r.core if not any(name in partners for name in group)]


def _parts(r: Model, python: Model, address: Address, align: Align) -> Iterator[Finding]:
    partners = _partners(r, python)
    if lacking := _lacking(r, partners) or ([] if partners else [part.name for part in r.parts]):
        yield Unjudged(f"{address}: Python's {python.kind} has no {some(lacking)}", refused=True)
        if not r.family:  # a field that shares a name by chance need not mean the same
            return
    for ours in r.parts:
        if theirs := partners.get(ours.name):
            path = f"{address.r}${ours.name}"
            part = _looser(ours, theirs)
            for finding in align(ours.value, theirs.value, Address(path, path)):
                yield replace(finding, part=finding.part or part) if isinstance(finding, Pair) else finding


def _looser(r: Part, python: Part) -> Part:
    return replace(r, rtol=python.rtol, reason=python.reason) if (python.rtol or 0) > (r.rtol or 0) else r
