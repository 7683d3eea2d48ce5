"""Why an experiment may prove nothing, even though every compared value agrees."""

from collections.abc import Iterator, Sequence

from rparity.compare.pairing import BORROWED, Pairing
from rparity.config.model import Experiment
from rparity.config.table import nearest
from rparity.trace import Trace
from rparity.values.names import python_name


def unmet_conditions(experiment: Experiment, pairing: Pairing, compared: Sequence[str]) -> Iterator[str]:
    reasons = {each.name: each.why for each in reversed(pairing.left_out)}
    if not compared:
        borrowed = " A borrowed value proves nothing." if BORROWED in reasons.values() else ""
        yield (
            "nothing was compared. Give the results the same names at the top level of both scripts, "
            f"or list them in rparity.toml.{borrowed}"
        )
    elif last := next((name for name in pairing.last if name not in compared), None):
        yield (
            f"{last}, the last value that R assigns, was not compared ({reasons[last]}), and agreeing inputs "
            f"alone prove nothing. Have the port compute {python_name(last)}, or choose the values with "
            "--compare."
        )
    for name in experiment.up_to:
        if python_name(name) not in map(python_name, compared):
            yield f"up_to names {name}, which is not a compared value. {nearest(name, compared)}"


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
    for first, last in zip(runs[0], runs[-1], strict=True):
        if first is not last and (paths := first.files.read & last.files.written):
            yield (
                f"The runs over seeds all write and read {min(paths).name}, side by side, so one could read "
                "another's. Use a temporary file."
            )
