import math

import pytest
from scipy import stats

from pairs import notebook
from rparity.bench.speed import speedup

PAIR = ("bench", "original.R", "port.py", "--repeats", 2)
CONFIG = "[experiments.sum]\nr = 'original.R'\npython = 'port.py'\nmin_speedup = 1e6"


def test_the_interval_is_the_t_interval_of_the_log_ratios():
    r, python = [10.0, 12.0, 9.0, 30.0], [1.0, 1.1, 1.0, 2.8]
    test = stats.ttest_rel([*map(math.log, r)], [*map(math.log, python)])
    expected = stats.gmean(r) / stats.gmean(python), *map(math.exp, test.confidence_interval())
    assert speedup(r, python) == pytest.approx(expected)


def test_the_sides_run_in_turn_and_each_statement_is_charged(project):
    project.pair(
        """
        if (sys.nframe() == 0) cat("R", file = "turns", append = TRUE)
        Sys.sleep(
          0.2)
        s <- sum(1:3)
        """,
        '''
        """A port."""
        from __future__ import annotations
        import os, time
        def main():
            os.system("printf P >> turns")
            time.sleep(0.1)
            held = b"x" * 100_000_000
        main()
        s = 6
        ''',
    )
    outcome = project.rparity(*PAIR, "--compare", "s", "--out", "out")
    assert outcome.status == 0, outcome.text
    assert (project.folder / "turns").read_text()[2:] == "RPRPRP"
    r, python = (outcome.experiment["bench"][side] for side in ("r", "python"))
    assert outcome.experiment["speedup"] == pytest.approx(r["seconds"] / python["seconds"])
    spent = {each["location"]: each["seconds"] for side in (r, python) for each in side["statements"]}
    assert spent["original.R:2"] >= 0.19 and spent["port.py:6"] >= 0.09
    assert python["peak_bytes"] > 1e8 > r["peak_bytes"]
    for report in ("parity.md", "parity.html", "junit.xml"):
        assert "times as fast as R" in (project.folder / "out" / report).read_text()


@pytest.mark.parametrize(
    ("port", "options", "status", "said"),
    [
        ("s = 7", (), 1, "Parity fails"),
        ("t = 'six'", (), 2, "Could not judge"),
        ("s = sum(x)", ("--use-r", "x"), 2, "borrows R's values"),
        ("import os\nos.mkdir('once')\ns = 6", (), 2, "FileExistsError"),
    ],
)
def test_a_wrong_unjudged_or_dependent_port_has_no_speed(project, port, options, status, said):
    project.pair("x <- 1:3\ns <- sum(x)", port)
    outcome = project.rparity(*PAIR, *options)
    assert (outcome.status, outcome.experiment["speedup"]) == (status, None)
    assert said in outcome.text


def test_min_speedup_gates_bench_alone_and_the_option_outranks_the_key(project):
    project.pair("s <- sum(1:3)", "s = 6")
    project.write("rparity.toml", CONFIG)
    slow = project.rparity("bench", "--repeats", 2)
    assert slow.status == 1
    assert "Too slow. 1 of 1 result agrees." in slow.text
    assert project.rparity("bench", "sum", "--repeats", 2, "--min-speedup", 1e-6).status == 0
    plain = project.rparity("run")
    assert (plain.status, plain.experiment["speedup"]) == (0, None)


def test_documents_are_timed_by_their_own_places(project):
    project.write("a.Rmd", "# Title\n\n```{r}\ns <- sum(1:3)\n```\n")
    project.write("a.ipynb", notebook("%matplotlib inline", "s = 6"))
    bench = project.rparity("bench", "a.Rmd", "a.ipynb", "--repeats", 2).experiment["bench"]
    assert [bench[side]["statements"][-1]["location"] for side in ("r", "python")] == [
        "a.Rmd:4",
        "a.ipynb:cell 3:1",
    ]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["a.R"], "then the Python port"),
        (["a.R", "a.py", "--repeats", 1], "2 or more"),
        (["--min-speedup", "nan"], "must be a number"),
        (["sum", "--rtol", 1], "set rtol in rparity.toml"),
    ],
)
def test_a_mistaken_command_is_refused(project, arguments, said):
    outcome = project.rparity("bench", *arguments)
    assert (outcome.status, said in outcome.text) == (2, True)
