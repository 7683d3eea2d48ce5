import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from pairs import Project
from rparity import assert_parity
from rparity.errors import ParityError

ORIGINAL = 'cat("ran\\n", file = "r.log", append = TRUE)\nx <- c(1, 2, 6)\ncentre <- mean(x)\nspread <- sd(x)'
PORT = "import numpy as np\nx = np.array([1, 2, 6])\ncentre = x.mean()\nspread = x.std()"
VALUES = "[experiments.demo.values]\nx = {}\ncentre = {}\nspread = {}\n"


@pytest.mark.parametrize(("settings", "options"), [(VALUES, []), (VALUES, ["-n", "2"]), ("", ["-n", "2"])])
def test_each_value_is_a_test_and_each_script_runs_once(pytester, settings, options):
    Project(pytester.path).experiment(ORIGINAL, PORT, settings)
    result = pytester.runpytest_subprocess("rparity.toml", *options)
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*Pass ddof=1*", "FAILED rparity.toml::demo::spread*"])
    assert (pytester.path / "r.log").read_text() == "ran\n"


def test_an_experiment_that_cannot_be_judged_fails(pytester):
    slow = '[experiments.long]\nr = "original.R"\npython = "port.py"\nslow = true\n'
    project = Project(pytester.path)
    project.experiment(ORIGINAL, PORT, slow)
    result = pytester.runpytest("rparity.toml", "--rparity-recorded")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*rparity record demo*"])
    assert project.rparity("record", "long").status == 0
    pytester.runpytest("rparity.toml::long", "--rparity-recorded").assert_outcomes(passed=2, failed=1)
    pytester.runpytest().assert_outcomes()


def test_the_fixture_is_recorded_and_replayed(pytester, monkeypatch):
    tests = """
        import rparity

        def test_snippet(run_r):
            rparity.assert_parity(2.0, run_r("m <- mean(x)", x={})["m"])

        def test_script(run_r):
            rparity.assert_parity(6, run_r("triple.R", x=2)["y"])
    """
    pytester.makepyfile(tests.format([1, 3]))
    script = pytester.path / "triple.R"
    script.write_text("y <- 3 * x")
    pytester.runpytest_subprocess("--rparity-record", "-n", "2").assert_outcomes(passed=2)
    monkeypatch.setenv("R_HOME", "/nowhere")
    pytester.runpytest("--rparity-recorded").assert_outcomes(passed=2)
    pytester.makepyfile(tests.format([0, 4.0]))
    script.write_text("y <- 4 * x")
    result = pytester.runpytest("--rparity-recorded")
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(["*is missing*", "*pytest --rparity-record*", "*triple.R has changed*"])


def test_python_values_reach_r_and_come_back(run_r):
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None], "Int64"),
            "x": [0.5, np.nan],
            "f": pd.Categorical(["b", None], ["b", "a"], ordered=True),
            "s": ['"); stop("', None],
            "b": [True, False],
            "day": pd.to_datetime(["2021-03-01", None]),
        },
        index=["p", "q"],
    )
    inputs = {"d": frame, "m": np.arange(6.0).reshape(2, 3), "options": {"k": 3, "none": None}, "empty": []}
    variables = run_r("classes <- sapply(d, function(v) class(v)[1]); corner <- m[1, 3]", **inputs)
    assert list(variables["classes"]) == ["integer", "numeric", "ordered", "character", "logical", "Date"]
    assert variables["corner"] == 2
    for name, value in inputs.items():
        assert_parity(value, variables[name])


def test_assert_parity_has_the_rules_and_hints_of_check():
    assert_parity([0, 1], np.array([1.0, 2.0]), up_to="index_base")
    assert_parity(1.001, 1.0, rtol=0.01)
    with pytest.raises(AssertionError, match="index_base"):
        assert_parity([0, 1], [1, 2])
    with pytest.raises(ParityError, match="Python object"):
        assert_parity(object(), 1)


def test_the_plugin_loads_nothing_heavy():
    code = "import sys, rparity.pytest_plugin; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    heavy = {name for name in loaded if name.startswith(("rparity.", "rexact", "numpy", "rpy2"))}
    assert heavy == {"rparity.pytest_plugin", "rparity.testing"}
