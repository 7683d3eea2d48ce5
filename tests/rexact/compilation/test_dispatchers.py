from typing import Annotated, NamedTuple

import numba
import numpy as np
import pytest

from rexact.compilation import dispatchers
from rexact.compilation.signatures import declared_signatures, describe
from rexact.kernels.arrays import Doubles, Doubles2D, Ints, Records, Singles
from rexact.kernels.jit import kernel, step

RECORD = np.dtype([("weight", np.float32), ("label", np.int32)], align=True)


class Scaled(NamedTuple):
    x: Doubles
    factor: float


@pytest.fixture
def scale(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    @kernel
    def scale(given: Scaled, out: Doubles) -> None:
        for i in range(len(out)):
            out[i] = given.x[i] * given.factor

    return scale


def test_annotations_declare_the_types_that_numba_sees():
    def function(
        a: Doubles | Singles,
        b: Annotated[Doubles2D, "F"],
        c: Annotated[Records, RECORD],
        d: tuple[Scaled, Ints, bool, np.float32],
    ) -> None: ...

    rest = (
        np.ones((2, 2), order="F"),
        np.zeros(1, RECORD),
        (Scaled(np.ones(1), 1.0), np.arange(1), True, np.float32(1)),
    )
    calls = [(np.ones(1, dtype), *rest) for dtype in (np.float64, np.float32)]
    assert declared_signatures(function) == [tuple(map(numba.typeof, call)) for call in calls]


def test_tuples_that_differ_only_in_the_order_of_their_fields_are_told_apart():
    pairs = (NamedTuple("Pair", [(name, int) for name in names]) for names in ("ab", "ba"))
    assert len({describe(numba.typeof(pair(1, 2))) for pair in pairs}) == 2


def test_read_only_arrays_and_integers_need_no_other_signature(scale):
    out = np.zeros(2)
    scale(Scaled(np.broadcast_to(3.0, 2), 2), out)
    assert (out.tolist(), scale.signatures, dispatchers.undeclared_calls) == ([6, 6], scale.declared, [])


def test_an_undeclared_call_is_right_and_is_noted(scale):
    out = np.zeros(4)
    scale(Scaled(np.ones(2), 2.0), out[::2])
    assert out.tolist() == [2, 0, 2, 0]
    assert "out is array(float64, 1d, A), not array(float64, 1d, C)" in dispatchers.undeclared_calls.pop()


def test_python_cannot_call_a_step_even_once_it_is_compiled():
    @step
    def double(x):
        return 2 * x

    assert numba.njit(lambda x: double(x))(2) == 4
    with pytest.raises(TypeError, match="double is a step"):
        double(2)
