"""A fit's p-values must follow from its own statistics, under the distribution that R refers them to.

The tolerance of an iterative fit is wide enough to hide a normal distribution in place of t.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from rparity.compare.address import Address
from rparity.compare.findings import Pair
from rparity.values.model import Data, Model, Part, single_number

# Statistics further apart than this differ anyway, and Simpson's rule would be inexact.
_NEAR = 0.01
# At the default tolerance, this allows the rounding of 1 - cdf.
_LEAST_SCALE = 1e-6


def are_normal(p_values: Data, sizes: Data) -> bool:
    """Whether they are those of z tests, with statistics of these sizes."""
    normal = [math.erfc(size / math.sqrt(2)) for size in sizes.tolist()]
    return bool(np.allclose(normal, p_values, 1e-11, 0, equal_nan=True))


@np.errstate(all="ignore")
def implied_p_values(r: Model, pairs: Mapping[str, Pair], address: Address) -> Iterator[Pair]:
    """`pairs` holds the parts of two fits, each in the order of R's terms."""
    p_values = pairs.get("p.values")
    if p_values is None or not (part := p_values.part) or not part.rtol or not (both := _statistics(pairs)):
        return
    ours, theirs = both
    if any(each.shape != p_values.r.data.shape for each in (*both, p_values.python.data)):
        return
    df = single_number(residual.value) if (residual := r.part("df.residual")) else None
    if are_normal(p_values.r.data, ours):
        df = math.inf
    if not df:
        return
    low, middle, high = (_density(at, df) for at in (ours, (ours + theirs) / 2, theirs))
    implied = p_values.r.data - (theirs - ours) * (low + 4 * middle + high) / 3
    stated = p_values.python.data
    implied = np.where(np.abs(theirs - ours) < _NEAR, implied, stated)
    scale = np.maximum(implied * (1 + ours) ** 2, _LEAST_SCALE)
    if (np.abs(implied - stated) > 1e-12 * scale).any():
        path = f"{address.r}$p.values"
        ours_at_theirs = replace(p_values.r, data=implied)
        yield replace(
            p_values,
            address=Address(f"({path} at Python's statistics)", path),
            r=ours_at_theirs,
            part=Part(part.name, ours_at_theirs, scale=scale),
        )


def _statistics(pairs: Mapping[str, Pair]) -> tuple[Data, Data] | None:
    """The sizes of R's and of Python's."""
    if given := pairs.get("t.value"):
        return np.abs(given.r.data), np.abs(given.python.data)
    if (estimates := pairs.get("coefficients")) and (errors := pairs.get("std.error")):
        return np.abs(estimates.r.data / errors.r.data), np.abs(estimates.python.data / errors.python.data)
    return None


def _density(at: Data, df: float) -> Data:
    if math.isinf(df):
        logarithm = -(at**2 + math.log(2 * math.pi)) / 2
    else:
        constant = math.lgamma((df + 1) / 2) - math.lgamma(df / 2) - math.log(df * math.pi) / 2
        logarithm = constant - (df + 1) / 2 * np.log1p(at**2 / df)
    density: Data = np.exp(logarithm)
    return density
