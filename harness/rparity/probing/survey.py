"""R's half of a probe: the calls and its answers to them. This is what a recording holds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rparity.config.functions import Function
from rparity.config.table import nearest
from rparity.errors import ConfigError, ParityError
from rparity.probing.calls import Call
from rparity.probing.examples import Example, UnusableError, example_of
from rparity.probing.generation import generate
from rparity.probing.live_function import LiveFunction
from rparity.probing.paths import confined
from rparity.probing.spelling import r_call
from rparity.probing.stability import UNSTABLE, are_unstable
from rparity.probing.traits import KINDS, is_ruled_out
from rparity.trace import Trace
from rparity.values.display import shorten
from rparity.values.model import TOO_BIG
from rparity.workers.answers import Answer, SeenCall

_MOST_EXAMPLES = 20


class ProbeCase(NamedTuple):
    call: Call
    r: Answer
    excuse: int = -1  # the entry of `accept` that covers it, if any


@dataclass(frozen=True)
class Survey:
    cases: Sequence[ProbeCase]  # the examples come first
    examples: int
    formals: Mapping[str, bool]  # in order, each with whether it is required
    copies: Mapping[str, Path] = field(default_factory=dict)  # files that the calls name
    remarks: Sequence[str] = ()
    provenance: Trace = Trace(())  # noqa: RUF009 (it is frozen)


def r_answers(function: Function, r: LiveFunction, calls: Sequence[Call]) -> list[Answer | None]:
    return r.answers(calls, [(r_call(function.r.name, call, exact=True), call.seed) for call in calls])


def wanted_cases(
    function: Function, r: LiveFunction, asked: Sequence[tuple[Call, Answer]]
) -> list[ProbeCase]:
    """Not those whose answer is too large to be worth the port's time."""
    asked = [(call, answer) for call, answer in asked if answer.value != TOO_BIG]
    if UNSTABLE in function.never:
        unstable = are_unstable(asked, partial(r_answers, function, r))
        asked = [each for each, is_unstable in zip(asked, unstable, strict=True) if not is_unstable]
    return _cases(function, r, asked)


def _cases(function: Function, r: LiveFunction, asked: Sequence[tuple[Call, Answer]]) -> list[ProbeCase]:
    if not function.accept:
        return [ProbeCase(*each) for each in asked]
    codes = [r_call(function.r.name, call, exact=True) for call, _ in asked]
    excuses = r.tell("excuses", codes, [entry.when for entry in function.accept])
    return [ProbeCase(*each, excuse) for each, excuse in zip(asked, excuses, strict=True)]


def survey(function: Function, r: LiveFunction) -> Survey:
    seen = _users_calls(function, r) if function.calls else _help_calls(function, r)
    formals = {formal.name: formal.is_required for each in seen for formal in each.formals}
    _check_names(function, [*formals, *(name for each in seen for name, *_ in each.arguments if name)])
    copies: dict[str, Path] = {}
    remarks = [
        f"Both sides get the plain data of an argument of class {name}."
        for name in dict.fromkeys(name for each in seen for name in each.classes)
    ]
    examples = []
    for example in _examples(function, seen):
        call = confined(example.call, function.root, copies)._replace(seed=function.seed)
        if call.arguments != example.call.arguments:
            remarks.append("A path that leads out of the scratch folder was cut to its last part.")
        examples.append(example._replace(call=call))
    r.use_files(copies)
    answers = r_answers(function, r, [example.call for example in examples])
    answered = [(example, answer) for example, answer in zip(examples, answers, strict=True) if answer]
    if all(answer.value is None for _, answer in answered):
        code, answer = r_call(function.r.name, answered[0][0].call), answered[0][1]
        raise ParityError(f"R answers no example call. {shorten(code, 200)}: {answer.error}")
    made = generate(answered, function.count, function.seed, function.never, partial(r_answers, function, r))
    cases = [*_cases(function, r, made[: len(answered)]), *wanted_cases(function, r, made[len(answered) :])]
    if r.losses:
        remarks.append("Calls like those on which R crashed, or did not end, were left out.")
    return Survey(cases, len(answered), formals, copies, list(dict.fromkeys(remarks)), r.tell("provenance"))


def _users_calls(function: Function, r: LiveFunction) -> list[SeenCall]:
    seen: list[SeenCall] = []
    for code in function.calls:
        if not (found := r.tell("calls_in", code, function.seed)):
            raise ConfigError(f"the call {shorten(code)} does not call {function.r.name}.")
        seen += found
    return seen


def _help_calls(function: Function, r: LiveFunction) -> list[SeenCall]:
    if isinstance(function.r.home, Path):
        return []
    seen: list[SeenCall] = r.tell("help_calls", function.seed)
    r.restart()  # the examples may have changed its options
    return seen


def _examples(function: Function, seen: Iterable[SeenCall]) -> list[Example]:
    examples: dict[str, Example] = {}
    for each in seen:
        try:
            example = example_of(each, keeps_names=bool(function.calls))
        except UnusableError as error:
            if function.calls:
                raise ParityError(
                    f"in a call of {function.r.name}, {error}, which cannot be given to Python. Wrap the "
                    "function in one that takes plain data, and probe that as file.R:name."
                ) from None
            continue
        if function.calls or not is_ruled_out(example.call, function.never):
            examples.setdefault(repr(example.call), example)
    if not examples:
        raise ParityError(
            f"{function.r.text} has no help example with plain data to start from. Give a call of your own: "
            f"--call '{function.r.name}(...)', or `calls` in rparity.toml."
        )
    return list(examples.values())[: None if function.calls else _MOST_EXAMPLES]


def _check_names(function: Function, arguments: Sequence[str]) -> None:
    known = [*KINDS, UNSTABLE, *dict.fromkeys(arguments)]
    for name in function.never if arguments else ():
        if name not in known:
            raise ConfigError(
                f"never: {name} is neither a kind of input nor an argument. {nearest(name, known)}"
            )
