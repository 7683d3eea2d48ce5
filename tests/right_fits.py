"""Right ports of iterative fits, on random data. `python tests/right_fits.py 200` prints their worst gaps."""

import sys
import warnings
from collections import defaultdict

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, stats
from sklearn import linear_model, svm
from statsmodels.stats.power import TTestIndPower

from oracle import r
from r_values import r_value
from rparity.compare.address import Address
from rparity.compare.comparison import compare
from rparity.rules import Rule
from rparity.values.from_python import from_python

FAMILIES, LINKS = sm.families, sm.families.links


def data(seed):
    """Also assigned to `d` in R."""
    rng = np.random.default_rng(seed)
    n = int(rng.choice([60, 200, 1000]))
    x, z, noise = rng.normal(size=(3, n))
    eta = rng.normal(0, 0.4) + rng.normal(0, 0.5) * x + 0.3 * z
    d = pd.DataFrame({"x": x, "z": z, "g": np.resize(["a", "b", "c"], n), "y": eta + noise})
    d["hit"] = (rng.logistic(size=n) < eta) * 1.0
    d["count"] = rng.poisson(np.exp(eta + 1) * rng.gamma(2, 0.5, n)) * 1.0
    d["size"] = rng.gamma(5, np.exp(eta / 4) / 5)
    d["curve"] = 3 * np.exp(0.5 * x) + noise / 2
    d["series"] = 10 + np.convolve(noise, 0.6 ** np.arange(20))[:n]
    r('assign("d", d, globalenv()); NULL', d=d)
    return d


def glm(response, r_family, family):
    code = f"summary(glm({response} ~ x + z, {r_family}, d))"
    return code, lambda d: smf.glm(f"{response} ~ x + z", d, family=family).fit(use_t=response == "size")


def kde(d):
    fit = sm.nonparametric.KDEUnivariate(d.y)
    return fit.fit(bw=0.3)


FITS = {
    "glm, logit": glm("hit", "binomial", FAMILIES.Binomial()),
    "glm, Poisson": glm("count", "poisson", FAMILIES.Poisson()),
    "glm, Gamma": glm("size", "Gamma", FAMILIES.Gamma()),
    "glm, probit": glm("hit", "binomial('probit')", FAMILIES.Binomial(LINKS.Probit())),
    "glm, cloglog": glm("hit", "binomial('cloglog')", FAMILIES.Binomial(LINKS.CLogLog())),
    "glm, Gamma with log": glm("size", "Gamma('log')", FAMILIES.Gamma(LINKS.Log())),
    "Logit": ("summary(glm(hit ~ x + z, binomial, d))", lambda d: smf.logit("hit ~ x + z", d).fit(disp=0)),
    "LogisticRegression": (
        "glm(hit ~ x + z, binomial, d)",
        lambda d: linear_model.LogisticRegression(C=np.inf).fit(d[["x", "z"]], d.hit),
    ),
    "glm.nb": (
        "MASS::glm.nb(count ~ x + z, d)",
        lambda d: smf.negativebinomial("count ~ x + z", d).fit(disp=0),
    ),
    "nls": (
        "summary(nls(curve ~ a * exp(b * x), d, list(a = 1, b = 1)))",
        lambda d: optimize.curve_fit(lambda x, a, b: a * np.exp(b * x), d.x, d.curve),
    ),
    "coxph": (
        "survival::coxph(survival::Surv(size, hit) ~ x + z, d)",
        lambda d: sm.PHReg(d["size"], d[["x", "z"]], d.hit, ties="efron").fit(),
    ),
    "arima": (
        "arima(d$series, c(1, 0, 0))",
        lambda d: sm.tsa.ARIMA(d.series, order=(1, 0, 0)).fit(cov_type="approx"),
    ),
    "arima, with MA": (
        "arima(d$series, c(1, 0, 1))",
        lambda d: sm.tsa.ARIMA(d.series, order=(1, 0, 1)).fit(cov_type="approx"),
    ),
    "density": ("density(d$y, 0.3)", kde),
    "gaussian_kde": ("density(d$y, 0.3)", lambda d: stats.gaussian_kde(d.y, 0.3 / d.y.std())),
    "SVC": (
        "e1071::svm(factor(hit) ~ x + z + y, d[1:60, ], scale = FALSE, gamma = 1)",
        lambda d: svm.SVC(gamma=1).fit(d[["x", "z", "y"]][:60], d.hit[:60]),
    ),
    "shapiro.test": ("shapiro.test(d$size)", lambda d: stats.shapiro(d["size"])),
    "fisher.test": (
        "fisher.test(table(d$x > 0, d$hit))",
        lambda d: {
            "p.value": stats.fisher_exact(table := pd.crosstab(d.x > 0, d.hit)).pvalue,
            "estimate": stats.contingency.odds_ratio(table).statistic,
        },
    ),
    "power.t.test": (
        "power.t.test(delta = d$size[1] / 3, power = 0.8, strict = TRUE)",
        lambda d: TTestIndPower().solve_power(d["size"][0] / 3, alpha=0.05, power=0.8),
    ),
    "TukeyHSD": ("TukeyHSD(aov(y ~ g, d))", lambda d: sm.stats.multicomp.pairwise_tukeyhsd(d.y, d.g)),
}


def comparison_of(name, d):
    code, port = FITS[name]
    with warnings.catch_warnings(action="ignore"):
        return compare(r_value(code), from_python(port(d)), Rule(), Address("fit", "fit"))


def print_gaps(seeds, names):
    worst, failures = defaultdict(float), defaultdict(int)
    for seed in range(seeds):
        d = data(seed)
        for name in names:
            comparison = comparison_of(name, d)
            failures[name] += not comparison.agrees
            for pair in comparison.value_pairs:
                ours, theirs, part = pair.r.data.ravel(), pair.python.data.ravel(), pair.part
                size = np.maximum(np.abs(ours), 0 if part.scale is None else part.scale)
                key = name, part.name, part.rtol
                worst[key] = max(worst[key], (np.abs(ours - theirs) / np.maximum(size, 1e-300)).max())
    for name in names:
        gaps = (
            f"{part} {gap:.1g}/{rtol}"
            for (fit, part, rtol), gap in worst.items()
            if fit == name and gap > 1e-10
        )
        print(f"{name}: {failures[name]} of {seeds} refused;", ", ".join(gaps))


if __name__ == "__main__":
    print_gaps(int(sys.argv[1]), sys.argv[2:] or list(FITS))
