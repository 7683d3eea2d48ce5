"""The fields of delimited text, and the columns that R's `type.convert` makes of them."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rexact.data.factors import factor
from rexact.errors import RexactError
from rexact.kernels.arrays import Ints
from rexact.kernels.text import fields, numbers
from rexact.kernels.text.fields import Bytes, Fields
from rexact.kernels.text.numbers import BLANK, DOUBLE, INTEGER, MISSING, OTHER

_STRINGS: Any = pd.Index(["text"]).dtype  # whatever this pandas holds strings in
_TRUTHS = {"T": True, "TRUE": True, "F": False, "FALSE": False}
_RARE_NUMBER = re.compile(
    r"\s*[-+]?(nan|inf|infinity|0x[0-9a-f]+\.?[0-9a-f]*(p[-+]?\d{1,3})?)\s*", re.IGNORECASE
)


class Cells:
    def __init__(
        self,
        text: str,
        skipped: int,
        sep: str,
        quote: str,
        dec: str,
        markers: Sequence[str],
        stripped_rows: int,
    ) -> None:
        for name, value in (("sep", sep), ("dec", dec), *(("quote", each) for each in quote)):
            if len(value.encode()) != 1 or value in "\n\0":
                raise RexactError(f"{name} must be one ASCII character, not {value!r}.")
        # An added last row gives the empty field that fills up short rows.
        source, is_quote = _bytes(text, f"\n{sep}\n"), np.zeros(256, bool)
        is_quote[_bytes(quote)] = True
        lines = np.count_nonzero(source == ord("\n")) + 1
        room = lines + np.count_nonzero(source == ord(sep))
        found = Fields(np.empty_like(source), *(np.empty(size, np.int64) for size in (room, lines, lines)))
        rows, unclosed = fields.split(source, ord(sep), is_quote, stripped_rows, found)
        if unclosed >= 0:
            raise RexactError(
                f"The quote in line {skipped + unclosed + 1} is never closed. To keep it, pass quote=''."
            )
        if rows == 1:
            raise RexactError("The file has no rows.")
        self._text, self._starts, self._firsts = found.text, found.starts, found.row_starts[:rows]
        self._lines, self.widths = found.lines[:rows] + skipped + 1, np.diff(self._firsts)
        self._kinds, self._values = np.empty(self._firsts[-1] + 1, np.uint8), np.empty(self._firsts[-1] + 1)
        numbers.read_numbers(self._text, self._starts, ord(dec), self._kinds, self._values)
        for marker in markers:
            numbers.mark_missing(self._text, self._starts, _bytes(str(marker)), self._kinds, self._values)

    def check_widths(self, rows: Ints, width: int) -> None:
        """R would make a row of its own of the surplus, unless that is one empty field."""
        long = rows[self.widths[rows] > width]
        ends = self._firsts[long + 1]
        is_harmless = (self.widths[long] == width + 1) & (self._starts[ends] - self._starts[ends - 1] == 1)
        if not is_harmless.all():
            row = long[is_harmless.argmin()]
            raise RexactError(
                f"Line {self._lines[row]} has {self.widths[row]} fields, but there are {width} columns. "
                "Check its quotes, sep, and skip for lines above the header."
            )

    def row(self, row: int) -> list[str]:
        texts, codes = self._texts(np.arange(self._firsts[row], self._firsts[row + 1]))
        return [texts[code] for code in codes]

    def fields_of(self, rows: Ints, width: int) -> Ints:
        """A row of field numbers for each column."""
        positions = np.arange(width)[:, None]
        return np.where(self.widths[rows] > positions, self._firsts[rows] + positions, self._firsts[-1])

    def strings(self, chosen: Ints, as_factor: bool = False) -> Any:
        present = self._kinds[chosen] != MISSING
        texts, found = self._texts(chosen[present])
        codes = np.full(len(chosen), -1)
        codes[present] = found
        distinct = factor(texts) if as_factor else pd.array(np.array(texts, object), _STRINGS)
        return distinct.take(codes, allow_fill=True)

    def column(self, chosen: Ints, strings_as_factors: bool) -> Any:
        """Logicals, integers, doubles or strings: the first that fits every field."""
        kinds, values = self._kinds[chosen], self._values[chosen]
        widest, gaps = kinds.max(initial=BLANK), kinds <= BLANK
        if widest in (INTEGER, DOUBLE):
            return values if widest == DOUBLE or gaps.any() else values.astype(np.int64)
        is_other = kinds == OTHER
        others = chosen[is_other]
        # One field usually shows that the column holds strings.
        if all(text in _TRUTHS or _RARE_NUMBER.fullmatch(text) for text in self._texts(others[:1])[0]):
            texts, codes = self._texts(others)
            if (is_other | gaps).all() and _TRUTHS.keys() >= set(texts):
                truths = np.zeros(len(chosen), bool)
                truths[is_other] = np.array([_TRUTHS[text] for text in texts], bool)[codes]
                return pd.arrays.BooleanArray(truths, gaps) if gaps.any() else truths
            if all(map(_RARE_NUMBER.fullmatch, texts)):
                values[is_other] = np.array(list(map(float.fromhex, texts)))[codes]
                return values
        return self.strings(chosen, strings_as_factors)

    def _texts(self, chosen: Ints) -> tuple[list[str], Ints]:
        """The distinct texts, and each field's place among them."""
        codes = np.empty(len(chosen), np.int64)
        joined = fields.distinct(self._text, self._starts, chosen, codes)
        return joined.tobytes().decode().split("\0")[:-1], codes


def _bytes(*texts: str) -> Bytes:
    return np.concatenate([np.frombuffer(text.encode(), np.uint8) for text in texts])
