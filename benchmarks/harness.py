"""rparity itself, as whole processes."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import ROOT, RPARITY, Row, run, seconds_of, warm_seconds_of

_SMALL_R = """
x <- c(4.2, 5.9, 3.1, 7.4, 6.6, 5.0)
centre <- mean(x)
spread <- sd(x)
z <- (x - centre) / spread
top <- max(z)
"""
_SMALL_PYTHON = """
import numpy as np
x = np.array([4.2, 5.9, 3.1, 7.4, 6.6, 5.0])
centre, spread = x.mean(), x.std(ddof=1)
z = (x - centre) / spread
top = z.max()
"""
_FRAME_R = """
d <- local({{
  i <- seq_len({rows})
  data.frame(
    id = i, x = sqrt(i), y = i / 7,
    word = paste0("w", 0:999)[i %% 1000L + 1L],
    group = structure(i %% 3L + 1L, levels = c("a", "b", "c"), class = "factor")
  )
}})
"""
_FRAME_PYTHON = """
import numpy as np, pandas as pd
def frame(i):
    words = np.array([f"w{{k}}" for k in range(1000)], object)
    groups = pd.Categorical.from_codes(i % 3, ["a", "b", "c"])
    return pd.DataFrame({{"id": i, "x": np.sqrt(i), "y": i / 7, "word": words[i % 1000], "group": groups}})
d = frame(np.arange(1, {rows} + 1))
"""
_LOADS = {
    "40 edits of a 200 MB matrix": (
        "m <- matrix(0, 5000, 5000)\n"
        + "".join(f"m[{row}, 5000] <- {row}\n" for row in range(1, 41))
        + "s <- sum(m)\nrm(m)",
        "s = sum(range(1, 41))",
    ),
    "a list of 100,000 pairs": (
        "pairs <- lapply(1:100000, function(i) c(i, i + 1))",
        "pairs = [[i, i + 1] for i in range(1, 100001)]",
    ),
    "5,000 variables": (
        "\n".join(f"v{i} <- {i}.5" for i in range(5000)),
        "\n".join(f"v{i} = {i}.5" for i in range(5000)),
    ),
    "a loop that prints 100,000 numbers": (
        "for (i in 1:100000) print(i / 7)",
        "for i in range(1, 100001):\n    print(i / 7)",
    ),
}
_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""
_EXACT_EXPERIMENTS = (
    *("simulated_ensembles", "credit_forest", "credit_caret_forest", "credit_caret_c50"),
    *("adaboost_svm", "adaboost_stumps"),
)


def checks() -> Iterator[Row]:
    """`rparity check` beside a porter's own few lines of rpy2, pandas2ri and numpy or pandas testing."""
    with tempfile.TemporaryDirectory() as folder:
        scripts = Path(folder) / "original.R", Path(folder) / "port.py"
        check = [*RPARITY, "check", *map(str, scripts)]

        def seconds(r: str, python: str) -> float:
            for script, text in zip(scripts, (r, python), strict=True):
                script.write_text(text)
            return warm_seconds_of(partial(run, check), budget=4)

        def porters(*names: str) -> float:
            command = [sys.executable, "benchmarks/porters_check.py", *map(str, scripts), *names]
            return warm_seconds_of(partial(run, command), budget=4)

        def frame(rows: int) -> tuple[str, float]:
            time = seconds(_FRAME_R.format(rows=rows), _FRAME_PYTHON.format(rows=rows))
            megabytes = int(run([sys.executable, "-c", _PEAK_MEMORY, *check]))
            return f"a frame of {rows:,} rows (largest process {megabytes:,} MB)", time

        small = seconds(_SMALL_R, _SMALL_PYTHON)
        yield Row("five lines", small, "porter's", porters("x", "centre", "spread", "z", "top"), 1)
        case, million = frame(10**6)
        yield Row(case, million, "porter's", porters("d"), 5)
        yield Row(*frame(10**7), "ten times a million rows", 10 * million, 1)


def loads() -> Iterator[Row]:
    """`rparity check` on scripts that strain a tracer, beside three times their plain runs plus a second."""
    with tempfile.TemporaryDirectory() as folder:
        original, port = Path(folder) / "original.R", Path(folder) / "port.py"
        for case, (r, python) in _LOADS.items():
            original.write_text(f"{r}\n")
            port.write_text(f"{python}\n")
            commands: list[list[str | Path]] = [["Rscript", "--vanilla", original], [sys.executable, port]]
            plain = sum(seconds_of(partial(run, command), budget=1) for command in commands)
            check = seconds_of(partial(run, [*RPARITY, "check", original, port]), budget=3)
            yield Row(case, check, "3 x plain + 1 s", 3 * plain + 1, 1)


def gate() -> Iterator[Row]:
    """`rparity run --recorded` on the exact experiments, with a warm cache, beside their R scripts."""
    originals = {
        name: seconds_of(partial(run, ["Rscript", "--vanilla", ROOT / "r_scripts" / f"{name}.R"]))
        for name in _EXACT_EXPERIMENTS
    }

    def seconds(*names: str) -> float:
        return warm_seconds_of(partial(run, [*RPARITY, "run", "--recorded", *names]), budget=2)

    yield Row("all of them", seconds(*originals), "Rscript", sum(originals.values()), 10)
    for name, original in originals.items():
        yield Row(name, seconds(name), "Rscript", original)
