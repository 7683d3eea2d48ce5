"""Whole processes, from start-up to exit."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial

from benchmarks.first_call import CALLS
from benchmarks.timing import Row, run, seconds_of, warm_seconds_of

_EXPERIMENT_TARGETS = {"simulated_ensembles": 10, "credit_caret_forest": 20, "credit_caret_c50": 5}


def experiments() -> Iterator[Row]:
    """Each port beside its R original, as whole processes. The port has a warm cache and every core."""
    for name, target in _EXPERIMENT_TARGETS.items():
        port = warm_seconds_of(partial(run, [sys.executable, f"python_impl/ports/{name}.py"]), budget=4)
        original = seconds_of(partial(run, ["Rscript", "--vanilla", f"r_scripts/{name}.R"]))
        yield Row(name, port, "Rscript", original, target)


def imports() -> Iterator[Row]:
    """Start-up of a whole process, with a warm cache."""

    def seconds(code: str) -> float:
        return warm_seconds_of(partial(run, [sys.executable, "-c", code]), budget=1.5)

    numpy = seconds("import numpy")
    yield Row("import rexact", seconds("import rexact"), "import numpy", numpy, 1 / 1.5)
    yield Row("import rexact and draw one number", seconds("import rexact; rexact.runif(1)"))


def first_calls() -> Iterator[Row]:
    """The first fit and prediction in a process, with an empty cache and then with a warm one."""
    for name in CALLS:
        with tempfile.TemporaryDirectory() as cache:
            for state in ("compiling", "cached"):
                printed = run(
                    [sys.executable, "-m", "benchmarks.first_call", name], {"NUMBA_CACHE_DIR": cache}
                )
                yield Row(f"{name}, {state}", float(printed))
