"""Words that a condition chooses, such as a test's verdict.

Two scripts may say the same in other words, so only a phrase that both of them have is held to anything.
"""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from rparity.pairing.ignoring import covers
from rparity.result import Shown, ValueResult
from rparity.trace import Event, Trace
from rparity.values.display import shorten
from rparity.values.model import Array

_PLACEHOLDER = re.compile(r"%[-+#\d.]*[a-zA-Z]|\{[^{}]*\}")
_TOKEN = re.compile(r"[^\W_]+|[<>≤≥≠]|!=")


def gist_of(text: str) -> str:
    """Its words and comparisons, whatever the punctuation, the case and the placeholders."""
    return " ".join(_TOKEN.findall(_PLACEHOLDER.sub(" ", text))).casefold()


def shown_as(text: str, event: Event) -> Shown:
    return Shown(text, None, event.place.line, event.place.source, location=str(event.place))


class _Speech:
    """The words that one side printed, and those that it might have."""

    def __init__(self, trace: Trace) -> None:
        self.possible = {gist_of(text): text for text in trace.phrases}
        self.said = Counter[str]()
        self.first: dict[str, Event] = {}
        for event in trace.events:
            words = event.value
            if event.action != "shown" or not isinstance(words, Array) or words.kind != "text":
                continue
            if event.nature == "label" or event.is_series or words.data.size == 1:
                for text, count in Counter(words.data[~words.gaps].tolist()).items():
                    self.said[gist := gist_of(text)] += count
                    self.first.setdefault(gist, event)

    def shown(self, gist: str) -> Shown:
        count = self.said[gist]
        text = {0: "never", 1: "once"}.get(count, f"{count:,} times")
        return shown_as(text, self.first[gist]) if count else Shown(text)


def differing_phrases(r: Trace, python: Trace, ignore: Sequence[str]) -> Iterator[ValueResult]:
    if not (r.phrases or python.phrases) or not r.has_outputs:
        return
    sides = ours, theirs = _Speech(r), _Speech(python)
    for gist, text in (theirs.possible | ours.possible).items():
        events = [side.first[gist] for side in sides if gist in side.first]
        is_in_both = all(gist in side.possible for side in sides)
        is_withheld = any(gist in side.possible and not side.said[gist] for side in sides)
        if not gist or ours.said[gist] == theirs.said[gist] or not (is_in_both or is_withheld):
            continue
        if any(covers(entry, event) for entry in ignore for event in events):
            continue
        shown = ours.shown(gist), theirs.shown(gist)
        yield ValueResult(
            f'"{shorten(" ".join(text.split()), 80)}"',
            "fail",
            *shown,
            difference="words",
            details=(f"These words come {shown[0].text} in R's output, and {shown[1].text} in the port's.",),
            hints=(
                f"If that is as meant, leave them out with --ignore {shlex.quote(str(events[0].place))}.",
            ),
            is_result=False,
            paired_by="words",
        )
