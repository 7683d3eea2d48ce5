"""Variables that are no results, and have the same name on both sides."""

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
    if (
        isinstance(r, Frame)
        and isinstance(python, Frame)
        and r.names
        and python.names
        and "names" not in rule.up_to
    ):
        return _shared_columns(r, python, rule)
    if (
        isinstance(r, Items)
        and isinstance(python, Items)
        and r.names
        and python.keyed
        and "names" not in rule.up_to
    ):
        return _shared_fields(r, python, rule)
    if are_of_one_kind(r, python, rule):
        return (r, python), ""
    return None, f"R has {describe(r)}, and Python {describe(python)}"


def _shared_fields(r: Items, python: Items, rule: Rule) -> tuple[tuple[Value, Value] | None, str]:
    """As for columns: optim() and minimize() give the same answer under other names."""
    r_names, python_names = r.names or (), python.names or ()
    pairs = {
        ours: theirs
        for ours, theirs in sorted(match_names(r_names, python_names).items())
        if are_of_one_kind(r.items[ours], python.items[theirs], rule)
    }
    if len(pairs) == len(r_names) == len(python_names):
        return (r, python), ""
    ours, theirs = (
        Items(tuple(side.items[at] for at in kept), tuple(names[at] for at in kept), side.keyed)
        for side, names, kept in ((r, r_names, pairs.keys()), (python, python_names, pairs.values()))
    )
    shared = {*(ours.names or ()), *(theirs.names or ())}
    others = dict.fromkeys(name for name in (*r_names, *python_names) if name not in shared)
    return (
        (ours, theirs) if pairs else None
    ), f"the fields {some(others)} are on one side only, or of different kinds"


def _shared_columns(r: Frame, python: Frame, rule: Rule) -> tuple[tuple[Value, Value] | None, str]:
    r_names, python_names = r.names or (), python.names or ()

    def are_alike(ours: Value, theirs: Value) -> bool:
        is_factor = isinstance(ours, Array) and ours.levels is not None and r.rows != python.rows
        return is_factor or are_of_one_kind(ours, theirs, rule)

    pairs = sorted(
        each
        for each in match_names(r_names, python_names).items()
        if are_alike(r.columns[each[0]], python.columns[each[1]])
    )
    narrowed, others = [], []
    for side, frame in enumerate((r, python)):
        kept, names = [pair[side] for pair in pairs], frame.names or ()
        narrowed.append(
            replace(
                frame, columns=tuple(frame.columns[at] for at in kept), names=tuple(names[at] for at in kept)
            )
        )
        others += [name for at, name in enumerate(names) if at not in set(kept)]
    unshared = (
        f"the columns {some(dict.fromkeys(others))} are on one side only, or of different kinds"
        if others
        else ""
    )
    return ((narrowed[0], narrowed[1]) if pairs or not others else None), unshared
