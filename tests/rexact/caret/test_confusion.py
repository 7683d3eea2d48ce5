import numpy as np
import pandas as pd
import pytest

import rexact as R
from oracle import r


@pytest.mark.parametrize(
    ("counts", "positive"),
    [
        ([[30, 4], [9, 17]], None),
        ([[30, 5], [5, 17]], "b"),
        ([[8, 0], [0, 3]], None),
        ([[0, 0], [4, 3]], None),
        ([[9, 2, 1], [3, 7, 2], [4, 1, 8]], None),
        ([[9, 2, 0], [3, 7, 0], [0, 1, 0]], None),
    ],
)
def test_every_measure(counts, positive):
    levels = ["c", "b", "a"][: len(counts)]
    cells = np.repeat(np.arange(np.size(counts)), np.ravel(counts))
    sides = [pd.Categorical.from_codes(codes, levels) for codes in np.divmod(cells, len(counts))]
    expected = r(
        f"""m <- caret::confusionMatrix(d$p, d$o, {"NULL" if positive is None else repr(positive)})
        list(overall = unname(m$overall), by_class = c(unname(m$byClass)), names = names(m$overall))""",
        d=pd.DataFrame(dict(zip("po", sides, strict=True))),
    )
    for ours in (
        R.confusion_matrix(*sides, positive),
        R.confusion_matrix(pd.DataFrame(counts, levels, levels), None, positive),
    ):
        assert ours.table.to_numpy().tolist() == counts
        assert list(ours.overall.index) == list(expected["names"])
        np.testing.assert_allclose(ours.overall, expected["overall"], rtol=1e-11, atol=1e-15)
        np.testing.assert_allclose(np.ravel(ours.by_class, "F"), expected["by_class"], rtol=1e-11)
        assert f"Accuracy : {expected['overall'][0]:.4f}" in repr(ours)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a", "z"], ["a", "b"]), "'z'"),
        ((["a"], ["a", "b"]), "1 values"),
        ((["a", "b"], ["a", "b"], "c"), "positive"),
        ((["a", "b"],), "square table"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(R.RexactError, match=message):
        R.confusion_matrix(*arguments)
