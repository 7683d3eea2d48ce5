"""Tests whose recordings, beside this file, were made by rparity 0.1.0."""

import pandas as pd

import rparity


def test_snippet(run_r):
    frame = pd.DataFrame({"x": [1.5, 2.5], "g": pd.Categorical(["a", "b"])})
    rparity.assert_parity(8, run_r("total <- sum(d$x) * k", d=frame, k=2)["total"])


def test_script(run_r):
    rparity.assert_parity(6, run_r("triple.R", x=2)["y"])
