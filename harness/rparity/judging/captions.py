"""The words printed beside a value. Two right numbers under each other's captions are two wrong ones."""

import re
from collections.abc import Iterable, Iterator

from rparity.compare.address import Address
from rparity.compare.comparison import compare
from rparity.judging.phrases import gist_of, shown_as
from rparity.pairing.outcome import Match
from rparity.result import ValueResult
from rparity.rules import Rule
from rparity.trace import Event
from rparity.values.display import describe

_LITERAL = re.compile(r'"([^"\n]*)"|\'([^\'\n]*)\'')


def _caption(event: Event) -> str:
    """Only for a value that a one-line statement shows."""
    source = event.place.source.replace(event.expression, "")
    if event.action != "shown" or "\n" in source:
        return ""
    return gist_of(" ".join(map("".join, _LITERAL.findall(source))).replace("\\n", " "))


def crossed_captions(matches: Iterable[Match]) -> Iterator[ValueResult]:
    by_captions: dict[tuple[str, str], tuple[Event, Event, Rule]] = {}
    for match in matches:
        if match.r and match.python and match.is_result:
            by_captions.setdefault(
                (_caption(match.r), _caption(match.python)), (match.r, match.python, match.request.rule)
            )
    for (ours, theirs), (r, _, rule) in by_captions.items():
        if not ours or not theirs or ours == theirs or (theirs, ours) not in by_captions:
            continue
        python = by_captions[theirs, ours][1]
        if not compare(r.value, python.value, rule, Address("", "")).agrees:
            yield ValueResult(
                f'"{ours}"',
                "fail",
                shown_as(describe(r.value), r),
                shown_as(describe(python.value), python),
                difference="words",
                details=(f'Under "{ours}" the port shows what R shows under "{theirs}", and the reverse.',),
                is_result=False,
                paired_by="words",
            )
