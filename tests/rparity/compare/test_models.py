"""Every class of the two tables, with a right port and a subtly wrong one."""

import functools
import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import integrate, optimize, stats
from scipy.cluster.hierarchy import linkage
from sklearn import cluster, decomposition, discriminant_analysis, ensemble, linear_model, metrics, svm
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.power import TTestIndPower

import rexact as R
import right_fits
from oracle import r
from r_values import judged, r_value, recorded
from rparity.compare.address import Address
from rparity.compare.comparison import compare, compare_part
from rparity.compare.models import is_of_kind
from rparity.judging.details import tolerance_notes
from rparity.rules import Rule, Tolerance
from rparity.values.from_python import from_python
from rparity.values.model import core_of

pytestmark = pytest.mark.filterwarnings("ignore")

FIT = Address("fit", "fit")
XZ = ["x", "z"]
TABLE = [[9, 3], [4, 11]]
R_TABLE = "rbind(c(9, 3), c(4, 11))"
SOYBEAN = """local({
    data(Soybean, package = 'mlbench', envir = environment())
    long <- lapply(Soybean[2:12], function(v) `levels<-`(v, paste0(strrep('level', 4), levels(v))))
    data.frame(long, Class = Soybean$Class)
})"""
CHECKERS = "transform(expand.grid(a = 0:1, b = c(0, 0, 0, 1), n = 1:10)[1:2], y = factor(a != b))"
BINOMIAL = sm.families.Binomial


@functools.cache
def data():
    return right_fits.data(11)[:60]


@pytest.fixture
def d():
    r('assign("d", transform(d, g = factor(g)), globalenv()); NULL', d=data())
    return data().assign(g=pd.Categorical(data().g))


def ols(formula, d, **options):
    return smf.ols(formula, d).fit(**options)


def groups(d):
    return [rows.y for _, rows in d.groupby("g")]


def growth(x, a, b):
    return a * np.exp(b * x)


def monthly(d, start="2001-01"):
    return d.series.set_axis(pd.date_range(start, periods=len(d), freq="MS"))


def log_rank(d, weights):
    statistic, p_value = sm.duration.survdiff(d["count"] + 1, d.hit, d.g.astype(str), weights)
    return {"statistic": statistic, "p_value": p_value}


def seeded(function, *arguments, **options):
    R.set_seed(1)
    return function(*arguments, **options)


def either(right, wrong, port):
    """The port, given the setting that makes it right and the one that makes it subtly wrong."""
    return (lambda d: port(d, right)), (lambda d: port(d, wrong))


def but_for_a_row(port):
    return port, lambda d: port(d.assign(**{name: d[name].mask(d.index == 7, 0.5) for name in ("x", "y")}))


CASES = {
    "t.test(d$x, d$y)": either(False, True, lambda d, equal: stats.ttest_ind(d.x, d.y, equal_var=equal)),
    "t.test(d$x, d$y, mu = 1)": either(
        1, 1.01, lambda d, mu: stats.ttest_ind(d.x - mu, d.y, equal_var=False)
    ),
    "t.test(d$x, conf.level = 0.9)": but_for_a_row(lambda d: stats.ttest_1samp(d.x, 0)),
    "wilcox.test(d$x, d$y)": either(
        True, False, lambda d, on: stats.mannwhitneyu(d.x, d.y, use_continuity=on)
    ),
    "wilcox.test(d$x + 0.3)": either(True, False, lambda d, on: stats.wilcoxon(d.x + 0.3, correction=on)),
    "cor.test(d$x, d$y)": either(stats.pearsonr, stats.spearmanr, lambda d, test: test(d.x, d.y)),
    "cor.test(d$x, d$y, method = 'kendall')": but_for_a_row(lambda d: stats.kendalltau(d.x, d.y)),
    f"chisq.test({R_TABLE})": either(True, False, lambda d, on: stats.chi2_contingency(TABLE, on)),
    f"mcnemar.test({R_TABLE})": either(True, False, lambda d, on: mcnemar(TABLE, False, on)),
    "fisher.test(rbind(c(9, 0), c(4, 11)))": either(
        "two-sided", "greater", lambda d, side: stats.fisher_exact([[9, 0], [4, 11]], side)
    ),
    "binom.test(7, 20, 0.6)": either("two-sided", "less", lambda d, side: stats.binomtest(7, 20, 0.6, side)),
    "ks.test(d$x, d$y)": either("exact", "asymp", lambda d, how: stats.ks_2samp(d.x, d.y, method=how)),
    "shapiro.test(d$x)": but_for_a_row(lambda d: stats.shapiro(d.x)),
    "kruskal.test(y ~ g, d)": either(stats.kruskal, stats.f_oneway, lambda d, test: test(*groups(d))),
    "oneway.test(y ~ g, d)": either(
        "unequal", "bf", lambda d, how: sm.stats.anova_oneway(groups(d), use_var=how)
    ),
    "Box.test(d$y, 3, 'Ljung')": either(3, 4, lambda d, lag: sm.stats.acorr_ljungbox(d.y, [lag])),
    "power.t.test(delta = 0.5, power = 0.8, strict = TRUE)": either(
        0.8, 0.801, lambda d, power: TTestIndPower().solve_power(0.5, None, 0.05, power)
    ),
    "power.t.test(20, 0.5, strict = TRUE)": either(20, 21, lambda d, n: TTestIndPower().power(0.5, n, 0.05)),
    "summary(aov(y ~ g, d))": but_for_a_row(lambda d: stats.f_oneway(*groups(d))),
    "anova(lm(y ~ g + x, d))": either(
        1, 2, lambda d, kind: sm.stats.anova_lm(ols("y ~ x + C(g)", d), typ=kind)
    ),
    "drop1(lm(y ~ g + x, d), test = 'F')": either(
        2, 1, lambda d, kind: sm.stats.anova_lm(ols("y ~ g + x", d), typ=kind)
    ),
    "anova(lm(y ~ x, d), lm(y ~ x + g, d))": but_for_a_row(
        lambda d: sm.stats.anova_lm(ols("y ~ x", d), ols("y ~ x + g", d))
    ),
    "TukeyHSD(aov(y ~ g, d))": but_for_a_row(lambda d: stats.tukey_hsd(*groups(d))),
    "TukeyHSD(aov(y ~ g, d), conf.level = 0.9)": either(
        0.1, 0.05, lambda d, alpha: sm.stats.multicomp.pairwise_tukeyhsd(d.y, d.g, alpha)
    ),
    "integrate(dnorm, -1, 2)": either(2, 2.0001, lambda d, end: integrate.quad(stats.norm.pdf, -1, end)),
    "lm(y ~ x * g + I(x^2), d)": but_for_a_row(lambda d: ols("y ~ I(x ** 2) + g * x", d)),
    "lm(y ~ x + z, d)": either(0, 1e-3, lambda d, alpha: linear_model.Ridge(alpha).fit(d[["z", "x"]], d.y)),
    "lm(y ~ z + x, d)": either(
        XZ[::-1], XZ, lambda d, order: sm.OLS(d.y.values, sm.add_constant(d[order].values)).fit()
    ),
    "summary(lm(y ~ x + g, d))": either("nonrobust", "HC1", lambda d, how: ols("y ~ x + g", d, cov_type=how)),
    "summary(lm(y ~ x, d))": but_for_a_row(lambda d: stats.linregress(d.x, d.y)),
    "summary(lm(y ~ x + I(2 * x) + g, d))": but_for_a_row(lambda d: R.lm("y ~ x + I(2 * x) + g", d)),
    "lmtest::coeftest(lm(y ~ x, d), sandwich::vcovHC)": either(
        "HC3", "HC2", lambda d, how: ols("y ~ x", d, cov_type=how, use_t=True)
    ),
    "lmtest::coeftest(lm(y ~ x, d))": but_for_a_row(lambda d: ols("y ~ x", d).summary2().tables[1]),
    "glm(hit ~ x + z, binomial, d)": either(
        np.inf, 1, lambda d, c: linear_model.LogisticRegression(C=c).fit(d[XZ], d.hit)
    ),
    "glm(hit ~ x + g, binomial, d)": but_for_a_row(lambda d: R.glm("hit ~ x + g", d, family="binomial")),
    "summary(glm(hit ~ x, binomial, d))": either(
        None, "X2", lambda d, scale: smf.glm("hit ~ x", d, family=BINOMIAL()).fit(scale=scale)
    ),
    "glm(count ~ 0 + x, poisson, d)": but_for_a_row(
        lambda d: smf.glm("count ~ 0 + x", d, family=sm.families.Poisson()).fit()
    ),
    "summary(glm(count ~ x, poisson, d))": but_for_a_row(lambda d: smf.poisson("count ~ x", d).fit(disp=0)),
    "MASS::glm.nb(count ~ x, d)": either(
        "nb2", "nb1", lambda d, how: smf.negativebinomial("count ~ x", d, loglike_method=how).fit(disp=0)
    ),
    "nls(curve ~ a * exp(b * x), d, list(a = 1, b = 1))": either(
        "linear",
        "huber",
        lambda d, loss: optimize.least_squares(lambda p: growth(d.x, *p) - d.curve, [1, 1], loss=loss),
    ),
    "summary(nls(curve ~ a * exp(b * x), d, list(a = 1, b = 1)))": either(
        False, True, lambda d, on: optimize.curve_fit(growth, d.x, d.curve, absolute_sigma=on)
    ),
    "summary(survival::coxph(survival::Surv(count + 1, hit) ~ x + z, d))": either(
        "efron", "breslow", lambda d, ties: sm.PHReg(d["count"] + 1, d[XZ], d.hit, ties=ties).fit()
    ),
    "survival::survfit(survival::Surv(count + 1, hit) ~ 1, d)": either(
        0, 1, lambda d, first: sm.SurvfuncRight(d["count"][first:] + 1, d.hit[first:])
    ),
    "summary(survival::survfit(survival::Surv(count + 1, hit) ~ 1, d))": either(
        1, 0, lambda d, event: sm.SurvfuncRight(d["count"] + 1, d.hit == event)
    ),
    "survival::survdiff(survival::Surv(count + 1, hit) ~ g, d)": either(
        None, "gb", lambda d, weights: log_rank(d, weights)
    ),
    "arima(d$series, c(1, 0, 0))": either(
        "approx", "opg", lambda d, how: sm.tsa.ARIMA(d.series, order=(1, 0, 0)).fit(cov_type=how)
    ),
    "density(d$y, 0.4, n = 100)": either(
        0.4, 0.401, lambda d, width: stats.gaussian_kde(d.y, width / d.y.std())
    ),
    "acf(d$y, 5, plot = FALSE)": either(False, True, lambda d, on: sm.tsa.acf(d.y, on, 5)),
    "pacf(d$y, 5, plot = FALSE)": either("ywm", "yw", lambda d, how: sm.tsa.pacf(d.y, 5, how)),
    "stl(ts(d$series, 2001, frequency = 12), 7, 1, 23, 1, 13, 1, 1, 1, 1)": either(
        2, 5, lambda d, passes: sm.tsa.STL(monthly(d), trend=23).fit(passes, 0)
    ),
    "decompose(ts(d$series, 2001, frequency = 12))": either(
        "2001-01", "2001-02", lambda d, start: sm.tsa.seasonal_decompose(monthly(d, start))
    ),
    "prcomp(d[c('x', 'y', 'z')], scale. = TRUE)": either(
        1, 0, lambda d, ddof: decomposition.PCA().fit(d[[*XZ, "y"]] / d[[*XZ, "y"]].std(ddof=ddof))
    ),
    "summary(prcomp(d[c('x', 'y')]))": but_for_a_row(lambda d: decomposition.PCA().fit(d[["x", "y"]])),
    "kmeans(d[c('x', 'z')], d[1:3, c('x', 'z')], 99, algorithm = 'Lloyd')": but_for_a_row(
        lambda d: cluster.KMeans(3, init=d[XZ].values[[1, 2, 0]], tol=0).fit(d[XZ])
    ),
    "set.seed(1); kmeans(d[c('x', 'z')], 3)": but_for_a_row(lambda d: seeded(R.kmeans, d[XZ], 3)),
    "hclust(dist(d[c('x', 'z')]), 'average')": either(
        "average", "weighted", lambda d, how: linkage(d[XZ], how)
    ),
    "hclust(dist(d[c('x', 'z')]), 'ward.D2')": but_for_a_row(
        lambda d: cluster.AgglomerativeClustering(compute_distances=True).fit(d[XZ])
    ),
    "MASS::lda(g ~ x + z, d)": but_for_a_row(
        lambda d: discriminant_analysis.LinearDiscriminantAnalysis().fit(d[XZ], d.g)
    ),
    "MASS::lda(g ~ x + y, d)": but_for_a_row(lambda d: R.lda("g ~ x + y", d)),
    "MASS::qda(g ~ x + z, d)": either(
        None,
        [0.3, 0.3, 0.4],
        lambda d, prior: discriminant_analysis.QuadraticDiscriminantAnalysis(priors=prior).fit(d[XZ], d.g),
    ),
    "MASS::qda(g ~ x + y + z, d)": either(
        0,
        1e-3,
        lambda d, by: discriminant_analysis.QuadraticDiscriminantAnalysis(reg_param=by).fit(
            d[["x", "y", "z"]], d.g
        ),
    ),
    "MASS::qda(g ~ x + y, d)": but_for_a_row(lambda d: R.qda("g ~ x + y", d)),
    "e1071::naiveBayes(g ~ x + y, d)": but_for_a_row(lambda d: R.naive_bayes("g ~ x + y", d)),
    "caret::knn3(g ~ x + z, d, k = 3)": but_for_a_row(lambda d: R.knn3(d[XZ], d.g, k=3)),
    "caret::knnreg(y ~ x + z, d, k = 3)": either(3, 4, lambda d, k: R.knnreg(d[XZ], d.y, k=k)),
    "set.seed(1); randomForest::randomForest(y ~ x + z, d, ntree = 20)": either(
        5, 4, lambda d, size: seeded(R.random_forest, "y ~ x + z", d, ntree=20, nodesize=size)
    ),
    "set.seed(1); randomForest::randomForest(g ~ x + z, d, ntree = 20)": either(
        1, 3, lambda d, size: seeded(R.random_forest, "g ~ x + z", d, ntree=20, nodesize=size)
    ),
    "e1071::svm(g ~ x + z, d)": either(True, False, lambda d, on: R.svm("g ~ x + z", d, scale=on)),
    "e1071::svm(y ~ x + z, d, scale = FALSE)": either(
        0.1, 0.12, lambda d, tube: svm.SVR(gamma="auto", epsilon=tube).fit(d[XZ], d.y)
    ),
    "e1071::svm(~ x + z, d, nu = 0.3)": either(0.3, 0.31, lambda d, nu: R.svm("~ x + z", d, nu=nu)),
    "set.seed(1); e1071::tune.svm(y ~ x, data = d, cost = 1:2)": but_for_a_row(
        lambda d: seeded(R.tune_svm, "y ~ x", d, cost=[1, 2])
    ),
    "C50::C5.0(Species ~ ., iris, trials = 3)": either(
        0,
        0.01,
        lambda d, by: R.c50("Species ~ .", r(f"transform(iris, Petal.Width = Petal.Width + {by})"), trials=3),
    ),
    # Both print the cut as 1000.
    "C50::C5.0(y ~ x, data.frame(x = rep(c(1000, 2000), 5), y = gl(2, 1, 10)))": either(
        1000,
        1000.0002,
        lambda d, low: R.c50("y ~ x", r(f"data.frame(x = rep(c({low}, 2000), 5), y = gl(2, 1, 10))")),
    ),
    # R prints this tree in pieces and wraps its sets of levels.
    f"C50::C5.0(Class ~ ., {SOYBEAN}, trials = 2)": either(
        2, 3, lambda d, least: R.c50("Class ~ .", r(SOYBEAN), trials=2, min_cases=least)
    ),
    # With its classes swapped, this tree has the same lines under other tests.
    f"C50::C5.0(y ~ ., {CHECKERS})": either(
        "y", "rev(levels(y))[y]", lambda d, y: R.c50("y ~ .", r(f"transform({CHECKERS}, y = factor({y}))"))
    ),
    "rpart::rpart(y ~ x + z + g, d)": either(
        0, 0.01, lambda d, by: R.rpart("y ~ x + z + g", d.assign(x=d.x + by, z=d.z + by))
    ),
    "rpart::rpart(g ~ x + z, d, xval = 0)": either(
        20, 12, lambda d, least: R.rpart("g ~ x + z", d, minsplit=least)
    ),
    "set.seed(1); gbm::gbm(y ~ x + z, 'gaussian', d, n.trees = 5)": either(
        0.1,
        0.11,
        lambda d, rate: seeded(R.gbm, "y ~ x + z", d, distribution="gaussian", n_trees=5, shrinkage=rate),
    ),
    "set.seed(1); gbm::gbm(y ~ x, data = d, n.trees = 5, n.minobs = 3, cv.folds = 3, n.cores = 1)": either(
        3,
        4,
        lambda d, folds: seeded(
            R.gbm, "y ~ x", d, distribution="gaussian", n_trees=5, n_minobsinnode=3, cv_folds=folds, n_cores=1
        ),
    ),
    "set.seed(1); caret::train(y ~ x, d, method = 'lm', trControl = caret::trainControl('cv', 3))": either(
        3,
        4,
        lambda d, folds: seeded(R.train, "y ~ x", d, method="lm", tr_control=R.train_control("cv", folds)),
    ),
    "caret::confusionMatrix(factor(d$x > 0), factor(d$hit > 0))": either(
        0, 0.2, lambda d, cut: metrics.confusion_matrix(d.hit, d.x > cut).T
    ),
    "caret::confusionMatrix(factor(d$x > 0.1), factor(d$hit > 0), 'TRUE')": either(
        True, False, lambda d, positive: R.confusion_matrix(d.x > 0.1, d.hit > 0, positive)
    ),
    "structure(list(mean = mean(d$x), sd = sd(d$x), call = quote(f()), note = 'a'), class = 'mine')": either(
        1, 0, lambda d, ddof: {"sd": d.x.std(ddof=ddof), "mean": d.x.mean()}
    ),
    "setClass('Spread', representation(std.dev = 'numeric'), where = globalenv())(std.dev = sd(d$x))": either(
        1, 0, lambda d, ddof: Spread(d.x.std(ddof=ddof))
    ),
}


class Spread:
    def __init__(self, std_dev):
        self.std_dev = std_dev


def compared(ours, python, **rule):
    return compare(ours, from_python(python), Rule(**rule), FIT)


@pytest.mark.parametrize("code", CASES)
def test_the_right_port_agrees_and_the_wrong_one_differs(code, d):
    right, wrong = CASES[code]
    result = judged(code, port := right(d))
    assert result.verdict == "pass", result.details
    ours = recorded(r_value(code))
    assert is_of_kind(ours, from_python(port))
    assert compared(ours, port).agrees
    assert compared(ours, wrong(d)).differs


@pytest.mark.parametrize("name", right_fits.FITS)
def test_an_iterative_fit_agrees_within_its_own_tolerance(name):
    assert right_fits.comparison_of(name, right_fits.data(11)).agrees


@pytest.mark.parametrize(
    ("code", "port", "cause"),
    [
        (
            "summary(lm(y ~ x, d))",
            lambda d: linear_model.LinearRegression().fit(d[["x"]], d.y),
            "no std.error",
        ),
        ("lm(y ~ x, d)", lambda d: stats.pearsonr(d.x, d.y), "class PearsonRResult"),
        ("lm(y ~ x, d)", lambda d: d, "a frame"),
        ("lm(y ~ x, d)", lambda d: linear_model.LinearRegression(), "LinearRegression"),
        ("t.test(d$x)", lambda d: {"p_value": stats.ttest_1samp(d.x, 0).pvalue}, "no statistic or estimate"),
        ("lm(y ~ x, d)", lambda d: {"coefficients": ols("y ~ x", d).params, "r2": 0.5}, "has no r2"),
        ("structure(list(peak = 2), class = 'density')", lambda d: stats.gaussian_kde(d.x), "no peak"),
        ("structure(list(a = 1, b = 2), class = 'mine')", lambda d: {"a": 7}, "no b"),
        ("prcomp(d[c('x', 'y', 'z')])", lambda d: decomposition.PCA(2).fit(d[["x", "y", "z"]]), "only 2"),
        (
            "randomForest::randomForest(y ~ x, d, ntree = 3)",
            lambda d: ensemble.RandomForestRegressor(3).fit(d[["x"]], d.y),
            "no rsq",
        ),
    ],
)
def test_a_partner_without_the_core_is_not_judged(code, port, cause, d):
    result = judged(code, port(d))
    assert result.verdict == "error"
    assert cause in result.details[0]


def test_a_part_shows_its_tolerance_and_yields_to_the_values_own(d):
    ours = r_value("summary(glm(hit ~ x, binomial('probit'), d))")
    port = smf.glm("hit ~ x", d, family=BINOMIAL(sm.families.links.Probit())).fit()
    assert "held to 0.001, since glm() stops" in tolerance_notes(compared(ours, port))[0]
    assert compared(ours, port, tolerance=Tolerance(1e-12, whole_numbers_exact=False)).differs
    errors = ours.part("std.error")
    assert compare_part(errors, from_python(port.bse), Rule(), FIT).agrees
    assert compare_part(errors, from_python(port.bse * 1.01), Rule(), FIT).differs


@pytest.mark.parametrize(("family", "use_t"), [("Gamma", True), ("poisson", False)])
def test_p_values_must_follow_from_their_statistics(family, use_t):
    """With this many rows, t and the normal distribution are closer than the fit's tolerance."""
    rng = np.random.default_rng(1)
    rows = pd.DataFrame({"x": rng.normal(size=5000), "y": 1.0 + rng.poisson(3, 5000)})
    r('assign("rows", rows, globalenv()); NULL', rows=rows)
    ours = r_value(f"summary(glm(y ~ x, {family}, rows))")
    model = smf.glm("y ~ x", rows, family=getattr(sm.families, family.title())())
    assert compared(ours, model.fit(use_t=use_t)).agrees
    (difference,) = compared(ours, model.fit(use_t=not use_t)).differences
    assert "at Python's statistics" in difference.pair.address.r


def test_statsmodels_probit_has_rs_coefficients_and_other_errors(d):
    code, port = "glm(hit ~ x, binomial('probit'), d)", smf.probit("hit ~ x", d).fit(disp=0)
    assert judged(code, port).verdict == "pass"
    result = judged(f"summary({code})", port)
    assert result.verdict == "error"
    assert "fit GLM with" in result.details[0]
    assert judged(f"summary({code})", smf.probit("hit ~ x", d[1:]).fit(disp=0)).verdict == "fail"


def test_a_confusion_table_must_say_that_it_is_turned(d):
    code = "caret::confusionMatrix(factor(+(d$x > 0)), factor(d$hit))"
    truth, predicted = d.hit.astype(int), (d.x > 0).astype(int)
    assert judged(code, metrics.confusion_matrix(truth, predicted)).verdict == "error"
    names = {"rownames": ["Actual"], "colnames": ["Predicted"]}
    assert judged(code, pd.crosstab(truth, predicted, **names)).verdict == "pass"
    assert judged(code, pd.crosstab(predicted, truth, **names)).verdict == "fail"


def test_an_interval_may_keep_statsmodels_names(d):
    code = "predict(lm(y ~ x, d), d[1:3, ], interval = 'confidence')"
    table = ols("y ~ x", d).get_prediction(d[:3]).summary_frame()
    assert judged(code, table[["mean", "mean_ci_lower", "mean_ci_upper"]]).verdict == "pass"
    assert judged(code, table[["mean", "obs_ci_lower", "obs_ci_upper"]]).verdict == "fail"


def test_the_core_leaves_out_the_rest(d):
    ours = r_value("t.test(d$x, d$y)")
    assert [part.name for part in core_of(ours).parts] == ["statistic", "p.value", "estimate"]


def test_a_table_of_tests_is_still_a_frame(d):
    code = "anova(lm(y ~ g + x, d))"
    table = sm.stats.anova_lm(ols("y ~ g + x", d)).rename(index={"Residual": "Residuals"})
    table.columns = ["Df", "Sum Sq", "Mean Sq", "F value", "Pr(>F)"]
    assert judged(code, table).verdict == "pass"
    assert judged(code, table * 1.01).verdict == "fail"


def test_reading_a_model_neither_draws_nor_warns(d):
    perfect = ols("I(2 * x) ~ x", d[:2])
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert from_python(perfect).part("std.error")
    assert not caught
    before = r("set.seed(1); .Random.seed")
    r_value("list(summary(lm(y ~ x, d)), MASS::lda(g ~ x, d), glm(hit ~ x, binomial, d))")
    np.testing.assert_array_equal(r(".Random.seed"), before)


@pytest.mark.parametrize(
    ("code", "port"),
    [
        ("broom::tidy(lm(y ~ x + g, d), conf.int = TRUE)", lambda d: ols("y ~ g + x", d)),
        ("broom::glance(lm(y ~ x + g, d))", lambda d: ols("y ~ g + x", d)),
        ("coef(summary(lm(y ~ x, d)))", lambda d: ols("y ~ x", d)),
        ("broom::tidy(glm(hit ~ x, binomial, d))", lambda d: smf.logit("hit ~ x", d).fit(disp=0)),
        ("broom::tidy(t.test(d$x, d$y))", lambda d: stats.ttest_ind(d.x, d.y, equal_var=False)),
        (
            "set.seed(1); summary(gbm::gbm(y ~ x + z, 'gaussian', d, n.trees = 20), plotit = FALSE)",
            lambda d: seeded(R.gbm, "y ~ x + z", d, distribution="gaussian", n_trees=20),
        ),
        ("broom::tidy(cor.test(d$x, d$y))", lambda d: stats.pearsonr(d.x, d.y)),
    ],
)
def test_a_models_table_in_r_pairs_with_the_model_in_python(code, port, d):
    assert judged(code, port(d)).verdict == "pass"
    assert judged(code, port(d[1:])).verdict == "fail"


def test_a_table_with_more_than_a_model_has_is_not_that_model(d):
    code = "transform(broom::tidy(lm(y ~ x, d)), adjusted = p.adjust(p.value))"
    assert judged(code, ols("y ~ x", d)).verdict == "error"


def test_a_tables_interval_is_compared_too(d):
    fit, test = ols("y ~ x", d), stats.ttest_1samp(d.x, 0)
    assert judged("broom::tidy(lm(y ~ x, d), conf.int = TRUE, conf.level = 0.9)", fit).verdict == "fail"
    assert judged("broom::tidy(t.test(d$x, conf.level = 0.9))", test).verdict == "fail"
    assert judged("broom::tidy(lm(y ~ x, d))[-4]", fit).verdict == "pass"
