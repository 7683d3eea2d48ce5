"""Holds one side to published numbers."""

import math
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from rparity.rules import Reference
from rparity.values.model import Array, Null, Opaque


def published(text: str) -> Decimal:
    """Keeps the printed digits, trailing zeros included. "23.8%" is 0.238."""
    return Decimal(text.removesuffix("%")).scaleb(-2 if text.endswith("%") else 0)


def misses(reference: Reference, side: str, parts: Iterable[Array | Null | Opaque]) -> list[str]:
    """Matrices and frames are read column by column, as R reads them."""
    arrays = list(parts)
    if not all(
        isinstance(each, Array) and each.kind == "number" and each.data.dtype != complex for each in arrays
    ):
        return [f"{side} has something other than numbers, and the published value is numeric"]
    numeric = [each for each in arrays if isinstance(each, Array)]
    if (count := sum(each.data.size for each in numeric)) != len(reference.texts):
        return [f"{side} has {count:,} numbers, and {len(reference.texts)} are published"]
    numbers = [
        math.nan if gap else number
        for each in numeric
        for number, gap in zip(each.data.ravel("F").tolist(), each.missing.ravel("F"), strict=True)
    ]
    return [
        f"{side} gives {number:.10g}{f' for number {position}' if count > 1 else ''}; published: {text}"
        for position, (number, text) in enumerate(zip(numbers, reference.texts, strict=True), 1)
        if not _matches(number, published(text), reference)
    ]


def _matches(number: float, printed: Decimal, reference: Reference) -> bool:
    if not math.isfinite(number):
        return False
    if reference.rtol is None and reference.atol is None:
        # A double that prints as an exact half may be rounded either way.
        allowed = Fraction(10) ** int(printed.as_tuple().exponent) / 2 + Fraction(math.ulp(number)) / 2
    else:
        allowed = max(Fraction(reference.rtol or 0) * abs(Fraction(printed)), Fraction(reference.atol or 0))
    return abs(Fraction(number) - Fraction(printed)) <= allowed
