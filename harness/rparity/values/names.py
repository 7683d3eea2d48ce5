"""When a name in R and a name in Python are the same name."""

import keyword
import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from rparity.values.model import Labels

_RESERVED = {"if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE"}
_RESERVED |= {"NULL", "Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"}


def make_name(name: str) -> str:
    """R's `make.names`, for one name."""
    if not re.match(r"[^\W\d_]|\.(?!\d)", name):
        name = "X" + name
    name = re.sub(r"[^\w.]", ".", name)
    return name + "." if name in _RESERVED else name


def python_name(r_name: str) -> str:
    return r_name.replace(".", "_")


def same_name(r: str, python: str) -> bool:
    if keyword.iskeyword(r) and python == f"{r}_":
        return True
    return python_name(r) in (python_name(python), python_name(make_name(python))) or _unnamed(r) == python


def _unnamed(r_name: str) -> str:
    """What pandas calls a column without a header, given its name from read.csv, fread or readr."""
    if numbered := re.fullmatch(r"(?:\.\.\.|V)(\d+)", r_name):
        return f"Unnamed: {int(numbered[1]) - 1}"
    return "Unnamed: 0" if r_name == "X" else r_name


def match_names(
    r: Sequence[str], python: Sequence[str], last_resort: Callable[[str], str] = str
) -> dict[int, int]:
    """The position of each R name's partner. Exact matches go first, and a doubtful match is no match."""
    partners: dict[int, int] = {}
    spellings: list[tuple[Callable[[str], str], Callable[[str], str]]] = [
        (str, str),
        (str, make_name),
        (python_name, python_name),
        (python_name, lambda name: python_name(make_name(name))),
        (_unnamed, str),
        (last_resort, last_resort),
    ]
    for r_spelling, python_spelling in spellings:
        taken = set(partners.values())
        ours = _unique({i: r_spelling(name) for i, name in enumerate(r) if i not in partners})
        theirs = _unique({j: python_spelling(name) for j, name in enumerate(python) if j not in taken})
        partners |= {i: theirs[name] for name, i in ours.items() if name in theirs}
        if len(partners) == len(r):
            break
    return partners


def _unique(names: dict[int, str]) -> dict[str, int]:
    counts = Counter(names.values())
    return {name: position for position, name in names.items() if counts[name] == 1}


def as_label(key: object) -> str:
    """A level, key or label as R would spell it."""
    if isinstance(key, tuple):  # of a MultiIndex
        return "_".join(as_label(level) for level in key if level != "")
    if isinstance(key, bool):
        return str(key).upper()
    return f"{key:.15g}" if isinstance(key, float) else str(key)


def label_texts(labels: Labels) -> tuple[str, ...] | None:
    if labels is not None and labels.dtype.kind == "M":
        return tuple(text.replace("T", " ") for text in np.datetime_as_string(labels, "auto").tolist())
    return None if labels is None else tuple(map(as_label, labels.tolist()))
