"""Deals R's draws to the port, in R's order, and notes where the two sides part.

Each draw is made afresh, from the state that R had and with the port's own parameters.
"""

from typing import Any

import numpy as np

from rparity.draw_log import Draw, DrawCall, DrawReplay, DrawSite, Parting, Rescaling, Served
from rparity.workers.python.draws.callers import DrawCaller
from rparity.workers.python.draws.parameters import canonical, differences, may_be_rescaled, window
from rparity.workers.python.draws.variates import (
    SAMPLERS,
    DrawRequest,
    Stream,
    described,
    parameter_names,
    stream_at,
    variates,
)


class NoCounterpart(Exception):
    """R makes no such draw, so the port's own generator must."""


class Dealer:
    def __init__(self, replay: DrawReplay) -> None:
        self.replay = replay
        self.served = Served()
        self._calls = replay.log.calls()
        self._call: DrawCall | None = None
        self._used = 0  # of the present call's draws, over all its repeats
        self._stream = Stream(0)
        self._last: tuple[DrawRequest, DrawCaller] | None = None
        self._is_lost = False  # the port's draws can no longer be lined up with R's
        self._advance()

    def deal(self, request: DrawRequest, caller: DrawCaller) -> Any:
        if not request.size:
            return np.empty(0, int if request.law in SAMPLERS else float)
        pieces, done = [], 0
        while done < request.size and (call := self._counterpart(request, caller, done)):
            pieces.append(self._deal_from(call, request, caller, done))
            done += len(pieces[-1])
        if done < request.size:
            rest = window(request.law, request.parameters, done, request.size - done, request.size)
            pieces.append(
                variates(
                    request.law,
                    request.size - done,
                    rest,
                    self._stream,
                )
            )
        self.served.count += request.size
        self.served.places[caller.location] = caller.code
        self._last = request, caller
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces)

    def finish(self) -> Served:
        while self._call and not self._used and self._is_optional(self._call):
            self._advance()
        if self._call and self._used:
            self._part_midway(self._call)
        elif self._call:
            self._part("R draws here, and the port has made its last draw.", self._call, None)
        return self.served

    def _advance(self) -> None:
        self._used = 0
        while (call := next(self._calls, None)) and call.site is None:
            self._stream = stream_at(call.parameters[0])
        self._call = call

    def _is_optional(self, call: DrawCall) -> bool:
        return _site(call).is_optional or _site(call).step in self.replay.optional_steps

    def _counterpart(self, request: DrawRequest, caller: DrawCaller, done: int) -> DrawCall | None:
        """R's call for the request's next draws, passing over those that the port need not make."""
        if self._is_lost:
            return None
        passed = None
        while (
            (call := self._call)
            and not self._used
            and self._is_optional(call)
            and not _fits(call, request, done)
        ):
            passed = passed or (call if _family(_law(call)) == _family(request.law) else None)
            for _ in range(call.times):
                variates(_site(call).law, call.size, call.parameters, self._stream)
            self._advance()
        if call and _law(call) == request.law and _has_room(call, self._used, request, done):
            return call
        if not (call or passed or done or caller.location in self.served.places):
            raise NoCounterpart
        self._is_lost = True
        if call and self._used % call.size and _law(call) != request.law:
            self._part_midway(call)
        else:
            self._part(_mismatch(passed or call, request), passed or call, (request, caller))
        return None

    def _deal_from(self, call: DrawCall, request: DrawRequest, caller: DrawCaller, done: int) -> Any:
        law, site = request.law, _site(call)
        count = (
            call.size
            if law in ("sample", "mvnorm")
            else min(request.size - done, call.size * call.times - self._used)
        )
        r = window(law, canonical(site.law, call.parameters)[1], self._used, count, call.size)
        python = list(window(law, request.parameters, done, count, request.size))
        for position, element in differences(law, r, tuple(python)).items():
            problem = f"The {parameter_names(law)[position]} differs."
            if not may_be_rescaled(law, position, r, tuple(python)):
                self._part(problem, call, (request, caller), done + element, self._used + element)
            elif (rescaling := Rescaling(caller.location, site, position)) == self.replay.forced:
                python[position] = r[position]
            elif rescaling not in self.served.rescalings:
                self.served.rescalings[rescaling] = _parting(problem, call, (request, caller))
        if request.spans:
            self._note_filling(call, request, caller)
        is_cut = law == "sample" and request.size > count
        whole = variates(law, request.size, tuple(python), self._stream.copy()) if is_cut else None
        drawn = variates(law, count, tuple(python), self._stream)
        self._used += count
        if self._used == call.size * call.times:
            self._advance()
        return whole if is_cut else drawn

    def _note_filling(self, call: DrawCall, request: DrawRequest, caller: DrawCaller) -> None:
        """Each of R's calls must fill a whole line or plane of the port's array, if it fills just a part."""
        if not self.replay.fills_by_column(caller.location):
            by_row = self.served.by_row
            by_row[caller.location] = by_row.get(caller.location) or call.size not in (1, request.spans[0])
        if 1 < call.size < request.size and call.size not in request.spans:
            problem = f"The size differs: the port fills its array in lines of {request.spans[0]:,}."
            self._part(problem, call, (request, caller))

    def _part_midway(self, call: DrawCall) -> None:
        made = self._used % call.size
        problem = (
            f"The size differs: the port makes only {made:,} of these {call.size:,} draws."
            if made
            else f"R makes this call {call.times:,} times running, the port {self._used // call.size:,}."
        )
        self._part(problem, call, self._last)

    def _part(
        self, problem: str, call: DrawCall | None, port: tuple[DrawRequest, DrawCaller] | None, *elements: int
    ) -> None:
        if not self.served.parting:
            where = f"They part after {self.served.count + sum(elements[:1]):,} of the port's draws."
            self.served.parting = _parting(f"{problem} {where}", call, port, *elements)


def _site(call: DrawCall) -> DrawSite:
    assert call.site
    return call.site


def _law(call: DrawCall) -> str:
    return canonical(_site(call).law, call.parameters)[0]


def _family(law: str) -> str:
    return "sample" if law in SAMPLERS else law


def _has_room(call: DrawCall, used: int, request: DrawRequest, done: int) -> bool:
    """One side may draw in bulk what the other draws in a loop, but two calls may not overlap in part."""
    rest, begun = request.size - done, used % call.size
    if request.law == "sample":
        return rest == call.size or (request.may_be_cut and rest > call.size)
    if request.law == "mvnorm":  # a call fills one variable after another, so it cannot be shared
        return not rest % call.size
    if begun or (not done and rest <= call.size):
        return rest <= call.size - begun
    return rest >= call.size * call.times or not rest % call.size


def _fits(call: DrawCall, request: DrawRequest, done: int) -> bool:
    law, parameters = canonical(_site(call).law, call.parameters)
    if law != request.law or not _has_room(call, 0, request, done):
        return False
    r, python = (
        window(law, parameters, 0, 1, call.size),
        window(law, request.parameters, done, 1, request.size),
    )
    return all(may_be_rescaled(law, position, r, python) for position in differences(law, r, python))


def _mismatch(call: DrawCall | None, request: DrawRequest) -> str:
    if call is None:
        return "The port draws here, and R has made its last draw."
    if _law(call) == request.law:
        return "The size or a parameter differs." if _site(call).is_optional else "The size differs."
    if _family(_law(call)) == _family(request.law):
        return (
            "The size differs."
            if 1 in (call.size, request.size)
            else "One side replaces what it draws, and the other does not."
        )
    return "The distribution differs, or the order of the draws does."


def _parting(
    problem: str, call: DrawCall | None, port: tuple[DrawRequest, DrawCaller] | None, *elements: int
) -> Parting:
    r = python = None
    theirs, ours = elements or (0, 0)
    if call:
        site = _site(call)
        r = Draw(site.location, site.code, described(site.law, call.size, call.parameters, ours % call.size))
    if port:
        request, caller = port
        python = Draw(caller.location, caller.code, described(*request[:3], theirs))
    return Parting(problem, r, python)
