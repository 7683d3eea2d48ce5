"""Generated data, unlike those of the experiments, in the form that each interface takes."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

KINDS = ("numeric", "tied", "factor")
PREDICTORS = 10


class Problem(NamedTuple):
    """The new rows have no response."""

    data: pd.DataFrame
    new: pd.DataFrame

    @property
    def y(self) -> Any:
        return self.data["y"].array if self.data["y"].dtype == "category" else self.data["y"].to_numpy()

    def predictors(self, coding: str) -> tuple[Any, Any]:
        """For training and for prediction. Factors stay "factors", or become "dummies" or "codes"."""
        tables = self.data.drop(columns="y"), self.new
        if coding == "factors" and len(self.new.select_dtypes("category").columns):
            return tables
        x, new = (np.ascontiguousarray(_coded(table, coding), float) for table in tables)
        return x, new


def many_levels(rows: int, levels: int, classes: int) -> Problem:
    """Four numeric predictors and a factor, each of whose levels shifts the classes."""
    rng = np.random.default_rng(levels)
    x, codes = rng.normal(size=(2 * rows, 4)), rng.integers(levels, size=2 * rows)
    signal = x[:, 0] + x[:, 1] * x[:, 2] + rng.normal(size=levels)[codes] + rng.normal(size=2 * rows)
    table = pd.DataFrame(x, columns=[f"x{j}" for j in range(4)]).assign(
        group=pd.Categorical([f"level{code}" for code in codes]),
        y=pd.qcut(signal, classes, labels=[f"class{k}" for k in range(classes)]).as_unordered(),
    )
    return Problem(table[:rows], table[rows:].drop(columns="y"))


def _coded(table: pd.DataFrame, coding: str) -> pd.DataFrame:
    if coding == "dummies":
        return pd.get_dummies(table, drop_first=True)
    return table.assign(
        **{str(name): column.cat.codes for name, column in table.select_dtypes("category").items()}
    )


def problem(kind: str, rows: int, new_rows: int, classes: bool, easy: bool) -> Problem:
    """Tied columns have 7 to 25 distinct values. With factors, half of the columns have 3 to 7 levels.

    An easy problem has little noise, and a gap between its classes.
    """
    rng = np.random.default_rng(rows)
    x = rng.uniform(-1, 1, (3 * (rows + new_rows), PREDICTORS))
    counts = {"numeric": {}, "tied": {j: 7 + 2 * j for j in range(PREDICTORS)}}.get(
        kind, {j: 3 + j // 2 for j in range(0, PREDICTORS, 2)}
    )
    columns: dict[str, Any] = {f"x{j}": x[:, j] for j in range(PREDICTORS)}
    for j, count in counts.items():
        codes = rng.permutation(len(x)) % count
        x[:, j] = rng.permutation(np.linspace(-1, 1, count))[codes]
        if kind == "factor":
            columns[f"x{j}"] = pd.Categorical.from_codes(codes, pd.Index([f"level{k}" for k in range(count)]))
    noise = rng.normal(0, 0.02 if easy else 0.5, len(x))
    y = 2 * x[:, 0] + np.sin(2 * x[:, 1]) + x[:, 2] * x[:, 3] + x[:, 5] ** 2 + noise
    response = pd.Categorical(np.where(y > np.median(y), "high", "low")) if classes else y
    gap = 0.6 if easy and classes else 0
    table = pd.DataFrame(columns).assign(y=response)[abs(y - np.median(y)) >= gap].reset_index(drop=True)
    return Problem(table[:rows], table[rows : rows + new_rows].drop(columns="y"))
