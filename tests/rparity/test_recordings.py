import json
import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from pairs import ROOT, Project
from r_values import r_value
from rparity.config.experiments import load_entries
from rparity.recording import store
from rparity.recording.codec import decode, encode
from rparity.recording.source import source_of
from rparity.recording.value_codec import Encoder
from rparity.running.jobs import r_job
from rparity.trace import Event, Origin, Trace

ORIGINAL = """
source("helper.R")
d <- read.csv("data/in.csv")
file.copy("data/in.csv", "out.csv", overwrite = TRUE); again <- read.csv("out.csv")
set.seed(1)
total <- twice(sum(d$v)) + readRDS("data/extra.rds") + 0 * runif(1)
"""
INDEX = "reports/recordings/demo/index.json"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    from oracle import r

    project = Project(tmp_path_factory.mktemp("recorded"))
    project.write("helper.R", "twice <- function(v) 2 * v\n")
    project.write("data/in.csv", "v\n1\n2.5\n")
    project.write("declared/a.txt", "a\n")
    r("saveRDS(0.5, path)", path=str(project.folder / "data" / "extra.rds"))
    project.experiment(ORIGINAL, "total = 7.5", 'inputs = ["declared"]\n')
    assert project.rparity("record").text == "demo: recorded\n"
    return project.folder


@pytest.fixture
def recorded(template, project):
    """A copy in another place, since the checkout's location must not count."""
    shutil.copytree(template, project.folder, dirs_exist_ok=True)
    return project


def snapshot(project):
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in project.folder.glob("reports/*/*/*")
    }


def test_the_gate_judges_the_port_without_r(recorded, monkeypatch):
    monkeypatch.setenv("R_HOME", "/nowhere")
    assert recorded.rparity("run", "--recorded").verdicts == {"total": "pass"}
    recorded.write("port.py", "total = 7.6\nd = {'v': [1, 2.5]}")
    assert recorded.rparity("run", "--recorded").verdicts == {"d": "pass", "total": "fail"}
    recorded.edit("rparity.toml", "inputs", "rtol = 0.1\ninputs")
    assert recorded.rparity("run", "--recorded").status == 0


def test_it_knows_what_r_read_and_ran_on(recorded):
    index = json.loads((recorded.folder / INDEX).read_text())
    assert list(index["files"]) == [
        "data/extra.rds",
        "data/in.csv",
        "declared/a.txt",
        "helper.R",
        "original.R",
    ]
    assert {"platform", "sampler", "collation", "versions"} == set(index["environment"])
    assert index["values"]["total"].startswith("7.5 ")


def test_line_endings_do_not_count(recorded):
    for name in ("original.R", "helper.R", "data/in.csv", INDEX):
        recorded.write(name, (recorded.folder / name).read_bytes().replace(b"\n", b"\r\n"))
    assert recorded.rparity("run", "--recorded").status == 0


def test_recording_again_writes_only_what_has_changed(recorded):
    before = snapshot(recorded)
    assert recorded.rparity("record").text == "demo: unchanged\n"
    assert snapshot(recorded) == before
    recorded.edit("data/in.csv", "2.5", "3.5")
    assert recorded.rparity("record").text == "demo: recorded\n"
    assert len(snapshot(recorded)) == 2
    assert recorded.rparity("run", "--recorded").values["total"]["r"] == 9.5


def archive_of(project):
    return next(project.folder.glob("reports/*/*/*.zip"))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda p: p.edit("original.R", "0 *", "1 *"), "is stale: original.R has changed"),
        (lambda p: p.edit("helper.R", "2", "3"), "is stale: helper.R has changed"),
        (lambda p: p.edit("data/in.csv", "1", "2"), "is stale: data/in.csv has changed"),
        (lambda p: (p.folder / "data/extra.rds").unlink(), "is stale: data/extra.rds is gone"),
        (lambda p: p.write("declared/b.txt", ""), "is stale: declared/b.txt is new"),
        (
            lambda p: p.edit("rparity.toml", "inputs", 'sample_kind = "Rounding"\ninputs'),
            "`sample_kind` has",
        ),
        (lambda p: shutil.rmtree(p.folder / "reports"), "is missing"),
        (lambda p: p.edit(INDEX, "7.5", "7.6"), "is damaged"),
        (lambda p: p.write(INDEX, "<<<<<<< HEAD"), "is damaged"),
        (lambda p: p.write(INDEX, "[]"), "is damaged"),
        (lambda p: archive_of(p).write_bytes(archive_of(p).read_bytes()[:-1]), "is damaged"),
        (lambda p: archive_of(p).unlink(), "is damaged"),
        (lambda p: p.edit(INDEX, '"format": 2', '"format": 3'), "newer than this rparity"),
    ],
)
def test_a_recording_that_cannot_be_trusted_stops_the_gate(recorded, harm, message):
    harm(recorded)
    outcome = recorded.rparity("run", "--recorded")
    assert outcome.status == 2
    assert message in outcome.text
    assert "`rparity record demo`" in outcome.text


@pytest.mark.parametrize(
    ("code", "changed"),
    [
        ('x <- scan(unzip("in.zip", exdir = tempdir()))', "in.zip"),
        ('x <- scan(paste0("file://", getwd(), "/in/a.txt"))', "in/a.txt"),
        ('x <- data.table::fread("in/a.txt")[[1]]', "in/a.txt"),
        ('x <- sum(sapply(list.files("in", full.names = TRUE), scan))', "in/b.txt"),
        ('x <- sum(sapply(Sys.glob("in/*.txt"), scan))', "in/b.txt"),
        ('x <- if (file.exists("override")) 2 else 1', "override"),
        ('x <- sum(sapply(fs::dir_ls("in"), scan))', "in/b.txt"),
        ('x <- length(list.files("in"))', "in/b.dat"),
        ('x <- length(list.dirs("in"))', "in/more/b.txt"),
        ('x <- sum(sapply(list.files("in", full.names = TRUE, recursive = TRUE), scan))', "in/more/b.txt"),
        (
            'x <- sum(unlist(parallel::mclapply(c("in/a.txt", "in/a.txt"), scan, mc.cores = 2))) / 2',
            "in/a.txt",
        ),
        ('cl <- parallel::makeCluster(1)\nx <- parallel::parSapply(cl, "in/a.txt", scan)[[1]]', "in/a.txt"),
    ],
)
def test_other_ways_to_depend_on_a_file(project, code, changed):
    project.write("in/a.txt", "1\n")
    shutil.make_archive(project.folder / "in", "zip", project.folder / "in")
    project.experiment(code, "x = 1")
    assert project.rparity("record").status == project.rparity("run", "--recorded").status == 0
    project.write(changed, "2\n")
    assert "is stale" in project.rparity("run", "--recorded").text


def test_it_goes_stale_with_an_environment_variable_and_keeps_no_secret(project, monkeypatch):
    monkeypatch.setenv("TOKEN", "hunter2")
    project.experiment('token <- Sys.getenv("TOKEN")\nx <- nchar(token)', "x = 7")
    assert project.rparity("record").status == project.rparity("run", "--recorded").status == 0
    with zipfile.ZipFile(archive_of(project)) as archive:
        stored = [(project.folder / INDEX).read_bytes(), *map(archive.read, archive.namelist())]
    assert not any(b"hunter2" in content for content in stored)
    monkeypatch.setenv("TOKEN", "another")
    assert "the environment variable TOKEN has changed" in project.rparity("run", "--recorded").text


@pytest.mark.parametrize("code", ['system("cat in.txt", intern = TRUE)', 'readLines(pipe("cat in.txt"))'])
def test_what_cannot_be_tracked_must_be_declared(project, code):
    project.write("in.txt", "1\n")
    project.experiment(f"x <- as.numeric({code})", "x = 1")
    refusal = project.rparity("record")
    assert (refusal.status, "under `inputs`" in refusal.text) == (2, True)
    project.experiment(f"x <- as.numeric({code})", "x = 1", 'inputs = ["in.txt"]')
    assert project.rparity("record").status == project.rparity("run", "--recorded").status == 0


@pytest.mark.parametrize("read", ["float(open('out.csv').read()[2:])", "polars.read_csv('out.csv')['s']"])
def test_the_gate_knows_what_r_wrote(project, read):
    r = 's <- sd(1:4)\nwrite.table(data.frame(s), "out.csv", quote = FALSE, row.names = FALSE)'
    project.experiment(r, f"import polars\ns = {read}", 'compare = "s"')
    assert project.rparity("record").status == 0
    outcome = project.rparity("run", "--recorded")
    assert (outcome.status, "The port reads out.csv, which R writes" in outcome.text) == (2, True)


def test_a_recording_of_format_1_is_judged_on_what_it_holds(project):
    """Commit 64d2b23 made it."""
    shutil.copytree(ROOT / "tests" / "format_1", project.folder, dirs_exist_ok=True)
    outcome = project.rparity("run", "--recorded")
    assert (outcome.status, "`rparity record unlisted`" in outcome.text) == (0, True)
    names = [[value["name"] for value in each["values"]] for each in outcome.result["experiments"]]
    assert names == [["x", "d", "spread"], ["early", "spread", "slope"]]
    project.edit("port.py", "ddof=1", "ddof=0")
    assert [each["verdict"] for each in project.rparity("run", "--recorded").result["experiments"]] == [
        "fail"
    ] * 2
    project.write("port.py", "x = [1, 2, 3, 6]")
    assert project.rparity("run", "--recorded", "unlisted").verdicts == {"x": "pass", "spread": "error"}


def test_a_failed_run_leaves_the_old_recording(recorded):
    before = snapshot(recorded)
    recorded.edit("original.R", "set.seed(1)", "q()")
    assert recorded.rparity("record").status == 2
    assert snapshot(recorded) == before


def source_and_traces(project):
    experiment = load_entries(project.folder / "rparity.toml")[0]
    source = source_of(experiment, r_job(experiment, watch_files=False))
    return source, store.load(source)


def as_older_r_gave(trace, total):
    events = (replace(each, value=r_value(total)) if each.name == "total" else each for each in trace.events)
    return replace(trace, events=tuple(events), versions={"R": "4.0.0"})


def test_a_write_that_is_cut_short_leaves_the_old_recording(recorded, monkeypatch):
    source, traces = source_and_traces(recorded)
    write = store._write
    monkeypatch.setattr(
        store, "_write", lambda path, content: 1 / (path.suffix == ".zip") and write(path, content)
    )
    with pytest.raises(ZeroDivisionError):
        store.save(source, source.declared_digests(), [as_older_r_gave(traces[0], "1")])
    assert recorded.rparity("run", "--recorded").status == 0


def test_a_live_run_tells_that_r_has_moved_from_a_port_that_differs(recorded):
    source, traces = source_and_traces(recorded)
    recorded.write("port.py", "total = 7.25")
    assert "moved" not in recorded.rparity("run").text
    store.save(source, source.declared_digests(), [as_older_r_gave(traces[0], "7.25")])
    outcome = recorded.rparity("run")
    assert outcome.status == 1
    assert "R itself has moved since the recording (R 4.0.0 -> 4." in outcome.text
    assert "it is R that has moved" in outcome.values["total"]["hints"][0]


def test_every_bit_survives():
    value = r_value(
        """list(x = c(0.1, NA, NaN, -0, 5e-324, -Inf), z = 1i, t = as.difftime(1, units = "weeks"), n = NULL,
        d = data.frame(f = ordered(c("b", NA), c("b", "a")), s = c("\u4e2d", NA), row.names = c("p", "q")),
        m = matrix(c(1L, NA), 1, dimnames = list("r", c("a", "b"))), f = sum)"""
    )
    encoder = Encoder()
    encoded = encode(Trace((Event("asked", "v", value, Origin(0)),)), encoder)
    (trace,) = decode(encoder.archive([encoded]))
    back = trace.observations["v"].value
    assert repr(back) == repr(value)
    np.testing.assert_array_equal(back.items[0].data.view(np.uint64), value.items[0].data.view(np.uint64))
    assert back.items[0].missing.tolist() == [False, True, False, False, False, False]
