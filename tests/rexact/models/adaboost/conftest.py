import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_hastie_10_2


@pytest.fixture(scope="session")
def hastie():
    """Training x and y, then test x and y. The values fit single precision, as scikit-learn's trees need."""
    x, y = make_hastie_10_2(1500, random_state=1)
    x = x.astype(np.float32).astype(np.float64)
    return x[:500], y[:500], x[500:], y[500:]


@pytest.fixture(scope="session")
def mixed():
    """Training and test frames with every kind of column. Some levels appear only in the test rows."""
    random = np.random.default_rng(2)
    rows, letters = 700, list("abcdefg")
    level, grade = random.integers(0, 7, (2, rows))
    level[:400][level[:400] == 3] = 0
    grade[:400][grade[:400] == 3] = 6
    data = pd.DataFrame(
        {
            "size": random.normal(size=rows),
            "count": random.integers(0, 6, rows).astype(float),
            "flag": random.random(rows) < 0.4,
            "level": pd.Categorical.from_codes(level, letters),
            "grade": pd.Categorical.from_codes(grade, letters, ordered=True),
        }
    )
    signal = data["size"] + np.sin(2 * data["count"]) + data.flag + np.sin(2 * level) + (grade > 3)
    data["y"] = pd.Categorical(np.where(signal + random.normal(size=rows) > 1, "yes", "no"))
    return data[:400], data[400:].reset_index(drop=True)
