import numpy as np
import pytest

import rexact as R
from datasets import mixed_frame
from oracle import r
from rexact.formula import model_frame
from rexact.formula.syntax import number_text


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "unexpected end"),
        ("y", "has a response"),
        ("~ x", "has a response"),
        ("y ~ x +", "unexpected end"),
        ("y ~ log(x", "unexpected end"),
        ("y ~ x a", "unexpected 'a' at character 7"),
        ("y ~ data$x", r"unexpected '\$'"),
        ("y ~ x[1]", r"unexpected '\['"),
        ("y ~ __import__('os')", r"do not support __import__\(\)"),
        ("y ~ x + offset(m)", r"does not support offset\(\)"),
        ("y ~ factor(b, levels = 1)", "levels"),
        ("y ~ poly(x, m, degree = 2)", "do not support poly"),
        ("y ~ log()", r"do not support log\(\)"),
        ("y ~ x | a", r"go in I\(\)"),
        ("y ~ 2 * x", r"go in I\(\)"),
        ("y ~ x^0.5", "power of terms"),
        ("y ~ x:y", "response y cannot"),
        ("y ~ I(1:3)", "':' inside a call"),
        ("y ~ I(2)", "a value for each row"),
        ("y ~ log(a)", "a, which is of kind factor"),
        ("y ~ n_obs", "no column 'n_obs'. Did you mean 'n.obs'"),
        ("y ~ poly(m, 2)", "does not allow missing"),
        ("y ~ poly(n.obs, 8)", "number of distinct values"),
        ("y ~ ordered(x)", "cannot be computed accurately"),
        ("y ~ log(n.obs - 1)", r"log\(n.obs - 1\) has infinite values"),
        ("y ~ relevel(a, 'z')", "one of the levels"),
        ("y ~ factor(x > 0)", "at least two levels"),
        ("poly(x, 2) ~ y", "response must be one column"),
        pytest.param("y ~ " + "(" * 5000 + "x" + ")" * 5000, "nested more than", id="brackets"),
        pytest.param("y ~ I(x" + " + x" * 5000 + ")", "nested more than", id="long arithmetic"),
        pytest.param("y ~ x" + ":x" * 5000, "nested more than", id="long product"),
        pytest.param("y ~ " + "*".join(f"v{i}" for i in range(40)), "interactions", id="huge product"),
        ("y ~ factor(x):factor(y):factor(-x):factor(-y)", "more than 1,000,000 columns"),
    ],
)
def test_what_is_not_known_is_refused(formula, message):
    with pytest.raises(R.RexactError, match=message):
        model_frame(formula, mixed_frame()).model_matrix()


def test_a_sum_of_thousands_of_terms():
    data = {f"v{i}": [float(i)] for i in range(3000)}
    frame = model_frame("v0 ~ " + " + ".join(list(data)[1:]), data)
    np.testing.assert_array_equal(frame.data_matrix(), [np.arange(1, 3000)])


def test_numbers_are_written_as_r_writes_them():
    numbers = np.array(
        [0, -0.0, 1, -2.5, 1e5, 123456, 110000, 1e-4, 0.00012, 1 / 3, 0.1 + 0.2, 1e15, 1e-300, np.inf]
    )
    assert [number_text(number) for number in numbers] == list(r("as.character(x)", x=numbers))
