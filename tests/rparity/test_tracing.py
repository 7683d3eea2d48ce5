"""Tracing leaves a script behaving as it does alone."""

import re
from collections import Counter

import pytest

from pairs import ROOT


@pytest.mark.parametrize(
    ("r", "expected"),
    [
        ('delayedAssign("big", stop("never used"))\nres <- 2 * 2', 4),
        ('delayedAssign("late", k * 2)\nk <- 3\nres <- late + 0', 6),
        (
            'globalCallingHandlers(warning = function(w) seen <<- 7)\nv <- as.integer("a")\n'
            "res <- seen + 0 * is.na(v)",
            7,
        ),
        ("library(magrittr)\nres <- 17\nres %<>% sqrt %>% round(1)", 4.1),
        ("library(magrittr)\nres <- nchar(capture.output(7:8 %>% cat(length(.))))", 5),
        (
            "print.a <- function(x) nchar(substitute(x))\nfour <- `class<-`(1, 'a')\nres <- print(four)",
            4,
        ),
        ("res <- length(c(mapply(cat, a = 1:2, b = 3:4), sapply('a1', print)))", 3),
        pytest.param("a <- 1\nres <- " + " + ".join(["a"] * 900), 900, id="a long sum"),
        ("progressr::handlers(global = TRUE)\nres <- 2 * 2", 4),
        ("invisible(2 + 3)\nres <- .Last.value * 2", 10),
        (
            "a <- 1; b <- 2\nres <- sum(unlist(as.list(globalenv())[c('a', 'b')])) + "
            "sum(unlist(eapply(globalenv(), length)))",
            5,
        ),
        (
            "a <- 1\nlockBinding('a', globalenv())\n"
            "res <- a + inherits(try(a <- 2, silent = TRUE), 'try-error')",
            2,
        ),
        ("a <- c(1, 2)\nf <- function() a[2] <<- 5\nfor (i in 1:3) f()\nres <- sum(a)", 6),
        ("a <- 1\n{ rm(a); a <- 5 }\nres <- a + exists('b')", 5),
        (
            "makeActiveBinding('tick', local({ n <- 0; function() n <<- n + 1 }), globalenv())\n"
            "res <- tick + tick",
            3,
        ),
        ("f <- function(v) { print(v); deparse(substitute(v)) }\nres <- nchar(f(abc <- 'x'))", 10),
        (
            "cl <- parallel::makeCluster(1)\nres <- parallel::parSapply(cl, 4, function(v) print(v * 2))\n"
            "parallel::stopCluster(cl)",
            8,
        ),
        (
            "m <- matrix(0, 9, 9)\nm[1] <- 1\nat <- .Internal(address(m))\nm[2] <- 2\nm[3] <- sum(m)\n"
            "res <- identical(at, .Internal(address(m))) + 0",
            1,
        ),
    ],
)
def test_r_runs_as_under_rscript(project, r, expected):
    outcome = project.check(r, f"res = {expected}", "--compare", "res")
    assert outcome.status == 0, outcome.text


@pytest.mark.parametrize(
    "python",
    [
        '"""Doc."""\n"""Other."""\nres = len(__doc__)',
        "import sys\ndef main(argv=None, *, k=2):\n    res = k * 2\n    return 0\n"
        "if __name__ == '__main__':\n    sys.exit(main(sys.argv[1:]))",
        "def f():\n    global res\n    res = 4\nf()",
        "globals()['res'] = 4",
        pytest.param("a = 0\nres = 4" + " + a" * 900, id="a long sum"),
        "steps = iter([1, 4])\nprint(*[next(steps)], f'{steps!r:.3}')\nres = next(steps)",
        "class Box:\n    k = 4\n    print(k)\nres = Box.k",
        "try:\n    1 / 0\nexcept ZeroDivisionError as error:\n    print(error)\n    res = 4",
    ],
)
def test_python_runs_as_it_does_alone(project, python):
    outcome = project.check("res <- 2 * 2", python, "--compare", "res")
    assert outcome.status == 0, outcome.text


def test_an_edit_in_place_is_an_assignment(project):
    r = "library(data.table)\ndt <- data.table(x = c(1, 2, 6))\nprint(dt$x * 2)\nk <- 2\n{}"
    for edit in ("dt[, z := x / k]", "add <- function(d) d[, z := x / k]\ninvisible(add(dt))"):
        outcome = project.check(r.format(edit), "print([2, 4, 12])")
        assert outcome.verdicts["dt"] == "error", outcome.text


def test_an_error_shows_the_chain_of_the_users_calls(project):
    outcome = project.check(
        "inner <- function(v) log(v)\nouter <- function(v) print(inner(v))\nouter('a')",
        "def inner(v): return 1 / v\ndef outer(v): print(inner(v))\nouter(0)",
    )
    assert "Error in log(v): non-numeric" in outcome.text
    assert "  in inner(...)\n  in outer(...)" in outcome.text
    assert "  in inner(), called at port.py:2\n  in outer(), called at port.py:3" in outcome.text


def test_a_mistake_in_a_string_has_its_line(project):
    outcome = project.check('x <- 1\nsetwd("C:\\Users\\me")', "x = 1")
    assert "original.R:2: '\\U' used without hex digits" in outcome.text


def test_a_missing_file_names_the_folder(project):
    outcome = project.check('d <- read.csv("absent.csv")', "open('absent.csv')")
    assert outcome.text.count(f"It ran in {project.folder}") == 2


def test_no_two_of_our_r_files_define_one_name():
    files = (ROOT / "harness/rparity/workers/r").glob("*.R")
    names = Counter(
        name for path in files for name in re.findall(r"^([\w.]+) <- ", path.read_text(), re.MULTILINE)
    )
    assert [name for name, count in names.items() if count > 1] == []
