"""Decimal numbers as R reads them, which is not always the nearest double."""

import math
from typing import Any

import numpy as np

from rexact.kernels.arrays import Doubles, Ints
from rexact.kernels.extended import add, divide, multiply, narrow, widen
from rexact.kernels.jit import inlined, kernel
from rexact.kernels.text.fields import Bytes, is_space

MISSING, BLANK, INTEGER, DOUBLE, OTHER = range(5)
_ZERO, _PLUS, _MINUS, _SMALL_E, _CAPITAL_E = b"0+-eE"
_EXACT_DIGITS = 18  # these fit an integer, and a long double


@inlined
def _at(text: Bytes, place: int) -> int:
    return int(np.int64(text[np.uint64(place)]))


@inlined
def _is_digit(byte: int) -> bool:
    return _ZERO <= byte <= _ZERO + 9


@inlined
def _widened(whole: int) -> Any:
    """In two parts, each of which a double holds exactly."""
    return add(widen(float(whole - (whole & 1023))), widen(float(whole & 1023)))


@inlined
def _scaled(digits: Any, count: int, exponent: int) -> float:
    """R builds the power of ten by squaring, in long double, and so rounds twice or more."""
    if exponent + count < -300:
        for _ in range(count):
            digits = divide(digits, widen(10.0))
        exponent += count
    power, square, remaining = widen(1.0), widen(10.0), abs(exponent)
    while remaining:
        if remaining & 1:
            power = multiply(power, square)
        square, remaining = multiply(square, square), remaining >> 1
    value: float = narrow(divide(digits, power) if exponent < 0 else multiply(digits, power))
    return 0.0 if math.isnan(value) else value


@inlined
def _number_at(text: Bytes, place: int, point: int) -> tuple[int, float]:
    while is_space(_at(text, place)):
        place += 1
    if _at(text, place) == 0:
        return BLANK, math.nan
    sign = -1.0 if _at(text, place) == _MINUS else 1.0
    place += _at(text, place) == _MINUS or _at(text, place) == _PLUS
    whole = count = exponent = 0
    digits, kind = widen(0.0), INTEGER
    while _is_digit(_at(text, place)) or (_at(text, place) == point and kind == INTEGER):
        if _at(text, place) == point:
            kind = DOUBLE
        else:
            if count < _EXACT_DIGITS:
                whole = 10 * whole + _at(text, place) - _ZERO
            else:
                digits = _widened(whole) if count == _EXACT_DIGITS else digits
                digits = add(multiply(digits, widen(10.0)), widen(float(_at(text, place) - _ZERO)))
            count, exponent = count + 1, exponent - (kind == DOUBLE)
        place += 1
    if _at(text, place) == _SMALL_E or _at(text, place) == _CAPITAL_E:
        direction, power, kind = -1 if _at(text, place + 1) == _MINUS else 1, 0, OTHER
        place += 1 + (_at(text, place + 1) == _MINUS or _at(text, place + 1) == _PLUS)
        while _is_digit(_at(text, place)):
            power, kind, place = min(10 * power + _at(text, place) - _ZERO, 99999), DOUBLE, place + 1
        exponent += direction * power
    while is_space(_at(text, place)):
        kind, place = max(kind, DOUBLE), place + 1
    if _at(text, place) != 0 or count == 0 or kind == OTHER:
        return OTHER, math.nan
    value = _scaled(_widened(whole) if count <= _EXACT_DIGITS else digits, count, exponent)
    return DOUBLE if value >= 2**31 else kind, sign * value


@kernel
def read_numbers(text: Bytes, starts: Ints, point: int, kinds: Bytes, values: Doubles) -> None:
    for field in range(len(values)):
        kinds[field], values[field] = _number_at(text, starts[field], point)


@kernel
def mark_missing(text: Bytes, starts: Ints, marker: Bytes, kinds: Bytes, values: Doubles) -> None:
    for field in range(len(values)):
        if starts[field + 1] - starts[field] == len(marker) + 1:
            matched = 0
            while matched < len(marker) and text[starts[field] + matched] == marker[matched]:
                matched += 1
            if matched == len(marker):
                kinds[field], values[field] = MISSING, math.nan
