"""The results of statsmodels. Its tables are DataFrames, which compare/model_tables.py reads."""

import re
from typing import Any

import numpy as np

from rparity.values.libraries.scipy import smooth_curve
from rparity.values.model import Opaque
from rparity.values.model_table import Labelled, Parts, add_model, attributes, part

_LAG = re.compile(r"(ar|ma)(\.S)?\.L(\d+)")
_OBSERVED_INFORMATION = Opaque(
    "from the observed information, and R's from the expected. "
    "For R's errors, fit GLM with family=Binomial(links.Probit())",
    refused=True,
)


def _is(thing: object, *classes: str) -> bool:
    return any(base.__name__ in classes for base in type(thing).__mro__)


@add_model("statsmodels.ResultsWrapper", "statsmodels.Results", family="fit")
def _fit(fit: Any) -> Parts:
    model = fit.model
    by_term = attributes(fit, coefficients="params", std_error="bse", t_value="tvalues", p_values="pvalues")
    if "std.error" in by_term and np.ndim(fit.params) == 1:  # at 95%, as its summary shows them
        by_term["conf.low"], by_term["conf.high"] = np.asarray(fit.conf_int()).T
    terms = list(getattr(fit, "param_names", None) or model.exog_names or ())
    whole = attributes(fit, df_residual="df_resid")
    kept = slice(None)
    if _is(model, "RegressionModel") and not _is(model, "QuantReg") and hasattr(fit, "ssr"):
        whole |= attributes(fit, r_squared="rsquared", adj_r_squared="rsquared_adj", deviance="ssr")
        whole |= attributes(fit, fstatistic="fvalue", f_p_value="f_pvalue") | {"sigma": np.sqrt(fit.scale)}
    elif _is(model, "GLM"):
        whole |= attributes(fit, deviance="deviance")
        # Its null model always has an intercept, and R's only if the fit has.
        whole |= attributes(fit, null_deviance="null_deviance") if model.k_constant else {}
        # Where there is a dispersion to estimate, R counts it in the AIC and statsmodels does not.
        whole |= attributes(fit, aic="aic") if _is(model.family, "Binomial", "Poisson") else {}
        whole |= {"theta": 1 / model.family.alpha} if _is(model.family, "NegativeBinomial") else {}
    elif _is(model, "BinaryModel"):
        whole |= {"deviance": -2 * fit.llf, "aic": fit.aic}
    elif _is(model, "CountModel"):
        whole |= {"aic": fit.aic}
        if terms[-1:] == ["alpha"]:
            kept, whole["theta"] = slice(-1), 1 / np.asarray(fit.params)[-1]
    elif _is(model, "SARIMAX") and terms[-1:] == ["sigma2"]:
        kept, terms = slice(-1), [_lag(term, model.seasonal_periods) for term in terms]
        whole = {"sigma2": np.asarray(fit.params)[-1], "loglik": fit.llf, "aic": fit.aic}
    parts = {name: Labelled(np.asarray(each)[kept], terms[kept]) for name, each in by_term.items()} | whole
    if _is(model, "Probit"):
        parts = {name: each for name, each in parts.items() if name not in ("t.value", "p.values")}
        parts["std.error"] = _OBSERVED_INFORMATION
    if _is(model, "NegativeBinomial"):
        reason = "statsmodels stops BFGS at a gradient of 1e-5"
        parts |= {
            name: part(parts[name], 1e-3, reason) for name in ("coefficients", "theta") if name in parts
        }
    return parts


def _lag(term: str, period: int) -> str:
    """R calls "ar.L1" ar1, and "ma.S.L12" sma1."""
    if (found := _LAG.fullmatch(term)) is None:
        return term
    return f"s{found[1]}{int(found[3]) // period}" if found[2] else found[1] + found[3]


@add_model(
    *(f"statsmodels.{name}" for name in ("_Bunch", "Holder", "LimitedIterationMixin", "ContrastResults")),
    family="test",
)
def _test(result: Any) -> Parts | None:
    parts = attributes(result, statistic="statistic", p_value="pvalue")
    return {name: np.ravel(each) for name, each in parts.items()} if len(parts) == 2 else None


@add_model("statsmodels.TukeyHSDResults", family="test")
def _tukey(result: Any) -> Parts:
    return {"estimate": result.meandiffs, "p.value": result.pvalues, "conf.int": result.confint}


@add_model("statsmodels.SurvfuncRight", family="survival")
def _survival(curve: Any) -> Parts:
    steps = attributes(curve, time="surv_times", surv="surv_prob", n_risk="n_risk", n_event="n_events")
    events = curve.n_events.sum()
    totals = {"events": events, "mean.event.time": curve.surv_times @ curve.n_events / events}
    return steps | totals | attributes(curve, std_err="surv_prob_se")


@add_model("statsmodels.DecomposeResult", family="decomposition")
def _decomposition(result: Any) -> Parts:
    return attributes(result, seasonal="seasonal", trend="trend", remainder="resid")


@add_model("statsmodels.KDEUnivariate", family="density")
def _density(kde: Any) -> Parts | None:
    """Only for the Gaussian kernel is its bandwidth a standard deviation, as R's always is."""
    is_gaussian = _is(getattr(kde, "kernel", None), "Gaussian")
    return {"bw": kde.bw, "x": kde.support, "y": smooth_curve(kde.density)} if is_gaussian else None
