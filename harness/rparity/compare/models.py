"""Pairs the parts of two models. A partner must be of the model's family and have its core."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from rparity.compare.address import Address
from rparity.compare.conventions import in_one_convention
from rparity.compare.findings import Doubt, Finding, Pair, Unjudged
from rparity.compare.model_tables import is_turned_on_trust, read_as
from rparity.compare.p_values import implied_p_values
from rparity.compare.r_tables import read_r_table
from rparity.values.display import describe, some
from rparity.values.model import Array, Frame, Items, Model, Part, Value
from rparity.values.sparse import from_dense
from rparity.values.terms import match_terms

Align = Callable[[Value, Value, Address], Iterator[Finding]]

_DICT = "dict"


def is_of_kind(r: Model, python: Value) -> bool:
    """Whether Python's value could be the partner of this model, whatever its numbers are."""
    theirs = _as_model(r, python)
    if theirs is None:
        return _is_like(r.data, python)
    return not _lacking(r, _partners(*in_one_convention(r, theirs)))


def align_models(
    r: Value, python: Value, address: Address, align_part: Align, align: Align
) -> Iterator[Finding]:
    if isinstance(r, Array) and r.data.ndim == 2 and isinstance(python, Model) and python.family == "sparse":
        r = from_dense(r)
    if isinstance(python, Model) and not isinstance(r, Model):
        r = read_r_table(r, python.family) or r
    if isinstance(r, Model) and (theirs := _as_model(r, python)) is not None:
        yield from _parts(r, theirs, address, align_part if r.family else align)
        if is_turned_on_trust(r, python):
            yield Doubt(
                f"{address}: Python's table is R's transposed, and does not say which axis is the truth. "
                'If its rows are, as in scikit-learn, transpose it or name its index "Reference"'
            )
    elif isinstance(r, Model) and r.data is not None and _is_like(r.data, python):
        yield from align(r.data, python, address)
    elif not isinstance(r, Model) and isinstance(python, Model) and python.data is not None:
        yield from align(r, python.data, address)
    else:
        yield Unjudged(f"{address}: R has {describe(r)}, Python {describe(python)}", refused=True)


def _is_like(table: Value | None, python: Value) -> bool:
    """Whether Python's value has the rows and columns of the table that R's model also is."""
    if isinstance(table, Frame) and isinstance(python, Items):
        return len(table.columns) == len(python.items)
    return table is not None and _shape(table) == _shape(python)


def _shape(value: Value) -> tuple[int, ...]:
    if isinstance(value, Frame):
        return value.rows, len(value.columns)
    return value.data.shape if isinstance(value, Array) else ()


def _as_model(r: Model, python: Value) -> Model | None:
    if isinstance(python, Model):
        if not r.family and python.data is not None:
            return _as_model(r, python.data)
        return python if r.family == python.family or not (r.family and python.family) else None
    if r.family == "sparse":
        return from_dense(python) if isinstance(python, Array) and python.data.ndim == 2 else None
    if table := read_as(r, python):
        return table
    if isinstance(python, Items | Frame) and python.names and (isinstance(python, Items) or not r.family):
        values = python.items if isinstance(python, Items) else python.columns
        fields = Model(_DICT, tuple(map(Part, python.names, values)))
        return fields if r.data is None or not _lacking(r, _partners(r, fields)) else None
    return None


def _partners(r: Model, python: Model) -> dict[str, Part]:
    matched = match_terms([part.name for part in r.parts], [part.name for part in python.parts])
    return {r.parts[ours].name: python.parts[theirs] for ours, theirs in matched.items()}


def _lacking(r: Model, partners: dict[str, Part]) -> list[str]:
    lacking = [" or ".join(group) for group in r.core if not any(name in partners for name in group)]
    return lacking if lacking or partners else [part.name for part in r.parts]


def _parts(r: Model, python: Model, address: Address, align: Align) -> Iterator[Finding]:
    whole = r
    r, python = in_one_convention(r, python)
    partners = _partners(r, python)
    if lacking := _lacking(r, partners):
        yield Unjudged(f"{address}: Python's {python.kind} has no {some(lacking)}", refused=True)
        if not r.family:  # a field that shares a name by chance need not mean the same
            return
    if python.kind == _DICT and (
        spare := [part.name for part in python.parts if part not in partners.values()]
    ):
        yield Unjudged(f"{address}: R's {r.kind} has no {some(spare)}", refused=True)
    if r.family == "pca" and _shape(r.parts[0].value) != _shape(whole.parts[0].value):
        yield Unjudged(
            f"{address}: Python keeps only {_shape(r.parts[0].value)[0]} of R's components", refused=True
        )
    pairs = {}
    for ours in r.parts:
        if theirs := partners.get(ours.name):
            path = f"{address.r}${ours.name}"
            part = _looser(ours, theirs)
            for finding in align(ours.value, theirs.value, Address(path, path)):
                if isinstance(finding, Pair):
                    finding = pairs[ours.name] = replace(finding, part=finding.part or part)
                yield finding
    if r.family == "fit":
        yield from implied_p_values(r, pairs, address)


def _looser(r: Part, python: Part) -> Part:
    return replace(r, rtol=python.rtol, reason=python.reason) if (python.rtol or 0) > (r.rtol or 0) else r
