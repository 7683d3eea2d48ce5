"""A difference's cause is found by trials, which harm nothing."""

import sys

import numpy as np
import pytest

from rparity import assert_parity

R_START = "x <- c(1.5, 2, 3.25, 6, 11)\ny <- c(2, 1, 5, 4.5, 9)\n"
PYTHON_START = "import numpy as np\nx = np.array([1.5, 2, 3.25, 6, 11])\ny = np.array([2, 1, 5, 4.5, 9])\n"
# The search must not depend on how busy the machine is.
PATIENT = ("--what-if", 60)


def hints(project, r, python):
    outcome = project.check(R_START + r, PYTHON_START + python, *PATIENT)
    assert outcome.status == 1, outcome.text
    return " ".join(outcome.values[outcome.experiment["first_divergence"]]["hints"])


@pytest.mark.parametrize(
    ("r", "python", "causes"),
    [
        (
            "quantile(x / 7, 0.3, type = 6)",
            "print(np.quantile(x / 7, 0.3))",
            ["With method='weibull'", "with type = 7"],
        ),
        (
            "s <- atan2(x, y)",
            "s = np.arctan2(y, x)",
            ["x1 and x2 swapped", "the first two arguments swapped"],
        ),
        (
            "pexp(x, 4)",
            "from scipy import stats\nprint(stats.expon.cdf(x, scale=4))",
            ["scale=0.25", "rate = 0.25"],
        ),
        (
            "m <- mean(x / 7, trim = 0.2)",
            "def centre(v, cut=0):\n    return np.sort(v)[cut : len(v) - cut].mean()\nm = centre(x / 7)",
            ["cut=1 in centre()", "trim = 0"],
        ),
        (
            "for (v in list(x, y)) cat(sd(v))",
            "def spread(v):\n    return v.std()\nfor v in (x, y): print(spread(v))",
            ["ddof=1 in std() at port.py:5"],
        ),
        (
            "z <- x / sd(x)\nz <- z + 1\ns <- sum(z)",
            "q = x / x.std()\nq += 1\ns = q.sum()",
            ["ddof=1 in std() at port.py:4"],
        ),
        (
            "library(magrittr)\nr <- x %>% cor(y, method = 'kendall') %>% `/`(7)",
            "r = np.corrcoef(x, y)[0, 1] / 7",
            ['method = "pearson" in cor()'],
        ),
        (
            "pnorm(x, lower.tail = FALSE, log.p = TRUE)",
            "from scipy import stats\nprint(stats.norm.cdf(x))",
            ["lower.tail = TRUE", "log.p = FALSE"],
        ),
        ("log(x, 10)", "print(np.log(x))", ["base left at its default in log()"]),
        (
            "pgamma(x, 2, scale = 0.3)",
            "from scipy import stats\nprint(stats.gamma.cdf(x, 2, 0.3))",
            ["scale=0.3 in place of the last positional argument"],
        ),
        (
            "hclust(dist(x), 'ward.D')$height",
            "from scipy.cluster.hierarchy import linkage\nprint(linkage(x[:, None], 'ward')[:, 2])",
            ['method = "ward.D2" in hclust()'],
        ),
        (
            "fitted(lm(y ~ x))",
            "print(x * (x @ y) / (x @ x))",
            ["no intercept (- 1) in the formula"],
        ),
        (
            "confint(lm(y ~ x), level = 0.9)",
            "import statsmodels.api as sm\nprint(sm.OLS(y, sm.add_constant(x)).fit().conf_int())",
            ["alpha=0.1 in conf_int()"],
        ),
        (
            "set.seed(1)\ns <- mean(runif(9, 0, 2))",
            "import rexact as R\nR.set_seed(1)\ns = R.runif(9).mean()",
            ["max=2 in runif()"],
        ),
    ],
)
def test_the_change_that_makes_both_agree_is_named(project, r, python, causes):
    found = hints(project, r, python)
    assert all(cause in found for cause in causes), found


def test_a_chance_hit_on_a_short_number_is_not_reported(project):
    assert hints(project, "k <- sum(x > 4)", "k = np.diff(x, 2).size") == ""


def test_a_tolerance_is_offered_only_for_a_solvers_gap(project):
    r = "root <- uniroot(function(v) exp(v) - 3, c(0, 5), tol = {})$root"
    assert "so it is the solver's" in hints(project, r.format("1e-3"), "root = np.log(3) * (1 + 3e-9)")
    assert "rtol" not in hints(project, r.format("1e-14"), "root = np.log(3) * (1 + 2e-5)")


def test_the_first_local_that_parts_is_named(project):
    r = """fit <- function(v) {
      centre <- mean(v) / 1.1
      for (i in 1:4) { scale <- mean(abs(v - centre)); centre <- centre + scale / 7 }
      centre
    }
    fit(x)"""
    python = (
        "def fit(v):\n    centre = v.mean() / 1.1\n    scale = np.abs(v - centre).mean()\n"
        "    for i in range(4):\n        centre += scale / 7\n    return centre\nprint(fit(x))"
    )
    assert "first part at scale in fit(), at assignment 2 of 4" in hints(project, r, python)


def test_a_frame_leads_with_the_statement_that_made_the_column(project):
    outcome = project.check(
        R_START + "d <- data.frame(x) |> transform(z = x^2) |> transform(w = x + 1)",
        PYTHON_START
        + "import pandas as pd\nd = pd.DataFrame({'x': x})\nd['z'] = d.x + d.x\nd['w'] = d.x + 1",
        *PATIENT,
    )
    assert outcome.values["d"]["python_line"] == 6
    assert "original.R:3, at transform(z = x^2), makes z." in outcome.values["d"]["details"]


def test_the_gate_names_the_fix_too(project):
    project.experiment(R_START + "s <- sd(x)", PYTHON_START + "s = x.std()", "what_if = 60")
    project.rparity("record")
    assert project.rparity("run", "--recorded").values["s"]["hints"] == [
        "With ddof=1 in std(), the port gives R's result."
    ]


def test_a_statement_with_effects_has_them_once(project):
    r = """spread <- function(v, tidy = FALSE) {
      if (tidy) try(unlink("r.keep"))
      sd(v)
    }
    logged <- function(v) { cat("ran\\n", file = "r.log", append = TRUE); system("echo ran >> r.log"); v }
    a <- spread(x)
    b <- logged(sd(y))"""
    python = """import os, subprocess, polars
log = open("open.log", "a", buffering=1)
def spread(v, tidy=False, export=False, tell=False):
    try:
        if tidy: os.remove("python.keep")
    except BaseException: pass
    if export: polars.DataFrame({"v": v}).write_csv("python.keep")
    if tell: os.write(log.fileno(), b"ran")
    return v.std() / 2
def logged(v):
    with open("python.log", "a") as file: file.write("ran\\n")
    subprocess.run("echo ran >> python.log", shell=True)
    return v
a = spread(x)
b = logged(y.std())"""
    for name in ("r.keep", "python.keep"):
        project.write(name, "kept")
    outcome = project.check(R_START + r, PYTHON_START + python, *PATIENT)
    assert outcome.verdicts == {"x": "pass", "y": "pass", "a": "fail", "b": "fail"}
    files = {
        path.name: path.read_text() for path in project.folder.iterdir() if path.suffix in (".keep", ".log")
    }
    assert files == {
        "r.keep": "kept",
        "python.keep": "kept",
        "r.log": "ran\n" * 2,
        "python.log": "ran\n" * 2,
        "open.log": "",
    }


def test_a_trial_that_hangs_or_crashes_changes_no_verdict(project):
    r = "f <- function(v, wait = FALSE) { while (wait) try(Sys.sleep(1)); sd(v) }\ns <- f(x)"
    python = (
        "import ctypes\ndef f(v, crash=False): return ctypes.string_at(0) if crash else v.sum()\ns = f(x)"
    )
    assert project.check(R_START + r, PYTHON_START + python).verdicts["s"] == "fail"


@pytest.mark.skipif(sys.platform != "linux", reason="the trials need a fork")
def test_assert_parity_names_the_fix_and_leaves_the_test_alone(monkeypatch):
    monkeypatch.setattr("rparity.config.model.Experiment.what_if", 60)
    seen = []

    def spread(values):
        seen.append(values)
        return np.std(values)

    found = spread([1, 2, 3, 6])
    with pytest.raises(AssertionError, match=r"With ddof=1 in std\(\), the port gives"):
        assert_parity(found, 2.160246899469287)
    assert len(seen) == 1
    with pytest.raises(AssertionError, match=r'with up_to="index_base"'):
        assert_parity([0, 2], [1, 3])
