"""UTF-8 text split into fields, by the rules of R's `scan`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rexact.kernels.arrays import Flags, Ints
from rexact.kernels.jit import inlined, kernel

Bytes = NDArray[np.uint8]
_NEWLINE, _SPACE, _TAB = b"\n \t"


class Fields(NamedTuple):
    text: Bytes
    """The fields without their quotes, each followed by a zero."""
    starts: Ints
    """Of each field in the text, and then of its end."""
    row_starts: Ints
    """The first field of each row, and then the number of fields."""
    lines: Ints
    """The line, from 0, on which each row begins."""


@inlined
def is_space(byte: int) -> bool:
    return byte == _SPACE or _TAB <= byte <= _TAB + 4


@kernel
def split(source: Bytes, separator: int, is_quote: Flags, stripped_rows: int, out: Fields) -> tuple[int, int]:
    """The number of rows that are not blank, and the line of a quote that is never closed, or -1.

    The source ends with a newline. A quote opens anywhere in a field. The first rows lose their outer spaces.
    """
    text, starts, row_starts, lines = out
    size = protected = fields = rows = line = place = 0
    starts[0] = row_starts[0] = lines[0] = 0
    is_special = is_quote.copy()
    is_special[separator] = is_special[_NEWLINE] = True
    while place < len(source):
        byte = source[place]
        place += 1
        if byte in (separator, _NEWLINE):
            while rows < stripped_rows and size > protected and is_space(text[size - 1]):
                size -= 1
            if byte == separator or size > starts[fields] or fields > row_starts[rows]:
                text[size] = 0
                fields += 1
                size = protected = starts[fields] = size + 1
            if byte == _NEWLINE:
                line += 1
                rows += fields > row_starts[rows]
                row_starts[rows], lines[rows] = fields, line
        elif is_quote[byte]:
            opened = line
            while place < len(source) and (source[place] != byte or source[place + 1] == byte):
                line += source[place] == _NEWLINE
                text[size] = source[place]
                size += 1
                place += 1 + (source[place] == byte)
            if place == len(source):
                return rows, opened
            place, protected = place + 1, size
        elif size > starts[fields] or rows >= stripped_rows or not is_space(byte):
            place -= 1
            while not is_special[source[np.uint64(place)]]:
                text[np.uint64(size)] = source[np.uint64(place)]
                size, place = size + 1, place + 1
    return rows, -1


@inlined
def _are_equal(text: Bytes, first: int, second: int) -> bool:
    while text[np.uint64(first)] == text[np.uint64(second)] != 0:
        first, second = first + 1, second + 1
    return bool(text[np.uint64(first)] == text[np.uint64(second)])


@kernel
def distinct(text: Bytes, starts: Ints, chosen: Ints, codes: Ints) -> Bytes:
    """The distinct ones among the chosen fields, each with its zero. `codes` get each field's place there."""
    mask, size = (4 << int(np.log2(len(chosen) + 1))) - 1, 0
    for field in chosen:
        size += starts[field + 1] - starts[field]
    slots, out, size, count = np.zeros(mask + 1, np.int32), np.empty(size, np.uint8), 0, 0
    for i, field in enumerate(chosen):
        slot, word = 0, text[starts[field] : starts[field + 1]]
        for byte in word:
            slot = (slot ^ byte) * 0x100000001B3  # the FNV hash
        slot = (slot ^ (slot >> 32)) & mask
        while slots[slot] and not _are_equal(text, starts[chosen[slots[slot] - 1]], starts[field]):
            slot = (slot + 1) & mask
        if slots[slot]:
            codes[i] = codes[slots[slot] - 1]
        else:
            slots[slot], codes[i], count = i + 1, count, count + 1
            for byte in word:
                out[size] = byte
                size += 1
    return out[:size]
