"""Generated data for C5.0, and its comparison with R."""

import re

import numpy as np
import pandas as pd

import rexact as R
from oracle import r

KINDS = ("smooth", "tied", "indicator", "constant", "scaled", "factor", "ordered", "many", "strings")
R_NAMES = {
    "cf": "CF",
    "min_cases": "minCases",
    "no_global_pruning": "noGlobalPruning",
    "early_stopping": "earlyStopping",
}


def column_and_effect(kind, rows, classes, rng):
    if kind in ("factor", "ordered", "many", "strings"):
        count = rng.integers(10, 40) if kind == "many" else rng.integers(2, 8)
        # Uneven shares leave some levels rare and some unused.
        codes = np.r_[1, 0, rng.choice(count, rows - 2, p=rng.dirichlet(np.ones(count)))]
        column = pd.Categorical.from_codes(codes, [f"l{k}" for k in range(count)], kind == "ordered")
        effect = 0.7 * rng.normal(size=(count, classes))[codes]
        return np.asarray(column) if kind == "strings" else column, effect
    x = rng.normal(size=rows)
    column = {
        "smooth": x,
        "tied": np.round(x * rng.choice([1, 5, 40])),
        "indicator": 1.0 * (x > 0.5),
        "constant": np.ones(rows),
        "scaled": x * 10.0 ** rng.integers(-12, 12),
    }[kind]
    return column, np.sin(1.5 * x)[:, None] * rng.normal(size=classes)


def generated(seed, rows, classes=2, kinds=KINDS, unused_classes=0):
    rng = np.random.default_rng(seed)
    columns, effects = zip(*(column_and_effect(kind, rows, classes, rng) for kind in kinds), strict=True)
    codes = (sum(effects) + 0.6 * rng.gumbel(size=(rows, classes))).argmax(axis=1)
    y = pd.Categorical.from_codes(codes, [f"c{k}" for k in range(classes + unused_classes)])
    return pd.DataFrame({f"x{k}": column for k, column in enumerate(columns)} | {"y": y})


def with_missing(data, seed, shares=(0, 0.02, 0.2, 0.5)):
    """Each predictor loses one of the `shares` of its values."""
    rng = np.random.default_rng(seed)
    holes = {name: rng.random(len(data)) < rng.choice(shares) for name in data.columns[:-1]}
    return data.assign(**{name: data[name].mask(hole & (data.index > 1)) for name, hole in holes.items()})


def assert_same_as_r(data, trials=1, weights=None, costs=None, **control):
    """Every node's totals, and predictions on the training rows and on new combinations of their values."""
    mixed = {name: data[name].sample(frac=1, random_state=k).array for k, name in enumerate(data)}
    new = pd.concat([data[:2000], pd.DataFrame(mixed)[:2000]], ignore_index=True)
    arguments = ", ".join(f"{R_NAMES[name]} = {str(value).upper()}" for name, value in control.items())
    given = {name: value for name, value in [("weights", weights), ("costs", costs)] if value is not None}
    expected = r(
        f"""fit <- C50::C5.0(y ~ ., d, trials = {trials}, control = C50::C5.0Control({arguments})
                            {"".join(f", {name} = {name}" for name in given)})
        chances <- function(trials) if (!nzchar(fit$cost)) predict(fit, new, type = "prob", trials = trials)
        list(trials = fit$trials[2], size = as.numeric(fit$size), text = fit$tree, class = predict(fit, new),
             prob = chances(fit$trials[2]), half = chances(ceiling(fit$trials[2] / 2)))""",
        d=data,
        new=new,
        **given,
    )
    fit = R.c50("y ~ .", data, trials=trials, **given, **control)
    assert fit.trials == expected["trials"]
    if fit.trials > 1 or trials == 1:  # R gives NA when boosting is abandoned
        np.testing.assert_array_equal(fit.size, expected["size"])
    totals = np.float32([text.split(",") for text in re.findall('freq="(.*?)"', expected["text"][0])])
    assert sorted(filter(any, fit._report.saved.trees.totals.tolist())) == sorted(totals.tolist())
    np.testing.assert_array_equal(fit.predict(new).codes, expected["class"].codes)
    if expected["prob"] is not None:
        np.testing.assert_array_equal(fit.predict(new, "prob"), expected["prob"])
        np.testing.assert_array_equal(fit.predict(new, "prob", trials=-(-fit.trials // 2)), expected["half"])
    return fit
