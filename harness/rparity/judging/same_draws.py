"""What it means for the verdict that the port was given R's draws."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from rparity.config.model import Experiment
from rparity.draw_log import Draw, DrawReplay, Parting, Served, is_at
from rparity.errors import ParityError
from rparity.pairing.ignoring import covers
from rparity.pairing.listed import select
from rparity.result import DRAWS, ExperimentResult, Shown, ValueResult
from rparity.rules import Selector
from rparity.trace import Trace
from rparity.values.display import some

# Runs the port again under another replay, and says whether it passes.
Trial = Callable[[DrawReplay], bool]

_MOST_FILLING_TRIALS = 4
_RATE = "R's rexp and rgamma take a rate, and numpy and scipy a scale, which is one over the rate."
_ORDER = (
    "The port must draw what R draws, in R's order. For draws that it has no use for, such as a plot's, "
    "leave R's statement out with --ignore."
)
_UNSEEN = (
    "The port may apply it after the draw, but no result shows that: they agree with R's value there too. "
    "Pass the draw the same value on both sides."
)


def replay_of(experiment: Experiment, r: Trace) -> DrawReplay:
    if r.draws is None:
        raise ParityError(f"R's draws were not logged. Run `rparity record {experiment.name}`.")
    borrowed = [r.events.index(event) for name in experiment.use_r if (event := select(r, Selector(name)))]
    steps = {r.events[position].origin.step for position in (*borrowed, *r.ancestors(borrowed))}
    # Ignoring a variable by its name says nothing of the draws that went into it.
    places = [entry for entry in experiment.ignore if ":" in entry]
    steps |= {event.origin.step for event in r.events if any(covers(entry, event) for entry in places)}
    steps |= {site.step for site in r.draws.sites if any(is_at(site.location, entry) for entry in places)}
    return DrawReplay(r.draws, frozenset(steps), experiment.by_column)


def given_draws(
    result: ExperimentResult, replay: DrawReplay, python: Trace, trial: Trial
) -> ExperimentResult:
    """Where the draws part the port fails, even if its values happen to agree."""
    served = python.served
    assert served
    parting, hints = served.parting, []
    if not served.count and python.final_stream:
        parting = None  # the port draws from rexact, whose stream is compared in the usual way
    if not parting and result.verdict == "pass" and (parting := _unseen_rescaling(served, replay, trial)):
        hints.append(_UNSEEN)
    elif parting or result.verdict == "fail":
        hints += _filling_hints(served, replay, trial)
    values = list(result.values)
    if parting:
        values.insert(0, _finding(parting, hints))
    elif first := result.first_divergence:
        hints += [_rescaling_hint(each) for each in list(served.rescalings.values())[:3]]
        values[values.index(first)] = replace(first, hints=(*hints, *first.hints))
    unused = [
        f"by_column names {entry}, where the port draws nothing."
        for entry in replay.by_column
        if not any(is_at(place, entry) for place in served.places)
    ]
    return replace(
        result,
        values=tuple(values),
        errors=(*result.errors, *unused),
        remarks=(*result.remarks, *_remarks(served, replay)),
        same_draws=True,
    )


def _unseen_rescaling(served: Served, replay: DrawReplay, trial: Trial) -> Parting | None:
    """A port that rescales its draws goes wrong when they come scaled. One that forgot to does not."""
    unseen = (each for key, each in served.rescalings.items() if trial(replace(replay, forced=key)))
    return next(unseen, None)


def _filling_hints(served: Served, replay: DrawReplay, trial: Trial) -> Iterator[str]:
    likely = tuple(place for place, by_column in served.by_row.items() if by_column)
    choices = dict.fromkeys(
        filter(None, [likely, tuple(served.by_row), *((place,) for place in served.by_row)])
    )
    for places in list(choices)[:_MOST_FILLING_TRIALS]:
        if trial(replace(replay, by_column=(*replay.by_column, *places))):
            options = " ".join(
                f"--by-column {place!r}" if " " in place else f"--by-column {place}" for place in places
            )
            yield (
                f"The port fills an array by row at {some(places)}, where R fills by column. "
                f"That changes no distribution. With {options}, the port gives R's results."
            )
            return
    if likely:
        yield f"The port fills an array by row at {some(likely)}. If R fills it by column, add --by-column."
    if reshaped := [
        place for place, code in served.places.items() if "reshape(" in code and "order" not in code
    ]:
        yield f'The port reshapes its draws by row at {some(reshaped)}. If R fills by column, add order="F".'


def _rescaling_hint(parting: Parting) -> str:
    assert parting.r and parting.python
    return (
        f"R makes {parting.r.description} at {parting.r.location}, and the port {parting.python.description} "
        f"at {parting.python.location}. Does the code around them make up for that?"
    )


def _finding(parting: Parting, hints: list[str]) -> ValueResult:
    r, python = parting.r, parting.python
    if r and python and "scale differs" in parting.problem and r.code.startswith(("rexp", "rgamma")):
        hints = [_RATE, *hints]
    elif not python or "order" in parting.problem:
        hints = [*hints, _ORDER]
    sides = [f"{side:<6}   {draw.description}" for side, draw in (("R", r), ("Python", python)) if draw]
    return ValueResult(
        DRAWS,
        "fail",
        _shown(r),
        _shown(python),
        difference="calls",
        details=(parting.problem, *sides),
        hints=tuple(hints),
        is_result=False,
    )


def _shown(draw: Draw | None) -> Shown:
    if draw is None:
        return Shown()
    line = draw.location.rpartition(":")[2]
    return Shown(line=int(line) if line.isdigit() else None, source=draw.code, location=draw.location)


def _remarks(served: Served, replay: DrawReplay) -> Iterator[str]:
    if served.left_alone:
        yield f"Draws without a counterpart in R were left alone: {some(served.left_alone, most=20)}."
    if replay.by_column:
        yield f"The port's arrays were filled by column at {some(replay.by_column, most=20)}."
