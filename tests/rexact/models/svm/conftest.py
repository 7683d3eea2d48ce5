import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def problem():
    def make(rows, classes=0, tied=False, seed=1):
        """Three numeric predictors, three kinds of factor, and a numeric response or that many classes."""
        rng = np.random.default_rng(seed)
        numbers = rng.normal([100, 0, 3], [3, 1, 0.7], (rows, 3))
        data = pd.DataFrame(numbers.round() if tied else numbers, columns=["a", "b", "c"])
        data["f"] = pd.Categorical(rng.choice(["p", "q", "r"], rows), ["r", "unused", "p", "q"])
        data["o"] = pd.Categorical(rng.choice(["lo", "mid", "hi"], rows), ["lo", "mid", "hi"], ordered=True)
        data["l"] = rng.random(rows) < 0.5
        y = np.sin(data.a) + data.b * data.l + (data.f == "p") + rng.normal(0, 0.4, rows)
        if classes:
            return data.assign(y=pd.Categorical([f"k{code}" for code in pd.qcut(y, classes, labels=False)]))
        return data.assign(y=y.round() if tied else y)

    return make


@pytest.fixture
def in_r():
    def text(value):
        if isinstance(value, dict):
            return "c(" + ", ".join(f"`{name}` = {item}" for name, item in value.items()) + ")"
        if isinstance(value, list):
            return "c(" + ", ".join(map(text, value)) + ")"
        return str(value).upper() if isinstance(value, bool) else repr(value)

    def arguments(options):
        """Python's keywords as further arguments of an R call."""
        return "".join(f", {name.replace('_', '.')} = {text(value)}" for name, value in options.items())

    return arguments
