"""Documents as either side, from the command line."""

import pytest

from pairs import notebook

REPORT = """
    ---
    params:
      shift: 0.25
    ---
    ```{r setup, include=FALSE}
    x <- read.csv("../data/d.csv")$x + params$shift
    ```
    ```{r, eval = length(x) > 9}
    stop("never")
    ```
    ```{r, error = TRUE}
    stop("on purpose")
    knitr::kable(data.frame(x = x / 7), digits = 1)
    ```
    ```{r child = "parts/spread.Rmd"}
    ```
    The mean is `r sprintf("%.1f", mean(x) / 3)`.
"""
CELLS = [
    "%matplotlib inline\nimport asyncio, pandas as pd\nfrom IPython.display import Markdown",
    "async def read():\n    return pd.read_csv('../data/d.csv').x + 0.25\n"
    "async def start():\n    return asyncio.create_task(asyncio.wait_for(read(), 60))\ntask = await start()",
    "x = await task",
    ("1 / 0\nx = None", "raises-exception"),
    "display(pd.DataFrame({'x': x / 7}))",
    "%time spread = x.std()",
    "spread * 2;",
    "Markdown(f'The mean is {x.mean() / 3:.1f}')",
]


@pytest.fixture
def study(project):
    project.write("data/d.csv", "x\n1.5\n2.75\n9.125\n")
    project.write("R/report.Rmd", REPORT)
    project.write("R/parts/spread.Rmd", "Text\n```{r}\nspread <- sd(x)\n```")
    project.write("python/report.ipynb", notebook(*CELLS))
    project.write("rparity.toml", '[experiments.a]\nr = "R/report.Rmd"\npython = "python/report.ipynb"')
    return project


def test_a_report_is_checked_against_a_notebook(study):
    study.edit("python/report.ipynb", "std()", "std(ddof=0)")
    outcome = study.rparity("check", "R/report.Rmd", "python/report.ipynb")
    assert outcome.status == 1, outcome.text
    for words in ("R/parts/spread.Rmd:3", "report.ipynb:cell 7:1", "R/report.Rmd:12: Error: on purpose"):
        assert words in outcome.text


def test_a_recording_covers_inline_code_and_children(study):
    assert study.rparity("record").status == 0
    outcome = study.rparity("run", "--recorded")
    assert (outcome.status, outcome.experiment["results"]["agree"]) == (0, 3), outcome.text
    study.edit("python/report.ipynb", "mean() / 3", "mean() / 3.001")  # the same text once it is rounded
    assert study.rparity("run", "--recorded").status == 1
    study.edit("R/parts/spread.Rmd", "sd(x)", "var(x)")
    assert "R/parts/spread.Rmd has changed" in study.rparity("run", "--recorded").text


def test_an_r_notebook_is_judged_against_quarto_over_seeds(project):
    project.write("a.ipynb", notebook("set.seed(1)", "m <- mean(rnorm(9))\nm", kernel="R"))
    project.write(
        "a.qmd", "```{python}\nimport rexact as R\nR.set_seed(1)\nm = R.rnorm(9).mean()\n```\n`{python} m`"
    )
    outcome = project.rparity("check", "a.ipynb", "a.qmd", "--seeds", 2)
    assert outcome.status == 0, outcome.text


@pytest.mark.parametrize(
    ("r", "python", "words"),
    [
        ("```{r}\nx <- 1\nx +* 2\n```", "x = 1", "a.Rmd:4"),
        ("```{r eval=c(1, 3)}\nx <- 1\n```", "x = 1", "a.Rmd:3: Error: rparity cannot follow eval = c(1, 3)"),
        (
            "```{r}\nx <- 1\n```",
            "x = 1\nif x:\n    !make",
            "a.ipynb:cell 2:3: rparity runs no shell commands",
        ),
        ("```{r}\nx <- 1\n```", "x = 1\nx +* 2", "a.ipynb:cell 2:2: SyntaxError"),
    ],
)
def test_a_fault_has_the_documents_own_place(project, r, python, words):
    project.write("a.Rmd", f"Text\n{r}")
    project.write("a.ipynb", notebook(python))
    outcome = project.rparity("check", "a.Rmd", "a.ipynb")
    assert (outcome.status, words in outcome.text) == (2, True), outcome.text
