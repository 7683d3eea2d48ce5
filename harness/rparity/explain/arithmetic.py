"""Hints for numbers that differ in a regular way."""

import itertools
import math
from dataclasses import replace

import numpy as np

from rparity.explain.evidence import Evidence
from rparity.values.model import Data

_KNOWN_RATIOS = {
    100: "a percentage against a share?",
    math.log(10): "log() against log10()?",
    math.log(2): "log() against log2()?",
    180 / math.pi: "degrees against radians?",
}
# numpy's methods, in the order of R's types 1 to 9.
_QUANTILE_METHODS = (
    *("inverted_cdf", "averaged_inverted_cdf", "closest_observation", "interpolated_inverted_cdf", "hazen"),
    *("weibull", "linear", "median_unbiased", "normal_unbiased"),
)


def _constant(numbers: Data, neutral: float, noise: float) -> float | None:
    """The one number that they all are, if it stands well clear of their own scatter."""
    if not len(numbers):
        return None
    typical = float(np.median(numbers))
    distance = abs(typical - neutral)
    return typical if distance > 1000 * noise and np.ptp(numbers) <= 1e-6 * distance + noise else None


def _ratio(evidence: Evidence) -> float | None:
    if evidence.numbers is None:
        return None
    r, python = evidence.numbers
    sizeable = np.maximum(np.abs(r), np.abs(python)) > 1e-6 * np.abs(r).max(initial=0)
    if not r[sizeable].all():
        return None
    return _constant(python[sizeable] / r[sizeable], neutral=1, noise=1e-13) or None


def _distinct(numbers: Data) -> int:
    return len(np.unique(numbers))


def _are_whole(evidence: Evidence) -> bool:
    return all((side == np.round(side)).all() for side in evidence.numbers or ())


def degrees_of_freedom(evidence: Evidence) -> str | None:
    ratio = _ratio(evidence)
    if ratio is None or ratio <= 0:
        return None
    for power in (2, 1):
        estimate = 1 / (1 - min(ratio, 1 / ratio) ** power)
        n = round(estimate)
        in_sight = n in evidence.sample_sizes and n > 2
        # Unlike its root, a ratio such as 3/4 arises in many ways, so R's value must be a variance.
        least = 2 if evidence.may_come_from(r"\b(sd|var|scale)\b") else 10
        is_telling = (
            (in_sight or least < n < 10_000) if power == 2 else in_sight and _is_variance(evidence, n)
        )
        if abs(estimate - n) < 1e-13 * n * n + (1e-4 if in_sight else 1e-7) and is_telling:
            fraction = f"{n - 1}/{n}" if ratio < 1 else f"{n}/{n - 1}"
            shown, function = (f"sqrt({fraction})", "sd()") if power == 2 else (fraction, "var()")
            remedy = "Pass ddof=1." if ratio < 1 else f"If this is divided by {function}, pass ddof=1."
            return f"Python / R = {shown}: {function} divides by n - 1, numpy by n. {remedy}"
    return None


def residual_degrees_of_freedom(evidence: Evidence) -> str | None:
    """Only a ratio of many digits is telling: 4/5 arises in many ways."""
    ratio = _ratio(evidence)
    if ratio is None or ratio <= 0 or _are_whole(evidence):
        return None
    for power, n in itertools.product((2, 1), sorted(evidence.sample_sizes)):
        lost = n * (1 - min(ratio, 1 / ratio) ** power)
        k = round(lost)
        if 1 < k < min(n / 2, 50) and abs(lost - k) < 1e-11 * n and (power == 2 or n // math.gcd(n, k) > 10):
            fraction = f"{n - k}/{n}" if ratio < 1 else f"{n}/{n - k}"
            shown = f"sqrt({fraction})" if power == 2 else fraction
            return f"Python / R = {shown}: one side divides by n = {n}, and the other by n - {k}."
    return None


def _is_variance(evidence: Evidence, n: int) -> bool:
    r = evidence.numbers[0] if evidence.numbers else np.empty(0)
    samples = [vector[np.isfinite(vector)] for vector in evidence.input_vectors().values()]
    samples = [sample for sample in samples if len(sample) == n]
    return _distinct(r) > 1 or bool(samples and np.isclose(np.cov(samples), r[0], rtol=1e-9, atol=0).any())


def constant_ratio(evidence: Evidence) -> str | None:
    if (ratio := _ratio(evidence)) is None or evidence.numbers is None:
        return None
    for known, question in _KNOWN_RATIOS.items():
        if math.isclose(ratio, known) or math.isclose(1 / ratio, known):
            return f"Python / R = {ratio:.7g}: {question}"
    r = evidence.numbers[0]
    # Any two single numbers have a ratio. It tells something only if it repeats, or is round.
    is_round = not _are_whole(evidence) and any(
        math.isclose(each, round(each)) for each in (ratio, 1 / ratio)
    )
    if _distinct(np.abs(r[r != 0])) > 1:
        return f"Python / R = {ratio:.10g} throughout: a constant factor, such as a unit or a scaling."
    if is_round and 1e-6 < abs(ratio) < 1e6 and abs(ratio - 1) > 0.1:
        return f"Python / R is exactly {ratio:.10g}."
    return None


def constant_offset(evidence: Evidence) -> str | None:
    if evidence.numbers is None or _distinct(evidence.numbers[0]) < 2:
        return None
    r, python = evidence.numbers
    offset = _constant(python - r, neutral=0, noise=1e-14 * np.abs(r).max())
    return None if offset is None else f"Python - R = {offset:.10g} throughout: a constant offset."


def shifted_lookup(evidence: Evidence) -> str | None:
    if evidence.numbers is None:
        return None
    r, python = evidence.numbers
    for name, vector in evidence.input_vectors().items():
        if len(vector) < 3 or _distinct(vector) < len(vector) or np.ptp(np.diff(vector)) == 0:
            continue
        following = dict(zip(vector[:-1].tolist(), vector[1:].tolist(), strict=True))
        if (len(r) > 1 or not _are_whole(evidence)) and list(
            map(following.get, r.tolist())
        ) == python.tolist():
            return f"Python picks the elements of {name} one place after R's: R counts from 1, Python from 0."
    return None


def quantile_type(evidence: Evidence) -> str | None:
    labels = getattr(evidence.r, "labels", (None,))[0]
    if evidence.numbers is None or labels is None or labels.dtype != object:
        return None
    try:
        shares = np.array([float(label.removesuffix("%")) / 100 for label in labels if label.endswith("%")])
        candidates = [
            (method, np.nanquantile(vector, shares, method=method), np.nanquantile(vector, shares))  # type: ignore[call-overload]
            for vector in evidence.input_vectors().values()
            for method in _QUANTILE_METHODS
            if len(shares) == len(evidence.numbers[0]) and np.isfinite(vector).sum() > 1
        ]
    except ValueError:  # labels that end in % and are no quantiles
        return None
    for method, *quantiles in candidates:
        if np.allclose(quantiles, evidence.numbers, rtol=1e-12, atol=0):
            kind = _QUANTILE_METHODS.index(method) + 1
            return (
                f"R's are quantiles of type {kind}, and numpy's default is type 7. Pass method=\"{method}\"."
            )
    return None


def last_digit(evidence: Evidence) -> str | None:
    if evidence.numbers is None:
        return None
    r, python = evidence.numbers
    unequal = r != python
    digits = next(
        (d for d in range(9) if all((np.round(side, d) == side).all() for side in (r, python))), None
    )
    if digits is None or not np.allclose(np.abs(r - python)[unequal], 10.0**-digits, rtol=1e-4, atol=0):
        return None
    halves = ((r + python) / 2)[unequal]
    from_halves = any(
        len(vector) == len(r) and np.allclose(vector[unequal], halves, rtol=1e-12, atol=0)
        for vector in evidence.input_vectors().values()
    )
    if from_halves or (digits > 0 and 1 < unequal.sum() < len(r)):
        return (
            f"Each difference is {10.0**-digits:g}, one unit in the last digit, as when halves are rounded "
            "another way. rexact.round() rounds as R does."
        )
    return None


def _next_power_of_ten(number: float) -> float:
    return float(f"1e{math.floor(math.log10(number)) + 1}")


def near_zero(evidence: Evidence) -> str | None:
    if evidence.numbers is None:
        return None
    r, python = evidence.numbers
    gaps = np.abs(r - python)
    wrong = gaps > evidence.rule.tolerance.rtol * np.abs(r)
    scale = max(1.0, 1e-3 * np.abs(r).max())
    if not wrong.any() or gaps[wrong].max() > 1e-9 * scale or np.abs(r[wrong]).max() > 1e-5 * scale:
        return None
    atol = _next_power_of_ten(gaps[wrong].max())
    if not evidence.agrees_with(tolerance=replace(evidence.rule.tolerance, atol=atol)):
        return None
    if ((python == 0) & (r > 0)).any() and ((r >= 0) & (r <= 1)).all():
        return "If these are tail probabilities, 1 - cdf() has cancelled to 0: use sf()."
    # Small numbers that differ in their leading digits are no noise around a zero.
    is_noise = np.abs(r[wrong]).max() < 1e-12 * scale and (
        np.abs(r).max() > 1e-6 or not (r.all() and python.all())
    )
    return (
        f"The gaps are near zero. If they are rounding noise, --atol {atol:g} would pass."
        if is_noise
        else None
    )


def whole_numbers(evidence: Evidence) -> str | None:
    tolerance = evidence.rule.tolerance
    if tolerance.whole_numbers_exact and evidence.agrees_with(
        tolerance=replace(tolerance, whole_numbers_exact=False)
    ):
        return "Whole numbers must be equal, unless atol is set, or rtol on this value in rparity.toml."
    return None
