import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

import rexact as R
from datasets import mixed_frame
from oracle import r
from rexact.formula import frame_of, model_frame, variable_of, xy_frame

DATA = mixed_frame()


@pytest.mark.parametrize("drop_unused", [False, True])
def test_rows_and_levels_are_those_of_r(drop_unused):
    data = DATA.assign(m=DATA.m.where(DATA.a != "q"))
    subset = np.r_[70:10:-1, 20, 20]
    frame = model_frame("y ~ a + x - m", data, drop_unused=drop_unused, subset=subset)
    expected = r(
        "f <- model.frame(y ~ a + x - m, data, rows, drop.unused.levels = drop); list(y = f$y, a = f$a)",
        data=data,
        rows=subset + 1,
        drop=drop_unused,
    )
    a = frame.predictors[0]
    assert_array_equal(frame.response.values, expected["y"])
    assert_array_equal(data.y.to_numpy()[frame.rows], expected["y"])
    assert list(a.levels) == list(expected["a"].categories)
    assert list(a.decode(a.codes)) == list(expected["a"])


def test_strings_get_their_levels_from_the_rows_that_are_used():
    assert model_frame("y ~ b", DATA, subset=DATA.b != "V").predictors[0].levels == ("u", "w")


@pytest.mark.parametrize(
    ("column", "kind", "values"),
    [
        (np.float32([0.5, np.nan]), "numeric", [0.5, np.nan]),
        ([3, None], "numeric", [3, np.nan]),
        (pd.array([3, None]), "numeric", [3, np.nan]),
        (np.ma.array([3, 4], mask=[0, 1]), "numeric", [3, np.nan]),
        (pd.array([True, None]), "logical", [1, np.nan]),
        ([True, False], "logical", [1, 0]),
        (["B", np.nan, "a"], "character", [1, np.nan, 0]),
        (pd.array(["B", None, "a"], "string"), "character", [1, np.nan, 0]),
        (pd.Series(pd.Categorical([1, None], [2, 1])), "factor", [1, np.nan]),
        (pd.cut([1, 5], [0, 2, 9]), "ordered", [0, 1]),
    ],
)
def test_kinds_of_column(column, kind, values):
    variable = variable_of("v", column)
    assert variable.kind == kind
    assert_array_equal(variable.values, values)


@pytest.mark.parametrize(
    "labels",
    [
        np.array([10, 9, 10]),
        np.array([0.5, -1]),
        np.array([True, False]),
        np.array(["b", "a"]),
        pd.Categorical([3, 1]),
    ],
)
def test_labels_come_back_as_they_were_given(labels):
    factor = variable_of("y", labels).as_factor()
    decoded = factor.decode(factor.codes)
    assert decoded.dtype == labels.dtype
    assert list(decoded) == list(labels)


def test_a_column_of_identifiers_is_named_before_it_fills_the_memory():
    frame = model_frame("y ~ .", {"y": np.zeros(50000), "id": pd.Categorical(range(50000))})
    with pytest.raises(R.RexactError, match="id has 50,000 levels"):
        frame.model_matrix()


def test_every_container_gives_the_same_matrix():
    data = DATA[["x", "n.obs", "a", "b", "l"]]
    expected = xy_frame(data, DATA.y).model_matrix()
    polars = pl.DataFrame({name: column.tolist() for name, column in data.items()})
    polars = polars.cast({"a": pl.Enum(list(data.a.cat.categories))})
    for x in (dict(data.items()), polars):
        assert_array_equal(xy_frame(x, DATA.y).model_matrix(), expected)
    plain = data.drop(columns="a")
    for x in (plain.to_numpy(), plain.to_numpy().tolist()):
        assert_array_equal(xy_frame(x, list(DATA.y)).model_matrix(), xy_frame(plain, DATA.y).model_matrix())


@pytest.mark.parametrize("order", ["C", "F"])
def test_matrices_never_share_memory_with_the_data(order):
    x = np.ones((4, 2), order=order)
    frame = xy_frame(x, np.arange(4))
    for matrix in (frame.data_matrix(), frame.model_matrix(False), frame.design.frame(x).data_matrix()):
        assert matrix.flags.c_contiguous
        assert not np.shares_memory(matrix, x)


def test_new_data_pair_by_name_and_by_label():
    frame = xy_frame(DATA[["x", "a"]], DATA.y)
    design = pickle.loads(pickle.dumps(frame.design))
    for new in (DATA, DATA.astype({"a": str}), DATA[["x", "a"]].to_numpy()):
        assert_array_equal(design.frame(new).data_matrix(), frame.data_matrix())
    assert design.frame(DATA[:0]).model_matrix().shape == (0, 5)


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ({"x": [1.0], "a": ["z"]}, r"a has levels that were not in the training data: \['z'\]"),
        ({"x": ["1"], "a": ["p"]}, "x was numeric in training, but is character"),
        ({"x": [1, None], "a": ["p", "p"]}, "x has missing values, the first in row 1"),
        ({"x": [1.0]}, "no column 'a'"),
        (np.ones((2, 3)), "need 2 columns, not 3"),
    ],
)
def test_bad_new_data(new, message):
    with pytest.raises(R.RexactError, match=message):
        xy_frame(DATA[["x", "a"]], DATA.y).design.frame(new)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: model_frame("y ~ m", DATA, "fail"), "m has missing values"),
        (lambda: model_frame("y ~ x", DATA[:0]), "no complete rows"),
        (lambda: model_frame("y ~ x", DATA.to_numpy()), "needs data with column names"),
        (lambda: model_frame("y ~ x", None), "not NoneType"),
        (lambda: model_frame("y ~ x", DATA[["y", "x", "x"]]), "more than one column named 'x'"),
        (lambda: model_frame("y ~ x", {"y": [1, 2], "x": [1]}), "differ in length"),
        (lambda: model_frame("y ~ x", {"y": [1, 2], "x": [1, "a"]}), "mixes strings"),
        (lambda: model_frame("y ~ x", DATA.assign(x=pd.Timestamp(0))), "x holds datetime64"),
        (lambda: model_frame("y ~ x", DATA, subset=[-1]), "positions from 0 to 79"),
        (lambda: model_frame("y ~ x", DATA, subset=[True]), "1 flags"),
        (lambda: xy_frame(np.ones((3, 2)), [1, 2]), "3 rows, but y has 2"),
        (lambda: xy_frame([[1, 2], [3]], [1, 2]), "single values"),
        (lambda: xy_frame(np.array([[1], [np.nan]]), [1, 2]), "V1 has missing values"),
        (lambda: xy_frame(np.array([[1, np.inf]]), [1]).data_matrix(), "V2 has infinite values"),
    ],
)
def test_bad_data(call, message):
    with pytest.raises(R.RexactError, match=message):
        call()


@pytest.mark.parametrize("model", ["random_forest", "c50", "train", "knn3", "knnreg", "naive_bayes"])
def test_a_subset_that_r_would_ignore_is_refused(model):
    with pytest.raises(R.RexactError, match=f"{model}.. takes subset only with a formula"):
        getattr(R, model)(DATA[["x"]], DATA.b, subset=np.arange(40))


SIZES = ["mid", "lo", None, "hi"]
DICTIONARY = pa.DictionaryArray.from_arrays([1, 0, None, 2], ["lo", "mid", "hi", "unused"], ordered=True)


@pytest.mark.parametrize(
    ("column", "kind", "levels"),
    [
        (pl.Series(SIZES, dtype=pl.Enum(["lo", "mid", "hi", "unused"])), "factor", "lo mid hi unused"),
        (pl.Series(SIZES, dtype=pl.Categorical), "factor", "hi lo mid"),
        (DICTIONARY, "ordered", "lo mid hi unused"),
        (pa.chunked_array([DICTIONARY[:2], DICTIONARY[2:]]), "ordered", "lo mid hi unused"),
        (pd.Series(pd.arrays.ArrowExtensionArray(DICTIONARY)), "ordered", "lo mid hi unused"),
    ],
)
def test_other_libraries_factors_keep_their_levels_wherever_they_stand(column, kind, levels):
    table = {pl.Series: pl.DataFrame, pd.Series: pd.DataFrame}.get(type(column), pa.table)({"g": column})
    frames = [xy_frame(x, column, "pass") for x in (table, {"g": column})]
    for variable in (frames[0].response, frames[0].predictors[0], frames[1].predictors[0]):
        assert (variable.kind, variable.levels) == (kind, tuple(levels.split()))
        assert [None if np.isnan(v) else variable.levels[int(v)] for v in variable.values] == SIZES


@pytest.mark.parametrize("as_text", [False, True])
def test_weights_and_offsets_follow_their_rows(as_text):
    weights, offset = ("m", "n.obs / 2") if as_text else (DATA.m, DATA["n.obs"] / 2)
    subset = np.r_[60:5:-1]
    formula = "y ~ a + offset(log(x))"
    frame = frame_of(formula, DATA, subset=subset, weights=weights, offset=offset, takes=["offset"])
    expected = r(
        f"f <- model.frame({formula}, data, rows, weights = m, offset = n.obs / 2)\n"
        "list(weights = model.weights(f), offset = model.offset(f))",
        data=DATA,
        rows=subset + 1,
    )
    assert_array_equal(frame.weights, expected["weights"])
    assert_array_equal(frame.offset, expected["offset"])
    assert [variable.name for variable in frame.predictors] == ["a"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": [1, 2]}, "weights has 2 values, but the data have 80 rows"),
        ({"weights": "b"}, "weights must be one column of numbers"),
        ({"weights": -DATA.x}, "weights must be finite and at least 0"),
        ({"offset": "x"}, "does not support offset"),
    ],
)
def test_bad_weights_and_offsets(options, message):
    with pytest.raises(R.RexactError, match=message):
        frame_of("y ~ x", DATA, **options).case_weights()


def test_an_unseen_level_can_count_as_missing():
    frame = xy_frame(DATA[["a"]], DATA.y).design.frame({"a": ["p", "z"]}, "pass", unseen="missing")
    assert_array_equal(frame.predictors[0].values, [3, np.nan])


def test_levels_that_r_would_mistake_are_warned_of():
    design = xy_frame(DATA[["o"]], DATA.y).design
    new = {"o": pd.Categorical(["large"], ["large", "huge"], ordered=True)}
    with pytest.warns(UserWarning, match="would take 'large' for 'tiny'"):
        assert design.frame(new, numbered_afresh=["ordered"]).predictors[0].values == [3]
