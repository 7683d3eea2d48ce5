"""Hints for the conventions that no argument mends, and for shapes."""

import re

import numpy as np

from rparity.compare.containers import stacked
from rparity.explain.evidence import Evidence, is_real, reals
from rparity.values.model import Array, Model, plain

_MAD_RATIO = 1 / (0.6744897501960817 * 1.4826)


def information_criterion(evidence: Evidence) -> str | None:
    if evidence.numbers is None or not re.search(r"\b[AB]IC\(", evidence.source):
        return None
    r, python = evidence.numbers
    penalties = [2, *(np.log(size) for size in evidence.sample_sizes if size > 1)]
    if any(np.allclose(r - python, penalty, rtol=1e-6, atol=0) for penalty in penalties):
        return (
            "Python's is lower by the penalty for one parameter. R counts the residual variance as one, and "
            "statsmodels does not: use fit.info_criteria(..., dk_params=1)."
        )
    return None


def profile_intervals(evidence: Evidence) -> str | None:
    """Wald intervals lie evenly around R's own coefficients, and R's do not."""
    if evidence.numbers is None or "confint(" not in evidence.source:
        return None
    r, python = stacked(evidence.r), [each.python for each in evidence.comparison.value_pairs]
    if r is None or not is_real(r) or r.data.size % 2:
        return None
    bounds = np.column_stack([reals(each) for each in python]).reshape(-1, 2)
    parts = (model.part("coefficients") for model in evidence.inputs.values() if isinstance(model, Model))
    for estimates in (reals(part.value) for part in parts if part and isinstance(part.value, Array)):
        are_centred = [
            all(np.isclose(estimates, centre, rtol=1e-5, atol=0).any() for centre in each.mean(axis=1))
            for each in (reals(r).reshape(-1, 2), bounds)
        ]
        if are_centred == [False, True]:
            return "R's confint() profiles the likelihood. These are Wald's, as of confint.default()."
    return None


def mad_constant(evidence: Evidence) -> str | None:
    if evidence.numbers is None or not evidence.numbers[0].all():
        return None
    ratios = evidence.numbers[1] / evidence.numbers[0]
    if np.allclose(ratios, _MAD_RATIO, rtol=1e-11, atol=0):
        return (
            "mad() multiplies by the rounded 1.4826, and Python by 1.482602218. Multiply by 1.4826 yourself."
        )
    if np.allclose(ratios, 1 / 1.4826, rtol=1e-11, atol=0):
        return "Python / R = 1 / 1.4826, the constant that mad() multiplies by."
    return None


def sample_odds_ratio(evidence: Evidence) -> str | None:
    if evidence.numbers is None or len(evidence.numbers[1]) != 1 or "fisher.test(" not in evidence.source:
        return None
    for cells in evidence.input_vectors().values():
        if len(cells) == 4 and np.isclose(
            cells[0] * cells[3] / (cells[1] * cells[2]), evidence.numbers[1][0], rtol=1e-12
        ):
            return (
                "fisher.test() gives the conditional maximum-likelihood odds ratio, and this is the "
                "sample's. "
                "Use scipy.stats.contingency.odds_ratio()."
            )
    return None


def single_precision(evidence: Evidence) -> str | None:
    if evidence.numbers is None or not 0 < evidence.comparison.largest < 1e-5:
        return None
    r, python = evidence.numbers
    if (
        (python.astype(np.float32) == python).all()
        and (r.astype(np.float32) != r).any()
        and (python % 1).any()
    ):
        return "Python's numbers have single precision (float32). Convert with astype(float) first."
    return None


def factor_codes(evidence: Evidence) -> str | None:
    factors = [(each.r, each.python) for each in evidence.comparison.value_pairs if each.r.levels]
    if isinstance(evidence.r, Array) and isinstance(evidence.python, Array) and evidence.r.levels:
        factors.append((evidence.r, evidence.python))
    for r, python in factors:
        texts = [str(each).removesuffix(".0") for each in python.data.ravel()[~python.gaps.ravel()].tolist()]
        positions = {level: at for at, level in enumerate(r.levels or ())}
        labels = r.data.ravel()[~r.gaps.ravel()].tolist()
        for base in (0, 1):
            if (
                len(set(labels)) > 1
                and texts != labels
                and texts == [str(positions.get(each, -9) + base) for each in labels]
            ):
                return f"Python has the factor's codes, counted from {base}, where R has its labels."
    return None


def shape(evidence: Evidence) -> str | None:
    r, python = evidence.r, stacked(evidence.python)
    if (
        not isinstance(r, Array)
        or python is None
        or r.data.shape == python.data.shape
        or r.kind != python.kind
    ):
        return None

    def agree(ours: Array, theirs: Array) -> bool:
        bare = (plain(each.kind, each.data, each.missing, unit=each.unit) for each in (ours, theirs))
        return ours.data.size > 1 and evidence.agree(*bare)

    for names, short, long in ((("Python", "R"), python, r), (("R", "Python"), r, python)):
        if short.data.ndim == 1 and long.data.ndim == 2 and long.data.shape == long.data.shape[::-1]:
            upper = np.triu_indices(len(long.data), 1)
            if agree(short, plain(long.kind, long.data.T[upper], long.missing.T[upper])):
                return f"{names[0]} has a triangle of {names[1]}'s square matrix. squareform() converts them."
        if short.data.shape[1:] != long.data.shape[1:] or (surplus := len(long.data) - len(short.data)) <= 0:
            continue
        for end, rows in (
            ("last", np.arange(len(short.data))),
            ("first", np.arange(surplus, len(long.data))),
        ):
            if agree(short, long.take(rows)):
                what = "element" if short.data.ndim == 1 else "row"
                what = f"{surplus:,} {what}s" if surplus > 1 else what
                lacking = f"{names[0]} lacks the {end} {what}; the rest agree."
                is_range = (names[0], end, surplus) == ("Python", "last", 1)
                return lacking + " seq() includes its end, where arange() and slices do not." * is_range
    return None


def shifted_labels(evidence: Evidence) -> str | None:
    differences = evidence.comparison.differences
    if (
        len(differences) != 1
        or not (pair := differences[0].pair).is_row_labels
        or evidence.comparison.mismatches
    ):
        return None
    ours, theirs = (each.data.ravel().tolist() for each in (pair.r, pair.python))
    if pair.r.kind == "text" and not all(re.match(r"-?\d", each) for each in (*ours, *theirs)):
        return None
    return (
        f"The values agree under other keys: R's begin with {ours[0]}, and Python's with {theirs[0]}."
        if pair.r.kind == "text"
        else "The values agree under other dates."
    )
