"""knitr itself says which code runs, in what order and in which folder."""

import contextlib
import re

import pytest

from oracle import r
from rparity.errors import ParityError
from rparity.scripts.loading import load_script


def chunk(header, *body):
    return "\n".join([f"```{{{header}}}", *body, "```", ""])


DOCUMENTS = {
    "eval in the header": chunk("r a, eval=FALSE", "not R at all")
    + chunk("r eval = F, echo = TRUE", "say(1)")
    + chunk('R b c, fig.cap="a, eval=FALSE }", eval=T', "say(2)")
    + chunk("r, fig.dim=c(1, 2),eval=FALSE", "say(3)"),
    "eval in comments": chunk("r", "#| eval: false", "say(1)")
    + chunk("r", "#| echo=TRUE,", "#| eval=FALSE", "say(2)")
    + chunk("r", "", "#| eval: false", "say(3)")
    + chunk("r", "#|eval: false", "say(4)")
    + chunk("r", "#| fig-cap: a=b", "#| eval: no", "say(5)")
    + chunk("r eval=FALSE", "#| eval: true", "say(6)"),
    "eval as an expression": chunk("r", "n <- 2")
    + chunk("r eval = n > 1", "n <- 0", "say(1)")
    + chunk("r eval = n > 1", "say(2)")
    + chunk("r", "#| eval: !expr n == 0", "say(3)"),
    "defaults": chunk("r", "knitr::opts_chunk$set(", "  echo = TRUE, # )", "  eval = FALSE)", "say(1)")
    + chunk("r", "not R at all")
    + "`r say(2)`\n"
    + chunk("r eval=TRUE", "knitr::opts_chunk$set(list(eval = TRUE))")
    + chunk("r", "say(3)", "# knitr::opts_chunk$set(eval = FALSE)")
    + chunk("r", "if (FALSE)", "  knitr::opts_chunk$set(eval = FALSE)")
    + chunk("r", "say(4)", "knitr::opts_chunk$set(eval = 1 > 2)")
    + chunk("r", "say(5)"),
    "fences": "Text\n````{r}\nsay('\n```\n')\n````\n> ```{r}\n> say(2)\n>\n> ```\n1. Item\n\n"
    "    ```{r}\n    say('a\n    b')\n    ```\n```r\nsay(4)\n```\n```{.r}\nsay(5)\n```\n"
    "````{verbatim}\n```{r}\nsay(6)\n```\n````\n```{r}\nsay(7)\n```{r}\nsay(8)\n```\n",
    "inline": "A `r say(1)` and `r say(1 +\n1)`, not `say(3)` or `rnorm(4)`.\n<!-- `r say(5)` -->\n"
    + chunk("r", "# `r say(6)`"),
    "references": chunk("r", "for (i in 1:2) {", "  <<later>>", "}")
    + chunk("r later, eval=FALSE", "say(i)")
    + chunk('r ref.label=c("later", "later")')
    + chunk("r later"),
    "other files": chunk('r child="parts/child.Rmd"', "say('ignored')")
    + chunk('r child="absent.Rmd", eval=FALSE')
    + chunk('r child="parts/child.Rmd", eval=1 > 2')
    + chunk("r", "knitr::read_chunk('parts/code.R')")
    + chunk("r second")
    + chunk("r", "#| file: parts/code.R")
    + chunk('r code=readLines("parts/code.R")')
    + '`r knitr::knit_child("parts/child.Rmd", quiet = TRUE)`\n',
    "folders": chunk("r", "setwd('parts')", "say(1)")
    + chunk("r", "knitr::opts_knit$set(root.dir = normalizePath('parts'))", "say(2)")
    + chunk("r", "say(3)"),
    "an early end": chunk("r", "knitr::knit_exit()", "say(1)") + chunk("r", "say(2)"),
}


def load(project, text, language="R", name="a.Rmd"):
    return load_script(project.write(name, text), name, language)


def said(project, call):
    with contextlib.chdir(project.folder):
        return list(
            r(f"""local({{
              log <- character()
              say <- function(x) {{ log <<- c(log, paste(x, basename(getwd()))); invisible() }}
              on.exit({{ knitr::opts_chunk$restore(); knitr::opts_knit$restore() }})
              suppressWarnings({call})
              log
            }})""")
        )


@pytest.mark.parametrize("name", DOCUMENTS)
def test_it_runs_what_knitr_runs(project, name):
    project.write("parts/child.Rmd", chunk("r", "say('child')") + chunk("r child='inner.Rmd'"))
    project.write("parts/inner.Rmd", "`r say('inner')`\n")
    project.write("parts/code.R", "## ---- first ----\nsay('first')\n## ---- second\nsay('second')\n")
    script = load(project, DOCUMENTS[name])
    lines = script.code.split("\n")
    for expression, span in reversed(script.conditions):
        lines[span[0] - 1] = f"if ({expression}) {{\n{lines[span[0] - 1]}"
        lines[span[-1] - 1] += "\n}"
    project.write("a.R", "\n".join(lines))
    expected = said(project, 'knitr::knit("a.Rmd", quiet = TRUE, envir = environment())')
    assert expected
    assert said(project, 'source("a.R", local = TRUE)') == expected


def test_params_are_those_of_knitr(project):
    values = [
        "1e-3",
        "1.0e-3",
        "10",
        "n",
        "2020-01-01",
        "[1,2]",
        "[a,b]",
        "~",
        "010",
        "yes",
        ".na",
        "1_000",
        "1:30",
        "0x1F",
        ".5",
        "-.inf",
        "'3'",
        "é",
    ]
    values += ["{value: [1, 2.5], label: x}", "{value: {a: 1}}", "!r 1:3", r'"a\"); stop(\\"', "!r c('a')"]
    text = "---\nparams:\n" + "".join(f"  p{at}: {value}\n" for at, value in enumerate(values)) + "---\n"
    project.write("a.R", load(project, text + chunk("r", "params")).code)
    ours, theirs = 'source("a.R", local = TRUE)$value', 'knitr::knit_params(readLines("a.Rmd"))'
    assert said(project, f'say(identical({ours}, lapply({theirs}, `[[`, "value")))') == ["TRUE project"]


@pytest.mark.parametrize(
    "header",
    [
        "execute:\n  eval: false",
        "eval: false",
        "knitr:\n  opts_chunk:\n    eval: false",
        "format:\n  html:\n    execute:\n      eval: false",
    ],
)
def test_quartos_header_sets_the_default(project, header):
    text = f"---\n{header}\n---\n" + chunk("r", "no") + chunk("r", "#| eval: true", "yes")
    assert load(project, text, name="a.qmd").code == "yes\n"


def test_a_quarto_project_and_its_includes_count(project):
    settings = project.write("_quarto.yml", "execute:\n  error: true")
    part = project.write("_part.qmd", "Text\n" + chunk("r", "x"))
    script = load(project, "{{< include /_part.qmd >}}\n" + chunk("r error=FALSE", "y"), name="posts/a.qmd")
    assert [position.within("posts/a.qmd") for position in script.positions] == [
        "_part.qmd:3",
        "posts/a.qmd:3",
    ]
    assert (set(script.includes), script.may_fail) == ({settings, part}, {1})


def test_a_document_in_both_languages_serves_either_side(project):
    text = (
        chunk("r", "x <- 1")
        + chunk("python", "r = f(1)", "r.x")
        + "`{python} x` `{r} x`\n"
        + chunk("css", "p")
    )
    in_r, in_python = load(project, text), load(project, text, "Python")
    assert (in_r.code, in_python.code) == ("x <- 1\nx\n", "r = f(1)\nr.x\nx\n")
    assert in_r.remarks == ("a.Rmd:4: only R runs on this side, not the Python chunks.",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (chunk("r", "1") + chunk("bash", "ls; wget data"), "a.Rmd:4: rparity runs no shell commands"),
        (chunk("sql, output.var='d'", "select 1"), "a.Rmd:1: rparity cannot run a sql chunk"),
        (chunk("python", "x = 1") + chunk("r", "py$x"), "a.Rmd:5: this takes a value from the Python chunks"),
        (chunk("r", "x") + chunk("python", "r.x = 1"), "a.Rmd:5: this takes a value from the Python chunks"),
        (chunk("r child=paste0(a, b)"), "a.Rmd:1: rparity cannot follow child = paste0(a, b)"),
        (chunk("r child='a.Rmd'"), "a.Rmd:1: a.Rmd includes itself"),
        (chunk("r child='b.Rmd'"), "a.Rmd:1: b.Rmd does not exist"),
        (chunk("r a", "<<a>>"), "a.Rmd:2: the chunk a refers to itself"),
        (chunk("r", "<<a>>"), "a.Rmd:2: the chunk a does not exist"),
        (chunk("r", "#| eval: [1, 3]", "x"), "a.Rmd:1: rparity cannot follow eval = c(1L, 3L)"),
        (chunk("r", "1", "if (x) knitr::knit_exit()"), "a.Rmd:3: rparity cannot follow this knit_exit()"),
        (chunk("r", "#| a: 1", "#| b: c: d", "x"), "a.Rmd:3: this is not YAML"),
        (chunk("r", "x", "'é'").encode("latin-1"), "a.Rmd:3: this is not UTF-8"),
        ("---\nparams:\n  a: é\n---\n".encode("latin-1"), "a.Rmd:2: this is not UTF-8"),
        (chunk("r", "x").encode("utf-16"), "a.Rmd is not UTF-8"),
        (chunk("python", "x"), "a.Rmd has no R code to run"),
    ],
)
def test_what_cannot_be_run_is_named_with_its_place(project, text, message):
    with pytest.raises(ParityError, match=re.escape(message)):
        load(project, text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "latin-1"])
def test_files_from_windows(project, encoding):
    text = "---\ntitle: Größe\nparams:\n  n: 1\n---\nGröße\n" + chunk("r", "x # Größe")
    script = load(project, text.replace("\n", "\r\n").encode(encoding))
    assert script.code.startswith('params <- list("n" = 1L)\nx # Gr')
    assert [position.line for position in script.positions] == [3, 8]
