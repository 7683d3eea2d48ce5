from dataclasses import replace
from xml.etree import ElementTree

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options

from rparity.report.markdown import render_markdown
from rparity.result import Result


def markdown(result):
    return render_markdown(result, [{}] * len(result.experiments))


def page(result):
    """The report as GitHub's parser reads it."""
    html = cmarkgfm.github_flavored_markdown_to_html(markdown(result), Options.CMARK_OPT_UNSAFE)
    return ElementTree.fromstring(f"<body>{html.replace('<br>', '<br/>')}</body>")


def text(element):
    return "".join(element.itertext()).strip()


def rows(table):
    return [" | ".join(map(text, row)) for row in table.iter("tr")]


def test_opens_on_the_verdict_and_the_experiments(failing):
    heading, summary, table, *_ = page(failing)
    assert text(heading) == "Parity fails"
    assert text(summary).startswith("In 3 experiments, 2 of 10 results differ; 1 accepted")
    assert rows(table)[:2] == [
        "Experiment | Results | How close | Verdict",
        "moments | 2 of 3 results differ | first diverges at spread | fail",
    ]
    assert [link.get("href") for link in table.iter("a")] == ["#moments", "#ensembles", "#seeded"]


def test_values_keep_their_printed_digits(passing):
    assert rows(page(passing).findall("table")[1]) == [
        "Value | Published | R | Python | Difference | Tolerance | Verdict",
        "predictions |  | 1000000 numbers | 1000000 numbers | 0 | 1e-09 | pass",
        "lm_rmse | 177.3647 | 177.3646934 | 177.3646935 | 3.1e-15 | 1e-09 | pass",
        "svm_rmse |  | 129.870 | 129.90 | 0 | 0.001 | pass",
        "blend_rmse |  | 128.53 | 128.55 | 0 | 0.001 | pass",
        "aic |  | 10 | 12 | 0 | 1e-09 | accepted",
    ]


def test_notes_say_each_thing_once(passing):
    assert list(map(text, page(passing).find("ul"))) == [
        "Tolerance (svm_rmse, blend_rmse): The solvers stop early.",
        "Accepted difference (aic): R counts the variance as a parameter.",
        "Note (aic): Rounded.",
        "Remark: The random streams end in the same state.",
        "R warned: NAs introduced by coercion",
        "Results left out (forest): not asked for",
        "Not compared (fit, tree): an R model",
    ]


def test_times_memory_and_versions(passing):
    details = page(passing).find("details")
    assert rows(details.find("table")) == [
        "Step | R | Python",
        *(f"{name}_rmse | 1.5 s | 20 ms" for name in ("lm", "svm", "blend")),
        "aic | 1.5 s | 20 ms",
        "Whole script | 22.4 s | 910 ms",
        "Peak memory | 310 MB | 1.25 GB",
    ]
    assert list(map(text, details.find("ul"))) == ["R 4.5.3, e1071 1.7-17; sampler Rounding", "Python 3.12.9"]


def test_says_where_the_times_come_from(passing, failing):
    live, recorded = markdown(passing), markdown(Result(failing.experiments[:1]))
    assert "side by side" in live and "recording" not in live
    assert "recording" in recorded and "side by side" not in recorded


def test_the_first_divergence_leads_with_both_lines_and_the_hint(broken):
    report = markdown(broken)
    parts = ["**First divergence:** `spread`", "original.R:3", "spread <- sd(x)", "port.py:6", "np.std(x)"]
    parts += [
        "Pass ddof=1.",
        "2 more values did not pass",
        "never assigns absent",
        "**Also fails:** `scaled`",
    ]
    positions = [report.index(part) for part in parts]
    assert positions == sorted(positions)


def test_errors_are_given_in_full(broken):
    assert "It is stale.\nRecord it again." in text(page(broken).find("pre"))
    assert list(map(text, page(Result(errors=("unknown key rtoll",))))) == [
        "Could not judge",
        "Nothing was compared.",
        "unknown key rtoll",
    ]


def test_a_broken_experiment_shows_beside_values_that_pass(passing):
    stopped = replace(passing.experiments[1], errors=("R stopped.",))
    assert text(page(Result((stopped,)))[1]).endswith(
        "1 of 1 result agrees. 1 experiment could not be judged."
    )


@pytest.mark.parametrize(
    "said",
    [
        r"a | b \| c \\| d \ ".strip(),
        "`a` ``b`` ```",
        "<b>a</b> &amp; <!-- </details>",
        "[a](b) ![a](b) [^1] <https://example.org> https://example.org www.example.org a@example.org",
        "*a* __b__ _c ~~d~~ $e$ :smile: #",
        "# a",
        "- a",
        "---",
        "> a",
        "1. a",
        "12)",
        "a\n\n# b\n```\n| c |",
        "误差_率",
    ],
)
def test_text_stays_text(saying, said):
    marked, plain = page(saying(said)), page(saying("PLAIN\n\nPLAIN" if "\n" in said else "PLAIN"))
    assert [e.tag for e in marked.iter() if e.tag != "span"] == [e.tag for e in plain.iter()]
    if "\n" not in said:
        assert text(marked) == text(plain).replace("PLAIN", said)


def test_formulas_and_emoji_are_kept_from_github(saying):
    assert "fit<span>$</span>x<span>$</span>y <span>:</span>x: " in markdown(saying("fit$x$y :x: z"))
