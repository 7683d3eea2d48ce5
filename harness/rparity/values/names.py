"""When a name in R and a name in Python are the same name."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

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
    return python_name(r) in (python_name(python), python_name(make_name(python)))


def match_names(r: Sequence[str], python: Sequence[str]) -> dict[int, int]:
    """The position of each R name's partner. Exact matches go first, and a doubtful match is no match."""
    partners: dict[int, int] = {}
    spellings: list[tuple[Callable[[str], str], Callable[[str], str]]] = [
        (str, str),
        (str, make_name),
        (python_name, python_name),
        (python_name, lambda name: python_name(make_name(name))),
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
    if isinstance(key, bool):
        return str(key).upper()
    return f"{key:.15g}" if isinstance(key, float) else str(key)
