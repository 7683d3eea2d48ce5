"""Words that a condition chooses. In each port, LIMIT is R's 2 in the right one and 3 in the wrong one."""

import pytest

R_SD = "x <- c(1, 2, 3, 6)\ns <- sd(x)\nprint(s)\n"
PYTHON_SD = "import numpy as np\nx = np.array([1, 2, 3, 6])\ns = x.std(ddof=1)\nprint(s)\n"

WAYS = {
    "in branches": (
        'if (s > 2) cat("Wide spread.\\n") else cat("Narrow spread.\\n")',
        "if s > LIMIT:\n    print('wide spread')\nelse:\n    print('narrow spread')",
    ),
    "in one branch": ('if (s > 2) message("too wide")', "if s > LIMIT: print('Too wide!')"),
    "in the branch not taken": ('if (s < 2) cat("narrow")', "if s < LIMIT: print('narrow')"),
    "around a number": (
        'if (s > 2) cat(sprintf("sd %.2f is wide\\n", s)) else cat("sd", s, "is narrow")',
        "if s > LIMIT:\n    print(f'sd {s:.1f} is wide')\nelse:\n    print('sd %.1f is narrow' % s)",
    ),
    "inside the call": (
        'cat("It is", if (s > 2) "wide" else "narrow")',
        "print(f\"It is {'wide' if s > LIMIT else 'narrow'}\")",
    ),
    "by ifelse": ('print(ifelse(s > 2, "wide", "narrow"))', "print('wide' if s > LIMIT else 'narrow')"),
    "by switch": ('cat(switch(1 + (s > 2), "narrow", "wide"))', "print('wide' if s > LIMIT else 'narrow')"),
    "by a remainder": (
        'for (i in 1:6) if (i %% 2 == 0) cat("even") else cat("odd")',
        "for i in range(1, 7):\n    if i % LIMIT == 0: print('even')\n    else: print('odd')",
    ),
    "through a variable": (
        'cat(if (s > 2) "wide" else "narrow")',
        "verdict = 'wide' if s > LIMIT else 'narrow'\nprint(verdict)",
    ),
    "in a function": (
        'judge <- function(v) { if (v > 2) print("large") else print("small") }\nfor (v in x) judge(v)',
        "def judge(v):\n    if v > LIMIT:\n        print('large')\n    else:\n        print('small')\n"
        "for v in x: judge(v)",
    ),
    "for each element": (
        'cat(sprintf("It is %s\\n", ifelse(x > 2, "large", "small")))',
        "for v in x: print('It is', 'large' if v > LIMIT else 'small')",
    ),
    "as a vector": ('print(ifelse(x > 2, "large", "small"))', "print(np.where(x > LIMIT, 'large', 'small'))"),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_port_must_choose_the_same_words(project, way):
    r, python = WAYS[way]
    ports = (PYTHON_SD + python.replace("LIMIT", limit) for limit in "23")
    found, text = project.statuses(R_SD + r, *ports)
    assert found == [0, 1], text


@pytest.mark.parametrize(
    ("r", "python"),
    [
        ('if (s > 2) cat("wide") else cat("narrow")', "print('It varies a lot' if s > 2 else 'Hardly')"),
        ('if (s > 2) cat("wide") else cat("narrow")', ""),
        (
            'for (i in 1:25) if (s > 0 && i %% 10 == 0) cat("still going")',
            "for i in range(25):\n    if s > 0 and i % 10 == 0: print('still going')",
        ),
        ('verbose <- TRUE\nif (verbose) cat("fitting")', "QUIET = True\nif not QUIET: print('fitting')"),
        (
            'if (!file.exists("a")) cat("not there")',
            "import os\nif not os.path.exists('.'): print('not there')",
        ),
    ],
)
def test_other_words_and_reports_of_progress_are_free(project, r, python):
    outcome = project.check(R_SD + r, PYTHON_SD + python)
    assert outcome.status == 0, outcome.text


def test_a_phrase_is_named_with_its_place_and_can_be_ignored(project):
    r, python = R_SD + 'if (s > 2) cat("too wide")', PYTHON_SD + "if s > 3: print('too wide')"
    text = project.check(r, python).text
    for words in (
        '"too wide"   original.R:4',
        "once in R's output, and never in",
        "1 printed phrase",
    ):
        assert words in text, text
    assert project.check(r, python, "--ignore", "original.R:4").status == 0


def test_two_numbers_must_not_swap_their_captions(project):
    r = "x <- c(1, 2, 3, 7)\ncat('Sensitivity:', sd(x), '\\n')\ncat('Specificity:', mean(x) / 7, '\\n')"
    port = "import statistics\nprint('{}', statistics.stdev([1, 2, 3, 7]))\nprint('{}', 13 / 4 / 7)"
    captions = ("sensitivity", "specificity"), ("recall", "other"), ("specificity", "sensitivity")
    found, text = project.statuses(r, *(port.format(*each) for each in captions))
    assert found == [0, 0, 1], text


def test_nor_must_two_vectors(project):
    r = "cat('low', 1:2 / 7)\ncat('high', 5:6 / 7)"
    port = "print('{}', [1 / 7, 2 / 7])\nprint('{}', [5 / 7, 6 / 7])"
    found, text = project.statuses(r, port.format("low", "high"), port.format("high", "low"))
    assert found == [0, 1], text
