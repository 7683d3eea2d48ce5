"""Runs snippets in one live R, so that none can tell that another has run."""

import gc
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import numpy as np
from rpy2 import rinterface
from rpy2.rinterface_lib.embedded import RRuntimeError

from rparity import system
from rparity.errors import ParityError, message_of
from rparity.trace import Event, Origin, Trace
from rparity.values.model import Value, plain
from rparity.workers.mailbox import Mailbox, receive, send
from rparity.workers.r.live import LiveR, error_text, value_of
from rparity.workers.r.startup import our_r
from rparity.workers.r.values import LIMITS, fields, to_r
from rparity.workers.snippets import LAST_ERROR, LAST_VALUE, Snippet

# In strings too, as sapply() takes a function's name there; but not the name of an argument.
_WORD = re.compile(r"(?<![\w.])[A-Za-z.][\w.]*(?![\w.]|\s*=(?!=))")


class SnippetRunner:
    """Plain code, which only computes, runs here and is undone. Any other runs in a fork."""

    def __init__(self, first: Snippet, mailbox: Mailbox) -> None:
        self._live = LiveR(
            ["snippet.R"], first.root, first.path, first.sample_kind, first.collation, first.watch_files
        )
        self._r = r = self._live.r
        self._outcome = mailbox.outcome(0)
        r["preload_packages"](rinterface.StrSexpVector(first.packages))
        self._effects = set(r["names_with_effects"]())
        self._temporary = Path(rinterface.baseenv["tempdir"]()[0])
        self._kept_files = set(self._temporary.iterdir())
        self._is_warm = False

    def run(self, snippet: Snippet) -> tuple[Trace, bool]:
        is_plain = not snippet.packages and self._effects.isdisjoint(_WORD.findall(snippet.code))
        if not is_plain and system.CAN_FORK:
            return self._in_fork(snippet), True
        try:
            trace = self._trace(snippet, is_plain)
        finally:
            is_undone = self._r["undo_snippet"]()[0]
        return trace, is_plain and is_undone

    def _in_fork(self, snippet: Snippet) -> Trace:
        if not self._is_warm:  # R compiles our functions on their second call, and would in every fork
            for _ in range(2):
                self._trace(snippet._replace(code="x <- c(a = 1)", inputs={}), is_plain=True)
                self._r["undo_snippet"]()
            self._is_warm = True
            gc.freeze()
        self._outcome.unlink(missing_ok=True)
        if not (child := os.fork()):
            self._leave_outcome(snippet)
        status = os.waitpid(child, 0)[1]
        if not self._outcome.exists():
            system.end_with(status)  # q() has removed R's temporary folder, so this R is of no more use
        for path in set(self._temporary.iterdir()) - self._kept_files:
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
        outcome: Trace | str = receive(self._outcome)
        if isinstance(outcome, str):
            raise ParityError(outcome)
        return outcome

    def _leave_outcome(self, snippet: Snippet) -> NoReturn:
        try:
            send(self._outcome, self._trace(snippet, is_plain=False))
        except Exception as fault:
            send(self._outcome, message_of(fault))
        finally:
            os._exit(0)

    def _trace(self, snippet: Snippet, is_plain: bool) -> Trace:
        r = self._r
        os.chdir(snippet.workdir)
        if snippet.watch_files:
            self._live.forget_files()
        if "commandArgs" in snippet.code:
            our_r()["begin"](str(snippet.path), snippet.sample_kind, snippet.collation)
        for name, value in snippet.inputs.items():
            our_r()["assign_variable"](name, to_r(value))
        try:
            call = r["snippet_call"](snippet.code, snippet.path.name)
        except RRuntimeError as error:
            raise ParityError(f"R cannot read this code: {error_text(error)}") from None
        try:
            rinterface.baseenv["{"].rcall([(None, call)], rinterface.globalenv)
        except RRuntimeError as error:
            # R runs no handler when its stack has overflowed.
            message = " ".join(r["snippet_error"]()) or error_text(error)
            values: dict[str, Value] = {LAST_ERROR: plain("text", np.array([message], object))}
        else:
            values = {name: value_of(each) for name, each in fields(r["snippet_values"](*LIMITS)).items()}
        events = tuple(
            Event("asked", name, value, Origin(0))
            if name in (LAST_VALUE, LAST_ERROR)
            else Event("assigned", name, value, Origin(0), is_final=True)
            for name, value in values.items()
        )
        warnings = tuple(r["snippet_warnings"]())
        if not is_plain:
            r["close_files"]()
        trace = self._live.provenance() if snippet.watch_files else Trace(())
        return replace(trace, events=events, warnings=warnings)
