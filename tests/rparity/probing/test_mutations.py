"""Whatever a mutation makes, both languages are given the same data."""

from random import Random

import numpy as np
import pandas as pd

from rparity.compare.address import Address
from rparity.compare.comparison import compare
from rparity.probing.calls import Argument, Call, ListData, TableData, Vector, number, row_count, scalar
from rparity.probing.mutations import MUTATIONS
from rparity.probing.spelling import python_data, r_call
from rparity.rules import Rule, Tolerance
from rparity.values.from_python import from_python

NUMBERS = Vector("double", (0.1, 2.5, 1 / 3))
TEXTS = Vector("character", ('"); stop("', "\u00e9\\\n", "b"))
VALUES = (
    NUMBERS._replace(names=("a", "b c", "`")),
    Vector("integer", (1.0, 2.0, 7.0)),
    Vector("logical", (True, False, True)),
    TEXTS,
    Vector("ordered", ("b", "a", "b"), levels=("b", "a")),
    Vector("Date", ("2020-02-29", "1960-01-01", "2021-01-01")),
    TableData("matrix", (NUMBERS, NUMBERS._replace(items=(1.0, 2.0, 3.0)))),
    TableData("data.frame", (NUMBERS, TEXTS), ("x", "two words")),
    ListData((NUMBERS, None), ("x", "none")),
    number(3),
    scalar("character", "../kept.csv"),
)
EXAMPLE = Call(tuple(Argument("", value, is_named=False) for value in VALUES))


def mutants(times):
    random = Random(1)
    for position in range(len(VALUES)):
        for mutation in [*MUTATIONS] * times:
            if call := mutation(EXAMPLE, position, random):
                yield position, call


def test_both_spellings_mean_the_same(run_r):
    values = list({call.arguments[position].value: None for position, call in mutants(1)})
    call = Call(tuple(Argument("", value, is_named=False) for value in values))
    in_r = run_r(r_call("list", call, exact=True)).last.items
    assert len(values) > 100
    for value, r in zip(values, in_r, strict=True):
        python = from_python(eval(python_data(value), {"np": np, "pd": pd}))
        assert compare(r, python, Rule(Tolerance(rtol=0)), Address("", "")).agrees, value


def test_lengths_stay_equal_scalars_small_and_paths_as_they_are():
    for _, call in mutants(5):
        *data, size, path = (argument.value for argument in call.arguments)
        assert len(set(map(row_count, data[:-1]))) == 1
        assert size.is_scalar
        assert abs(size.items[0]) <= 6
        assert path == VALUES[-1]
