"""The results of scipy.stats."""

from typing import Any

import numpy as np

from rparity.values.model_table import Labelled, Parts, add_model, attributes, part
from rparity.values.terms import INTERCEPT

_PLAIN_TESTS = (
    *("AlexanderGovern", "Ansari", "Bartlett", "BrunnerMunzel", "Chi2Contingency", "F_oneway", "Fligner"),
    *("Friedmanchisquare", "Kruskal", "Kstest", "Kurtosistest", "Levene", "Mannwhitneyu", "Normaltest"),
    *("Power_divergence", "Ranksums", "Shapiro", "Skewtest", "Ttest_ind", "Wilcoxon", "CramerVonMises"),
    *("PermutationTest", "MonteCarloTest"),
)
_MOST_KERNELS = 20_000


@add_model(*(f"scipy.{name}Result" for name in _PLAIN_TESTS), family="test")
def _test(result: Any) -> Parts:
    return attributes(result, statistic="statistic", p_value="pvalue", df="dof")


@add_model("scipy.TtestResult", family="test")
def _t_test(result: Any) -> Parts:
    return {**_test(result), "df": result.df, "conf.int": list(result.confidence_interval())}


@add_model("scipy.SignificanceResult", family="test")
def _test_or_correlation(result: Any) -> Parts:
    is_correlation = hasattr(result, "correlation")
    return {"estimate": result.statistic, "p.value": result.pvalue} if is_correlation else _test(result)


@add_model("scipy.PearsonRResult", family="test")
def _pearson(result: Any) -> Parts:
    return {
        "estimate": result.statistic,
        "p.value": result.pvalue,
        "conf.int": list(result.confidence_interval()),
    }


@add_model("scipy.BinomTestResult", family="test")
def _binomial(result: Any) -> Parts:
    interval = list(result.proportion_ci())
    return {
        "statistic": result.k,
        "estimate": result.statistic,
        "p.value": result.pvalue,
        "conf.int": interval,
    }


@add_model("scipy.OddsRatioResult", family="test")
def _odds_ratio(result: Any) -> Parts:
    return {"estimate": result.statistic}


@add_model("scipy.TukeyHSDResult", family="test")
def _tukey(result: Any) -> Parts:
    first, second = np.triu_indices(len(result.statistic), 1)
    return {"estimate": result.statistic[second, first], "p.value": result.pvalue[second, first]}


@add_model("scipy.LinregressResult", family="fit")
def _line(result: Any) -> Parts:
    terms = (INTERCEPT, "slope")
    return {
        "coefficients": Labelled([result.intercept, result.slope], terms),
        "std.error": Labelled([result.intercept_stderr, result.stderr], terms),
        "r.squared": result.rvalue**2,
        "f.p.value": result.pvalue,
    }


def smooth_curve(heights: Any) -> object:
    return part(heights, 5e-3, "density() bins the data on a grid")


@add_model("scipy.gaussian_kde", family="density")
def _density(kde: Any) -> Parts | None:
    """It holds no curve, so it is evaluated on the grid that R would choose."""
    if kde.d > 1:
        return None
    width = np.sqrt(kde.covariance.item())
    grid = np.linspace(kde.dataset.min() - 3 * width, kde.dataset.max() + 3 * width, 512)
    return {"bw": width, "x": grid, "y": smooth_curve(kde(grid)) if kde.n <= _MOST_KERNELS else None}
