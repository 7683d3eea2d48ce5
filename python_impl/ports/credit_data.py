"""The German credit data. A CSV file keeps no order of levels, and the results depend on it."""

import pandas as pd

# "None" is a level, not a missing value.
_levels = pd.read_csv("data/credit_levels.csv", na_filter=False)
credit = pd.read_csv("data/credit.csv", na_filter=False)
for _column, _rows in _levels.groupby("column"):
    credit[_column] = pd.Categorical(credit[_column], _rows["level"])
