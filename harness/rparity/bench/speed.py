"""Times the experiments that pass, one process at a time."""

import math
import platform
import statistics
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scipy.special import stdtrit
from tqdm import tqdm

from rparity.bench.plain_run import Lap, PlainRun
from rparity.config.model import Experiment
from rparity.errors import ParityError, message_of
from rparity.result import ExperimentResult, Result, Speed, StatementTime, Timing
from rparity.running.jobs import python_job, r_job
from rparity.scripts.model import Script
from rparity.system import core_count

_SECONDS_FOR_REPEATS = 15
_FEWEST_REPEATS, _MOST_REPEATS = 3, 20


def with_speeds(checked: Result, experiments: Sequence[Experiment], repeats: int | None = None) -> Result:
    """A wrong or unjudged port has no speed."""

    def timed(result: ExperimentResult, experiment: Experiment) -> ExperimentResult:
        if result.verdict != "pass":
            return result
        try:
            return replace(result, speed=_measure(experiment, repeats))
        except (ParityError, OSError) as error:
            return replace(result, errors=(message_of(error),))

    return replace(checked, experiments=tuple(map(timed, checked.experiments, experiments)))


def speedup(r: Sequence[float], python: Sequence[float]) -> tuple[float, float, float]:
    """The geometric mean of the ratios within pairs of runs, and its 95% t interval.

    A slow spell of the machine stretches both runs of a pair, and so leaves their ratio alone.
    """
    logs = [math.log(ours / theirs) for ours, theirs in zip(r, python, strict=True)]
    mean = statistics.fmean(logs)
    reach = stdtrit(len(logs) - 1, 0.975) * statistics.stdev(logs) / math.sqrt(len(logs))
    return math.exp(mean), math.exp(mean - reach), math.exp(mean + reach)


def _measure(experiment: Experiment, repeats: int | None) -> Speed:
    if experiment.use_r:
        raise ParityError("a port that borrows R's values has no speed: its own work for them is unchecked.")
    original, port = r_job(experiment, watch_files=False), python_job(experiment)
    with tempfile.TemporaryDirectory(prefix="rparity-", ignore_cleanup_errors=True) as scratch:
        runs = [PlainRun(job, Path(scratch, job.side)) for job in (original, port)]
        laps = [[run.lap()] for run in runs]
        affordable = int(_SECONDS_FOR_REPEATS / sum(first.seconds for [first] in laps))
        repeats = repeats or min(max(affordable, _FEWEST_REPEATS), _MOST_REPEATS)
        for _ in tqdm(range(repeats), f"timing {experiment.name}", leave=False, disable=None, unit="pair"):
            for run, own in zip(runs, laps, strict=True):
                own.append(run.lap())
    r, python = _timing(laps[0], original.script), _timing(laps[1], port.script)
    machine = f"{platform.system()} {platform.machine()}, {core_count()} cores"
    return Speed(*speedup(r.later, python.later), r, python, machine, experiment.min_speedup)


def _timing(laps: Sequence[Lap], script: Script) -> Timing:
    first, *later = laps
    code = script.code.split("\n")
    statements = tuple(
        StatementTime(
            script.position(line).within(script.label),
            code[line - 1].strip(),
            statistics.fmean(lap.statements.get(line, 0) for lap in later),
        )
        for line in sorted({line for lap in later for line in lap.statements})
    )
    return Timing(
        first=first.seconds,
        later=tuple(lap.seconds for lap in later),
        seconds=statistics.geometric_mean(lap.seconds for lap in later),
        start_and_exit=statistics.fmean(lap.seconds - sum(lap.statements.values()) for lap in later),
        peak_bytes=max((lap.peak_bytes for lap in later if lap.peak_bytes), default=None),
        statements=statements,
    )
