"""Model-written ports of five R functions, with the 24 bugs of their first attempts mended.

The variable BUGS lists the bugs to put back.
"""

import os

import numpy as np
import pandas as pd

BUGS = set(os.environ.get("BUGS", "").split())


def p_adjust(p, method="holm", n=None):
    p = np.asarray(p, float)
    out = np.full(p.shape, np.nan)
    present = ~np.isnan(p)
    m = present.sum()
    n = m if n is None else n
    if n < m and "small_n" not in BUGS:
        raise ValueError("n is less than the number of p-values")
    if (n <= 1 or method == "none") and "lone_p" not in BUGS:
        return p
    order = np.argsort(p[present], kind="stable")
    s, i = p[present][order], np.arange(1, m + 1)
    if method == "hommel":
        adjusted = _hommel(s if "hommel_n" in BUGS else np.r_[s, np.ones(max(0, int(n) - m))])[:m]
    elif method == "holm":
        adjusted = np.maximum.accumulate((n - i + 1) * s)
    elif method in ("bonferroni", "none"):
        adjusted = s if method == "none" else n * s
    else:
        harmonic = np.sum(1 / np.arange(1, n + 1))
        factor = {"hochberg": n - i + 1, "BH": n / i, "fdr": n / i, "BY": harmonic * n / i}[method]
        adjusted = np.minimum.accumulate((factor * s)[::-1])[::-1]
    out[np.flatnonzero(present)[order]] = np.minimum(adjusted, 1)
    return out


def _hommel(s):
    adjusted = s.copy()
    for k in range(len(s), 1, -1):
        least = np.min(k * s[-k:] / np.arange(1, k + 1))
        adjusted[-k:] = np.maximum(adjusted[-k:], least)
        adjusted[:-k] = np.maximum(adjusted[:-k], np.minimum(k * s[:-k], least))
    return adjusted


# Hyndman and Fan's offset m, for each type.
_OFFSETS = {1: (0, 0), 2: (0, 0), 3: (-0.5, 0), 4: (0, 0), 5: (0.5, 0), 6: (0, 1), 7: (1, -1)}
_OFFSETS |= {8: (1 / 3, 1 / 3), 9: (3 / 8, 1 / 4)}


def quantile(x, probs=(0, 0.25, 0.5, 0.75, 1), na_rm=False, names=True, type=7):
    if isinstance(x, pd.Categorical) and "factor" not in BUGS:
        raise TypeError("factors are not allowed")
    x, probs = np.sort(np.asarray(x, float), None), np.atleast_1d(np.asarray(probs, float))
    if np.isnan(x).any() and not na_rm:
        raise ValueError("missing values are not allowed unless na_rm is True")
    x, slack = x[~np.isnan(x)], 0 if "probs_rounding" in BUGS else 2e-14
    if ((probs < -slack) | (probs > 1 + slack)).any() or ("na_probs" in BUGS and np.isnan(probs).any()):
        raise ValueError("probs must lie in [0, 1]")
    probs = probs.clip(0, 1)
    has_data = len(x) or "empty_x" in BUGS
    found = np.array([_quantile(x, p, type) if has_data and p == p else np.nan for p in probs])
    labels = [f"{100 * p:.{6 if 'digits' in BUGS else 7}g}%" if p == p else "" for p in probs]
    return pd.Series(found, index=labels) if names and len(probs) else found


def _quantile(x, p, type):
    position = len(x) * p + _OFFSETS[type][0] + _OFFSETS[type][1] * p
    fuzz = 0 if "fuzz" in BUGS else 4 * np.finfo(float).eps * max(1, position)
    j = int(np.floor(position + fuzz))
    g = position - j if position - j > fuzz else 0
    weight = {1: float(g > 0), 2: 1 if g > 0 else 0.5, 3: float(g > 0 or j % 2 == 1)}.get(type, g)
    low, high = (x[min(max(at, 1), len(x)) - 1] for at in (j, j + 1))
    if "zero_times_inf" not in BUGS and (weight in (0, 1) or low == high):
        return high if weight == 1 else low
    return (1 - weight) * low + weight * high


def rollmean(x, k, fill=None, align="center"):
    x, k = np.asarray(x, float), k if "double_k" in BUGS else int(k)
    if k < 0 and "negative_k" not in BUGS:
        raise ValueError("k is negative")
    if k < 0 or "na_spoils" in BUGS:
        sums = np.cumsum(np.r_[0, x])
        means = (sums[k:] - sums[:-k]) / k
    else:
        means = np.array([x[start : start + k].mean() for start in range(len(x) - k + 1)])
    if fill is None:
        return means
    left = {"left": 0, "center": k // 2 if "even_k" in BUGS else (k - 1) // 2, "right": k - 1}[align]
    before, _, after = [fill] * 3 if "three_fills" in BUGS else np.resize(fill, 3)
    padded = np.r_[np.full(left, before), means, np.full(k - 1 - left, after)]
    return padded if "long_k" in BUGS else padded[: len(x)]


def _independent_columns(X):
    kept = []
    for column in range(X.shape[1]):
        rest = X[:, column] - X[:, kept] @ np.linalg.lstsq(X[:, kept], X[:, column])[0]
        if np.linalg.norm(rest) > 1e-7 * np.linalg.norm(X[:, column]):
            kept.append(column)
    return kept


def vcov_hc(X, y, type="HC3"):
    X, y = np.asarray(X, float), np.asarray(y, float)
    if X.ndim == 1 and "vcov_vector" not in BUGS:
        X = X[:, None]
    _, k = X.shape
    if "na_rows" not in BUGS:
        complete = ~np.isnan(X).any(axis=1) & ~np.isnan(y)
        X, y = X[complete], y[complete]
    if (np.isinf(X).any() or np.isinf(y).any()) and "inf_accepted" not in BUGS:
        raise ValueError("the data must be finite")
    if "aliased" not in BUGS and np.isfinite(X).all():
        X = X[:, _independent_columns(X)]
    n, k = X.shape
    q, r = np.linalg.qr(X)
    e, h = y - q @ (q.T @ y), (q * q).sum(axis=1)
    power = {
        **dict.fromkeys(("const", "HC", "HC0", "HC1"), 0),
        "HC2": 1,
        "HC3": 2,
        "HC4": np.minimum(4, n * h / k),
        "HC4m": np.minimum(1, n * h / k) + np.minimum(1.5, n * h / k),
        "HC5": np.minimum(n * h / k, max(4, 0.7 * n * h.max() / k)) / 2,
    }[type]
    omega = (np.mean(e**2) if type == "const" else e**2) / (1 - h) ** power
    half = np.linalg.solve(r, q.T)
    return (half * omega) @ half.T * (np.float64(n) / (n - k) if type in ("const", "HC1") else 1)


def _weighted_fit(X, y, weights):
    root = np.sqrt(weights)
    coefficients = np.linalg.lstsq(X * root[:, None], y * root)[0]
    return coefficients, y - X @ coefficients


def rlm(X, y, k=1.345, maxit=20, acc=1e-4):
    X, y = np.asarray(X, float), np.asarray(y, float)
    if X.ndim == 1 and "rlm_vector" not in BUGS:
        X = X[:, None]
    if not (np.isfinite(X).all() and np.isfinite(y).all()):
        raise ValueError("the data must be finite")
    if "singular" not in BUGS and X.ndim == 2 and len(_independent_columns(X)) < X.shape[1]:
        raise ValueError("X is singular")
    coefficients, residuals = _weighted_fit(X, y, np.ones(len(y)))
    for iteration in range(int(maxit)):
        if iteration < 3 or "frozen_scale" not in BUGS:
            scale = np.median(np.abs(residuals)) / 0.6745
        if scale == 0 and "zero_scale" not in BUGS:
            break
        before = residuals
        coefficients, residuals = _weighted_fit(X, y, np.minimum(1, k / np.abs(residuals / scale)))
        if np.sqrt(np.sum((before - residuals) ** 2) / max(1e-20, np.sum(before**2))) <= acc:
            break
    return coefficients
