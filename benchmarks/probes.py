"""How fast `rparity probe` and `run_r` get answers from R."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import ROOT, Row, run, seconds_of
from rparity.testing import Caller
from rparity.testing.snippets import Snippets

_PORT = """
import numpy as np

def cumsum(x):
    return np.cumsum(np.ravel(x, "F"))
"""
_CASES = 200


def probes() -> Iterator[Row]:
    """Whole commands for `probe`, and 200 cases of `run_r` with the start of R included."""
    with tempfile.TemporaryDirectory() as folder:
        port = Path(folder, "port.py")
        port.write_text(_PORT)
        command = [sys.executable, "-m", "rparity", "probe", "base::cumsum", f"{port}:cumsum"]
        command += [
            "--call",
            "cumsum(c(4.5, 1, 7, 2, 9))",
            "--never",
            "factor",
            "--never",
            "NA",
            "--atol",
            "1e-6",
        ]
        for calls, target in ((1000, None), (10_000, 1.0)):
            seconds = seconds_of(partial(run, [*command, "--calls", str(calls)]))
            yield Row(f"probe, {calls:,} calls of cumsum", seconds, "1,000 a second", calls / 1000, target)
    for code, target in (("sd(x)", 100.0), ("zoo::rollmean(x, 3)", None)):
        fresh = seconds_of(partial(_run_cases, code, 1), budget=2)
        live = seconds_of(partial(_run_cases, code, _CASES), budget=2)
        yield Row(f"run_r, {_CASES} cases of {code}", live, "starting R for each", fresh * _CASES, target)


def _run_cases(code: str, count: int) -> None:
    run_r, rng = Snippets(ROOT, Caller(folder=ROOT)), np.random.default_rng(1)
    try:
        for _ in range(count):
            run_r(code, x=rng.normal(size=10)).value  # noqa: B018
    finally:
        run_r.workers.close()
