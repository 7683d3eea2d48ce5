"""Why an experiment may prove nothing, even though every compared value agrees."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rparity.config.model import Experiment
from rparity.config.table import nearest
from rparity.pairing.outcome import BORROWED, Pairing
from rparity.trace import Trace
from rparity.values.display import some
from rparity.values.names import python_name


def unmet_conditions(experiment: Experiment, pairing: Pairing, r: Trace) -> Iterator[str]:
    yield from pairing.errors
    if not any(match.is_result for match in pairing.matches):
        reasons = {each.why for each in (*pairing.left_out, *pairing.not_compared)}
        if BORROWED in reasons or pairing.left_out:
            why = "A borrowed value proves nothing." if BORROWED in reasons else "Every result is ignored."
        else:
            why = "R shows, writes and keeps no value that it computes, and inputs and plots prove nothing."
            if any(event.origin.role == "code" for event in r.events):
                why += " Call its functions, or try them with `rparity probe`."
        yield f"nothing was compared. {why}"
    names = [match.request.name for match in pairing.matches]
    for name in experiment.up_to:
        if python_name(name) not in map(python_name, names):
            yield f"up_to names {name}, which is not a compared value. {nearest(name, names)}"


def borrowing_remarks(experiment: Experiment, python: Trace) -> Iterator[str]:
    for name in map(python_name, experiment.use_r):
        assignments = (event for event in python.events if event.action == "assigned" and event.name == name)
        lines: dict[str, dict[int, None]] = defaultdict(dict)
        for place in (event.place for event in assignments):
            lines[place.file].update(dict.fromkeys([place.line] if place.line else []))
        if places := [f"{file}:{some(numbers, most=20)}" for file, numbers in lines.items() if numbers]:
            yield f"{name} is borrowed from R, which leaves {' and '.join(places)} unchecked."
    yield from (f"Borrowing hides an error: {error}" for error in python.excused)


def shared_files(runs: Sequence[tuple[Trace, Trace]]) -> Iterator[str]:
    r, python = runs[0]
    crossings = {
        "R reads {}, which the port writes": r.files.read & python.files.written,
        "The port reads {}, which R writes": python.files.read & r.files.written,
    }
    for crossing, paths in crossings.items():
        if paths:
            yield (
                f"{crossing.format(min(paths).name)}. The scripts run side by side, so one could be judged "
                "on the other's answer or an old one. Give each its own file; to share data, use --use-r."
            )
    for path in sorted(python.files.cached | (r.files.cached & python.files.read))[:1]:
        yield (
            f"The port reads {path.name}, which {'it' if path in python.files.cached else 'R'} writes only "
            "if it is missing, so it would be judged on an earlier run's answer. Delete the file, and give "
            "each side its own."
        )
    for first, last in zip(runs[0], runs[-1], strict=True):
        if first is not last and (paths := first.files.read & last.files.written):
            yield (
                f"The runs over seeds all write and read {min(paths).name}, side by side, so one could read "
                "another's. Use a temporary file."
            )
