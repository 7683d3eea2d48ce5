from dataclasses import replace

from rparity.report import tables, wording
from rparity.report.colour import coloured
from rparity.report.terminal import render_terminal
from rparity.result import Result


def test_a_pass_takes_a_line_and_keeps_what_qualifies_it(passing):
    lines = render_terminal(passing, is_overview=True, in_full=False).splitlines()
    assert lines[0].startswith("ok    ensembles  5 of 6 results agree; 1 accepted")
    assert lines[1].strip() == "accepted difference: aic: R counts the variance as a parameter."
    assert len(lines) == 6
    assert "177.3646935" in render_terminal(passing, is_overview=True, in_full=True)


def test_failures_come_last_and_in_colour(failing):
    text = coloured(render_terminal(failing, is_overview=True, in_full=False))
    assert text.index("\x1b[1;32mok\x1b[0m    seeded") < text.index("\x1b[1;31mFAIL \x1b[0m spread")


def test_over_seeds_the_table_shows_the_means_that_were_compared(passing):
    seeded = passing.experiments[1]
    value = seeded.values[0]
    runs = replace(value.distribution, r=(1.0, 3.0), python=(2.0, 4.0))
    seeded = replace(seeded, values=(replace(value, distribution=runs, is_statistical=True),))
    assert tables.values(seeded).rows[0][1:3] == ["mean 2", "mean 3"]
    assert "equivalent over 20 seeds" in render_terminal(Result((seeded,)), True, False)


def test_each_kind_of_pass_and_failure_reads_as_what_it_is(project):
    project.pair("x <- sqrt(0.01)\nf <- function() 1", "import math\nx = 0.1 + 1e-12")
    settings = {"loose": "rtol = 0.5", "tight": "rtol = 1e-13", "paper": "values.x.reference = '0.2'"}
    entries = (
        f"[experiments.{name}]\nr = 'original.R'\npython = 'port.py'\n{key}" for name, key in settings.items()
    )
    project.write("rparity.toml", "\n".join(entries))
    outcome = project.rparity("run", "--out", "out")
    assert "1 of 1 result agrees (relative difference up to 1e-11)" in outcome.text
    assert "function or module" not in outcome.text
    report = " ".join((project.folder / "out" / "parity.md").read_text().split())
    assert "| 0.1 | 0.100000000001 | 1e-11 relative |" in report
    assert "R and Python agree on x, but miss the published number" in report
    assert report.count("First divergence") == 1


def test_same_draws_show_in_the_closeness(passing):
    assert wording.closeness(replace(passing.experiments[0], same_draws=True)).endswith(
        "given the same draws"
    )
