"""A model's terms, as R, patsy, formulaic and `get_dummies` spell them."""

import re
from collections.abc import Sequence

from rparity.values.names import match_names

INTERCEPT = "(Intercept)"
_INTERCEPTS = {INTERCEPT, "Intercept", "intercept", "const"}
_ARGUMENTS = r"(?:,(?:[^()]|\([^()]*\))*)?"
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"""Q\(["'](.*?)["']\)|`(.*?)`""", r"\1\2"),
        (r"\s|\b(?:np|numpy)\.", ""),
        (
            rf"^(?:C|(?:as\.)?factor|relevel)\((?:(?:as\.)?factor\(([^(),]+)\)|([^(),]+)){_ARGUMENTS}\)",
            r"\1\2",
        ),
        (r"\[(?:T\.)?(.*?)(?:\.0)?\]$", r"\1"),
        (r"^power\((.+),(\w+)\)$", r"\1^\2"),
        (r"\*\*", "^"),
        (r"^I\((.*)\)$", r"\1"),
        (r"(True|False)$", lambda found: found[0].upper()),
        (r"_|(?<!\d)\.|\.(?!\d)", ""),
    )
]


def term_key(term: str) -> str:
    """One spelling for `gb:I(x^2)` and `I(x ** 2):C(g)[T.b]`."""
    if term in _INTERCEPTS:
        return INTERCEPT
    factors = term.split(":")
    for pattern, replacement in _RESPELLINGS:
        factors = [pattern.sub(replacement, factor) for factor in factors]
    return ":".join(sorted(factors))


def match_terms(r: Sequence[str], python: Sequence[str]) -> dict[int, int]:
    return match_names(r, python, last_resort=term_key)
