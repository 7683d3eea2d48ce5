"""Chooses the calls of a probe. They depend on the seed and on R's answers, and never on the port."""

import itertools
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from rparity.compare.address import Address
from rparity.compare.comparison import compare
from rparity.probing.calls import Call, Data, row_count, take_rows
from rparity.probing.examples import Example
from rparity.probing.mutations import MUTATIONS, Mutation
from rparity.probing.paths import is_path
from rparity.probing.traits import is_ruled_out, traits_of
from rparity.rules import Rule
from rparity.workers.answers import Answer

_LONGEST = 100  # rows of a mutated call; a longer example is called as it is, and then cut
_TRIES = 6  # for each call wanted, since a small function may have few distinct ones
_SPURNED = 0.15  # the weight left to a change that R rejects when it comes alone


class _Mutated(NamedTuple):
    position: int
    mutation: Mutation

    def apply(self, call: Call, random: Random) -> Call | None:
        return self.mutation(call, self.position, random)


class _Set(NamedTuple):
    option: str
    value: Data
    is_guess: bool

    def apply(self, call: Call, random: Random) -> Call:
        return call.setting(self.option, self.value)


class _MutatedDefault(NamedTuple):
    """A default that is a vector is data too."""

    option: str
    value: Data
    mutation: Mutation

    def apply(self, call: Call, random: Random) -> Call | None:
        if self.option not in (names := [each.name for each in call.arguments]):
            call, names = call.setting(self.option, self.value), [*names, self.option]
        return self.mutation(call, names.index(self.option), random)


_Change = _Mutated | _Set | _MutatedDefault


class _Parent:
    """An example, and how much each change to it is worth, given what R made of it alone."""

    def __init__(self, example: Example, answer: Answer, random: Random) -> None:
        self.example, self.answer = example, answer
        self.allowed = traits_of(example.call)
        self._call = example.call
        for argument in example.call.arguments:
            if (rows := row_count(argument.value) or 0) > _LONGEST:
                self._call = self._call.taking_rows(rows, sorted(random.sample(range(rows), _LONGEST // 2)))
        self._mutations: dict[_Change, float] = {}
        self._options: dict[_Change, float] = {}

    def single_changes(self, random: Random) -> Iterator[tuple[_Change, Call]]:
        rows = next(filter(None, (row_count(each.value) for each in self._call.arguments)), 0)
        for is_guess, options in ((False, self.example.options), (True, self.example.guesses)):
            for name, values in options.items():
                for value in values:
                    is_weights = is_guess and row_count(value)
                    option = _Set(name, take_rows(value, range(rows)) if is_weights else value, is_guess)
                    self._options[option] = (2 if getattr(value, "type", "") == "character" else 1) / len(
                        values
                    )
                    yield option, option.apply(self._call, random)
        given = [each.name for each in self._call.arguments]
        makers: list[Callable[[Mutation], _Change]] = [
            *(partial(_Mutated, at) for at, each in enumerate(self._call.arguments) if not is_path(each)),
            *(
                partial(_MutatedDefault, name, values[0])
                for name, values in self.example.options.items()
                if name not in given and row_count(values[0])
            ),
        ]
        for make in makers:
            for mutation, weight in MUTATIONS.items():
                change = make(mutation)
                tries = filter(None, (change.apply(self._call, random) for _ in range(3 * math.ceil(weight))))
                for changed in itertools.islice(tries, math.ceil(weight)):
                    self._mutations[change] = weight
                    yield change, changed

    def forget(self, change: _Change) -> None:
        (self._options if isinstance(change, _Set) else self._mutations).pop(change, None)

    def learn(self, change: _Change, answer: Answer) -> bool:
        """False for a guess that R rejects or ignores, which says nothing of the port."""
        if isinstance(change, _Set) and change.is_guess and not self._matters(answer):
            self.forget(change)
            return False
        weights = self._options if isinstance(change, _Set) else self._mutations
        if answer.is_lost:
            self.forget(change)
        elif answer.value is None and change in weights:
            # A weighty mutation is tried several times, and some of its values may suit R.
            trials = 1 if isinstance(change, _Set) else math.ceil(MUTATIONS[change.mutation])
            weights[change] *= _SPURNED ** (1 / trials)
        return True

    def _matters(self, answer: Answer) -> bool:
        if answer.value is None or answer.warned or self.answer.value is None:
            return False
        return compare(self.answer.value, answer.value, Rule(), Address("", "")).differs

    def child(self, random: Random) -> Call:
        call = self._call
        for option in _draw(self._options, random.choice((0, 0, 0, 1, 1, 1, 2, 2)), random):
            call = option.apply(call, random) or call
        for change in _draw(self._mutations, random.choice((1, 1, 2, 2, 3, 4)), random):
            call = change.apply(call, random) or call
        optional = [at for at, each in enumerate(self._call.arguments) if each.name in self.example.optional]
        return call.without(random.choice(optional)) if optional and random.random() < 0.2 else call


_Single = tuple[_Parent, _Change, Call]


def _draw(weights: dict[_Change, float], count: int, random: Random) -> list[_Change]:
    return random.choices(list(weights), list(weights.values()), k=count) if weights else []


def generate(
    examples: Sequence[tuple[Example, Answer]],
    count: int,
    seed: int,
    never: Collection[str],
    ask_r: Callable[[Sequence[Call]], Sequence[Answer | None]],
) -> list[tuple[Call, Answer]]:
    """The examples, then each change alone, then changes drawn together. With R's answers."""
    random = Random(seed)
    made = [(example.call, answer) for example, answer in examples]
    seen = {repr(call.arguments) for call, _ in made}
    parents = [_Parent(example, answer, random) for example, answer in examples if answer.value is not None]

    def is_new(call: Call) -> bool:
        before = len(seen)
        seen.add(repr(call.arguments))
        return len(seen) > before

    singles: list[_Single] = []
    for parent in parents:
        for change, call in parent.single_changes(random):
            if is_ruled_out(call, never, parent.allowed):
                if isinstance(change, _Set):
                    parent.forget(change)
            elif is_new(call):
                singles.append((parent, change, call._replace(seed=seed)))
    singles = _within(max(0, count - len(made)), singles, random)
    for (parent, change, call), answer in zip(singles, ask_r([call for *_, call in singles]), strict=True):
        if answer is None:
            parent.forget(change)
        elif parent.learn(change, answer):
            made.append((call, answer))

    children: list[Call] = []
    for _ in range(_TRIES * count if parents else 0):
        if len(made) + len(children) >= count:
            break
        call = (parent := random.choice(parents)).child(random)
        if not is_ruled_out(call, never, parent.allowed) and is_new(call):
            children.append(call._replace(seed=random.randrange(1, 100)))
    return made + [(call, answer) for call, answer in zip(children, ask_r(children), strict=True) if answer]


def _within(room: int, singles: list[_Single], random: Random) -> list[_Single]:
    """Half the room is for single changes. Each value of each option comes before any mutation."""
    if len(singles) <= room // 2:
        return singles
    random.shuffle(singles)
    firsts = {change: at for at, (_, change, _) in enumerate(singles) if isinstance(change, _Set)}
    ordered = [singles[at] for at in dict.fromkeys([*firsts.values(), *range(len(singles))])]
    kept = max(room // 2, min(room, len(firsts)))
    for parent, change, _ in ordered[kept:]:
        if isinstance(change, _Set) and change.is_guess:
            parent.forget(change)
    return ordered[:kept]
