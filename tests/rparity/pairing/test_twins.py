"""A random script and its twin agree, until any one result of the twin changes."""

import random

import pytest

# In each, {r} and {python} stand for a value, and {n} for a name of its own.
R_WAYS = [
    "print({r})",
    "{r}",
    "round({r}, 2)",
    'cat(sprintf("%.3f\\n", {r}))',
    'say("value", {r})',
    "a{n} <- {r}",
    "a{n} <- {r}\nprint(a{n})",
    "a{n} <- {r}\nplot(a{n})",
    "again <- {r}",
    'text{n} <- paste("value", signif({r}, 3))\nmessage(text{n})',
    "for (i in 1) print({r})",
    'saveRDS({r}, "r{n}.rds")',
]
SHOWING = [
    "print({python})",
    "{python}",
    "print(f'{{{python}:.1f}}')",
    "say({python})",
    "b{n} = {python}\nprint(b{n})",
]
VALUES = [
    ("sd(x) * {k}", "x.std(ddof=1) * {k}"),
    ("log({k} + sum(x))", "np.log({k} + x.sum())"),
    ("sqrt(x + {k})", "np.sqrt(x + {k})"),
]


def twin_of(way, value, chance):
    if way.startswith("saveRDS"):
        return "np.save('python{n}.npy', {python})"
    if way.startswith("again"):
        return "again = {python}"
    if way.startswith("a{n}") and chance.random() < 0.5:
        return "a{n} = {python}"
    return chance.choice([each for each in SHOWING if "sqrt" not in value or ".1f" not in each])


@pytest.mark.parametrize("seed", range(8))
def test_a_twin_passes_until_one_result_changes(project, seed):
    chance = random.Random(seed)
    r = ["x <- c(1, 2, 3, 6)", "say <- function(label, v) cat(label, v)"]
    steps = []
    for n in range(5):
        way, (ours, theirs) = chance.choice(R_WAYS), chance.choice(VALUES)
        r.append(way.format(r=ours.format(k=n + 2), n=n))
        steps.append((twin_of(way, theirs, chance), theirs.format(k=n + 2)))

    def status(changed):
        lines = ["import numpy as np", "x = np.array([1, 2, 3, 6])", "def say(v): print('value', v)"]
        for n, (way, value) in enumerate(steps):
            lines.append(way.format(python=f"({value} * {1 + 1e-6 * (n == changed)})", n=n))
        project.write("port.py", "\n".join(lines))
        return project.rparity("run", "--recorded")

    project.experiment("\n".join(r), "")
    assert project.rparity("record").status == 0
    twin = status(changed=None)
    assert twin.experiment["results"] == {"total": 5, "compared": 5, "agree": 5}, "\n".join([*r, twin.text])
    assert twin.status == 0
    assert all(status(changed).status for changed in range(5))
