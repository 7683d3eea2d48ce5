"""Run groups of benchmarks and print each ratio beside its target."""

import argparse
import math
import os
import platform
from collections.abc import Sequence

from tabulate import tabulate

from benchmarks import (
    boosting,
    classical,
    draws,
    hard_cases,
    harness,
    loops,
    models,
    probes,
    processes,
    seeds,
    trees,
    tuning,
)
from benchmarks.timing import Group, Row

GROUPS: dict[str, Group] = {
    "experiments": processes.experiments,
    "gate": harness.gate,
    "check": harness.checks,
    "load": harness.loads,
    "seeds": seeds.seeds,
    "probe": probes.probes,
    "import": processes.imports,
    "first": processes.first_runs,
    "compile": processes.first_calls,
    "draws": draws.million,
    "single-draws": draws.single,
    "bagging": loops.bagging,
    "credit": models.credit,
    "lm": models.lm,
    "glm": classical.glm,
    "classifiers": classical.classifiers,
    "knn": classical.knn,
    "kmeans": classical.kmeans,
    "csv": classical.csv,
    "forest": models.forests,
    "levels": models.forests_with_many_levels,
    "svm": models.svms,
    "svm-hard": hard_cases.svms,
    "c50": models.c50,
    "c50-hard": hard_cases.c50,
    "rpart": trees.rpart,
    "gbm": trees.gbm,
    "caret": tuning.caret,
    "adaboost": boosting.adaboost,
}


def _duration(seconds: float) -> str:
    if math.isnan(seconds):
        return ""
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def _table(rows: Sequence[Row]) -> str:
    cells = [
        (
            row.case,
            _duration(row.seconds),
            row.rival,
            _duration(row.rival_seconds),
            f"{row.ratio:.{2 if row.ratio < 10 else 1}f}" if row.rival else "",
            "" if row.target is None else f"{row.target:.2g}",
            "" if row.target is None else "MISSED" if row.missed else "met",
        )
        for row in rows
    ]
    headers = ("Case", "Ours", "Beside", "Theirs", "Times faster", "Target", "Verdict")
    alignment = ("left", "right", "left", "right", "right", "right", "left")
    return tabulate(cells, headers, "github", colalign=alignment, disable_numparse=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"{', '.join(GROUPS)} (default: all)")
    names = parser.parse_args().groups or list(GROUPS)
    if unknown := [name for name in names if name not in GROUPS]:
        parser.error(f"unknown group {unknown[0]!r}: choose from {', '.join(GROUPS)}")

    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print("Work on one thread is timed in CPU time, and everything else in elapsed time.")
    measured: list[Row] = []
    for name in names:
        heading = (GROUPS[name].__doc__ or "").splitlines()[0]
        print(f"\n## {name}\n\n{heading}\n", flush=True)
        rows = list(GROUPS[name]())
        print(_table(rows), flush=True)
        measured += rows
    missed = [row for row in measured if row.missed]
    targets = sum(row.target is not None for row in measured)
    if targets:
        print(f"\n{targets - len(missed)} of {targets} targets met.")
    if missed:
        print(f"\n{_table(missed)}")


if __name__ == "__main__":
    main()
