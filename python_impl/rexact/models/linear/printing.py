"""Coefficients and p-values, rounded and laid out as R's summaries show them."""

import math

import numpy as np

from rexact.kernels.arrays import Doubles
from rexact.models.linear.fit import LinearFit
from rexact.summaries import formatted, table

_DIGITS = 4
_SMALLEST_P = 2.0**-52
_STARS = {0.001: "***", 0.01: "** ", 0.05: "*  ", 0.1: ".  "}
_LEGEND = "---\nSignif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"


def number(value: float, digits: int = _DIGITS) -> str:
    return formatted([float(f"{value:.{digits}g}")], digits)[0]


def zapped(values: Doubles) -> list[str]:
    """Rounded to five digits of the largest, so that rounding errors show as 0."""
    largest = abs(values).max()
    decimals = max(0, round(_DIGITS + 1 - math.log10(largest))) if largest else 0
    return formatted(values.round(decimals), _DIGITS)


def p_values(p: Doubles, digits: int) -> list[str]:
    texts = np.full(len(p), "NA", object)
    for group in (p >= 1e-4, (p >= _SMALLEST_P) & (p < 1e-4)):
        texts[group] = formatted(p[group], digits)
    is_narrow = digits < _DIGITS and max(map(len, texts)) <= 6
    texts[p < _SMALLEST_P] = f"<{'' if is_narrow else ' '}{_SMALLEST_P:.{digits - 2}g}"
    return list(texts)


def coefficient_block(fit: LinearFit) -> str:
    names = fit.coefficients.index
    if not len(names):
        return "No Coefficients"
    numbers = fit.coefficient_table
    values = numbers.to_numpy()
    texts = np.full((len(names), 4), "NA", object)
    kept = fit.coefficients.notna().to_numpy()
    # Estimates and errors share their decimals, of which the smallest needs the most.
    sizes = abs(values[:, :2])
    smallest = sizes[sizes > 0].min(initial=1e300)
    rounded = values[:, :2].round(max(1, _DIGITS - 1 - math.floor(math.log10(smallest))))
    texts[kept, :2] = np.reshape(formatted(rounded.ravel(), _DIGITS), (-1, 2))
    texts[kept, 2] = formatted(values[:, 2].round(_DIGITS - 1), _DIGITS)
    texts[kept, 3] = p_values(values[:, 3], _DIGITS - 1)
    columns = dict(zip(numbers.columns, texts.T, strict=True))
    is_starred = (values[:, 3] < max(_STARS)).any()
    if is_starred:
        columns[""] = np.full(len(names), "   ", object)
        columns[""][kept] = [
            next((s for limit, s in _STARS.items() if p < limit), "   ") for p in values[:, 3]
        ]
    aliased = len(names) - fit.rank
    heading = "Coefficients:" + (f" ({aliased} not defined because of singularities)" if aliased else "")
    return "\n".join([heading, table(columns, list(names)), *([_LEGEND] if is_starred else [])])
