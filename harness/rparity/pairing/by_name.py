"""Partners by file and by name."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from rparity.pairing.by_value import agreeing_in_order
from rparity.pairing.contents import shape_of
from rparity.pairing.names import namesakes
from rparity.pairing.search import Search
from rparity.trace import Event
from rparity.values.model import Model


def pair_by_file(search: Search) -> None:
    written = [
        at
        for at in search.outputs()
        if search.python[at].action == "written" and search.python[at].nature != "label"
    ]
    for key in (str, lambda name: PurePath(name).stem, lambda _: ""):
        ours, theirs = defaultdict(list), defaultdict(list)
        for result in search.waiting():
            if search.r[result].action == "written":
                ours[key(search.r[result].name)].append(result)
        for position in filter(search.is_free, written):
            theirs[key(search.python[position].name)].append(position)
        for name, results in ours.items():
            if len(results) == len(theirs[name]):
                for result, position in zip(results, theirs[name], strict=True):
                    if search.is_of_kind(result, position):
                        search.pair(result, [position], "file")


class Namesakes:
    """R's results under each name, with the port's values under that name."""

    def __init__(self, search: Search) -> None:
        self._search = search
        ours, theirs = _by_name(search.r, search.results), _by_name(search.python, search.usable)
        every = {event.name for event in search.r if event.action == "assigned"} | set(ours)
        self._groups = [
            (ours[name], theirs[other]) for name, other in namesakes(every, theirs).items() if name in ours
        ]
        self._r_last, self._python_last = _last_assignments(search.r), _last_assignments(search.python)

    def pair_last_values(self) -> None:
        search = self._search
        for results, positions in self._groups:
            name = search.r[results[0]].name
            current = [at for at in results if at >= self._r_last.get(name, 0)]
            # A loop shows many values under one assignment, and only the last of them is the last value.
            lasts = {(event.expression, event.place.line): at for at in current if (event := search.r[at])}
            for result in lasts.values():
                for position in reversed(positions):
                    if position < self._python_last.get(search.python[position].name, 0):
                        break
                    if self._fits(result, position) and search.is_of_kind(result, position):
                        search.pair(result, [position], "name")
                        break

    def pair_earlier_values(self) -> None:
        search = self._search
        for results, positions in self._groups:
            if waiting := [at for at in results if at not in search.partners]:
                for result, position in agreeing_in_order(search, waiting, self._distinct(positions)):
                    search.pair(result, [position], "name")

    def pair_leftovers(self) -> None:
        """Earlier values that agree with nothing pair in order, if both sides have equally many."""
        search = self._search
        for results, positions in self._groups:
            waiting = [at for at in results if at not in search.partners]
            spare = [
                at
                for at in (self._distinct(positions) if waiting else ())
                if search.python[at].counts and (search.python[at].action == "shown" or at not in search.used)
            ]
            for result, position in zip(waiting, spare, strict=True) if len(waiting) == len(spare) else ():
                is_alike = shape_of(search.r[result].value) == shape_of(search.python[position].value)
                if is_alike and self._fits(result, position) and search.is_of_kind(result, position):
                    search.pair(result, [position], "name")

    def _distinct(self, positions: Sequence[int]) -> list[int]:
        """The free values, each once: as shown, if it is."""
        search = self._search
        return sorted({search.variables.get(at, at): at for at in positions if search.is_free(at)}.values())

    def _fits(self, result: int, position: int) -> bool:
        r, python = self._search.r[result], self._search.python[position]
        if isinstance(python.value, Model) and r.origin.role != "looped":
            return True
        return self._search.is_free(position) and (r.is_series, r.is_summary) == (
            python.is_series,
            python.is_summary,
        )


def _by_name(events: Sequence[Event], positions: Iterable[int]) -> Mapping[str, list[int]]:
    groups = defaultdict(list)
    for position in positions:
        if events[position].name and events[position].action in ("assigned", "shown"):
            groups[events[position].name].append(position)
    return dict(groups)


def _last_assignments(events: Sequence[Event]) -> dict[str, int]:
    return {event.name: position for position, event in enumerate(events) if event.action == "assigned"}
