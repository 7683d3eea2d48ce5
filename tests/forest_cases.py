"""Generated forest problems, and the check that a forest is R's in every part."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose, assert_array_equal

import rexact as R
from oracle import assert_same_stream, r, seed_both

COLUMN_KINDS = {
    "continuous": lambda rng, n: rng.normal(size=n),
    "rounded": lambda rng, n: rng.normal(size=n).round(1),
    "finely_rounded": lambda rng, n: rng.normal(size=n).round(3),
    "counts": lambda rng, n: rng.poisson(2, n),
    "binary": lambda rng, n: (rng.random(n) < 0.2) * 1.0,
    "constant": lambda rng, n: np.full(n, 3.0),
    "neighbouring": lambda rng, n: 1 + rng.integers(0, 6, n) * 2.0**-52,
    "logical": lambda rng, n: rng.random(n) < 0.5,
    "character": lambda rng, n: rng.permutation(np.resize(["b", "A", "a", "C"], n)),
    "ordered": lambda rng, n: factor(rng.integers(0, 4, n), 5).as_ordered(),
    "one_level": lambda rng, n: factor(np.zeros(n, int), 1),
    "two_levels": lambda rng, n: factor(rng.integers(0, 2, n), 2),
    "few_levels": lambda rng, n: factor(rng.integers(0, 4, n), 4),
    "unused_levels": lambda rng, n: factor(rng.choice([1, 2, 4, 5, 7], n), 10),
    "ten_levels": lambda rng, n: factor(rng.integers(0, 10, n), 10),
    "many_levels": lambda rng, n: factor(rng.integers(0, 13, n), 14),
    "most_levels": lambda rng, n: factor(rng.integers(0, 53, n), 53),
}

RESPONSE_KINDS = {
    "continuous": lambda signal: signal,
    "integer": lambda signal: (2 * signal).round().astype(int),
    "steps": lambda signal: np.where(signal > np.median(signal), 0.7, 0.1),
    "heavy_tailed": lambda signal: np.exp(5 * signal),
    "offset": lambda signal: 1e9 + signal,
    "constant": lambda signal: np.full(len(signal), 0.1),
    "tiny": lambda signal: 1e-160 * signal,
}


def factor(codes, levels):
    return pd.Categorical.from_codes(codes, [f"level{levels - code}" for code in range(levels)])


def problem(seed, rows, columns, response="continuous"):
    """`columns` are keys of COLUMN_KINDS. `response` is a key of RESPONSE_KINDS, or the sizes of classes."""
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({f"{kind}{i}": COLUMN_KINDS[kind](rng, rows) for i, kind in enumerate(columns)})
    signal = rng.normal(size=rows) * 0.5
    for name in data.columns[:3]:
        signal += np.sin(3 * pd.factorize(data[name], sort=True)[0] / min(data[name].nunique(), rows))
    if isinstance(response, str):
        return data.assign(y=RESPONSE_KINDS[response](signal))
    codes = np.repeat(range(len(response)), response)[signal.argsort().argsort()]
    return data.assign(y=factor(codes, len(response)))


R_FOREST = """
fit <- randomForest::randomForest(y ~ ., data, {options})
trees <- fit$forest
is_regression <- fit$type == "regression"
list(
  errors = if (is_regression) fit$mse else fit$err.rate,
  predicted = as.numeric(fit$predicted),
  times = fit$oob.times,
  sizes = trees$ndbigtree,
  cuts = trees$xbestsplit,
  columns = trees$bestvar,
  importance = randomForest::importance(fit, scale = FALSE),
  first = as.numeric(predict(fit, new)),
  shares = if (!is_regression) unclass(predict(fit, new, type = "prob")),
  second = as.numeric(predict(fit, new)),
  votes = unclass(fit$votes)
)
"""


def r_arguments(options):
    names = {"n_perm": "nPerm", "norm_votes": "norm.votes"}

    def text(value):
        if isinstance(value, bool):
            return str(value).upper()
        return f"c({', '.join(map(repr, np.ravel(value).tolist()))})"

    return ", ".join(f"{names.get(name, name)} = {text(value)}" for name, value in options.items())


def as_numbers(predicted):
    if isinstance(predicted, pd.Categorical):
        return np.where(predicted.codes < 0, np.nan, predicted.codes + 1)
    return predicted


def assert_same_forest(data, seed=1, **options):
    """Bit for bit, but for the impurity importance, whose gains are summed in another order."""
    options = {"ntree": 8, "importance": True, **options}
    # Each column is shuffled on its own, so that the new rows are new and their votes tie.
    shuffled = {name: data[name].sample(frac=1, random_state=i).array for i, name in enumerate(data)}
    new = pd.DataFrame(shuffled)
    seed_both(seed)
    expected = r(R_FOREST.format(options=r_arguments(options)), data=data, new=new)
    fit = R.random_forest("y ~ .", data, **options)

    assert_array_equal(fit.treesize(terminal=False), expected["sizes"])
    for k in {0, fit.ntree - 1}:
        tree = fit.get_tree(k)
        splits = np.flatnonzero(tree["status"] != -1)
        assert_array_equal(tree["split var"][splits], expected["columns"][splits, k])
        assert_array_equal(tree["split point"][splits], expected["cuts"][splits, k])
    assert_array_equal(fit.err_rate if fit.classes else fit.mse, expected["errors"])
    assert_array_equal(fit.oob_times, expected["times"])
    assert_array_equal(as_numbers(fit.predicted), expected["predicted"])
    importance = fit.importance(scale=False).to_numpy()
    assert_array_equal(importance[:, :-1], expected["importance"][:, :-1])
    assert_allclose(importance[:, -1], expected["importance"][:, -1], rtol=1e-11)
    assert_array_equal(as_numbers(fit.predict(new)), expected["first"])
    if fit.classes:
        assert_array_equal(fit.predict(new, type="prob"), expected["shares"])
        assert_array_equal(fit.votes, expected["votes"])
    assert_array_equal(as_numbers(fit.predict(new)), expected["second"])
    assert_same_stream()
