"""Probes or records one function, from its settings."""

import threading
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from rparity.config.functions import Function
from rparity.errors import ParityError, message_of
from rparity.probing.live_function import LiveFunction
from rparity.result import FunctionResult
from rparity.running.environment import Environment
from rparity.running.pool import Pool
from rparity.scripts.model import LanguageName
from rparity.system import core_count
from rparity.workers.answers import Target

# Each call has a time limit, so probes must not crowd each other out.
_TURNS = threading.Semaphore(core_count())


def probe(function: Function, pool: Pool, recorded: bool) -> FunctionResult:
    blank = FunctionResult(function.name, function.r.text, function.python.text, recorded)
    try:
        with _TURNS, ExitStack() as stack:
            r = None if recorded else stack.enter_context(closing(_live(function, "R", pool)))
            port = stack.enter_context(closing(_live(function, "Python", pool)))
            # These need numpy, so they load while the workers start.
            from rparity.probing.judging import ProbeJudge
            from rparity.probing.recordings import load_survey, source_of
            from rparity.probing.survey import survey

            port.tell("parameters")  # a port that does not load is reported before R is kept busy
            surveyed = survey(function, r) if r else load_survey(source_of(function))
            return ProbeJudge(function, surveyed, port, r).result(blank)
    except Exception as error:
        return replace(blank, errors=(message_of(error),))


def record_function(function: Function, pool: Pool) -> bool:
    """Whether the recording changed."""
    from rparity.probing.recordings import save_survey, source_of
    from rparity.probing.survey import survey
    from rparity.recording.store import refuse_untracked

    source = source_of(function)
    declared = source.declared_digests()
    with _TURNS, closing(_live(function, "R", pool, watch_files=True)) as r:
        surveyed = survey(function, r)
    if not function.declares_inputs:
        refuse_untracked([surveyed.provenance])
    return save_survey(source, declared, surveyed)


def _live(function: Function, side: LanguageName, pool: Pool, watch_files: bool = False) -> LiveFunction:
    home, name, text = function.r if side == "R" else function.python
    if isinstance(home, Path) and not home.is_file():
        raise ParityError(f"the {side} file {text.rpartition(':')[0]} does not exist.")
    target = Target(side, home, name, function.root, function.sample_kind, function.collation, watch_files)
    folders = (home.parent, function.root) if isinstance(home, Path) else (function.root,)
    environment = Environment(folders, function.interpreter)
    return LiveFunction(target, function.timeout, lambda: pool.start(side, True, environment))
