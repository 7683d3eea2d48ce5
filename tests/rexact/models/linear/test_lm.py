import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import rexact as R
from datasets import mixed_frame
from oracle import r
from printed import words_after_call

DATA = mixed_frame().assign(twice=lambda data: 2 * data.x, zero=0.0)
NEW = mixed_frame(15, seed=2).assign(twice=np.nan, zero=1.0)


def assert_close(actual, expected):
    assert_allclose(actual, expected, rtol=1e-9)


TALL = mixed_frame(1500).assign(twice=lambda data: 2 * data.x, zero=0.0)


@pytest.mark.parametrize("data", [DATA, TALL], ids=["short", "tall"])
@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ x", {}),
        ("y ~ .", {}),
        ("y ~ x + 0", {}),
        ("y ~ zero + x + twice + m", {}),
        ("y ~ a:b", {}),
        ("y ~ zero + x * b + o * l + factor(n.obs) + twice + poly(x, 2)", {}),
        ("y ~ b + l - 1", {}),
        ("log(n.obs) ~ poly(x, 3) * b + o", {}),
        ("l ~ x", {}),
        ("y ~ I(x * 1e9) + I(m / 1e9)", {}),
        ("y ~ x + a", {"weights": "m"}),
        ("y ~ x + a - 1", {"weights": "n.obs - 1"}),
        ("y ~ b + offset(2 * x)", {"offset": "m"}),
        ("y ~ b + offset(x)", {"weights": "1 / n.obs"}),
    ],
)
@pytest.mark.filterwarnings("ignore:The fit is weighted")
def test_everything_that_r_reports(formula, options, data):
    arguments = "".join(f", {name} = {value}" for name, value in options.items())
    expected = r(
        f"""fit <- lm({formula}, data{arguments}); s <- summary(fit)
        list(coefficients = coef(fit), names = names(coef(fit)), table = coef(s), rows = rownames(coef(s)),
             columns = colnames(coef(s)), residuals = resid(fit), fitted = fitted(fit),
             numbers = c(s$r.squared, s$adj.r.squared, s$sigma, s$fstatistic, AIC(fit), BIC(fit),
                         logLik(fit), deviance(fit), fit$rank, fit$df.residual),
             vcov = vcov(fit), errors = predict(fit, new, se.fit = TRUE)$se.fit,
             predicted = predict(fit, new), confint = confint(fit, level = 0.9),
             confidence = predict(fit, new, interval = "confidence"),
             prediction = predict(fit, new, interval = "prediction", level = 0.8))""",
        data=data,
        new=NEW,
    )
    fit = pickle.loads(pickle.dumps(R.lm(formula, data, **options)))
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
    assert_close(fit.predict(NEW, se_fit=True).se_fit, expected["errors"])
    assert_allclose(fit.vcov(), expected["vcov"], rtol=1e-9, atol=1e-15 * fit.vcov().max(axis=None))
    assert_close(fit.confint(0.9), expected["confint"])
    assert_close(fit.predict(NEW, interval="confidence"), expected["confidence"])
    assert_close(fit.predict_interval(NEW, "prediction", 0.8), expected["prediction"])


@pytest.mark.parametrize("data", [DATA, TALL], ids=["short", "tall"])
@pytest.mark.parametrize("gap", [1e-5, 3e-7, 3e-8, 0])
def test_nearly_collinear_columns_are_aliased_where_r_aliases_them(gap, data):
    data = data.assign(near=data.x + gap * np.random.default_rng(1).normal(size=len(data)))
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


def test_many_copies_of_a_column():
    x = np.repeat(TALL[["x"]].to_numpy(), 40, axis=1)
    assert_close(R.lm(x, TALL.y).coefficients, r("coef(lm(y ~ x))", x=x, y=TALL.y.to_numpy()))


def test_subset():
    expected = r("coef(lm(y ~ poly(x, 2) + a, data, subset = a != 'r'))", data=DATA)
    assert_close(R.lm("y ~ poly(x, 2) + a", DATA, subset=DATA.a != "r").coefficients, expected)


def test_x_and_y():
    x = DATA[["x", "n.obs"]].to_numpy()
    assert_allclose(R.lm(x=x, y=DATA.y).predict(x), R.lm("y ~ x + n.obs", DATA).predict(DATA), rtol=1e-14)


@pytest.mark.parametrize(
    ("formula", "weights"), [("y ~ x + a + twice", None), ("y ~ I(1000 * x) + o", "n.obs"), ("m ~ 1", None)]
)
def test_the_summary_has_the_words_and_digits_of_r(formula, weights):
    expected = r(f"capture.output(summary(lm({formula}, d, weights = {weights or 'NULL'})))", d=TALL.dropna())
    assert words_after_call([R.lm(formula, TALL.dropna(), weights=weights).summary()]) == words_after_call(
        expected
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: R.lm("y ~ x"), "needs a formula and data, or x and y"),
        (lambda: R.lm("a ~ x", DATA), "numeric response"),
        (lambda: R.lm("log(zero) ~ x", DATA), "infinite values"),
        (lambda: R.lm("y ~ x", DATA, weights=DATA.zero), "Every row has a weight of 0"),
        (lambda: R.lm("y ~ x", DATA, weight=DATA.x), "Did you mean weights"),
        (lambda: R.lm("y ~ x", DATA, offset=DATA.x).predict(DATA), "not known for new data"),
        (lambda: R.lm(np.eye(3), [1, 2, 4]).predict(np.full((1, 3), np.inf)), "V1 has infinite values"),
        (lambda: R.lm("y ~ x", DATA).predict(DATA, type="terms"), "does not support type"),
        (lambda: R.lm("y ~ a", DATA).predict({"a": ["unused"]}), "not in the training data"),
        (lambda: R.lm("y ~ x", DATA).confint(95), "between 0 and 1"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(R.RexactError, match=message):
        call()


@pytest.mark.parametrize(("fit", "keeps_y"), [(R.lm, False), (R.glm, True)])
def test_the_flags_x_and_y_are_accepted_at_r_s_defaults(fit, keeps_y):
    data = {"x": [1, 2, 4, 7], "y": [1.2, 1.9, 4.3, 6.8]}
    assert str(fit("y ~ x", data, x=False, y=keeps_y)) == str(fit("y ~ x", data))
    with pytest.raises(R.NotPortedError, match="does not support x, other than R's default, False"):
        fit("y ~ x", data, x=True)
