"""A support vector machine in a form that does not depend on the order of its classes."""

from typing import Any

import numpy as np

from rparity.values.model import Data


def machine_parts(rows: Data, coefs: Data, rho: Data, is_signed: bool) -> dict[str, Any]:
    """Signs count in a regression and with one class, where no order of classes can flip them."""
    by_row = np.zeros(rows.max() + 1)
    by_row[rows] = coefs[:, 0] if is_signed else np.abs(coefs).sum(axis=1)
    return {"tot.nSV": len(rows), "coefs": by_row, "rho": rho if is_signed else np.sort(np.abs(rho))}
