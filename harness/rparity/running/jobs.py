"""The two jobs of an experiment."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from rparity.config.model import Experiment
from rparity.files import shown_path
from rparity.rules import Selector
from rparity.workers.job import Job

if TYPE_CHECKING:
    from rparity.values.model import Value

Given = tuple[Mapping[str, "Value"], ...]


def r_selectors(experiment: Experiment) -> tuple[Selector, ...]:
    """Without a list of values R's trace holds everything, and so does not depend on the port."""
    borrowed = map(Selector, experiment.use_r if experiment.requests else ())
    return tuple(dict.fromkeys((*(request.r for request in experiment.requests), *borrowed)))


def r_job(experiment: Experiment, watch_files: bool, given: Given = ()) -> Job:
    return _job(experiment, "R", r_selectors(experiment), given, watch_files)


def python_job(experiment: Experiment, given: Given) -> Job:
    return _job(experiment, "Python", tuple(request.python for request in experiment.requests), given)


def _job(
    experiment: Experiment,
    side: Literal["R", "Python"],
    selectors: tuple[Selector, ...],
    given: Given,
    watch_files: bool = False,
) -> Job:
    script = experiment.r if side == "R" else experiment.python
    # R's other variables feed the hints and show whether the data stay fixed, but they bloat a recording.
    needs_context = experiment.seeds > 1 or experiment.recording is None
    return Job(
        side=side,
        script=script,
        label=shown_path(script, experiment.root),
        workdir=experiment.workdir or working_directory(script, experiment.root),
        timeout=experiment.timeout,
        sample_kind=experiment.sample_kind,
        collation=experiment.collation,
        selectors=selectors,
        everything=not selectors or (side == "R" and needs_context),
        runs=experiment.seeds,
        hold_seeds=experiment.hold_seeds,
        watch_files=watch_files,
        given=given,
    )


def working_directory(script: Path, root: Path) -> Path:
    """The script's own folder, unless more of the paths that it quotes exist under the project's."""
    text = _text(script)
    words = set(re.findall(r"\w+", text))
    helpers = [path for path in script.parent.glob(f"*{script.suffix}") if path.stem in words]
    quoted = set(re.findall(r"""["']([\w.][^"'\n]{0,250})["']""", "\n".join([text, *map(_text, helpers)])))

    def found(folder: Path) -> list[int]:
        # Files weigh more, because a word in quotes may match a folder by chance.
        return [sum(exists(folder / path) for path in quoted) for exists in (os.path.isfile, os.path.isdir)]

    return root if found(root) > found(script.parent) else script.parent


def _text(script: Path) -> str:
    """A script that cannot be read is reported when it is run."""
    return script.read_text(errors="replace") if script.is_file() and os.access(script, os.R_OK) else ""
