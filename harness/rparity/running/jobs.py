"""The two jobs of an experiment."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal

from rparity.config.model import Experiment
from rparity.files import shown_path
from rparity.rules import Selector
from rparity.scripts.loading import load_script
from rparity.scripts.working_directory import working_directory
from rparity.workers.job import Job

if TYPE_CHECKING:
    from rparity.values.model import Value

Borrowed = tuple[Mapping[str, "Value"], ...]


def r_selectors(experiment: Experiment) -> tuple[Selector, ...]:
    """Without a list of values R's trace holds everything, and so does not depend on the port."""
    borrowed = map(Selector, experiment.use_r if experiment.requests else ())
    return tuple(dict.fromkeys((*(request.r for request in experiment.requests), *borrowed)))


def r_job(experiment: Experiment, watch_files: bool, borrowed: Borrowed = ()) -> Job:
    return _job(experiment, "R", r_selectors(experiment), borrowed, watch_files)


def python_job(experiment: Experiment, borrowed: Borrowed = ()) -> Job:
    return _job(experiment, "Python", tuple(request.python for request in experiment.requests), borrowed)


def _job(
    experiment: Experiment,
    side: Literal["R", "Python"],
    selectors: tuple[Selector, ...],
    borrowed: Borrowed,
    watch_files: bool = False,
) -> Job:
    path = experiment.r if side == "R" else experiment.python
    script = load_script(path, shown_path(path, experiment.root), side)
    # R's other variables feed the hints and show whether the data stay fixed, but they bloat a recording.
    needs_context = experiment.seeds > 1 or experiment.recording is None
    return Job(
        script=script,
        root=experiment.root,
        workdir=experiment.workdir or working_directory(script, experiment.root),
        timeout=experiment.timeout,
        sample_kind=experiment.sample_kind,
        collation=experiment.collation,
        selectors=selectors,
        everything=not selectors or (side == "R" and needs_context),
        runs=experiment.seeds,
        hold_seeds=experiment.hold_seeds,
        watch_files=watch_files,
        interpreter=experiment.interpreter,
        borrowed=borrowed,
        logs_draws=experiment.same_draws and side == "R",
    )
