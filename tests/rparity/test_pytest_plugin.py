import subprocess
import sys

import numpy as np
import pytest

from pairs import Project
from rparity import assert_parity
from rparity.errors import ParityError

ORIGINAL = 'cat("ran\\n", file = "r.log", append = TRUE)\nx <- c(1, 2, 6)\ncentre <- mean(x)\nspread <- sd(x)'
PORT = "import numpy as np\nx = np.array([1, 2, 6])\ncentre = x.mean()\nspread = x.std()"
VALUES = "[experiments.demo.values]\nx = {}\ncentre = {}\nspread = {}\n"


@pytest.mark.parametrize("options", [[], ["-n", "2"]])
def test_each_value_is_a_test_and_each_script_runs_once(pytester, options):
    Project(pytester.path).experiment(ORIGINAL, PORT, VALUES)
    result = pytester.runpytest_subprocess("rparity.toml", *options)
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["*ddof=1*", "FAILED rparity.toml::demo::spread*"])
    assert (pytester.path / "r.log").read_text() == "ran\n"


def test_collecting_runs_nothing(pytester):
    Project(pytester.path).experiment(ORIGINAL, PORT)
    pytester.runpytest("rparity.toml", "--collect-only", "-q").stdout.fnmatch_lines(["*::demo::results"])
    assert not (pytester.path / "r.log").exists()


def test_a_file_is_collected_beside_its_folder_and_its_coverage_is_told(pytester):
    Project(pytester.path).experiment(ORIGINAL, PORT, 'compare = "spread"')
    result = pytester.runpytest("rparity.toml", ".")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(
        ["demo: 1 of 2 results differs; 1 not asked for.", "demo: centre (not asked for)"]
    )


def test_an_experiment_that_cannot_be_judged_fails(pytester):
    slow = '[experiments.long]\nr = "original.R"\npython = "port.py"\nslow = true\n'
    project = Project(pytester.path)
    project.experiment(ORIGINAL, PORT, slow)
    result = pytester.runpytest("rparity.toml", "--rparity-recorded")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*rparity record demo*"])
    assert project.rparity("record", "long").status == 0
    result = pytester.runpytest("rparity.toml::long", "--rparity-recorded")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*ddof=1*"])
    pytester.runpytest().assert_outcomes()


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
    assert heavy == {"rparity.errors", "rparity.pytest_plugin", "rparity.testing"}
