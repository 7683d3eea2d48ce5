"""Results built by hand, for the written reports."""

import math
from dataclasses import replace

import pytest

from rparity.result import (
    Coverage,
    Curve,
    Distribution,
    ExperimentResult,
    Line,
    NotCompared,
    Points,
    Project,
    Result,
    Shown,
    Side,
    ValueResult,
)

R_SIDE = Side(
    "original.R",
    seconds=22.4,
    peak_bytes=310_000_000,
    versions={"R": "4.5.3", "e1071": "1.7-17"},
    setting={"sampler": "Rounding"},
    warnings=("NAs introduced by coercion",),
)
PYTHON_SIDE = Side("port.py", seconds=0.91, peak_bytes=1_250_000_000, versions={"Python": "3.12.9"})


def number(name, r, python, verdict="pass", **fields):
    return ValueResult(
        name,
        verdict,
        Shown(r, float(r), 3, f"{name} <- sd(x)", 1.5, "original.R:3"),
        Shown(python, float(python), 6, f"{name} = np.std(x)", 0.02, "port.py:6"),
        **{"difference": "0", "tolerance": "1e-09", **fields},
    )


def vector(name, verdict="pass"):
    r = tuple(100 * math.sin(i) ** 3 for i in range(300))
    differs = tuple(verdict == "fail" and i % 100 == 7 for i in range(300))
    python = tuple(x + 40 * wrong for x, wrong in zip(r, differs, strict=True))
    shown = Shown("1000000 numbers", None, 9, f"{name} = predict(fit)", 0.0004)
    points = Points(r, python, differs, 1_000_000)
    return ValueResult(name, verdict, shown, shown, difference="0", tolerance="1e-09", points=points)


@pytest.fixture(scope="session")
def passing():
    rounds = tuple(map(float, range(1, 401)))
    lines = tuple(
        Line(name, side, rounds, tuple(floor + 0.4 / x**0.4 for x in rounds))
        for name, floor in (("train_error", 0.0), ("test_error", 0.08))
        for side in ("R", "Python")
    )
    spread = Distribution(
        tuple(135 + math.sin(i) for i in range(20)), tuple(135.2 + math.cos(i) for i in range(20)), 135.7778
    )
    ensembles = ExperimentResult(
        "ensembles",
        R_SIDE,
        PYTHON_SIDE,
        title="Blends of a forest and a line",
        notes="The blend is\nno better.\n\nThe forest is.",
        values=(
            vector("predictions"),
            number("lm_rmse", "177.3646934", "177.3646935", reference="177.3647", difference="3.1e-15"),
            number("svm_rmse", "129.870", "129.90", tolerance="0.001", reason="The solvers stop early."),
            number("blend_rmse", "128.53", "128.55", tolerance="0.001", reason="The solvers stop early."),
            number("aic", "10", "12", accepted="R counts the variance as a parameter.", notes=("Rounded.",)),
        ),
        not_compared=(NotCompared("fit", "an R model"), NotCompared("tree", "an R model")),
        coverage=Coverage(6, 5, 5),
        left_out=(NotCompared("forest", "not asked for"),),
        remarks=("The random streams end in the same state.",),
        curves=(Curve("Error by round", "Boosting rounds", "Error rate", lines, ("stump_error", 0.46)),),
    )
    forest = number("forest_rmse", "135.1", "135.2", details=("Equivalent within 2%.",), distribution=spread)
    return Result(
        (
            ensembles,
            ExperimentResult(
                "seeded", R_SIDE, PYTHON_SIDE, runs=20, values=(forest,), coverage=Coverage(1, 1, 1)
            ),
        )
    )


@pytest.fixture(scope="session")
def failing(passing):
    spread = number(
        "spread",
        "2.160247",
        "1.870829",
        "fail",
        difference="0.13",
        details=("relative difference 0.13 (allowed 1e-09)",),
        hints=("sd() divides by n - 1. Pass ddof=1.",),
    )
    values = (number("centre", "4", "4"), spread, vector("scaled", "fail"))
    moments = ExperimentResult(
        "moments", replace(R_SIDE, recorded=True), PYTHON_SIDE, values=values, coverage=Coverage(3, 3, 1)
    )
    return Result((moments, *passing.experiments))


@pytest.fixture(scope="session")
def broken(failing):
    """Errors of an experiment and of a value, the latter ahead of a failure."""
    stale = ExperimentResult("stale", Side("a.R"), Side("a.py"), errors=("It is stale.\nRecord it again.",))
    moments = failing.experiments[0]
    absent = ValueResult("absent", "error", details=("port.py never assigns absent",))
    return Result((stale, replace(moments, values=(absent, *moments.values), is_listed=True)))


@pytest.fixture(scope="session")
def saying():
    """Makes a result that has the given text wherever a script or rparity.toml can put one."""

    def result(text):
        side = Side(text, False, 1.0, 10**8, {text: text}, {text: text}, (text,))
        shown = Shown(text, None, 1, text, 0.5)
        value = ValueResult(text, "fail", shown, shown, *[text] * 5, *[(text,)] * 3)
        plotted = replace(
            value,
            verdict="pass",
            points=Points((1.0, 2.0), (1.0, 2.0), (False, False), 2),
            distribution=Distribution((1.0, 2.0), (1.0, 3.0)),
        )
        experiment = ExperimentResult(
            text,
            side,
            side,
            title=text,
            notes=text,
            source=text,
            errors=(text,),
            values=(value, plotted),
            not_compared=(NotCompared(text, text),),
            remarks=(text,),
            curves=(Curve(text, text, text, (Line(text, "R", (1.0, 2.0), (3.0, 4.0)),), (text, 3.5)),),
        )
        return Result((experiment,), (text,), project=Project(text, text, text))

    return result
