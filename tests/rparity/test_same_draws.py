"""--same-draws from the command line. tests/rparity/workers/test_dealer.py has the many small cases."""

SIMULATION = """
    set.seed(1)
    x <- 5 + 2 * rnorm(12)
    waits <- replicate(4, mean(rexp(6, rate = 2)))
    jittered <- plot(jitter(x))
    tied <- max.col(matrix(1, 3, 3))
    rows <- dplyr::slice_sample(data.frame(id = 1:9), n = 4)$id
    for (seed in 2:3) {
      set.seed(seed, kind = "L'Ecuyer-CMRG")
      counts <- rbinom(3, 10, c(0.2, 0.5, 0.9))
    }
    print(c(sum(x), waits, rows, counts, runif(1)))
"""
PORT = """
    import random
    import numpy as np, pandas as pd
    from scipy import stats
    from sklearn.utils import resample
    rng = np.random.default_rng(99)
    x = rng.normal(5, 2, 12)
    waits = stats.expon(scale=1 / 2).rvs((4, 6)).mean(axis=1)
    resample(x)
    rows = pd.DataFrame({"id": range(1, 10)}).sample(4, random_state=0).id.to_numpy()
    np.random.seed(7)
    counts = np.random.binomial(10, [0.2, 0.5, 0.9], (2, 3))[-1]
    print(np.r_[x.sum(), waits, rows, counts, random.random()])
"""


def test_an_unedited_port_passes_from_a_recording_and_a_wrong_rate_is_named(project):
    project.experiment(SIMULATION, PORT, 'same_draws = true\nignore = ["tied"]\nwhat_if = 0\n')
    assert project.rparity("record").status == 0
    right = project.rparity("run", "--recorded")
    assert right.status == 0, right.text
    assert "The verdict holds given the same draws." in right.text
    assert "left alone: sklearn at port.py:8" in right.text

    project.edit("port.py", "scale=1 / 2", "scale=2")
    wrong = project.rparity("run", "--recorded")
    assert (wrong.status, wrong.experiment["first_divergence"]) == (1, "random draws")
    for words in (
        "original.R:3",
        "rexp(6, rate = 2)",
        "exp(scale = 0.5)",
        "exp(scale = 2)",
        "one over the rate",
    ):
        assert words in wrong.text

    project.edit("rparity.toml", "same_draws = true", "")
    assert "the setting `same_draws` has changed" in project.rparity("run", "--recorded").text


def test_a_forgotten_rate_fails_although_the_result_agrees(project):
    r = "print(mean(rexp(50, 1.01)) > 0.1)"
    port = "import numpy as np\nprint(np.random.exponential(size=50).mean() > 0.1)"
    outcome = project.check(r, port, "--same-draws")
    assert (outcome.status, outcome.experiment["results"]["agree"]) == (1, 1)
    assert "no result shows that" in outcome.text


def test_filling_by_row_is_found_by_trying_columns(project):
    r = "set.seed(1)\nprint(colMeans(matrix(runif(12), 4, 3)))"
    port = "import numpy as np\nprint(np.random.rand(4, 3).mean(axis=0))"
    assert "--same-draws gives the port" in project.check(r, port, "--what-if", 0).text
    outcome = project.check(r, port, "--same-draws", "--what-if", 0)
    assert outcome.status == 1
    assert "With --by-column port.py:2, the port gives R's results." in outcome.text


def test_a_port_on_rexact_needs_no_numpy_draws_and_its_stream_is_compared(project):
    r = 'set.seed(1, kind = "L\'Ecuyer-CMRG")\nprint(rpois(3, 9))'
    port = 'import rexact as R\nR.set_seed(1, kind="L\'Ecuyer-CMRG")\nprint(R.rpois(3, 9))'
    outcome = project.check(r, port, "--same-draws")
    assert (outcome.status, outcome.experiment["remarks"]) == (
        0,
        ["The random streams end in the same state."],
    )


def test_settings_that_cannot_work_are_refused(project):
    assert "left out with same_draws" in project.check("1", "1", "--same-draws", "--seeds", 5).text
    assert "for by_column to have any effect" in project.check("1", "1", "--by-column", "port.py").text
