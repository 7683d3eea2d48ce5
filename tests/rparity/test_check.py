"""Pairing, borrowing, random streams and scripts as people write them."""

import pytest


def test_variables_pair_by_name_and_the_rest_is_listed(project):
    outcome = project.check(
        """
        helper <- function(v) v * 2
        my.total <- 0
        for (i in 1:3) my.total <- my.total + helper(i)
        fit <- lm(mpg ~ wt, mtcars)
        scratch <- 0 * fit$rank
        result <- my.total / 4 + scratch
        """,
        """
        import math
        def helper(v): return v * 2
        my_total = 0
        for i in range(3): my_total += helper(i + 1)
        fit, extra = object(), 2
        result = my_total / 4
        """,
    )
    assert (outcome.status, outcome.verdicts) == (0, {"my.total": "pass", "result": "pass"})
    assert set(outcome.not_compared) == {"helper", "math", "i", "fit", "scratch", "extra"}
    assert outcome.not_compared["i"] == "a loop counter"
    assert outcome.experiment["results"] == {"total": 1, "compared": 1, "agree": 1}


def test_the_first_divergence_leads_and_comparison_goes_on(project):
    outcome = project.check(
        "x <- c(1, 2, 3, 6)\nz <- sd(x)\na <- z / 2\nlast <- as.integer('q')",
        "import numpy as np\nlast = np.log(-1)\nx = np.array([1, 2, 3, 6])\n\nz = x.std()\na = z / 2",
    )
    assert outcome.text.splitlines()[:7] == [
        "FAIL  z   original.R:2  port.py:5",
        "      R      | z <- sd(x)",
        "      Python | z = x.std()",
        "      R 2.160247   Python 1.870829   relative difference 0.13 (allowed 1e-09)",
        "      With ddof=1 in std(), the port gives R's result.",
        "FAIL  a   original.R:3  port.py:6   (comes after z)",
        "      R 1.080123   Python 0.9354143   relative difference 0.13 (allowed 1e-09)",
    ]
    assert "original.R:4: NAs introduced by coercion" in outcome.text
    assert "port.py:2: RuntimeWarning: invalid value" in outcome.text
    assert (outcome.status, outcome.result["format"], outcome.experiment["first_divergence"]) == (1, 1, "z")
    assert outcome.values["z"]["r"] == pytest.approx(2.160246899)


@pytest.mark.parametrize(
    ("r", "python", "options", "message"),
    [
        ("x <- 1", "y = 1", [], "no partner"),
        ("", "", [], "nothing was compared"),
        ("x <- 1\nresult <- 2", "x = 1\nanswer = 2", [], "The nearest is answer (port.py:2)"),
        (
            "x <- 1\nresult <- 2",
            "x = 1\nresult = object()",
            [],
            "port's result (port.py:2) is a Python object",
        ),
        ("x <- 1\nresult <- list(f = sum, slope = 2)", "x = 1", [], "ERROR result"),
        ("x <- 1\nmean <- 2\nif (FALSE) x <- 3", "x = 1", [], "ERROR mean"),
        ("f <- function() { x <<- 1; avg <<- 2 }\nf()", "x = 1", [], "ERROR avg"),
        ("x <- NULL", "x = None", ["--compare", "(x)"], "gives nothing"),
        ("x <- 1\nresult <- 2", "x = 1\nresult = 9", ["--use-r", "result"], "borrowed from R"),
        ("x <- 1", "x = 1", ["--use-r", "x", "--compare", "x"], "nothing was compared"),
        ("x <- 1", "x = 1", ["--use-r", "xx"], "R has no top-level variable xx. Did you mean x?"),
        ("x <- 1", "from math import pi", ["--compare", "pi"], "R has no top-level variable pi"),
        ("f <- sum", "f = sum", ["--compare", "f"], "a function"),
        ("x <- 1:1e10\ny <- 1", "x = y = 1", [], "past the limits"),
        ("d <- list(a = 1)\ny <- 1", "d = {'a': object()}\ny = 1", [], "Python's d['a'] is"),
        ("x <- 1\nX <- 1", "x = 1", [], "ERROR X"),
        ("x <- 1", "x = 1", ["--up-to", "sign"], "takes NAME=KIND"),
        ("x <- 1", "x = 1", ["--sample-kind", "Round"], "Did you mean Rounding?"),
        ("x <- 1", "x = 1", ["--up-to", "y=sign"], "up_to names y"),
    ],
)
def test_a_pass_needs_a_real_comparison(project, r, python, options, message):
    outcome = project.check(r, python, *options)
    assert (outcome.status, outcome.result["verdict"]) == (2, "error")
    assert message in outcome.text


def test_a_port_cannot_pass_on_rs_own_output(project):
    project.write("out", "1")
    outcome = project.check('x <- 1\ncat(x, file = "out")', "open('out').read()\nx = 1")
    assert (outcome.status, "The port reads out, which R writes" in outcome.text) == (2, True)


def test_runs_over_seeds_cannot_read_each_others_files(project):
    outcome = project.check('cat(1, file = "out")\ny <- readLines("out")\nx <- 1', "x = 1", "--seeds", 2)
    assert (outcome.status, "all write and read out" in outcome.text) == (2, True)


def test_what_is_not_data_is_listed_and_the_rest_compared(project):
    r = "result <- list(f = sum, slope = 2)"
    outcome = project.check(r, "result = {'f': sum, 'slope': 2}")
    assert (outcome.status, set(outcome.not_compared)) == (0, {"result"})
    assert project.check(r, "result = {'f': sum, 'slope': 3}").status == 1


def test_a_list_that_holds_a_function_is_judged_in_every_run(project):
    port = "import os\nresult = {'f': sum, 'slope': 2 if os.environ['RPARITY_RUN'] == '0' else 99}"
    assert project.check("result <- list(f = sum, slope = 2)", port, "--seeds", 3).status == 1


def test_a_last_line_may_say_that_the_script_is_done(project):
    port = "import sys\nx = 1\ndef main(argv=None):\n    {}\nsys.exit(main())"
    r = "if (!interactive()) {\n  x <- 1\n  quit(status = 0)\n}"
    assert project.check(r, port.format("return 0")).status == 0
    assert project.check(r, port.format("if x: sys.exit(0)")).status == 2


def test_a_borrowed_value_replaces_the_ports_once_it_is_built(project):
    outcome = project.check(
        "d <- data.frame(a = 1:3)\nraw <- sum(d$a)\nd$a <- d$a * 2\ntotal <- sum(d$a + 1)",
        "import pandas as pd\nd = pd.DataFrame({'a': [1, 2, 3]})\nraw = d.a.sum()\nd['a'] *= 99\n"
        "d['own'] = d.a + 1\ntotal = d.own.sum()",
        *("--use-r", "d"),
    )
    assert outcome.verdicts == {"raw": "pass", "total": "pass"}


def test_assignments_and_expressions_can_be_asked_for(project):
    outcome = project.run(
        "error <- 1.5; error <- 1.5\nerror <- error * 2\nfit <- lm(mpg ~ wt, mtcars)",
        "import types\nerror = [1.5]\nerror[0] *= 2\nfit = types.SimpleNamespace(rank=2)",
        """
        [experiments.demo.values]
        early = { r = { name = "error", assignment = 2 }, python = { name = "error", assignment = 1 } }
        error = { reference = "3.0" }
        rank = { r = "fit$rank", python = "fit.rank" }
        late = { r = { name = "error", assignment = 4 }, python = "error" }
        broken = { r = "stop('no')", python = "error" }
        """,
    )
    assert outcome.verdicts == {
        "early": "pass",
        "error": "pass",
        "rank": "pass",
        "late": "error",
        "broken": "error",
    }
    assert (outcome.status, outcome.values["early"]["python"]) == (2, 1.5)


def test_borrowing_looks_past_the_first_bug(project):
    outcome = project.check(
        "set.seed(1)\nmy.data <- data.frame(x = rnorm(5))\nnoise <- runif(5)\nm <- mean(my.data$x + noise)",
        """
        import numpy as np, pandas as pd
        size = len(my_data)
        my_data = pd.read_csv("not written yet.csv")
        if size:
            noise = np.random.rand(size)
            m = (my_data["x"] + noise).mean()
        """,
        *("--use-r", "my.data", "--use-r", "noise"),
    )
    assert (outcome.status, outcome.verdicts) == (0, {"m": "pass"})
    assert outcome.not_compared["noise"] == outcome.not_compared["my.data"] == "borrowed from R"


def test_it_says_where_the_streams_part(project):
    outcome = project.check(
        "set.seed(1)\na <- sample(10)\nb <- runif(3)[1]\nc <- runif(1)",
        "import rexact as R\nR.set_seed(1)\na = R.sample(10) + 1\nb = R.runif(1)\nc = R.runif(1)",
        *("--sample-kind", "Rounding"),
    )
    assert outcome.verdicts == {"a": "pass", "b": "pass", "c": "fail"}
    assert "The random streams part at b; they agree at a." in outcome.text


def test_rs_own_miss_after_sample_points_to_the_old_sampler(project):
    scripts = (
        "set.seed(1)\nx <- sample(100, 1)",
        "import rexact as R\nR.set_seed(1)\nx = R.sample(100, 1) + 1",
    )
    values = '[experiments.demo.values]\nx = { reference = "27" }'
    assert "R 3.6" in project.run(*scripts, values).values["x"]["hints"][0]
    assert project.run(*scripts, f'sample_kind = "Rounding"\n{values}').status == 0


def test_scripts_as_people_write_them(project):
    def saved_on_windows(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    project.write("my work/data.csv", "v\n1\n2\n")
    project.write("my work/sub/more.txt", "4\n")
    project.write("my work/helper.R", saved_on_windows("twice <- function(v) 2 * v # \u52a0\u500d\n"))
    project.write("my work/helper.py", "def twice(v): return 2 * v")
    r = """# \u6570\u636e
junk <- 1
rm(list = ls())
source("helper.R")
d <- read.csv("data.csv")
plot(d$v)
cat(strrep("x", 1e6)); for (i in 1:200) warning(i)
word <- nchar("\u4e2d\u6587")
setwd("sub")
if (sys.nframe() == 0) total <- twice(sum(d$v)) + scan("more.txt")
q("no")
"""
    python = """# \u6570\u636e
from __future__ import annotations
import os, sys
import matplotlib.pyplot as plt
import pandas as pd
from helper import twice

def main() -> Undefined:
    d = pd.read_csv("data.csv")
    plt.plot(d.v); plt.show()
    print("x" * 10**7)
    word = len("\u4e2d\u6587")
    os.chdir("sub")
    total = twice(d.v.sum()) + int(open("more.txt").read())
    return 0

if __name__ == "__main__":
    sys.exit(main())
"""
    project.write("my work/the original.R", saved_on_windows(r))
    project.write("my work/the port.py", saved_on_windows(python))
    before = set(project.folder.rglob("*"))
    outcome = project.rparity("check", "my work/the original.R", "my work/the port.py")
    assert (outcome.status, outcome.verdicts) == (0, dict.fromkeys(["d", "word", "total"], "pass"))
    assert (outcome.values["total"]["r_line"], outcome.values["total"]["python_line"]) == (10, 14)
    assert len(outcome.experiment["r"]["warnings"]) == 20
    assert set(project.folder.rglob("*")) == before


def test_main_is_not_unfolded_where_that_would_change_the_script(project):
    port = "scale = 1\ndef scaled(v): return v * scale\ndef main():\n    scale = 2\n    x = scaled(1)\nmain()"
    assert project.check("x <- 2", port).status == 2


def test_a_script_may_read_from_the_projects_folder(project):
    project.write("data/n.txt", "7\n")
    project.write("R/a.R", 'n <- scan(file.path("data", "n.txt"))')
    project.write("py/a.py", 'n = int(open("data/n.txt").read())')
    assert project.rparity("check", "R/a.R", "py/a.py").verdicts == {"n": "pass"}


def test_r_starts_clean_whatever_the_user_has_set(project, monkeypatch):
    monkeypatch.setenv("HOME", str(project.folder))
    monkeypatch.setenv("LC_ALL", "C")
    project.write(".Rprofile", "stop('the profile ran')")
    r = 'sorted <- sort(c("B", "a"))\npath <- search()[2:7]'
    path = [f"package:{name}" for name in ("stats", "graphics", "grDevices", "utils", "datasets", "methods")]
    assert project.check(r, f"sorted = ['a', 'B']\npath = {path}").status == 0
    assert project.check(r, f"sorted = ['B', 'a']\npath = {path}", "--collation", "C").status == 0


def test_rs_last_bits_do_not_depend_on_the_processor(project):
    port = "from rexact.formula.polynomials import polynomial_contrasts\nm = polynomial_contrasts(6)"
    assert project.check("m <- contr.poly(6)", port, "--rtol", "0").status == 0


def test_doctor_names_what_is_missing(project):
    project.experiment("library(e1071)\nlibrary(notapackage) # library(commented)", "")
    outcome = project.rparity("doctor")
    missing = [line for line in outcome.text.splitlines() if line.startswith("MISSING")]
    assert missing == ['MISSING the R package notapackage. In R, run install.packages("notapackage").']
    assert "ok      the R package e1071" in outcome.text
    assert outcome.status == 2
