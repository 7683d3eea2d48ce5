import pytest

from rparity.config.experiments import load_entries
from rparity.rules import Margin, Selector

ENTRY = '[experiments.demo]\nr = "original.R"\npython = "port.py"\n'
VALUES = ENTRY + "[experiments.demo.values]\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[experiment.demo]", "unknown key experiment. Did you mean experiments?"),
        (ENTRY + "rtoll = 1e-6", "unknown key experiments.demo.rtoll. Did you mean rtol?"),
        (ENTRY + 'sample-kind = "Rounding"', "Did you mean sample_kind?"),
        (ENTRY + 'sample_kind = "rounding"', "sample_kind cannot be 'rounding'. Did you mean Rounding?"),
        (ENTRY + 'rtol = "1e-6"', "experiments.demo.rtol must be a number"),
        (ENTRY + "rtol = nan", "rtol must be a number"),
        (ENTRY + "rtol = 1", "below 1"),
        (ENTRY + "atol = inf", "atol must be a number"),
        (ENTRY + "seeds = 1", "seeds must be a whole number from 2"),
        (ENTRY + "hold_seeds = 1", "seeds must be set"),
        (ENTRY + 'margin = "2%sd"', "margin must be a positive number"),
        (ENTRY + 'margin = "two"', "margin must be a positive number"),
        (ENTRY + 'slow = "no"', "true or false"),
        (ENTRY + "timeout = 0", "above 0"),
        (ENTRY + 'up_to = { x = "signs" }', "Did you mean sign?"),
        (ENTRY + '[[experiments.demo.curves]]\ny = "a"\ntitel = "b"', "Did you mean title?"),
        ('[experiments.demo]\nr = "a.R"', "experiments.demo.python must be text, and is missing"),
        ('[experiments."../up"]', "also names a folder"),
        (VALUES, "at least one value"),
        (VALUES + 'x = { refrence = "1" }', "values.x.refrence. Did you mean reference?"),
        (VALUES + "x = { reference = 1.50 }", "in quotes"),
        (VALUES + 'x = { reference = "1,5" }', "as printed"),
        (VALUES + "x = { reference_rtol = 0.1 }", "reference must be"),
        (VALUES + 'x = { r = { name = "a", assignement = 1 } }', "Did you mean assignment?"),
        (VALUES + 'x = { r = { name = "a", assignment = 0 } }', "from 1"),
        (VALUES + 'x = { accept = { reason = "why" } }', "needs a bound"),
        (VALUES + "x = { accept = { rtol = 0.1 } }", "accept.reason must be text"),
        (VALUES + "a.b = {}", 'write "a.b"'),
        (ENTRY + "rtol = ", "line 4"),
        ("", "no experiment"),
    ],
)
def test_a_mistake_names_its_key(project, text, message):
    project.write("rparity.toml", text + "\n")
    outcome = project.rparity("run")
    assert (outcome.status, outcome.result["verdict"]) == (2, "error")
    assert message in outcome.text


def test_an_unknown_experiment_gets_the_nearest_name(project):
    project.write("rparity.toml", ENTRY)
    assert "Did you mean demo?" in project.rparity("run", "dem").text


def test_a_file_saved_on_windows_reads_the_same(project):
    text = VALUES + '"a.b" = { reference = "1.0" } # \u6ce8\u91ca\n'
    clean = load_entries(project.write("rparity.toml", text))
    assert (
        load_entries(project.write("rparity.toml", text.replace("\n", "\r\n").encode("utf-8-sig"))) == clean
    )
    assert (clean[0].requests[0].r, clean[0].requests[0].python) == (Selector("a.b"), Selector("a_b"))


def test_a_value_inherits_from_its_experiment(project):
    settings = 'rtol = 1e-6\nmargin = "5%"\n[experiments.demo.values]\na = {}\nb = { rtol = 0, margin = 0.5 }'
    a, b = load_entries(project.write("rparity.toml", ENTRY + settings))[0].requests
    assert (a.rule.tolerance.rtol, a.rule.margin) == (1e-6, Margin(0.05, relative=True))
    assert (b.rule.tolerance.rtol, b.rule.margin) == (0, Margin(0.5, relative=False))


def test_init_adds_to_the_file_and_never_twice(project):
    project.write("rparity.toml", "# mine\n" + ENTRY.rstrip())
    project.write("my dir/demo.R", "x <- 1.5")
    project.write("my dir/demo.py", "x = -1.501")
    options = "--rtol", "1e-3", "--up-to", "x=sign", "--compare", "x"
    assert project.rparity("init", "my dir/demo.R", "my dir/demo.py", *options).status == 0
    assert project.rparity("init", "my dir/demo.R", "my dir/demo.py").status == 2
    assert (project.folder / "rparity.toml").read_text().startswith("# mine\n" + ENTRY)
    assert project.rparity("run", "demo_2").verdicts == {"x": "pass"}
