"""Puts a difference into words."""

import re

from rparity.config.functions import Function
from rparity.explain.evidence import Evidence
from rparity.explain.hints import as_keywords, hints_for
from rparity.judging.details import details_of
from rparity.probing.differences import EDITS, CallOutcome, Group
from rparity.probing.port_calls import PortCalls
from rparity.probing.spelling import r_call
from rparity.probing.traits import traits_of
from rparity.result import Finding
from rparity.values.display import describe, element_text
from rparity.values.model import Array, Model
from rparity.workers.answers import Answer

_MOST_ELEMENTS = 6


def finding_of(function: Function, port: PortCalls, group: Group, tried: tuple[str, ...]) -> Finding:
    """`tried` holds the hints that were found by calling the port again."""
    call, r, python, symptom, comparison = group.smallest
    assert symptom is not None
    calls = r_call(function.r.name, call), port.spelt(function.python.name, call)
    if r.drew:
        calls = f"set.seed({call.seed}); {calls[0]}", f"rexact.set_seed({call.seed}); {calls[1]}"
    texts = _text(r, is_python=False), _text(python, is_python=True)
    details: tuple[str, ...] = ()
    hints = tried
    if comparison:
        is_plain_to_see = texts[0] != texts[1] and (
            comparison.mismatches[0].text.startswith("result: R has")
            if comparison.mismatches
            else _is_short(r) and symptom.sign not in ("names", "rounding")
        )
        if not is_plain_to_see:
            details = tuple(details_of(comparison, function.rule.tolerance))[:3]
        hints = hints or _common_hints(function, group)
    elif symptom.sign == EDITS:
        details = (f"The answers agree, but the port changes its caller's data in place: {python.edited}.",)
        hints = (
            "R works on a copy. Have the port make one too, as np.array(x) does and np.asarray(x) does not.",
        )
    elif symptom.kind == "raises" and not python.is_lost:
        details = (python.error + f" ({python.place})" * bool(python.place),)
    elif symptom.kind == "lenient" and not r.is_lost:
        details = (f"R says: {r.error}",)
    return Finding(symptom.kind, len(group.members), *calls, *texts, details, hints)


def _common_hints(function: Function, group: Group) -> tuple[str, ...]:
    """Nearly any story fits one or two numbers, so a hint must fit other calls of the group as well."""

    def hints(outcome: CallOutcome) -> tuple[str, ...]:
        _, r, python, _, comparison = outcome
        if not (r.value and python.value and comparison):
            return ()
        return hints_for(Evidence("result", r.value, python.value, function.rule, comparison))

    sign = group.smallest.symptom and group.smallest.symptom.sign
    if sign == "noise":
        return ("Both are zero but for rounding. If that will do, set an atol.",)
    is_about_na = any(kind == "NA" for _, kind in traits_of(group.smallest.call))
    if len(group.members) < 3 or (sign and sign.startswith("gaps") and not is_about_na):
        return ()
    found = hints(group.smallest)
    for witness in group.witnesses:
        found = found and tuple(hint for hint in hints(witness) if hint in found)
    return tuple(map(as_keywords, found))


def _is_short(answer: Answer) -> bool:
    value = answer.value
    return isinstance(value, Array) and 0 < value.data.size <= (_MOST_ELEMENTS if value.data.ndim == 1 else 1)


def _text(answer: Answer, is_python: bool) -> str:
    value = answer.value
    if value is None:
        return answer.error if answer.is_lost else answer.error.partition(":")[0] if is_python else "error"
    if isinstance(value, Model):
        return value.kind
    if not isinstance(value, Array) or not _is_short(answer):
        return describe(value).replace("NULL", "None") if is_python else describe(value)
    text = " ".join(element_text(value, position, digits=7) for position in range(value.data.size))
    return (
        re.sub("NaN|Inf", lambda word: word[0].lower(), text)
        if is_python and value.kind == "number"
        else text
    )
