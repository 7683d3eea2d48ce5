"""The German credit data. A CSV file keeps no order of levels, and the results depend on it."""

import pandas as pd

# "None" is a level, not a missing value.
_levels = pd.read_csv("data/credit_levels.csv", na_filter=False)
_types = {str(column): pd.CategoricalDtype(rows["level"]) for column, rows in _levels.groupby("column")}
credit = pd.read_csv("data/credit.csv", dtype=_types, na_filter=False)
