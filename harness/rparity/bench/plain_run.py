"""One script as a process of its own, with no tracer: what its user waits for."""

import os
import re
import shutil
import subprocess
import threading
import time
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from rparity.errors import ParityError
from rparity.r_installation import r_search_path
from rparity.running.environment import Environment
from rparity.system import STATUS_FILE, guard_process_tree, peak_bytes_in
from rparity.workers.job import Job

_HERE = Path(__file__).parent
_LAST_LINES = 5


class Lap(NamedTuple):
    seconds: float  # from the start of the process to its exit
    statements: Mapping[int, float]  # seconds, by the line of the code on which each starts
    peak_bytes: int | None


class PlainRun:
    def __init__(self, job: Job, scratch: Path) -> None:
        script = job.script
        if script.conditions:
            raise ParityError(f"{job.label} cannot be timed: it has a chunk whose `eval` is an expression.")
        scratch.mkdir()
        self._job, self._log, self._errors = job, scratch / "log", scratch / "errors"
        # Rscript itself stumbles over a byte order mark.
        is_copied = script.is_document or (job.side == "R" and script.path.read_bytes()[:1] > b"\x7f")
        code = scratch / "code" if is_copied else script.path
        if is_copied:
            code.write_text(script.code + "\n", encoding="utf-8")
        environment = Environment((job.workdir, script.path.parent), job.interpreter)
        self._variables = environment.variables(job.side, False, scratch) | {
            "RPARITY_PATH": str(script.path),
            "RPARITY_SCRIPT": str(code),
            "RPARITY_LOG": str(self._log),
            "RPARITY_STATUS_FILE": STATUS_FILE,
            "RPARITY_COLLATION": job.collation,
        }
        if job.side == "R":
            # A check holds R's BLAS back, for the sake of its last bits. Here that would flatter the port.
            for name in ("OPENBLAS_NUM_THREADS", "OPENBLAS_CORETYPE"):
                self._variables.pop(name, None)
                self._variables |= {name: os.environ[name]} if name in os.environ else {}
            self._variables["R_PROFILE_USER"] = str(_HERE / "stopwatch.R")
            self._command = [_rscript(), "--no-site-file", "--no-environ", str(code)]
        else:
            # The check has filled numba's cache, and a first run must pay for compiling.
            self._variables["NUMBA_CACHE_DIR"] = str(scratch / "numba")
            self._command = [environment.command(job.side, scratch)[0], str(_HERE / "stopwatch.py")]

    def lap(self) -> Lap:
        self._log.unlink(missing_ok=True)
        seconds, status = self._wait()
        if seconds >= self._job.timeout:
            raise ParityError(f"{self._job.label} timed out after {self._job.timeout:g} s when run alone.")
        if status or not self._log.exists():
            said = self._errors.read_text(errors="replace").splitlines()[-_LAST_LINES:]
            raise ParityError(
                "\n".join([f"{self._job.label} fails when run alone (status {status}).", *said])
            )
        log = self._log.read_text(errors="replace")
        statements: dict[int, float] = defaultdict(float)
        for line, spent in re.findall(r"^statement (\d+) (\S+)", log, re.MULTILINE):
            statements[int(line)] += float(spent)
        return Lap(seconds, statements, peak_bytes_in(log))

    def _wait(self) -> tuple[float, int]:
        with self._errors.open("wb") as errors:
            started = time.perf_counter()
            process = subprocess.Popen(
                self._command,
                env=self._variables,
                cwd=self._job.workdir,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                start_new_session=True,
            )
        kill_tree = guard_process_tree(process)
        # A wait with a time limit polls, and would be up to 50 ms late.
        alarm = threading.Timer(self._job.timeout, process.kill)
        try:
            alarm.start()
            status = process.wait()
            return time.perf_counter() - started, status
        finally:
            alarm.cancel()
            kill_tree()
            process.wait()


def _rscript() -> str:
    home = os.environ.get("R_HOME")
    return shutil.which("Rscript", path=Path(home) / "bin" if home else r_search_path()) or "Rscript"
