"""The `run_r` fixture."""

import contextlib
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rparity import RError, RWarning, assert_parity
from rparity.errors import ParityError
from rparity.testing import Caller
from rparity.testing.snippets import Snippets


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


def test_missing_values_are_na_from_pandas_and_nan_from_numpy(run_r):
    series = pd.Series([1, np.nan])
    inputs = {
        "s": series,
        "d": {"inner": series.to_frame("x")},
        "i": pd.Index(series),
        "a": series.to_numpy(),
    }
    found = run_r("is.nan(c(s[2], d$inner$x[2], i[2], a[2]))", **inputs).value
    assert list(found) == [False, False, False, True]


def test_the_last_expression_has_a_value(run_r):
    assert run_r("y <- 2 * x\r\ny + 1", x=3).value == 7
    assert run_r("").value is None
    assert run_r("sys.nframe()").value == 0
    assert_parity([1, 2], run_r("rev(2:1)"))
    assert_parity({"y": 6}, run_r("y <- 6"))
    with pytest.raises(AssertionError):
        assert_parity([1, 3], run_r("rev(2:1)"))


def test_errors_and_warnings_are_outcomes(run_r):
    with pytest.raises(RError, match=r"^too small$"):
        run_r('f <- function() stop("too small"); f()')
    with pytest.warns(RWarning, match="NaNs produced"):
        assert run_r("log(-1)").warnings == ("NaNs produced",)


@pytest.mark.parametrize(("code", "message"), [("1 +* 2", "cannot read"), ("q()", "ended early")])
def test_a_typo_or_an_exit_is_not_rs_error(run_r, code, message):
    with pytest.raises(ParityError, match=message) as caught:
        run_r(code)
    assert not isinstance(caught.value, RError)
    assert run_r("1").value == 1


STATE = """c(
  exists("left"), exists(".hidden"), exists(".Random.seed"), RNGkind(), format(pi), search(), getwd(),
  Sys.getenv("LEFT"), isNamespaceLoaded("splines"), toString(structure(1, class = "mine")), sd(1:3),
  sort(c("B", "a")), list.files(tempdir())
)"""


@pytest.mark.parametrize(
    "code",
    [
        'left <- .hidden <- 1; set.seed(1, kind = "Wich"); toString.mine <- function(x) "mine"',
        'left <- 1; stop("halfway")',
        'sapply(list(list(digits = 3)), "options")',
        'options(digits = 3); setwd(".."); Sys.setenv(LEFT = 1); attach(list(left = 1))',
        "library(splines)",
        '.S3method("toString", "mine", function(x) "mine"); icuSetCollate(locale = "ASCII")',
        'e <- as.environment("package:stats"); unlockBinding("sd", e); e$sd <- sum',
        "cat(1, file = tempfile())",
    ],
)
@pytest.mark.filterwarnings("ignore::rparity.RWarning")
def test_no_state_leaks(run_r, code):
    before = list(run_r(STATE).value)
    with pytest.raises(RError) if "stop(" in code else contextlib.nullcontext():
        run_r(code)
    assert list(run_r(STATE).value) == before


@pytest.mark.parametrize("code", ["runif(1)", "get('runif')(1)"])
def test_unseeded_calls_draw_afresh(run_r, code):
    assert run_r(f"set.seed(1); {code}").value != run_r(code).value != run_r(code).value


@pytest.fixture(scope="module")
def two(run_r):
    return run_r("1 + 1").value


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(-99, 99), min_size=1))
def test_it_works_in_a_shared_fixture_and_under_hypothesis(run_r, two, numbers):
    assert_parity(2 * np.cumsum(numbers), run_r("two * cumsum(x)", x=numbers, two=two))


RAISING = """
    import pytest
    from rparity import RError, RWarning

    def test_error(run_r):
        with pytest.warns(RWarning, match="first"), pytest.raises(Exception) as caught:
            run_r('warning("first"); stop("second")')
        assert (caught.type, str(caught.value)) == (RError, "second")
"""


def test_an_error_is_recorded_and_a_missing_recording_is_none(pytester, monkeypatch):
    pytester.makepyfile(RAISING)
    result = pytester.runpytest("--rparity-recorded")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*is missing*"])
    pytester.runpytest("--rparity-record").assert_outcomes(passed=1)
    monkeypatch.setenv("R_HOME", "/nowhere")
    pytester.runpytest("--rparity-recorded").assert_outcomes(passed=1)


def test_a_file_that_a_snippet_reads_is_watched(pytester):
    data = pytester.path / "x.txt"
    data.write_text("1 2\n")
    pytester.makepyfile("def test_sum(run_r): assert run_r('sum(scan(\"x.txt\"))').value == 3")
    pytester.runpytest("--rparity-record").assert_outcomes(passed=1)
    data.write_text("1 5\n")
    pytester.runpytest("--rparity-recorded").stdout.fnmatch_lines(["*x.txt has changed*"])


def test_only_recordings_that_no_test_can_want_are_pruned(pytester):
    def write(**files):
        for name, tests in files.items():
            pytester.makepyfile(
                **{name: "\n".join(f"def test_{t}(run_r): run_r('{code}')" for t, code in tests)}
            )

    def left(*options):
        pytester.runpytest("--rparity-record", "--rparity-prune", *options)
        return sorted(path.read_text().strip() for path in pytester.path.glob("reports/*/run_r/*/tests.txt"))

    write(test_one=[("a", 1), ("b", 2), ("c", 3)], test_two=[("d", 4)])
    names = ["test_one.py::test_a", "test_one.py::test_b", "test_one.py::test_c", "test_two.py::test_d"]
    assert left() == names
    write(test_one=[("a", 10), ("b", 2)])
    assert left("-k", "test_a") == names
    assert left("test_one.py") == [names[0], names[1], names[3]]


def test_a_recording_of_format_1_is_replayed(pytester):
    shutil.copytree(Path(__file__).with_name("format_1"), pytester.path, dirs_exist_ok=True)
    pytester.runpytest("--rparity-recorded", "released.py").assert_outcomes(passed=2)


def test_without_forks_code_with_effects_gets_a_new_r(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import rparity.system\nrparity.system.CAN_FORK = False")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    run_r = Snippets(tmp_path, Caller(folder=tmp_path))
    with contextlib.closing(run_r.workers):
        process_id = run_r("options(digits = 3); Sys.getpid()").value
        assert not psutil.pid_exists(process_id)
        assert run_r("format(pi)").value == "3.141593"
