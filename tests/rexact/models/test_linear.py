import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rexact as R
from datasets import mixed_frame
from oracle import r

DATA = mixed_frame().assign(twice=lambda data: 2 * data.x, zero=0.0)
NEW = mixed_frame(15, seed=2).assign(twice=np.nan, zero=1.0)


def assert_close(actual, expected):
    assert_allclose(actual, expected, rtol=1e-9)


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ x",
        "y ~ .",
        "y ~ x + 0",
        "y ~ zero + x + twice + m",
        "y ~ a:b",
        "y ~ zero + x * b + o * l + factor(n.obs) + twice + poly(x, 2)",
        "y ~ b + l - 1",
        "log(n.obs) ~ poly(x, 3) * b + o",
        "l ~ x",
        "y ~ I(x * 1e9) + I(m / 1e9)",
    ],
)
def test_everything_that_r_reports(formula):
    expected = r(
        f"""fit <- lm({formula}, data); s <- summary(fit)
        list(coefficients = coef(fit), names = names(coef(fit)), table = coef(s), rows = rownames(coef(s)),
             columns = colnames(coef(s)), residuals = resid(fit), fitted = fitted(fit),
             numbers = c(s$r.squared, s$adj.r.squared, s$sigma, s$fstatistic, AIC(fit), BIC(fit),
                         logLik(fit), deviance(fit), fit$rank, fit$df.residual),
             predicted = predict(fit, new), confint = confint(fit, level = 0.9),
             confidence = predict(fit, new, interval = "confidence"),
             prediction = predict(fit, new, interval = "prediction", level = 0.8))""",
        data=DATA,
        new=NEW,
    )
    fit = pickle.loads(pickle.dumps(R.lm(formula, DATA)))
    table = fit.coefficient_table
    assert list(fit.coefficients.index) == list(expected["names"])
    assert (list(table.index), list(table.columns)) == (list(expected["rows"]), list(expected["columns"]))
    assert_close(fit.coefficients, expected["coefficients"])
    assert_close(table, expected["table"])
    assert_close(fit.residuals, expected["residuals"])
    assert_close(fit.predict(), expected["fitted"])
    numbers = [fit.r_squared, fit.adj_r_squared, fit.sigma, *fit.fstatistic, fit.aic, fit.bic]
    assert_close([*numbers, fit.log_lik, fit.deviance, fit.rank, fit.df_residual], expected["numbers"])
    assert_close(fit.predict(NEW), expected["predicted"])
    assert_close(fit.confint(0.9), expected["confint"])
    assert_close(fit.predict_interval(NEW), expected["confidence"])
    assert_close(fit.predict_interval(NEW, "prediction", 0.8), expected["prediction"])


@pytest.mark.parametrize("gap", [1e-5, 3e-7, 3e-8, 0])
def test_nearly_collinear_columns_are_aliased_where_r_aliases_them(gap):
    data = DATA.assign(near=DATA.x + gap * np.random.default_rng(1).normal(size=len(DATA)))
    expected = r("is.na(coef(lm(y ~ x + near + l, data)))", data=data)
    assert_array_equal(R.lm("y ~ x + near + l", data).coefficients.isna(), expected)


@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ 0", "y ~ x + n.obs + I(x^2) + log(x)"])
def test_models_with_nothing_to_explain_or_nothing_left_over(formula):
    fit = R.lm(formula, DATA[:3])
    expected = r(
        f"f <- lm({formula}, d); s <- summary(f); c(coef(f), s$r.squared, s$adj.r.squared, s$sigma, AIC(f))",
        d=DATA[:3],
    )
    assert_close([*fit.coefficients, fit.r_squared, fit.adj_r_squared, fit.sigma, fit.aic], expected)
    assert len(fit.coefficient_table) == fit.rank


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_columns_whose_squares_do_not_fit_a_double(scale):
    data = DATA.assign(x=DATA.x * scale)
    assert_close(R.lm("y ~ x", data).coefficients, r("coef(lm(y ~ x, data))", data=data))


def test_subset():
    expected = r("coef(lm(y ~ poly(x, 2) + a, data, subset = a != 'r'))", data=DATA)
    assert_close(R.lm("y ~ poly(x, 2) + a", DATA, subset=DATA.a != "r").coefficients, expected)


def test_x_and_y():
    x = DATA[["x", "n.obs"]].to_numpy()
    assert_array_equal(R.lm(x=x, y=DATA.y).predict(x), R.lm("y ~ x + n.obs", DATA).predict(DATA))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: R.lm("y ~ x"), "needs a formula and data, or x and y"),
        (lambda: R.lm("a ~ x", DATA), "numeric response"),
        (lambda: R.lm("log(zero) ~ x", DATA), "infinite values"),
        (lambda: R.lm("y ~ x", DATA, weights=DATA.x), "does not support weights"),
        (lambda: R.lm("y ~ x", DATA).predict(DATA, se_fit=True), "does not support se_fit"),
        (lambda: R.lm("y ~ a", DATA).predict({"a": ["unused"]}), "not in the training data"),
        (lambda: R.lm("y ~ x", DATA).confint(95), "between 0 and 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(R.RexactError, match=message):
        call()
