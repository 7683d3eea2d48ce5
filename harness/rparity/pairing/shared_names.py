"""Variables that are no results, and have the same name on both sides."""

from collections.abc import Sequence
from dataclasses import replace

from rparity.pairing.contents import are_of_one_kind
from rparity.rules import Rule
from rparity.values.display import describe, some
from rparity.values.model import Array, Frame, Items, Model, Opaque, Value, core_of
from rparity.values.names import match_names


def shared_parts(r: Value, python: Value, rule: Rule) -> tuple[tuple[Value, Value] | None, str]:
    """What is to be compared of the two, and in words what is not."""
    if isinstance(r, Opaque) and not r.refused:
        return None, r.why
    if isinstance(r, Model):
        r = core_of(r)
    if "names" not in rule.up_to:
        if isinstance(r, Frame) and isinstance(python, Frame) and r.names and python.names:
            return _shared_members(r, python, rule)
        # optim() and minimize() give the same answer under other names.
        if isinstance(r, Items) and isinstance(python, Items) and r.names and python.keyed:
            return _shared_members(r, python, rule)
    if are_of_one_kind(r, python, rule):
        return (r, python), ""
    return None, f"R has {describe(r)}, and Python {describe(python)}"


def _shared_members(
    r: Frame | Items, python: Frame | Items, rule: Rule
) -> tuple[tuple[Value, Value] | None, str]:
    """The columns of two frames, or the fields of two lists."""
    has_other_rows = isinstance(r, Frame) and isinstance(python, Frame) and r.rows != python.rows

    def are_alike(ours: Value, theirs: Value) -> bool:
        is_factor = isinstance(ours, Array) and ours.levels is not None and has_other_rows
        return is_factor or are_of_one_kind(ours, theirs, rule)

    pairs = sorted(
        (ours, theirs)
        for ours, theirs in match_names(r.names or (), python.names or ()).items()
        if are_alike(_members(r)[ours], _members(python)[theirs])
    )
    narrowed, others = [], []
    for side, whole in enumerate((r, python)):
        kept = dict.fromkeys(pair[side] for pair in pairs)
        narrowed.append(_narrowed(whole, list(kept)))
        others += [name for at, name in enumerate(whole.names or ()) if at not in kept]
    if not others and isinstance(r, Items):
        return (r, python), ""
    members = "columns" if isinstance(r, Frame) else "fields"
    unshared = f"the {members} {some(dict.fromkeys(others))} are on one side only, or of different kinds"
    return ((narrowed[0], narrowed[1]) if pairs else None), unshared if others else ""


def _members(whole: Frame | Items) -> Sequence[Value]:
    return whole.columns if isinstance(whole, Frame) else whole.items


def _narrowed(whole: Frame | Items, kept: Sequence[int]) -> Value:
    members, names = tuple(_members(whole)[at] for at in kept), tuple((whole.names or ())[at] for at in kept)
    return (
        replace(whole, columns=members, names=names)
        if isinstance(whole, Frame)
        else Items(members, names, whole.keyed)
    )
