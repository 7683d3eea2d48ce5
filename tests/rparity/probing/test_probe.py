"""`rparity probe`, as a user runs it."""

import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from pairs import Project

ORIGINAL = """
spread <- function(x, na.rm = FALSE, type = c("sample", "population"), fromLast = FALSE, pad = 0) {
  type <- match.arg(type)
  if (!is.numeric(x) || is.matrix(x) || any(is.infinite(x))) stop("x must be finite numbers")
  if (na.rm) x <- x[!is.na(x)]
  if (length(x) < 2) return(NA_real_)
  sqrt(sum((x - mean(x))^2) / (length(x) - (type == "sample"))) * if (fromLast) -1 else 1
}
"""
PORT = """
import numpy as np

def spread(values, na_rm=False, type="sample", from_last=False):
    x = np.asarray(values, float)
    if na_rm:
        x = x[~np.isnan(x)]
    if len(x) < 2:
        return np.nan
    return np.std(x, ddof=type == "sample") * (-1 if from_last else 1)
"""
CALL = "spread(c(4, 1.5, 7, 2, 9))"
ENTRY = f"""
[functions.spread]
r = "original.R:spread"
python = "port.py:spread"
calls = ["{CALL}"]
count = 200
atol = 1e-12
"""


def probe(project, original, port, call, *options):
    project.pair(original, port)
    name = call.partition("(")[0]
    outcome = project.rparity("probe", f"original.R:{name}", f"port.py:{name}", "--call", call, *options)
    return outcome, next(iter(outcome.result["functions"]), None)


def failures(function):
    return {each["r_call"]: each for each in function["findings"] if each["kind"] != "lenient"}


def test_each_bug_is_one_finding_with_its_smallest_call(project):
    buggy = PORT.replace('type == "sample"', "1").replace("return np.nan", "return x[0] * np.nan")
    outcome, function = probe(project, ORIGINAL, buggy, CALL, "--calls", 300, "--atol", 1e-12)
    found = failures(function)
    assert outcome.status == 1
    assert [(each["kind"], call) for call, each in found.items()][:2] == [
        ("wrong", 'spread(c(1, 2), type = "population")'),
        ("raises", "spread(numeric(0))"),
    ]
    assert function["not_ported"] == ["pad"]
    assert "RAISES   spread(numeric(0))   R NA   Python IndexError" in outcome.text
    # Pasted, the calls give what the finding says.
    wrong, namespace = found['spread(c(1, 2), type = "population")'], {"np": np, "pd": pd}
    exec(buggy, namespace)
    assert f"{eval(wrong['python_call'], namespace):.7g}" == wrong["python"]
    printed = subprocess.check_output(
        ["Rscript", "-e", f"source('original.R'); cat({wrong['r_call']})"], cwd=project.folder
    )
    assert printed.decode() == wrong["r"] == "0.5"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("recorded"))
    project.pair(ORIGINAL, PORT)
    project.write("rparity.toml", ENTRY)
    assert project.rparity("record").text == "spread: recorded\n"
    return project


@pytest.fixture
def gate(recorded, project, monkeypatch):
    shutil.copytree(recorded.folder, project.folder, dirs_exist_ok=True)
    monkeypatch.setenv("R_HOME", "/nowhere")
    return project


def test_the_calls_do_not_depend_on_the_port_and_live_r_agrees_with_the_gate(recorded):
    live, replayed = (recorded.rparity("probe", *options) for options in ([], ["--recorded"]))
    assert (live.status, replayed.status) == (0, 0)
    assert live.text.splitlines()[-1] == replayed.text.splitlines()[-1]
    assert "LENIENT" in live.text
    (recorded.folder / "port.py").rename(recorded.folder / "aside")
    assert recorded.rparity("record").text == "spread: unchanged\n"
    (recorded.folder / "aside").rename(recorded.folder / "port.py")


def test_the_gate_fails_a_wrong_default_and_names_it(gate):
    gate.edit("port.py", 'type="sample"', 'type="population"')
    outcome = gate.rparity("run", "--recorded", "--out", "out")
    assert outcome.status == 1
    assert "With type='sample', the port gives R's result." in outcome.text
    assert ElementTree.parse(gate.folder / "out/junit.xml").getroot().get("failures") == "1"
    assert all("WRONG" in (gate.folder / "out" / name).read_text() for name in ("parity.md", "parity.html"))


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("original.R", "< 2", "< 3", "original.R has changed"),
        ("rparity.toml", "count", 'never = ["NA"]\ncount', "`never` has changed"),
        ("port.py", "def spread", "def other", "cannot be loaded"),
        ("port.py", "return np.std", "return object() if 1 else np.std", "cannot be compared"),
        ("rparity.toml", "count", 'rename = { pad = "fill" }\ncount', "no parameter fill"),
    ],
)
def test_what_the_gate_cannot_judge(gate, file, old, new, message):
    gate.edit(file, old, new)
    outcome = gate.rparity("run", "--recorded")
    assert (outcome.status, message in outcome.text) == (2, True)


def test_pytest_judges_a_function(gate, pytester):
    config = gate.folder / "rparity.toml"
    pytester.runpytest(config, "--rparity-recorded").assert_outcomes(passed=1)
    gate.edit("port.py", "-1 if", "1 if")
    pytester.runpytest(config, "--rparity-recorded").stdout.fnmatch_lines(["*WRONG*fromLast = TRUE*"])


def test_a_crash_or_an_endless_call_is_a_finding_and_the_run_goes_on(gate):
    faults = """
    if len(x) == 0: __import__("os").abort()
    while np.isnan(x).all(): pass
    if len(x) > 10: return 0
    if na_rm:"""
    gate.edit("port.py", "\n    if na_rm:", faults)
    gate.edit("rparity.toml", "count", "timeout = 1\ncount")
    answers = {
        each["python"] for each in gate.rparity("probe", "--recorded").result["functions"][0]["findings"]
    }
    assert answers >= {"crashes", "does not end", "0"}


def test_r_may_crash_too(project):
    original = "f <- function(x) if (length(x)) length(x) else tools::pskill(Sys.getpid(), 9)"
    outcome, function = probe(project, original, "f = len", "f(c(1, 2))", "--calls", 90, "--never", "matrix")
    assert [(each["kind"], each["r"]) for each in function["findings"]] == [("lenient", "crashes")]
    assert outcome.status == 0


@pytest.mark.parametrize(
    ("settings", "status", "words"),
    [
        ('never = ["NA"]\naccept = [{ when = "type != \'sample\'", reason = "later" }]', 0, "differ: later"),
        ('accept = [{ when = "TRUE", reason = "all" }]', 2, "too few"),
        ('accept = [{ when = "anyNA(y)", reason = "typo" }]', 2, "object 'y' not found"),
        ('never = ["factors"]', 2, "Did you mean factor?"),
    ],
)
def test_never_and_accept(project, settings, status, words):
    project.pair(ORIGINAL, PORT.replace('type == "sample"', "1").replace("if na_rm", "if False"))
    project.write("rparity.toml", ENTRY + settings)
    outcome = project.rparity("probe")
    assert (outcome.status, words in outcome.text) == (status, True)


@pytest.mark.parametrize(
    ("original", "call", "message"),
    [
        ("f <- function(x) if (identical(x, c(1, 2))) 1 else stop('no')", "f(c(1, 2))", "R answered only"),
        ("f <- function(x) stop('never')", "f(1)", "f(1): never"),
        ("f <- function(x) environment()", "f(c(1, 2))", "could be compared"),
        ("f <- function(x, k) 1", "f(1, k = 2)", "rename"),
        ("f <- function(x) 1", "f(sum)", "cannot be given to Python"),
    ],
)
def test_a_probe_that_shows_nothing_is_no_pass(project, original, call, message):
    outcome, _ = probe(project, original, "def f(x): return 1", call, "--calls", 60)
    assert (outcome.status, message in outcome.text) == (2, True)


def test_the_users_files_are_left_alone(project):
    kept = project.write("data/kept.txt", "1 2 3")
    original = "f <- function(x, a, b, wipe = FALSE) { cat(1, file = 'new'); if (wipe) unlink(a); scan(b) }"
    port = "import numpy\ndef f(x, a, b, wipe=False): open(a, 'w').close(); return numpy.loadtxt(b)"
    outcome, _ = probe(project, original, port, f"f(c(1, 2), '{kept}', 'data/kept.txt')", "--calls", 60)
    assert (outcome.status, kept.read_text()) == (0, "1 2 3")
    assert {path.name for path in project.folder.rglob("*")} == {"data", "kept.txt", "original.R", "port.py"}


def test_help_examples_give_the_calls_and_both_generators_are_seeded(project):
    project.write("port.py", "import rexact\ndef draw(n, min=0, max=1): return rexact.runif(n) * 2")
    outcome = project.rparity("probe", "stats::runif", "port.py:draw", "--calls", 40, "--timeout", 99)
    finding = outcome.result["functions"][0]["findings"][0]
    assert finding["r_call"].startswith("set.seed(")
    assert float(finding["python"].split()[0]) == pytest.approx(2 * float(finding["r"].split()[0]), rel=1e-6)


def test_a_model_is_judged_by_its_parts(project):
    project.write("port.py", "from scipy import stats\ndef t(x, y): return stats.ttest_ind(x, y)")
    call = "t.test(c(1, 4, 2, 8), c(9, 3, 30))"
    outcome = project.rparity("probe", "stats::t.test", "port.py:t", "--call", call, "--calls", 1)
    assert "WRONG" in outcome.text
    assert "p.value" in outcome.text


def test_a_hint_names_the_call_inside_the_port_to_change(gate):
    gate.edit("port.py", 'np.std(x, ddof=type == "sample")', "(np.std(x) if type == 'sample' else x.std())")
    assert "With ddof=1 in std(), the port gives R's result." in gate.rparity("probe", "--recorded").text


def test_nothing_against_nothing_is_no_pass(project):
    outcome, _ = probe(project, "f <- function(x) NULL", "def f(x): pass", "f(c(1, 2))", "--calls", 30)
    assert outcome.status == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["port.py:f", "base::sum"], "give the R function"),
        (["sum", "--calls", "5"], "set count there"),
        (["base::sum", "m:f", "--calls", "0"], "from 1 to 100,000"),
        (["base::sum", "absent.py:f"], "absent.py does not exist"),
    ],
)
def test_a_mistake_on_the_command_line(project, arguments, message):
    outcome = project.rparity("probe", *arguments)
    assert (outcome.status, message in outcome.text) == (2, True)


@pytest.mark.parametrize(("copy", "status"), [("np.array", 0), ("np.asarray", 1)])
def test_a_port_must_leave_its_callers_data_alone(project, copy, status):
    port = f"import numpy as np\ndef clip(x):\n    x = {copy}(x, float)\n    x[x < 0] = 0\n    return x"
    original = "clip <- function(x) { stopifnot(is.numeric(x)); pmax(x, 0) }"
    outcome, _ = probe(project, original, port, "clip(c(4, -1.5, 7))", "--calls", 100)
    assert (outcome.status, "data in place: argument 1" in outcome.text) == (status, bool(status)), (
        outcome.text
    )
