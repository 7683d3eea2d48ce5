"""R's real log of each small script, dealt to a port that runs in this process."""

import copy
import random
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pairs import ROOT
from rparity.draw_log import DrawLog, DrawReplay, DrawSite
from rparity.errors import ParityError
from rparity.scripts.loading import load_script
from rparity.workers.python.draws.callers import Callers
from rparity.workers.python.draws.dealer import Dealer
from rparity.workers.python.draws.stand_ins import StandIns

# Each R expression, with ports that must give its numbers.
RIGHT = {
    "runif(4)": ["rng.random(4)", "np.random.rand(2, 2)", "[random.random() for _ in range(4)]"],
    "runif(3, 1, 5)": ["rng.uniform(1, 5, 3)", "stats.uniform.rvs(1, 4, 3)", "1 + 4 * rng.random(3)"],
    "replicate(6, rnorm(1, 2, 3))": [
        "rng.normal(2, 3, (2, 3))",
        "[random.gauss(2, 3) for _ in range(6)]",
        "stats.norm(2, 3).rvs(6, random_state=5)",
        "2 + 3 * np.random.RandomState(1).randn(6)",
        "np.random.Generator(np.random.PCG64(1)).spawn(1)[0].normal(2, 3, 6)",
    ],
    "rnorm(4, 1:2)": ["rng.normal([1, 2, 1, 2])", "rng.normal([1, 2], size=(2, 2))"],
    "replace(x <- rnorm(3, c(1, NA, 2)), 2, 0)": ["np.nan_to_num(rng.normal([1, np.nan, 2]))"],
    "rnorm(rpois(1, 4), rexp(1))": ["rng.normal(size=rng.poisson(4), loc=rng.exponential())"],
    "rexp(2, 4)": ["rng.exponential(0.25, 2)", "[random.expovariate(4), stats.expon.rvs(0, 0.25)]"],
    "rgamma(2, 3, 2)": [
        "rng.standard_gamma(3, 2) / 2",
        "[random.gammavariate(3, 0.5), stats.gamma.rvs(3, 0, 0.5)]",
    ],
    "rweibull(3, 2, 5)": [
        "[5 * rng.weibull(2), stats.weibull_min.rvs(2, scale=5), random.weibullvariate(5, 2)]"
    ],
    "rlnorm(3, 1, 2)": [
        "[rng.lognormal(1, 2), stats.lognorm.rvs(2, scale=np.e), random.lognormvariate(1, 2)]"
    ],
    "rbeta(3, 2, 5)": ["[rng.beta(2, 5), stats.beta.rvs(2, b=5), random.betavariate(2, 5)]"],
    "c(rt(2, 3), rchisq(2, 3))": ["[rng.standard_t(3), stats.t.rvs(3), rng.chisquare(3), stats.chi2.rvs(3)]"],
    "c(rf(2, 3, 4), rchisq(2, 3, 1))": [
        "[rng.f(3, 4), stats.f.rvs(3, 4), rng.noncentral_chisquare(3, 1), stats.ncx2.rvs(3, 1)]"
    ],
    "c(rlogis(2), rcauchy(2))": [
        "[rng.logistic(), stats.logistic.rvs(), rng.standard_cauchy(), stats.cauchy.rvs()]"
    ],
    "rbinom(9, 1, 0.4)": [
        "rng.binomial(1, 0.4, 9)",
        "stats.bernoulli.rvs(0.4, size=9)",
        "stats.binom.rvs(1, [0.4] * 9)",
    ],
    "rpois(5, 30)": ["np.random.poisson(30, 5)", "stats.poisson.rvs(30, size=5)"],
    "rgeom(5, 0.2)": ["rng.geometric(0.2, 5) - 1", "stats.geom.rvs(0.2, -1, 5)"],
    "rnbinom(5, 2, mu = 6)": ["rng.negative_binomial(2, 0.25, 5)", "stats.nbinom.rvs(2, 0.25, size=5)"],
    "rhyper(5, 10, 7, 8)": ["rng.hypergeometric(10, 7, 8, 5)", "stats.hypergeom.rvs(17, 10, 8, size=5)"],
    "rmultinom(2, 9, 1:4)": ["rng.multinomial(9, [0.1, 0.2, 0.3, 0.4], 2)"],
    "t(MASS::mvrnorm(3, 1:2, diag(2) + 1))": [
        "rng.multivariate_normal([1, 2], np.eye(2) + 1, 3)",
        "stats.multivariate_normal([1, 2], np.eye(2) + 1).rvs(3, random_state=rng)",
    ],
    "replicate(3, MASS::mvrnorm(1, 1:2, diag(2)))": ["rng.multivariate_normal([1, 2], np.eye(2), 3)"],
    "sample(6, 4, TRUE)": [
        "rng.integers(1, 7, 4)",
        "rng.integers(1, 6, 4, endpoint=True)",
        "stats.randint.rvs(1, 7, size=4)",
        "[random.randint(1, 6), random.randrange(6) + 1, *random.choices(range(1, 7), k=2)]",
    ],
    "replicate(3, sample(6, 1))": ["np.random.randint(1, 7, 3)"],
    "sample(9, 3)": [
        "rng.choice(9, 3, replace=False) + 1",
        "rng.permutation(9)[:3] + 1",
        "random.sample(range(1, 10), 3)",
        "pd.Series(range(1, 10)).sample(3)",
    ],
    "c(sample(9, 3), runif(1))": ["[*rng.permutation(np.arange(1, 10))[:3], rng.random()]"],
    "sample(5)": [
        "(x := [1, 2, 3, 4, 5], random.shuffle(x))[0]",
        "(x := np.arange(1, 6), rng.shuffle(x))[0]",
    ],
    "replicate(2, sample(4))": ["rng.permuted([[1, 2, 3, 4]] * 2, axis=1)"],
    "sample(3, 5, TRUE, c(1, 3, 6))": [
        "rng.choice([1, 2, 3], 5, p=[0.1, 0.3, 0.6])",
        "random.choices([1, 2, 3], [1, 3, 6], k=5)",
    ],
    "sapply(1:3, function(i) { set.seed(i); rexp(2) })": ["rng.exponential(size=6)"],
    "{ jitter(1:3); max.col(matrix(1, 2, 2)); sapply(1:2, rnorm)[[2]] }": ["rng.normal(size=3)[1:]"],
    "{ suppressWarnings(RNGkind(sample.kind = 'Rounding')); sample(50, 3) }": [
        "rng.choice(50, 3, False) + 1"
    ],
}

# Each R expression, with ports that part from it and what is said of them.
WRONG = {
    "rexp(2, 4)": {"rng.exponential(4, 2)": "scale differs", "rng.gamma(1, 0.25, 2)": "distribution differs"},
    "rpois(5, 30)": {
        "rng.poisson(30.001, 5)": "lambda differs",
        "rng.poisson(30, 4)": "only 4 of these 5",
        "rng.poisson(30, 6)": "R has made its last draw",
        "[rng.poisson(30) for _ in range(6)]": "R has made its last draw",
        "0": "the port has made its last draw",
    },
    "rnorm(4, 1:2)": {"rng.normal([1, 2, 1, 3])": "mean differs. They part after 3"},
    "replicate(4, rnorm(3))": {
        "[rng.normal(size=4) for _ in range(3)]": "size differs",
        "rng.normal(size=(2, 6))": "in lines of 6",
        "rng.normal(size=9)": "4 times",
    },
    "sample(9, 3)": {
        "rng.choice(9, 3)": "One side replaces",
        "rng.choice(9, 4, False)": "size differs",
        "rng.choice(9, 9, False)": "size differs",
        "rng.choice(8, 3, False)": "population differs",
        "rng.choice(9, 3, False, np.arange(9) / 36)": "prob differs",
    },
    "t(MASS::mvrnorm(3, 1:2, diag(2) + 1))": {
        "rng.multivariate_normal([1, 2], np.eye(2), 3)": "parameter differs"
    },
    "sample(6, 4, TRUE)": {"rng.integers(1, 6, 4)": "population differs"},
    "sample(3, 5, TRUE, c(1, 3, 6))": {"rng.choice(3, 5, p=[0.1, 0.6, 0.3])": "prob differs"},
    "dplyr::slice_sample(data.frame(x = 1:9), n = 3)$x": {
        "pd.Series(range(9)).sample(4)": "size or a parameter differs",
        "pd.Series(range(9)).sample(3, replace=True)": "One side replaces",
    },
}
BY_COLUMN = "t(matrix(rnorm(6, rep(1:3, each = 2)), 2, 3))"
NOT_PORTED = "{ RNGkind('Wichmann-Hill'); runif(1) }"

LOGGER = """
ours <- new.env(parent = baseenv())
for (path in list.files(commandArgs(TRUE), "[.]R$", full.names = TRUE)) sys.source(path, ours)
cases <- readLines(file("stdin"))
ours$watch_draws()
for (case in cases) {
  list2env(list(calls = list(), sites = list(), state = NULL, known = hashtab()), ours$drawn)
  set.seed(1, "default", sample.kind = "default")
  value <- eval(str2lang(case))
  log <- ours$draw_log()
  numbers <- lapply(list(log[[2]], value), function(x) sprintf("%.17g", replace(x, is.na(x), NaN)))
  writeLines(vapply(c(log[1], numbers), paste, "", collapse = "\\t"))
}
"""


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    """The log and the value of each R expression."""
    cases = list({**RIGHT, **WRONG, BY_COLUMN: 0, NOT_PORTED: 0})
    (script := tmp_path_factory.mktemp("r") / "logger.R").write_text(LOGGER)
    command = ["Rscript", "--vanilla", script, ROOT / "harness/rparity/workers/r"]
    output = subprocess.run(
        command, input="\n".join(cases) + "\n", text=True, stdout=subprocess.PIPE, check=True
    )
    lines = (line.split("\t") for line in output.stdout.split("\n"))
    found = {}
    for case, sites, numbers, value in zip(cases, lines, lines, lines, strict=False):
        fields = (site.split("\x1f") for site in sites)
        sites = tuple(
            DrawSite(law, code, 0, "original.R:1", optional == "TRUE") for law, code, _, optional in fields
        )
        found[case] = DrawLog(sites, np.array(numbers, float)), np.array(value, float)
    return found


@pytest.fixture
def run(logs, tmp_path):
    def run(r, port, **options):
        (path := tmp_path / "port.py").write_text(port)
        dealer = Dealer(DrawReplay(logs[r][0], **options))
        callers = Callers(load_script(path, "port.py", "Python"), {}.get)
        with pytest.MonkeyPatch.context() as patch:
            for replacement in StandIns(dealer, callers).replacements():
                patch.setattr(*replacement)
            names = {"np": np, "pd": pd, "stats": stats, "random": random, "copy": copy}
            value = eval(compile(port, path, "eval"), {**names, "rng": np.random.default_rng(3)})
        return value, dealer.finish()

    return run


@pytest.mark.parametrize(("r", "port"), [(r, port) for r, ports in RIGHT.items() for port in ports])
def test_a_right_port_gets_rs_numbers(run, logs, r, port):
    value, served = run(r, port)
    assert_allclose(np.ravel(value), logs[r][1], rtol=1e-13)
    assert (served.parting, served.left_alone) == (None, {})


@pytest.mark.parametrize(
    ("r", "port", "problem"), [(r, *each) for r, ports in WRONG.items() for each in ports.items()]
)
def test_a_wrong_port_parts(run, r, port, problem):
    assert problem in run(r, port)[1].parting.problem


def test_filling_by_column(run, logs):
    port = "rng.normal([1, 2, 3], size=(2, 3))"
    assert run(BY_COLUMN, port)[1].by_row == {"port.py:1": True}
    for entry in ("port.py", "port.py:1"):
        assert_allclose(run(BY_COLUMN, port, by_column=(entry,))[0].ravel(), logs[BY_COLUMN][1])
    assert run(BY_COLUMN, port, by_column=("port.py:11", "rt.py"))[1].parting


def test_a_draw_that_r_lacks_comes_from_the_ports_own_generator(run):
    (laplace, _), served = run("runif(4)", "rng.laplace(), rng.random(4)")
    assert laplace == np.random.default_rng(3).laplace()
    assert (served.parting, list(served.left_alone)) == (None, ["laplace at port.py:1"])


def test_rs_draws_may_be_passed_over_on_request(run):
    assert run("runif(4)", "0", optional_steps=frozenset([0]))[1].parting is None


def test_the_port_gets_its_librarys_own_errors_and_types(run):
    with pytest.raises(ValueError, match="scale < 0"):
        run("rexp(2, 4)", "rng.exponential(-1, 2)")
    with pytest.raises(ValueError, match="do not sum to 1"):
        run("sample(3, 5, TRUE, c(1, 3, 6))", "rng.choice(3, 5, p=[1, 3, 6])")
    with pytest.raises(TypeError, match="endpoint"):
        run("sample(6, 4, TRUE)", "np.random.randint(1, 6, 4, endpoint=True)")
    assert run("runif(4)", "isinstance(copy.deepcopy(rng), np.random.Generator)")[0]
    assert list(map(type, run("rpois(5, 30)", "rng.poisson(30), rng.poisson(30, 4)[0]")[0])) == [
        int,
        np.int64,
    ]


def test_a_generator_that_is_not_ported_is_refused(run):
    with pytest.raises(ParityError, match="cannot repeat R's generator"):
        run(NOT_PORTED, "rng.random()")
