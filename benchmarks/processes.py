"""Whole processes, from start-up to exit."""

import json
import shutil
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.first_call import CALLS
from benchmarks.timing import ROOT, RPARITY, Row, run, seconds_of, warm_seconds_of

_EXPERIMENT_TARGETS = {"simulated_ensembles": 10, "credit_caret_forest": 20, "credit_caret_c50": 5}


_SHORT_FOREST = """
import pandas as pd, rexact as R
R.set_seed(1)
data = pd.DataFrame({"x": R.runif(100), "z": R.rnorm(100), "y": R.rnorm(100)})
print(R.random_forest("y ~ .", data).oob_error)
"""
_SHORT_FOREST_IN_R = """
set.seed(1)
data <- data.frame(x = runif(100), z = rnorm(100), y = rnorm(100))
print(tail(randomForest::randomForest(y ~ ., data)$mse, 1))
"""


def experiments() -> Iterator[Row]:
    """`rparity bench`: each port beside its R original, as whole processes. The port has every core."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.json")
        run([*RPARITY, "bench", *_EXPERIMENT_TARGETS, "--json", result])
        measured = json.loads(result.read_text())["experiments"]
    for name, bench in ((each["name"], each["bench"]) for each in measured):
        case = f"{name} (95% interval {bench['low']:.1f} to {bench['high']:.1f})"
        yield Row(
            case, bench["python"]["seconds"], "Rscript", bench["r"]["seconds"], _EXPERIMENT_TARGETS[name]
        )


def first_runs() -> Iterator[Row]:
    """The first run of each port, with only the kernels that `make setup` built, beside its second."""
    for experiment in tomllib.loads((ROOT / "rparity.toml").read_text())["experiments"].values():
        with tempfile.TemporaryDirectory() as cache:
            port = partial(run, [sys.executable, experiment["python"]], {"NUMBA_CACHE_DIR": cache})
            first, second = seconds_of(port, 0), seconds_of(port, 0)
        yield Row(Path(experiment["python"]).stem, first, "second run", second, 1 / 2)


def imports() -> Iterator[Row]:
    """Start-up of a whole process, with a warm cache."""

    def seconds(code: str) -> float:
        return warm_seconds_of(partial(run, [sys.executable, "-c", code]), budget=1.5)

    numpy = seconds("import numpy")
    yield Row("import rexact", seconds("import rexact"), "import numpy", numpy, 1 / 1.5)
    yield Row("import rexact and draw one number", seconds("import rexact; rexact.runif(1)"))
    r = seconds_of(
        partial(run, ["Rscript", "--vanilla", "-e", _SHORT_FOREST_IN_R.strip().replace("\n", ";")]), 1
    )
    yield Row("a forest in five lines", seconds(_SHORT_FOREST), "Rscript", r, 1 / 2)
    for libraries in ("pandas", "numba", "pandas, numba"):
        yield Row(f"of which import {libraries}", seconds(f"import {libraries}"), "Rscript", r)


def first_calls() -> Iterator[Row]:
    """The first fit and prediction in a process, as built ahead, beside the same where it must compile."""
    for name in CALLS:
        call = partial(run, [sys.executable, "-m", "benchmarks.first_call", name])
        with tempfile.TemporaryDirectory() as folder:
            built = float(call({"NUMBA_CACHE_DIR": folder}))
            shutil.copytree(
                ROOT / "python_impl/rexact", Path(folder, "rexact"), ignore=shutil.ignore_patterns("built")
            )
            compiling = float(call({"NUMBA_CACHE_DIR": f"{folder}/cache", "PYTHONPATH": folder}))
        yield Row(name, built, "compiling", compiling)
