"""What `ignore` leaves out."""

import re
from collections.abc import Iterator, Sequence

from rparity.config.table import nearest
from rparity.pairing.names import spelling
from rparity.pairing.results import subject_of
from rparity.trace import Event, Trace

_PLACE = re.compile(r"(?P<file>.+?)(?::(?P<cell>cell \d+))?(?::(?P<line>\d+))?")


def covers(entry: str, event: Event) -> bool:
    if spelling(entry) == spelling(event.name) or entry in (event.expression, subject_of(event)):
        return bool(entry)
    found, place = _PLACE.fullmatch(entry), event.place
    if not found or not (found["line"] or found["cell"]) or place.line is None:
        return False
    file, _, cell = place.file.partition(":cell ")
    is_there = (
        f"/{file}".endswith("/" + found["file"].removeprefix("./")) and (found["cell"] or "")[5:] == cell
    )
    return is_there and (
        not found["line"] or place.line <= int(found["line"]) <= (place.last_line or place.line)
    )


def unused_entries(entries: Sequence[str], r: Trace, python: Trace) -> Iterator[str]:
    """An entry that has outlived its line would otherwise hide whatever comes to stand there."""
    events = (*r.events, *python.events)
    for entry in entries:
        if not any(covers(entry, event) for event in events):
            names = list(dict.fromkeys(event.name for event in events if event.name))[-200:]
            advice = "Nothing is assigned, shown or written there." if ":" in entry else nearest(entry, names)
            yield f"ignore names {entry}, which neither script has. {advice}"
