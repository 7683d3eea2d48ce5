import numpy as np
import pytest

from oracle import r
from rexact.summaries import formatted, table


@pytest.mark.parametrize("digits", [3, 7])
def test_numbers_are_formatted_as_in_r(digits):
    rng = np.random.default_rng(1)
    columns = [(rng.normal(size=3) * 10.0 ** rng.integers(-9, 9)).round(rng.integers(14)) for _ in range(100)]
    for column in [*columns, [1e5], [1e-4], [1e5, 1.0], [123456.0], [-0.0], [0.5, np.inf, -np.inf]]:
        expected = r(f"format(x, digits = {digits}, trim = TRUE)", x=np.array(column))
        assert formatted(column, digits) == list(expected)


def test_a_table_is_laid_out_as_in_r():
    printed = r(
        "capture.output(data.frame(n = c(1L, 20L), share = c(NA, 1 / 3), row.names = c('a', 'long')))"
    )
    assert table({"n": [1, 20], "share": [np.nan, 1 / 3]}, ["a", "long"]) == "\n".join(printed)
