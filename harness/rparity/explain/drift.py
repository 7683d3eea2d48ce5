"""Tells "R itself has moved since the recording" from "the port differs"."""

from collections.abc import Sequence

from rparity.compare.address import Address
from rparity.compare.comparison import compare
from rparity.compare.pairing import find_key
from rparity.rules import Request, Rule
from rparity.trace import Trace
from rparity.values.display import some
from rparity.values.model import Value


def moved_values(requests: Sequence[Request], live: Trace, recorded: Trace) -> list[str]:
    return [
        request.name
        for request in requests
        if (key := find_key(live, request.r))
        and key in recorded.observations
        and _differ(
            recorded.observations[key].value, live.observations[key].value, Rule(request.rule.tolerance)
        )
    ]


def _differ(recorded: Value, live: Value, rule: Rule) -> bool:
    return compare(recorded, live, rule, Address("", "")).differs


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
