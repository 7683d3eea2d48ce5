"""The words printed beside a value. Two right numbers under each other's captions are two wrong ones."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rparity.judging.phrases import gist_of, shown_as
from rparity.pairing.outcome import Match
from rparity.result import ValueResult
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
    pairs = [(match.r, match.python) for match in matches if match.r and match.python and match.is_result]
    by_captions: dict[tuple[str, str], list[tuple[Event, Event]]] = defaultdict(list)
    for r, python in pairs:
        by_captions[_caption(r), _caption(python)].append((r, python))
    for (ours, theirs), ((r, _), *_) in by_captions.items():
        if not ours or not theirs or ours == theirs or (theirs, ours) not in by_captions:
            continue
        python = by_captions[theirs, ours][0][1]
        if describe(r.value) != describe(python.value):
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
