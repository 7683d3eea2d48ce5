"""Values in a few words."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from rparity.values.model import SECONDS_PER, Array, Frame, Items, Model, Null, Value

_NOUNS = {"logical": "logicals", "number": "numbers", "text": "strings", "time": "times"}
_LONGEST_TEXT = 60


def describe(value: Value) -> str:
    match value:
        case Array() if value.data.size == 1:
            return element_text(value, 0, digits=10)
        case Array():
            noun = (
                "dates"
                if (value.kind, value.unit) == ("time", "days")
                else _NOUNS.get(value.kind, "durations")
            )
            noun = noun if value.levels is None else "factor values"
            return f"{' x '.join(f'{length:,}' for length in value.data.shape)} {noun}"
        case Frame():
            return f"a frame of {value.rows:,} x {len(value.columns):,}"
        case Items():
            return f"a {'dict' if value.keyed else 'list'} of {len(value.items):,}"
        case Model():
            return f"an object of class {value.kind}"
        case Null():
            return "NULL"
    return value.why


def element_text(array: Array, position: int, digits: int) -> str:
    element = array.data.flat[position]
    if array.missing.flat[position]:
        return "NA"
    if array.kind == "text":
        return json.dumps(shorten(element), ensure_ascii=False)
    if array.kind == "logical":
        return "TRUE" if element else "FALSE"
    if array.kind == "duration":
        return f"{element:.{digits}g} {array.unit}"
    if array.kind == "time" and abs(seconds := element * SECONDS_PER[array.unit]) < 1e12:
        instant = np.datetime64(round(seconds * 1e6), "us")
        return f"{instant} UTC".replace("T", " ", 1).replace(".000000", "").replace(" 00:00:00 UTC", "")
    return _number_text(element, digits)


def _number_text(number: Any, digits: int) -> str:
    if isinstance(number, int) and number.bit_length() > 128:
        return f"an integer of {number.bit_length()} bits"
    if isinstance(number, int | np.integer):
        return str(number)
    if isinstance(number, float) and number.is_integer() and abs(number) < 1e20:
        return str(int(number))
    return f"{number:.{digits}g}".replace("nan", "NaN").replace("inf", "Inf")


def contrast(r: Array, python: Array, position: int) -> tuple[str, str]:
    """Both elements, with just enough digits to see the gap."""
    for digits in range(7, 18):
        texts = element_text(r, position, digits), element_text(python, position, digits)
        # Rounded to whole numbers, two fractions would read as counts.
        if texts[0] != texts[1] and not any(map(_hides_fraction, (r, python), (position,) * 2, texts)):
            break
    return texts


def _hides_fraction(array: Array, position: int, text: str) -> bool:
    return array.data.dtype.kind == "f" and text.lstrip("-").isdecimal() and array.data.flat[position] % 1 > 0


def shorten(text: str, limit: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= limit else f"{text[: limit // 2]}...{text[-limit // 2 + 3 :]}"


def some(names: Iterable[object], most: int = 8, longest: int = _LONGEST_TEXT) -> str:
    listed = list(names)
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(shorten(str(name), longest) for name in listed[:most]) + rest
