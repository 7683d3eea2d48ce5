"""However R gives a result, a right port passes and a wrong one does not.

In each port S stands for the sd: the sample's in the right port, and the population's in the wrong one.
"""

import re

import pytest

R_START = "x <- c(1, 2, 3, 6)\n"
PYTHON_START = "import numpy as np\nx = np.array([1, 2, 3, 6])\n"
DIFFERS, UNJUDGED = 1, 2

WAYS = {
    "printed": ("print(sd(x))", "print(S)", DIFFERS),
    "auto-printed": ("sd(x)", "S", DIFFERS),
    "rounded": ("round(sd(x), 1)", "print(round(S, 3))", DIFFERS),
    "formatted": ('cat(sprintf("sd %.2f\\n", sd(x)))', "print(f'sd is {S:.1f}')", DIFFERS),
    "pasted": ('message("sd: ", format(sd(x), digits = 2))', "print('sd: ' + str(np.round(S, 2)))", DIFFERS),
    "as a percentage": ('cat(sprintf("%.1f%%", 100 * sd(x)))', "print('{:.1%}'.format(S))", DIFFERS),
    "glued": ('s <- sd(x)\nglue::glue("sd {round(s, 2)}")', "print('sd %.3f' % S)", DIFFERS),
    "piped": ("library(magrittr)\nx %>% sd %>% round(1) %>% print()", "print(S)", DIFFERS),
    "through a message": ('m <- sprintf("sd %.2f", sd(x))\ncat(m)', "m = f'sd = {S:.1f}'\nprint(m)", DIFFERS),
    "through a formatter": (
        'f <- function(v) sprintf("%.2f", v)\ncat(f(sd(x)))',
        "def f(v): return f'{v:.1f}'\nprint(f(S))",
        DIFFERS,
    ),
    "through lines": (
        'out <- c("Report", paste("sd", sd(x)))\nwriteLines(out)',
        "out = ['Report']\nout.append(f'sd {S:.2f}')\nprint('\\n'.join(out))",
        DIFFERS,
    ),
    "piped to a dot": (
        'library(magrittr)\nm <- mean(x)\nsd(x) %>% sprintf("sd %.2f", .) %>% cat("so", .)',
        "m = 3\nTEMPLATE = 'sd {:.2f}'\nprint(TEMPLATE.format(S))",
        DIFFERS,
    ),
    "piped into braces": (
        "library(magrittr)\nm <- mean(x)\nsd(x) %>% { cat(.) }",
        "import logging\nm = 3\nlogging.getLogger('port').info('sd %.2f', S)",
        DIFFERS,
    ),
    "beside what is piped": (
        'library(magrittr)\nm <- mean(x)\n"sd" %>% paste(sd(x))',
        "m = 3\nplot_data = np.array([S])\nplot_data.max()",
        DIFFERS,
    ),
    "inside what is printed": (
        "print((function() { cat(sd(x)); sqrt(2) })())",
        "t = 'Report\\n'\nt += f'sd {S:.2f}'\nt += '\\n'\nt += f'{2**0.5:.1f}'\nprint(t)",
        DIFFERS,
    ),
    "after an edit in place": (
        "d <- data.table::data.table(x)\nd[, z := 2 * x][, sd(z)]",
        "d = dict(x=x, z=2 * x)\nprint(2 * S)",
        DIFFERS,
    ),
    "a chosen name": (
        'm <- mean(x)\ncat("It is", c("narrow", "wide")[which.min(abs(sd(x) - 1:2 - 0.5))])',
        "m = 3\nprint('It is', ['narrow', 'wide'][int(S > 2)])",
        UNJUDGED,
    ),
    "through mapped lines": (
        'out <- sapply(1:2, function(k) sprintf("sd %.2f", k * sd(x)))\nfor (line in out) cat(line)',
        "out = [f'{v:.1f}' for v in (S, 2 * S)]\nfor line in out: print(line)",
        DIFFERS,
    ),
    "spoilt in a text": ("s <- sd(x)", "s = x.std(ddof=1)\nF = '%.2f'\nprint(F % (s + S - s))", UNJUDGED),
    "spoilt in a comprehension": (
        "s <- sd(x)",
        "s = x.std(ddof=1)\n[print(v) for v in [s + S - s]]",
        UNJUDGED,
    ),
    "captured in a file": (
        'm <- mean(x)\ncapture.output(sd(x), file = "r.txt")',
        "m = 3\nwith open('r.txt', 'w') as f: print(S, file=f)",
        DIFFERS,
    ),
    "given by a plot": ("m <- mean(x)\nb <- boxplot(sd(x))\nb$stats", "m = 3\nprint([S] * 5)", DIFFERS),
    "by a class": (
        'cat("sd", sd(x))',
        "class Spread:\n    def __str__(self): return f'sd {S:.2f}'\nprint(Spread())",
        DIFFERS,
    ),
    "by an alias": ("m <- mean(x)\nprint(sd(x))", "m = 3\nsay = print\nsay('sd', S)", DIFFERS),
    "by a partial": (
        "m <- mean(x)\nprint(sd(x))",
        "import functools\nm = 3\nsay = functools.partial(print, flush=True)\nsay('sd', S)",
        DIFFERS,
    ),
    "by a default argument": (
        "m <- mean(x)\nprint(sd(x))",
        "m = 3\ndef main(log=print): log('sd', S)\nmain()",
        DIFFERS,
    ),
    "in a formula for a function": (
        'm <- mean(x)\nnothing <- length(purrr::map(list(x), ~ cat("sd", sd(.x))))',
        "m, nothing = 3, 1\nprint(S)",
        DIFFERS,
    ),
    "in a function": (
        'say <- function(label, v) cat(label, v, "\\n")\nsay("sd", sd(x))',
        "def say(label, v): print(label, v)\nsay('spread', S)",
        DIFFERS,
    ),
    "through dots": ('say <- function(...) cat(..., "\\n")\nsay("sd", sd(x))', "print(S)", DIFFERS),
    "in a worker that returns it": (
        "m <- parallel::mclapply(1:2, function(k) { cat('task', k, k * sd(x)); k * sd(x) }, mc.cores = 2)",
        "m = [S, 2 * S]",
        DIFFERS,
    ),
    "after a function's own print": (
        "f <- function() { cat('sd:'); stats::sd(x) }\n"
        "g <- function() { cat('.'); suppressWarnings(invisible(5)) }\nf()\ng()",
        "print(S)",
        DIFFERS,
    ),
    "the last element": (
        "s <- c(1, sd(x)) / 3\ncat('final', tail(s, 1))",
        "s = [1 / 3, x.std(ddof=1) / 3]\nprint(S / 3)",
        DIFFERS,
    ),
    "in a warning": (
        "m <- mean(x)\nwarning(sprintf('sd is %.1f', sd(x)), call. = FALSE)",
        "import warnings\nm = 3\nwarnings.warn(f'sd is {S:.1f}')",
        DIFFERS,
    ),
    "part of a date": (
        "d <- as.Date('2021-01-30') + 0:5 * 9\nformat(d, '%Y-%m')",
        "import pandas as pd\nd = pd.date_range('2021-01-30', periods=6, freq='9D')\n"
        "print(d.strftime('%Y-%m' if S > 2 else '%Y-%d'))",
        DIFFERS,
    ),
    "part of a date in a text": (
        "d <- as.Date('2021-01-30') + 9\ncat('in', format(d, '%Y-%m'))",
        "import datetime\nd = datetime.date(2021, 2, 8)\nprint(f'in {d.replace(month=int(S)):%Y-%m}')",
        UNJUDGED,
    ),
    "joined from an iterator": (
        "paste(rev(c(x, sd(x))), collapse = ' ')",
        "print(' '.join(map(str, reversed([*x, S]))))",
        DIFFERS,
    ),
    "as broom's table": (
        "broom::tidy(lm(x ~ I(1:4)), conf.int = TRUE)\nbroom::glance(lm(x ~ I(1:4)))",
        "import statsmodels.api as sm\n"
        "print(sm.OLS(x * S / x.std(ddof=1), sm.add_constant(np.arange(1, 5))).fit().summary())",
        UNJUDGED,
    ),
    "beside an optimiser's other fields": (
        "o <- optimize(function(v) (v - 2)^2, c(0, 3))\nprint(o$minimum * sd(x))",
        "from scipy import optimize\no = optimize.minimize_scalar(lambda v: (v - 2) ** 2)\nprint(o.x * S)",
        DIFFERS,
    ),
    "beside a suppressed warning": (
        "f <- function(v) { warning('sd ', 2 * v); v }\nsuppressWarnings(f(sd(x)))",
        "print(S)",
        DIFFERS,
    ),
    "twice, once through a function": (
        "say <- function(v) cat(v)\ns <- sd(x)\nsay(s)\nprint(s)",
        "s = S\nprint(round(s, 2))\nprint(s)",
        DIFFERS,
    ),
    "mapped": ("invisible(lapply(list(sd(x), 2 * sd(x)), print))", "print(np.array([S, 2 * S]))", DIFFERS),
    "in a loop": (
        'for (k in 1:3) cat("round", k, k * sd(x), "\\n")',
        "for k in range(3): print('round', k, (k + 1) * (S if k == 0 else x.std(ddof=1)))",
        DIFFERS,
    ),
    "unrolled": (
        "print(sd(x)); print(sqrt(2)); print(2 * sd(x)); print(sqrt(3))",
        "for k in (1, 2):\n    print(k * S)\n    print((k + 1) ** 0.5)",
        UNJUDGED,
    ),
    "grouped otherwise": ("c(mean = mean(x), sd = sd(x))", "print(x.mean())\nprint(S)", UNJUDGED),
    "a short number": ("max(x) - min(x)", "print(int(S) + 3)", DIFFERS),
    "overwritten": ("e <- sd(x)\ne <- mean(x)", "e = S\ne = x.mean()", DIFFERS),
    "removed": ("e <- sd(x)\nrm(e)\nm <- mean(x)", "e = S\ndel e\nm = x.mean()", DIFFERS),
    "only plotted": ("s <- x / sd(x)\nplot(s)\nm <- mean(x)", "t = x / S\nm = x.mean()", UNJUDGED),
    "only looked at": ("s <- x / sd(x)\nhead(s)\nm <- mean(x)", "t = x / S\nm = x.mean()", UNJUDGED),
    "plotted in a loop": (
        "s <- x / sd(x)\nfor (i in 1:2) { plot(s); m <- mean(x) }",
        "t = x / S\nm = x.mean()",
        UNJUDGED,
    ),
    "named like a function": ("c <- sd(x)\nm <- c(1, 2) * 2", "other = S\nm = [2, 4]", UNJUDGED),
    "named like a column": (
        "total <- sd(x)\nm <- with(data.frame(total = x), mean(total))",
        "other = S\nm = 3",
        UNJUDGED,
    ),
    "saved with everything": ("s <- sd(x)\nall <- length(mget(ls()))", "other = S\nall = 2", UNJUDGED),
    "in an iteration": (
        "a <- b <- 1\nfor (i in 1:3) { a <- b + sd(x); b <- a / 2 }",
        "q = 1\nfor i in range(3): q = (q + S) / 2",
        UNJUDGED,
    ),
    "hidden by a dot": (".s <- sd(x)\nm <- mean(x)\nprint(.s)", "m = 3\nprint(S)", DIFFERS),
    "by a function named like a plot": (
        "m <- mean(x)\nassign('grid', sd)\ngrid(x)",
        "m = 3\nprint(S)",
        DIFFERS,
    ),
    "through a closure in a loop": (
        "for (k in 1:2) { scale <- k * sd(x); f <- function(v) v * scale; out <- f(3) }",
        "out = 6 * S",
        DIFFERS,
    ),
    "from a second copy": (
        "print(sd(x))",
        "print(x.std(ddof=1))\ncopy = x.std(ddof=1)\nprint(copy + S - copy)",
        UNJUDGED,
    ),
    "turned into bytes": ("print(readBin(writeBin(x / 7, raw()), 0) * sd(x))", "print(S / 7)", DIFFERS),
    "assigned by a function": ("f <- function() s <<- sd(x)\nf()\nm <- 2 * 3", "s = S\nm = 6", DIFFERS),
    "written": (
        'write.csv(data.frame(s = sd(x)), "r.csv")',
        "import pandas as pd\npd.DataFrame({'s': [S]}).to_csv('python.csv')",
        DIFFERS,
    ),
    "written with its keys": (
        'write.csv(aggregate(x ~ g, data.frame(x, g = c("a", "b")), sd), "r.csv", row.names = FALSE)',
        "import pandas as pd\nkeys = pd.Index(['a', 'b'] * 2, name='g')\n"
        "wide = bool(S > 2)\npd.DataFrame({'x': x}, keys).groupby('g').std().to_csv('p.csv', index=wide)",
        DIFFERS,
    ),
    "written with all its columns": (
        'write.csv(data.frame(a = x / 7, b = x / 9), "r.csv")',
        "import pandas as pd\nkept = ['a', 'b'][: int(S)]\n"
        "pd.DataFrame({'a': x / 7, 'b': x / 9}).to_csv('p.csv', columns=kept, index=False)",
        DIFFERS,
    ),
    "written with the columns that a call gives": (
        'write.csv(data.frame(a = x / 7, b = x / 9), "r.csv")',
        "import pandas as pd\n"
        "pd.DataFrame({'a': x / 7, 'b': x / 9}).to_csv('p.csv', columns=list('ab'[: int(S)]))",
        DIFFERS,
    ),
    "after many words": ('for (i in 1:30000) cat(".")\nsd(x)', "print(S)", DIFFERS),
    "saved": ('s <- sd(x)\nsave(s, file = "s.RData")', "np.save('s.npy', S)", DIFFERS),
    "written as text": (
        'cat("sd", sd(x), file = "r.txt")',
        "with open('python.txt', 'w') as f: f.write(f'sd {S:.2f}')",
        DIFFERS,
    ),
    "held, and another shown": ("s <- sd(x)\nprint(s)", "s = x.std(ddof=1)\nprint(S)", UNJUDGED),
    "spoilt on the way out": ("s <- sd(x)", "s = x.std(ddof=1)\nprint(s + S - s)", UNJUDGED),
    "shown before it is mended": ("s <- sd(x)\ns", "s = S\nprint(s)\ns = x.std(ddof=1)", UNJUDGED),
    "a test as loose numbers": (
        "t.test(x)",
        "from scipy import stats\nt = x.mean() / S * 2\nprint(t)\nprint(2 * stats.t.sf(t, 3))",
        UNJUDGED,
    ),
    "a test's interval": (
        "t.test(x)",
        "from scipy import stats\nt, p = stats.ttest_1samp(x, 0)\nprint(t, p)\n"
        "print(3 + stats.t.ppf(0.975, 3) * S / 2)",
        UNJUDGED,
    ),
    "printed by a package": ("m <- mean(x)\nprintCoefmat(cbind(sd(x)))", "m = 3\nprint(S)", DIFFERS),
    "among housekeeping": (
        'start <- Sys.time()\nold <- options(digits = 3)\nout <- file.path("a", "b")\nstr(x)\ns <- sd(x)\n'
        'cat("took", round(as.numeric(Sys.time() - start), 2), "s in", getwd())',
        "import time\nstart = time.time()\ns = S\nprint(f'took {time.time() - start:.1f} s')",
        DIFFERS,
    ),
}


def port(text, ddof):
    return PYTHON_START + re.sub(r"\bS\b", f"x.std(ddof={ddof})", text)


@pytest.mark.parametrize("way", WAYS)
def test_a_result_is_judged_however_it_is_given(project, way):
    r, python, wrong = WAYS[way]
    found, text = project.statuses(R_START + r, port(python, 1), port(python, 0))
    assert found == [0, wrong], text


def test_what_main_prints_is_shown_once(project):
    project.write("original.R", "print(1 / 7)")
    project.write("port.py", "def main():\n    print(1 / 7)\n    print(2**0.5)\nmain()")
    text = project.rparity("check", "original.R", "port.py", "--all").text
    assert "2 ** 0.5" in text
    assert "taps" not in text
    assert "1 / 7 (port.py" not in text


def test_helper_files_show_results_too(project):
    project.write("helper.R", "step <- x / 2\nhalf <- sd(step)\nreport <- function() print(2 * half)")
    project.write("helper.py", "def report(v):\n    print(f'{v:.2f}')")
    python = "from helper import report\nreport(S)"
    found, text = project.statuses(R_START + 'source("helper.R")\nreport()', port(python, 1), port(python, 0))
    assert (found, "helper.R:3  helper.py:2" in text) == ([0, 1], True), text


@pytest.mark.parametrize(
    ("r", "python", "message"),
    [
        ("print(sd(x))\nprint(sqrt(2))", "print(2**0.5)\nprint(S)", "comes in another order"),
        ("print(sd(x))", "v = np.array([S, 1.5])", "no partner"),
        ("print(sd(x))", "s = round(S, 2)\nprint(s)", "no partner"),
        ("print(mean(x))", "three = 3", "so few digits"),
        ("print(sd(x))\nprint(sd(x))", "print(S)", "1 of 2 results agrees"),
        ("spread <- function(x) sd(x)", "def spread(x): return 0", "rparity probe"),
        ("for (i in 1:2) { print(i / 7); stem(x) }", "print([1 / 7, 2 / 7])", "a package printed"),
        ("f <- function() { print(1 / 7); stem(x) }\nf()", "print(1 / 7)", "a package printed"),
        (
            "m <- unlist(parallel::mclapply(1:2, function(k) { cat(k * sd(x)); k / 7 }, mc.cores = 2))",
            "m = [1 / 7, 2 / 7]",
            "in a parallel worker",
        ),
        (
            "m <- unlist(parallel::mclapply(1:2, function(k) { saveRDS(x, 'k'); k / 7 }, mc.cores = 2))",
            "m = [1 / 7, 2 / 7]",
            "in a parallel worker",
        ),
        (
            "cl <- parallel::makeCluster(1)\n"
            "m <- unlist(parallel::parLapply(cl, 1:2, function(k) { saveRDS(k / 9, 'k'); k / 7 }))",
            "m = [1 / 7, 2 / 7]",
            "in a parallel worker",
        ),
        ("m <- mean(x)\nsummary(data.frame(x, z = x / m))", "m = 3", "no partner"),
        ("hist(x)", "", "inputs and plots prove nothing"),
        (
            "m <- mean(x)\nutils::timestamp(sd(x)) -> t\nstats::symnum(cor(cbind(x, x^2)))",
            "m = 3",
            "no partner",
        ),
        (
            'if (!file.exists("c.txt")) cat(sd(x), file = "c.txt")\ns <- scan("c.txt") + 0',
            "s = np.loadtxt('c.txt')",
            "only if it is missing",
        ),
    ],
)
def test_what_proves_nothing_is_not_judged(project, r, python, message):
    project.write("c.txt", "2\n")
    outcome = project.check(R_START + r, port(python, 1))
    assert (outcome.status, message in outcome.text) == (2, True), outcome.text


def test_every_output_says_what_is_covered(project):
    r = R_START + "print(sd(x))\nextra <- sum(x) / 7\nprint(sqrt(2))"
    python = port("print(S)\nprint(x / 9)", 1)
    assert project.check(r, python).experiment["results"] == {"total": 3, "compared": 1, "agree": 1}
    ignoring = 'ignore = ["extra", "original.R:4"]\n[experiments.long]\nr = "a"\npython = "b"\nslow = true'
    project.experiment(r, python, ignoring)
    outcome = project.rparity("run", "--out", "out")
    assert (outcome.status, outcome.result["not_run"]) == (0, ["long"])
    assert [each["name"] for each in outcome.experiment["left_out"]] == ["extra", "sqrt(2)"]
    assert outcome.experiment["only_python"] == ["x / 9 (port.py:4)"]
    reports = [
        (project.folder / "out" / name).read_text() for name in ("parity.md", "parity.html", "junit.xml")
    ]
    for text in (outcome.text, *reports):
        assert all(words in text for words in ("1 of 3 results agree", "2 ignored", "extra", "long")), text


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        (["extr"], "Did you mean extra?"),
        (["port.py:9"], "Nothing is assigned"),
        (["extra"], "Every result is ignored"),
    ],
)
def test_ignoring_cannot_make_an_empty_pass(project, entries, message):
    outcome = project.check("extra <- 1 / 7", "x = 1", *(f"--ignore={entry}" for entry in entries))
    assert (outcome.status, message in outcome.text) == (2, True)


def test_a_list_of_values_names_the_results_that_it_leaves_out(project):
    outcome = project.check(R_START + "m <- mean(x)\nprint(sd(x))", "m = 3", "--compare", "m")
    assert (outcome.status, outcome.experiment["left_out"]) == (
        0,
        [{"name": "sd(x)", "why": "not asked for"}],
    )
    assert "1 of 2 results agrees; 1 not asked for" in outcome.text


def test_shared_variables_are_compared_where_they_are_alike(project):
    r = "d <- data.frame(a = 1:3, b = 4:6, id = letters[1:3])\ndf <- 3\ns <- sum(d$a) / df"
    python = "import pandas as pd\ndf = d = pd.DataFrame({{'a': {}, 'c': 0, 'id': range(3)}})\ns = 2"
    found, text = project.statuses(r, python.format([1, 2, 3]), python.format([3, 2, 1]))
    assert (found, "b, id, c" in text, "R has 3, and Python a frame" in text) == ([0, 1], True, True), text


def test_a_short_number_is_not_rs_for_being_somewhere_in_a_model(project):
    r = "fit <- kmeans(c(1:6, 21:26) / 7, c(0, 3))\nprint(fit)\nn <- 3 * 4"
    python = "n = 12\nprint(n // {})"
    project.experiment(r, python.format(2), 'ignore = ["fit"]')
    assert project.rparity("run").status == 0
    project.write("port.py", python.format(6))
    assert project.rparity("run").status == 2


@pytest.mark.parametrize("r", ["print(mean(mtcars$mpg))", "print(20.090625)"])
def test_a_printed_literal_is_judged(project, r):
    found, text = project.statuses(r, "print(20.090625)", "print(21.5)")
    assert found == [0, 1], text


def test_a_loops_temporary_is_not_the_ports_variable_of_that_name(project):
    r = "fit <- 1 / 7\nprint(fit)\ntotal <- 0\nfor (k in 1:3) { fit <- k / 3; total <- total + fit }"
    assert project.check(r, "fit = 1 / 7\ntotal = 2").verdicts == {"fit": "pass", "total": "pass"}


def test_a_gap_that_an_iteration_may_explain_is_neither_pass_nor_failure(project):
    r = "fit <- glm(am ~ wt, binomial, mtcars)\nodds <- exp(coef(fit)[[2]])"
    found, text = project.statuses(r, "odds = 0.01788183", "odds = 0.019")
    assert (found, "Set rtol" in text) == ([2, 1], True), text


def test_borrowing_says_what_it_hides(project):
    outcome = project.check(
        "set.seed(1)\nx <- rnorm(10)\nx[x < 0] <- 0\ntotal <- sum(x)",
        "import numpy as np\nx = np.random.randn(10)\nx = x.sd()\ntotal = x.sum()",
        *("--use-r", "x"),
    )
    assert outcome.status == 0
    assert "leaves port.py:2, 3 unchecked" in outcome.text
    assert "port.py:3 raised AttributeError" in outcome.text


def test_too_many_outputs_are_refused(project, monkeypatch):
    outcome = project.check(
        "s <- 1 / 3\nfor (i in 1:20001) cat(i, c(i, i / 3))", "s = 1 / 3", "--compare", "s"
    )
    assert (outcome.status, outcome.experiment["results"]["compared"]) == (0, 1)
    outcome = project.check("s <- 1 / 3", "s = 1 / 3\nfor i in range(20001): print([i, i])")
    assert (outcome.status, "past the limit of 20,000" in outcome.text) == (2, True)
