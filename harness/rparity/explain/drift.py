"""Tells "R itself has moved since the recording" from "the port differs"."""

from collections.abc import Sequence

from rparity.compare.address import Address
from rparity.compare.comparison import compare
from rparity.pairing.outcome import Match
from rparity.rules import Rule
from rparity.trace import Trace
from rparity.values.display import some
from rparity.values.model import Value


def moved_values(matches: Sequence[Match], live: Trace, recorded: Trace) -> dict[str, Value]:
    """What the recording has for each value that R now gives otherwise."""
    moved = {}
    for match in matches:
        if match.r is None:
            continue
        is_named = match.r.is_final or match.r.action == "asked"
        before = recorded.observations.get(match.r.name) if is_named else live.counterpart(match.r, recorded)
        rule = Rule(match.request.rule.tolerance)
        if before and compare(before.value, match.r.value, rule, Address("", "")).differs:
            moved[match.request.name] = before.value
    return moved


def drift_remark(experiment: str, moved: Sequence[str], live: Trace, recorded: Trace) -> str:
    then, now = ({**trace.versions, **trace.setting} for trace in (recorded, live))
    changes = [
        f"{name} {then[name]} -> {now[name]}" for name in now if then.get(name, now[name]) != now[name]
    ]
    versions = some(changes, most=20) or f"still R {now['R']} with the same packages"
    return (
        f"R itself has moved since the recording ({versions}): {some(moved)} changed. "
        f"To adopt R's new answers, run `rparity record {experiment}`."
    )
