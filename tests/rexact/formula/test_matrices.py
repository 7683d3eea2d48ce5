import random

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from datasets import mixed_frame
from oracle import r
from rexact.formula import model_frame
from rexact.formula.polynomials import polynomial_contrasts

DATA = mixed_frame().assign(**{"odd name": lambda data: data.x**2})


def assert_same_matrices(formulas, compare):
    expected = r(
        """lapply(strsplit(formulas, ";")[[1]], function(formula) {
          matrix <- model.matrix(as.formula(formula), data)
          list(values = unname(matrix[, , drop = FALSE]), names = colnames(matrix),
               terms = attr(matrix, "assign"))
        })""",
        formulas=";".join(formulas),
        data=DATA,
    )
    for formula, matrix in zip(formulas, expected, strict=True):
        frame = model_frame(formula, DATA)
        layout = frame.design.layout()
        assert list(layout.names) == list(matrix["names"]), formula
        assert list(layout.term_of_column) == list(matrix["terms"]), formula
        compare(frame.model_matrix(), matrix["values"], err_msg=formula)


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ .",
        "y ~ 1",
        "y ~ . - m",
        "log(n.obs) ~ .",
        "y ~ l + a + 0",
        "y ~ -1 + x + o",
        "y ~ x - 1 + 1",
        "y ~ x + y",
        "y ~ a + b + b:a",
        "y ~ a:b",
        "y ~ o:x + b:o + a + 0",
        "y ~ (x + a + b)^2",
        "y ~ (. - a - o)**2",
        "y ~ a / x + x %in% b",
        "y ~ `odd name` + log(`odd name`)",
        "y ~ log(x) + log(x, 2) + log(x, base=3) + log10(x) + log1p(x) + exp(-x) + sqrt(x) + abs(x-1)",
        "y ~ sin(2*pi*x) + cos(x) + tan(x) + floor(9*x) + ceiling(x) + round(x, 1)",
        "y ~ I(n.obs^2) + I(x^3) + I(-x^2) + I(2^-x) + I(x/2*3) + I(n.obs %% 3L) + I(100000*x+0.00010)",
        "y ~ I(x > .5) + I(b == 'u' | m > .5) + I(!l & m <= .3) + I(a != 'p')",
        "y ~ ifelse(m > .5, x, 0) + pmin(x, .5) + pmax(x, m) + as.numeric(a) + as.numeric(l)",
        "y ~ factor(n.obs) + as.factor(b) + factor(a) + ordered(n.obs) + factor(round(x, 1))",
        "y ~ relevel(a, ref = 'p') + relevel(factor(b), 2)",
        "y ~ scale(m) + I((x - mean(x)) / sd(x)) + poly(x, 3, raw = TRUE)",
    ],
)
def test_matrices_agree_to_the_last_bit(formula):
    assert_same_matrices([formula], assert_array_equal)


def test_orthogonal_polynomials():
    formulas = ["y ~ poly(x, 1)", "y ~ poly(x, 5) * b", "y ~ poly(n.obs, degree = 3) + m"]
    assert_same_matrices(formulas, lambda *matrices, err_msg: assert_allclose(*matrices, 0, 1e-12))


def test_generated_formulas():
    rng = random.Random(1)

    def terms(depth):
        if depth == 0 or rng.random() < 0.25:
            return rng.choice(["x", "n.obs", "a", "b", "o", "l", "m", "log(x)"])
        joined = terms(depth - 1) + rng.choice(["+", "+", ":", "*", "/", " %in% "]) + terms(depth - 1)
        return rng.choice(["{}", "{}", "({})", "({})^2"]).format(joined)

    endings = ["", "+ 0", "- x:a", "- 1 - b:l"]
    assert_same_matrices([f"y ~ {terms(3)} {rng.choice(endings)}" for _ in range(200)], assert_array_equal)


@pytest.mark.parametrize("levels", range(2, 21))
def test_polynomial_contrasts(levels):
    # From 16 values on, R's BLAS sums in an order of its own, and high powers magnify the difference.
    assert_allclose(polynomial_contrasts(levels), r(f"contr.poly({levels})"), 0, 0 if levels < 16 else 1e-9)


def test_the_coding_of_an_svm_and_of_a_forest():
    frame = model_frame("y ~ a:x + b + l + o + x", DATA)
    assert_array_equal(frame.model_matrix(False), r("model.matrix(y ~ a:x + b + l + o + x + 0, d)", d=DATA))
    assert frame.design.layout(False).is_coding == (True,) * 8 + (False,) * 4
    assert_array_equal(frame.data_matrix(), r("data.matrix(d[c('b', 'l', 'o', 'x', 'a')]) + 0", d=DATA))


def test_new_data_get_the_training_basis():
    formula = "y ~ poly(x, 3) + scale(m) + factor(n.obs) + a * o + b"
    new = mixed_frame(30, seed=2)
    expected = r(
        f"""frame <- model.frame({formula}, data)
        terms <- delete.response(terms(frame))
        levels <- .getXlevels(terms, frame)
        model.matrix(terms, model.frame(terms, new, na.action = na.pass, xlev = levels))""",
        data=DATA,
        new=new,
    )
    matrix = model_frame(formula, DATA).design.frame(new.drop(columns="y"), "pass").model_matrix()
    assert np.isnan(matrix).any()
    assert_allclose(matrix, expected, 0, 1e-12)
