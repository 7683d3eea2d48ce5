"""Any R value agrees with its Python twin, and stops agreeing when one element, name or level changes."""

import datetime as dt
import json
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import polars as pl
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from r_values import judged, r_value
from rparity import assert_parity
from rparity.values.to_python import to_python

quickly = settings(max_examples=150, derandomize=True, database=None, deadline=None)

WORDS = st.text('abAB \u00e9\u4e2d"\\', max_size=3)
NAMES = st.text("abc", min_size=1, max_size=3)
LEVELS = ("low", "mid", "high")


def quoted(text):
    return json.dumps(text)


# For each type: its elements, one as R code, R's cast of a vector, and pandas's dtype.
TYPES = {
    "double": (st.floats(-1e12, 1e12, allow_subnormal=False), float.hex, "as.double({})", "float64"),
    "integer": (st.integers(-(2**31) + 1, 2**31 - 1), str, "as.integer({})", "Int64"),
    "logical": (st.booleans(), lambda flag: str(flag).upper(), "as.logical({})", "boolean"),
    "character": (WORDS, quoted, "as.character({})", "string"),
    "factor": (st.sampled_from(LEVELS), quoted, "{}", object),
    "date": (
        st.dates(dt.date(1900, 1, 1), dt.date(2100, 1, 1)),
        lambda day: f'"{day}"',
        "as.Date({})",
        "M8[s]",
    ),
    "time": (
        st.integers(0, 4 * 10**9).map(lambda second: dt.datetime.fromtimestamp(second, dt.UTC)),
        lambda time: str(time.timestamp()),
        '.POSIXct(as.double({}), "Asia/Tokyo")',
        "datetime64[us, UTC]",
    ),
    "duration": (
        st.integers(-1000, 1000).map(lambda hours: dt.timedelta(hours=hours)),
        lambda span: str(span.total_seconds() / 60),
        'as.difftime(as.double({}), units = "mins")',
        "m8[s]",
    ),
}


def r_strings(texts):
    return f"c({', '.join(map(quoted, texts))})"


@dataclass(frozen=True)
class Vector:
    type: str
    elements: tuple
    container: str
    levels: tuple = LEVELS

    def r(self):
        _, spell, cast, _ = TYPES[self.type]
        code = cast.format(f"c({', '.join('NA' if each is None else spell(each) for each in self.elements)})")
        return f"factor({code}, {r_strings(self.levels)})" if self.type == "factor" else code

    def python(self):
        if self.type == "factor":
            return pd.Categorical(self.elements, self.levels)
        if self.container == "pandas":
            return pd.Series(self.elements, dtype=TYPES[self.type][3])
        return {"list": list, "numpy": np.array, "polars": pl.Series}[self.container](self.elements)

    def changed(self, draw):
        if self.type == "factor" and draw(st.booleans()):
            return replace(self, levels=draw(st.sampled_from([LEVELS[::-1], (*LEVELS, "more")])))
        at = draw(st.integers(0, len(self.elements) - 1))
        old, new = self.elements[at], draw(st.none() | TYPES[self.type][0])
        assume(new != old)
        assume(self.type != "double" or None in (old, new) or abs(new - old) > 1e-8 * abs(old))
        return replace(self, elements=(*self.elements[:at], new, *self.elements[at + 1 :]))


@dataclass(frozen=True)
class Named:
    form: str
    names: tuple
    parts: tuple

    def r(self):
        if self.form == "vector":
            return f"setNames({self.parts[0].r()}, {r_strings(self.names)})"
        if self.form == "matrix":
            return (
                f"`colnames<-`(cbind({', '.join(part.r() for part in self.parts)}), {r_strings(self.names)})"
            )
        parts = ", ".join(f"{name} = {part.r()}" for name, part in zip(self.names, self.parts, strict=True))
        return f"{self.form}({parts})"

    def python(self):
        if self.form == "list":
            return {name: part.python() for name, part in zip(self.names, self.parts, strict=True)}
        columns = [pd.Series(replace(part, container="pandas").python()) for part in self.parts]
        if self.form == "vector":
            return columns[0].set_axis(self.names)
        return pd.DataFrame(dict(zip(self.names, columns, strict=True)))

    def changed(self, draw):
        if draw(st.booleans()):
            at = draw(st.integers(0, len(self.names) - 1))
            return replace(self, names=(*self.names[:at], "other", *self.names[at + 1 :]))
        at = draw(st.integers(0, len(self.parts) - 1))
        return replace(self, parts=(*self.parts[:at], self.parts[at].changed(draw), *self.parts[at + 1 :]))


@st.composite
def vectors(draw, length, types=tuple(TYPES)):
    kind = draw(st.sampled_from(types))
    elements = draw(st.lists(st.none() | TYPES[kind][0], min_size=length, max_size=length))
    return Vector(kind, tuple(elements), draw(st.sampled_from(["list", "numpy", "pandas", "polars"])))


@st.composite
def values(draw, depth=2):
    form = draw(st.sampled_from(["bare", "vector", "matrix", "data.frame", *["list"] * bool(depth)]))
    names = tuple(draw(st.lists(NAMES, min_size=1, max_size=3, unique=True)))
    rows = len(names) if form == "vector" else draw(st.integers(1, 5))
    if form == "bare":
        return draw(vectors(rows))
    parts = {"list": values(depth - 1), "matrix": vectors(rows, ("double",))}.get(form, vectors(rows))
    return Named(form, names, tuple(draw(parts) for _ in range(1 if form == "vector" else len(names))))


@quickly
@given(values())
def test_a_value_agrees_with_its_twin(value):
    result = judged(value.r(), value.python())
    assert result.verdict == "pass", result.details


@quickly
@given(values(), st.data())
def test_one_change_on_either_side_ends_the_agreement(value, data):
    changed = value.changed(data.draw)
    assert judged(value.r(), changed.python()).verdict == "fail"
    assert judged(changed.r(), value.python()).verdict == "fail"


@quickly
@given(values())
def test_a_value_survives_the_trip_to_python(value):
    handed_over = to_python(r_value(value.r()))
    assert judged(value.r(), handed_over).verdict == "pass"
    assert_parity(value.python(), handed_over)
