"""Where a part lies inside a value, as an expression to paste into each language."""

import json
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rparity.values.model import Array
from rparity.values.names import make_name


@dataclass(frozen=True)
class Address:
    r: str
    python: str

    def at(self, r: str = "", python: str = "") -> "Address":
        return Address(self.r + r, self.python + python)

    def __str__(self) -> str:
        return self.r if self.r == self.python else f"{self.r} (Python: {self.python})"


def r_members(names: tuple[str, ...] | None) -> Callable[[int], str]:
    """R finds only the first member of a name."""
    first = {name: position for position, name in reversed(list(enumerate(names or ())))}

    def r_member(position: int) -> str:
        name = names[position] if names else ""
        if not name or first[name] != position:
            return f"[[{position + 1}]]"
        return f"${name}" if make_name(name) == name else f"[[{json.dumps(name, ensure_ascii=False)}]]"

    return r_member


def r_element(array: Array, position: int) -> str:
    labels = array.labels[0]
    if array.data.size == 1:
        return ""
    if array.data.ndim == 1 and labels is not None and labels.dtype == object:
        name = labels[position]
        if name and name != "NA" and (labels == name).argmax() == position:
            return f"[{json.dumps(name, ensure_ascii=False)}]"
    return _subscript(array, position, base=1)


def python_element(array: Array, position: int) -> str:
    return "" if array.indexer is None else array.indexer + _subscript(array, position, base=0)


def _subscript(array: Array, position: int, base: int) -> str:
    return f"[{', '.join(str(index + base) for index in np.unravel_index(position, array.data.shape))}]"
