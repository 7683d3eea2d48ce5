"""Long lists are compared in bulk, and get the verdict and the address that a short one would."""

import numpy as np
import pytest

from oracle import r
from r_values import judged, r_value, recorded
from rparity.values.from_python import from_python
from rparity.values.model import LONG_LIST, Packed
from rparity.values.to_python import to_python

COUNT = LONG_LIST + 1

# R's item i, and Python's, where `off` is added to one number.
ITEMS = [
    ("c(i, i + 0.5)", lambda i, off: [i, i + 0.5 + off]),
    ("c(i, i + 0.5)", lambda i, off: (i, i + 0.5 + off)),
    ("seq_len(i %% 4) + 0.5", lambda i, off: np.arange(i % 4) + 1.5 + off * (np.arange(i % 4) == 1)),
    ("c(a = i, b = 0.5)", lambda i, off: {"b": 0.5 + off, "a": i}),
    ("list(id = 'k', x = c(i, 0.5))", lambda i, off: {"id": "k", "x": [i, 0.5 + off]}),
    ("list('k', list(y = i + 0.5))", lambda i, off: ("k", {"y": i + 0.5 + off})),
]


def listed(item, wrong_at=None):
    return [item(i, 1 if i == wrong_at else 0) for i in range(1, COUNT + 1)]


@pytest.mark.parametrize(("item", "python"), ITEMS, ids=[item for item, _ in ITEMS])
def test_one_wrong_number_is_found_where_it_is(item, python):
    code = f"lapply(1:{COUNT}, function(i) {item})"
    assert isinstance(r_value(code).items, Packed)
    assert isinstance(from_python(listed(python)).items, Packed)
    assert judged(code, listed(python)).verdict == "pass"
    assert judged(code, listed(python), up_to=frozenset(["sign"])).verdict == "pass"
    assert judged(code, to_python(recorded(r_value(code)))).verdict == "pass"
    x = listed(python, wrong_at=702)
    r_path, _, python_path = judged(code, x).details[-1].split("   ")[0].partition(" (Python: ")
    assert eval(python_path.removesuffix(")")) == r(f"x <- {code}; {r_path}") + 1


def test_items_must_end_where_rs_do():
    code, items = f"rep(list(c(1, 1)), {COUNT})", [[1, 1]] * COUNT
    assert judged(code, np.array(items)).verdict == "pass"
    assert judged(f"matrix(1, {COUNT}, 2)", items).verdict == "pass"
    assert "x[[1]] (Python: x[0]): R has 2 numbers" in judged(code, [[1], [1, 1, 1], *items[2:]]).details[0]


def test_one_item_lends_no_noise_floor_to_another():
    code = f"c(list(c(-1e9, 1e9)), rep(list(c(1e-5, 1.5)), {COUNT}))"
    assert judged(code, [[-1e9, 1e9], *[[2e-5, 1.5]] * COUNT]).verdict == "fail"
