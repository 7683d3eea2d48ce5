"""Judging over seeds, with real scripts."""

import pytest

from rparity.workers.seeds import SeedSwap

FOREST_R = """
    library(randomForest)
    set.seed(10)
    y <- 1:400
    d <- data.frame(y, x1 = y * runif(400, 0, 2), x2 = y * runif(400, 0, 2), x3 = y * runif(400, 0, 2))
    rows <- sample(400, 300)
    train <- d[rows, ]
    test <- d[-rows, ]
    set.seed(1)
    fit <- randomForest(y ~ ., train, ntree = 150)
    pred <- predict(fit, test)
    leaf_pred <- pred
    rmse <- sqrt(mean((pred - test$y)^2))
"""
FOREST_PYTHON = """
    import os
    import numpy as np
    from sklearn.ensemble import RandomForestRegressor

    def predicted(**options):
        run = int(os.environ["RPARITY_RUN"])
        forest = RandomForestRegressor(150, max_features=1, random_state=run, **options)
        return forest.fit(train.drop(columns="y"), train["y"]).predict(test.drop(columns="y"))

    pred = predicted(min_samples_split=5)
    leaf_pred = predicted(min_samples_leaf=5)
    rmse = np.sqrt(np.mean((pred - test["y"]) ** 2))
"""
MEAN_R = "set.seed(1)\nm <- mean(rnorm(100, 50))"
MEAN_PYTHON = "import numpy as np\nnp.random.seed(1)\nm = np.random.normal(50, 1, 100).mean()"


def test_a_forest_with_rs_settings_passes_and_the_leaf_mistake_fails(project):
    outcome = project.check(
        FOREST_R,
        FOREST_PYTHON,
        *("--seeds", 8, "--hold-seeds", 1, "--use-r", "train", "--use-r", "test"),
        *("--compare", "pred,leaf_pred,rmse", "--margin", "5%"),  # so small a forest's error is noisy
    )
    assert outcome.verdicts == {"pred": "pass", "leaf_pred": "fail", "rmse": "pass"}
    assert "leaf_pred: different over 8 seeds" in outcome.text


def test_replaced_seeds_do_not_overlap():
    seeds = [SeedSwap(run, held=0)(seed) for run in range(100) for seed in range(100)]
    assert seeds[:100] == list(range(100))
    assert len(set(seeds)) == len(seeds)


def test_every_seed_of_the_users_is_replaced_alike_and_a_packages_is_left(project):
    runs = range(3)
    swapped = {seed: [SeedSwap(run, held=0)(seed) for run in runs] for seed in (2, 3, 4, 5)}
    project.write("helper.R", "reseed <- function() base::set.seed(seed = 3)")
    project.write("helper.py", "import rexact\ndef reseed(): rexact.set_seed(seed=3)")
    outcome = project.check(
        f"""
        source("helper.R")
        run <- as.integer(Sys.getenv("RPARITY_RUN"))
        inner <- simulate(lm(dist ~ 1, cars), seed = 9)[[1]][1] - mean(cars$dist)
        set.seed(1); held <- runif(1)
        set.seed(2); direct <- runif(1)
        reseed(); helped <- runif(1)
        from_numpy <- c({str(swapped[4])[1:-1]})[run + 1]
        from_random <- c({str(swapped[5])[1:-1]})[run + 1]
        spread <- sd(cars$dist)
        inner <- inner / spread
        """,
        f"""
        import os, random
        import numpy as np
        from numpy.random import seed
        from rexact import Rng, rnorm, runif, set_seed
        import helper
        run = int(os.environ["RPARITY_RUN"])
        inner = rnorm(1, rng=Rng(9))
        set_seed(1); held = runif(1)
        assert held == runif(1, rng=Rng(1))
        set_seed(2); direct = runif(1)
        assert direct == runif(1, rng=Rng({swapped[2]}[run]))
        helper.reseed(); helped = runif(1)
        assert helped == runif(1, rng=Rng({swapped[3]}[run]))
        seed(4); from_numpy = int(np.random.get_state()[1][0])
        random.seed(5); from_random = {swapped[5]}[run]
        assert random.random() == random.Random(from_random).random()
        """,
        *("--seeds", len(runs), "--hold-seeds", 1),
    )
    assert outcome.status == 0, outcome.text
    assert set(outcome.values) == {"run", "inner", "held", "direct", "helped", "from_numpy", "from_random"}
    assert "equivalent" not in outcome.text  # every run agreed exactly


def test_borrowed_data_pair_the_runs_and_are_not_fixed(project):
    outcome = project.check(
        "set.seed(1)\nx <- 1:20 + sample(c(-1, 1) / 4, 20, TRUE) + 100 * runif(1)\n"
        "total <- sum(x)\nclose <- sum(x)\nspread <- sd(x)\nhalves <- x / 2",
        "total = x.sum()\nclose = x.sum() * 1.001\nspread = x.std()\nhalves = x / 2.001",
        *("--seeds", 5, "--use-r", "x"),
    )
    assert outcome.verdicts == {"total": "pass", "close": "pass", "spread": "fail", "halves": "error"}
    assert "x changes from run to run" in outcome.text


@pytest.mark.parametrize(
    ("data", "blamed"),
    [
        ("y <- x + rnorm(30)", "line 3 of the R script simulates new data"),
        ("for (i in 1:2) y <- x + stats::runif(30)", "line 3 of the R script simulates new data"),
        ("rows <- sort(sample(30, 25)); y <- x + mean(rows) / 9", "rows changes from run to run"),
        ("noise <- MASS::mvrnorm(30, 0, 1); y <- x + noise", "noise changes from run to run"),
    ],
)
def test_vectors_on_changing_data_are_not_judged(project, data, blamed):
    outcome = project.check(
        f"set.seed(1)\nx <- 1:30\n{data}\npred <- fitted(lm(y ~ x))",
        "import numpy as np\nnp.random.seed(1)\npred = np.arange(1, 31) + np.random.normal(0, 0.1, 30)",
        *("--seeds", 5, "--compare", "pred"),
    )
    assert outcome.status == 2
    assert blamed in outcome.text


def test_held_data_and_a_bagging_loop_are_judged(project):
    outcome = project.check(
        """
        set.seed(1)
        d <- matrix(rnorm(600), 20) + rep(1:30, each = 20)
        set.seed(2)
        pred <- 0
        for (i in 1:5) {
          rows <- sample(20, replace = TRUE)
          pred <- pred + colMeans(d[rows, ]) / 5
        }
        blend <- (pred + d[1, ]) / 2
        """,
        """
        import numpy as np
        np.random.seed(1)
        np.random.seed(2)
        pred = np.mean([d[np.random.choice(20, 20)].mean(axis=0) for _ in range(5)], axis=0)
        blend = (pred + d[0]) / 2
        """,
        *("--seeds", 12, "--hold-seeds", 1, "--use-r", "d", "--compare", "pred,blend"),
    )
    assert outcome.verdicts == {"pred": "pass", "blend": "pass"}


def test_unseeded_runs_do_not_share_a_stream(project):
    outcome = project.check(
        "a <- runif(1, 99, 100); b <- runif(1, 99, 100); c <- runif(1, 99, 100)",
        "import random, numpy, rexact\n"
        "a, b, c = random.uniform(99, 100), numpy.random.uniform(99, 100), rexact.runif(1, 99, 100)",
        *("--seeds", 4),
    )
    for name in "abc":  # only a number that changes on both sides has its spread tested
        assert "Python's spread is" in " ".join(outcome.values[name]["details"])


@pytest.mark.parametrize(
    ("port", "options", "status"),
    [
        ("import numpy as np\nnp.random.seed(1)\nis_low = np.random.rand() < 0.99", (), 1),
        ("import rexact as R\nR.set_seed(1)\nis_low = R.runif(1) < 0.999", (), 0),
        ("is_low = u < 0.999", ("--use-r", "u"), 0),
    ],
)
def test_a_flag_that_always_agrees_passes_only_on_the_same_draws(project, port, options, status):
    outcome = project.check("set.seed(1)\nu <- runif(1)\nis_low <- u < 0.999", port, "--seeds", 6, *options)
    assert outcome.status == status, outcome.text
    assert ("may differ in 39% of others" if status else "fewer than 39% of runs") in outcome.text


def test_holding_every_seed_gives_no_margin(project):
    outcome = project.check(MEAN_R, MEAN_PYTHON, "--seeds", 3, "--hold-seeds", 1)
    assert outcome.status == 1
    assert "a seed call that --hold-seeds does not hold" in outcome.text


IN_RUN_2 = 'if (Sys.getenv("RPARITY_RUN") >= "2")', 'import os\nif os.environ["RPARITY_RUN"] >= "2":'


@pytest.mark.parametrize(
    ("r", "python", "words"),
    [
        ("stop('no luck')", "pass", "in run 2 over seeds, original.R:3: Error: no luck"),
        ("tools::pskill(Sys.getpid(), 11)", "pass", "in run 2 over seeds, original.R:3: R crashed"),
        ("NULL", "os._exit(0)", "in run 2 over seeds, port.py:5: the script ended early"),
        ("NULL", "del m", "In run 2 over seeds:"),
    ],
)
def test_a_fault_in_a_later_run_is_an_error(project, r, python, words):
    outcome = project.check(
        f"{MEAN_R}\n{IN_RUN_2[0]} {r}", f"{MEAN_PYTHON}\n{IN_RUN_2[1]} {python}", "--seeds", 5
    )
    assert outcome.status == 2
    assert words in outcome.text


def test_a_recording_holds_every_run(project):
    settings = 'seeds = 16\n[experiments.demo.values]\nm = { reference = "50.0", reference_atol = 0.5 }'
    project.experiment(MEAN_R, MEAN_PYTHON, settings)
    live = project.rparity("run", "--all")
    assert project.rparity("record").status == 0
    recorded = project.rparity("run", "--recorded", "--all")
    assert (live.status, recorded.status) == (0, 0)
    assert live.text.split("found:")[1] == recorded.text.split("found:")[1]
    assert "of R's 16 runs" in recorded.text

    project.experiment(
        MEAN_R, f"{MEAN_PYTHON}\n{IN_RUN_2[1]} __import__('time').sleep(60)", f"timeout = 3\n{settings}"
    )
    assert "in run 2 over seeds, port.py:5: timed out" in project.rparity("run", "--recorded").text

    project.experiment(MEAN_R, MEAN_PYTHON, settings.replace("16", "17"))
    assert "is stale" in project.rparity("run", "--recorded").text
