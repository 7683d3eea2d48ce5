import pickle
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose

import rexact as R
from datasets import mixed_frame
from oracle import r
from printed import words_after_call


def generated(rows, seed):
    rng, data = np.random.default_rng([seed, 1]), mixed_frame(rows, seed)
    return data.assign(
        event=rng.random(rows) < data.x / 1.6,
        k=rng.binomial(data["n.obs"], data.x / 1.5),
        count=rng.poisson(3 + 3 * data.x),
        size=rng.gamma(9, (1 + data.x) / 9),
        twice=2 * data.x,
    )


DATA, TALL, NEW = generated(90, 1), generated(1200, 2), generated(12, 3)
REPORT = """s <- summary(fit)
    list(coefficients = coef(fit), table = coef(s), columns = colnames(coef(s)), weights = fit$weights,
         fitted = fitted(fit), link = predict(fit, new), response = predict(fit, new, "response", TRUE),
         residuals = sapply(c("deviance", "pearson", "working", "response"), resid, object = fit),
         intervals = confint.default(fit),
         counts = 0 + c(fit$iter, fit$rank, fit$df.residual, fit$df.null, fit$converged, fit$boundary),
         numbers = c(deviance(fit), fit$null.deviance, s$dispersion, fit$aic, BIC(fit), logLik(fit)))"""


def assert_as_r(formula, data, family, new=NEW, rtol=1e-9, **options):
    arguments = "".join(f", {name} = {value}" for name, value in options.items())
    expected = r(f"fit <- glm({formula}, {family}, data{arguments})\n{REPORT}", data=data, new=new)
    fit = pickle.loads(pickle.dumps(R.glm(formula, data, family, **options)))
    response = fit.predict(new, "response", se_fit=True)
    residuals = [fit.resid(kind) for kind in ("deviance", "pearson", "working", "response")]
    counts = [fit.iter, fit.rank, fit.df_residual, fit.df_null, fit.converged, fit.boundary]
    assert counts == list(expected["counts"])
    assert list(fit.coefficient_table) == list(expected["columns"])
    for ours, theirs in [
        (fit.coefficients, expected["coefficients"]),
        (fit.coefficient_table, expected["table"]),
        (fit.weights, expected["weights"]),
        (fit.predict(type="response"), expected["fitted"]),
        (fit.predict(new), expected["link"]),
        (response.fit, expected["response"]["fit"]),
        (response.se_fit, expected["response"]["se.fit"]),
        (fit.confint_default(), expected["intervals"]),
        (
            [fit.deviance, fit.null_deviance, fit.dispersion, fit.aic, fit.bic, fit.log_lik],
            expected["numbers"],
        ),
    ]:
        assert_allclose(ours, theirs, rtol=rtol)
    # A deviance residual near 0 is the root of a difference that has lost its digits, in R too.
    ours, theirs = np.transpose(residuals), expected["residuals"]
    assert_allclose(ours * abs(ours), theirs * abs(theirs), rtol=rtol, atol=1e-13)


@pytest.mark.parametrize("data", [DATA, TALL], ids=["short", "tall"])
@pytest.mark.parametrize(
    ("response", "family"),
    [
        *(("event", f"binomial({link})") for link in ("", "probit", "cloglog", "link = 'cauchit'")),
        ("a", "binomial"),
        ("cbind(k, n.obs - k)", "binomial"),
        ("cbind(k, n.obs - k)", "quasibinomial"),
        *(("count", f"poisson({link})") for link in ("", "sqrt", "identity")),
        ("count", "quasipoisson"),
        *(
            ("size", f"{name}({link})")
            for name in ("gaussian", "Gamma")
            for link in ("identity", "log", "inverse")
        ),
        ("size", "inverse.gaussian"),
        ("size", "inverse.gaussian(log)"),
    ],
)
def test_every_family_and_link(response, family, data):
    assert_as_r(f"{response} ~ x + b + twice + m", data, family)


@pytest.mark.parametrize(
    ("formula", "family", "options"),
    [
        ("I(k / n.obs) ~ x", "binomial", {"weights": "n.obs"}),
        ("cbind(k, n.obs - k) ~ x", "binomial", {"weights": "count"}),
        ("event ~ x + offset(m)", "binomial", {"weights": "count"}),
        ("count ~ o + offset(log(n.obs))", "poisson", {}),
        ("count ~ x - 1", "poisson", {"offset": "log(n.obs)", "weights": "size"}),
        ("count ~ 1", "poisson", {}),
        ("y ~ x * l", "gaussian", {"weights": "size"}),
        ("y ~ x", "gaussian", {"weights": "n.obs - 1"}),
        ("size ~ x", "Gamma", {"weights": "n.obs - 1"}),
        ("size ~ x", "inverse.gaussian", {"weights": "n.obs"}),
        ("event ~ x", "binomial", {"epsilon": 0.01}),
    ],
)
def test_weights_offsets_and_control(formula, family, options):
    assert_as_r(formula, DATA, family, **options)


@pytest.mark.parametrize(
    ("name", "formula", "family"),
    [
        ("mtcars", "am ~ wt + hp", "binomial"),
        ("MASS::birthwt", "low ~ age + lwt + factor(race) + smoke", "binomial(probit)"),
        ("esoph", "cbind(ncases, ncontrols) ~ agegp + alcgp", "binomial"),
        ("MASS::Insurance", "Claims ~ District + Group + Age + offset(log(Holders))", "poisson"),
        ("warpbreaks", "breaks ~ wool * tension", "quasipoisson"),
        ("trees", "Volume ~ log(Girth) + log(Height)", "Gamma(log)"),
    ],
)
def test_real_data_and_their_summaries(name, formula, family):
    data = r(name)
    assert_as_r(formula, data, family, new=data)
    expected = r(f"capture.output(summary(glm({formula}, {family}, data)))", data=data)
    assert words_after_call([R.glm(formula, data, family).summary()]) == words_after_call(expected)


def test_separated_classes_end_where_r_ends():
    with pytest.warns(UserWarning) as caught:
        assert_as_r("I(x > 0.6) ~ x", DATA, "binomial", rtol=1e-6)
    assert ["did not converge" in str(caught[0].message), "0 or 1" in str(caught[1].message)] == [True, True]


def test_steps_that_leave_the_range_are_halved():
    data = DATA.assign(event=DATA.event | (DATA.x > 0.8))
    expected = r(
        "f <- glm(event ~ x, binomial(log), d, start = c(-2, 1), maxit = 5); c(coef(f), f$boundary)", d=data
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fit = R.glm("event ~ x", data, "binomial", link="log", start=[-2, 1], control={"maxit": 5})
    assert_allclose([*fit.coefficients, fit.boundary], expected, rtol=1e-9)
    assert any("boundary" in str(each.message) for each in caught)


def test_a_model_of_nothing_but_an_offset():
    fit = R.glm("count ~ 0 + offset(x)", DATA, "poisson")
    code = "f <- glm(count ~ 0 + offset(x), poisson, d); c(deviance(f), f$null.deviance, AIC(f), f$iter)"
    assert_allclose([fit.deviance, fit.null_deviance, fit.aic, fit.iter], r(code, d=DATA), rtol=1e-12)


def test_x_and_y_with_counts():
    counts = np.column_stack([DATA.k, DATA["n.obs"] - DATA.k])
    expected = R.glm("cbind(k, n.obs - k) ~ x", DATA, "binomial").predict(NEW)
    fit = R.glm(x=DATA[["x"]].to_numpy(), y=counts, family="binomial")
    assert_allclose(fit.predict(NEW[["x"]].to_numpy()), expected, rtol=1e-12)


@pytest.mark.parametrize(("formula", "family"), [("m ~ x", "binomial"), ("size ~ x", "poisson")])
def test_fractions_are_warned_of(formula, family):
    with pytest.warns(UserWarning, match="whole"):
        assert_as_r(formula, DATA, family)


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("y ~ x", {"family": "logistic"}, "family must be one of"),
        ("y ~ x", {"link": "logt"}, "link must be one of"),
        ("event ~ x", {"family": "binomial(probit)", "link": "logit"}, "given twice"),
        ("count ~ x", {"family": "binomial"}, "between 0 and 1"),
        ("y ~ x", {"family": "poisson"}, "values of at least 0"),
        ("k ~ x", {"family": "Gamma"}, "values above 0"),
        ("a ~ x", {}, "needs numbers"),
        ("cbind(k, k) ~ x", {"family": "poisson"}, "is a matrix"),
        ("y ~ x", {"link": "log"}, "not defined at the starting values"),
        ("I(count^4 * (x > 0.8)) ~ x", {"family": "poisson(sqrt)"}, "first step leaves the range"),
        ("y ~ x", {"start": [1]}, "each of the 2 columns"),
        ("y ~ x", {"control": {"max_iter": 3}}, "maxit"),
        ("y ~ x", {"mustart": DATA.y}, "does not support mustart"),
    ],
)
def test_bad_input(formula, options, message):
    with pytest.raises(R.RexactError, match=message):
        R.glm(formula, DATA, **options)
