"""Data on which trees are held against R: R's own sets, and seeded ones full of ties and gaps."""

import numpy as np
import pandas as pd

from oracle import r


def r_data(name, package):
    """Integers become doubles, because the converter garbles their NA."""
    return r(f"""
        data({name}, package = "{package}", envir = environment())
        table <- as.data.frame(lapply({name}, function(v) if (is.integer(v)) as.double(v) else v))
        table""").reset_index(drop=True)


def awkward_frame(random, rows, classes=0, missing=0.0):
    """Columns of every kind, with ties, a copy, unused levels, and zeros, which sort with missing values."""
    size = random.normal(size=rows)
    count, level, grade = (
        random.integers(-2, 4, rows),
        random.integers(0, 7, rows),
        random.integers(0, 6, rows),
    )
    wide = random.integers(0, 11, rows)
    columns = {
        "size": size,
        "count": count.astype(float),
        "rounded": np.round(size + random.normal(size=rows), 1),
        "copy": -2 * size,
        "binary": (random.random(rows) < 0.3).astype(float),
        "level": pd.Categorical.from_codes(np.where(level == 3, 0, level), list("gabcdef")),
        "wide": pd.Categorical.from_codes(wide, [f"w{i}" for i in range(11 + random.integers(2))]),
        "grade": pd.Categorical.from_codes(np.where(grade == 2, 5, grade), list("uvwxyz"), ordered=True),
    }
    data = pd.DataFrame({name: columns[name] for name in random.permutation(list(columns))})
    data = data.mask(random.random(data.shape) < missing * (random.random(data.shape[1]) < 0.8))
    signal = size + np.sin(count) + np.sin(2 * level) + (grade > 3) + np.cos(wide) + random.normal(size=rows)
    if not classes:
        return data.assign(y=np.round(signal, random.choice([0, 1, 15])) + random.choice([0, 1000]))
    labels = np.argsort(np.argsort(signal)) ** 2 * classes // rows**2
    return data.assign(y=pd.Categorical.from_codes(labels, [f"c{i}" for i in range(classes)]))
