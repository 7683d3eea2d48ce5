"""When a variable in R and a variable in Python have the same name."""

import re
from collections import Counter
from collections.abc import Collection

_WORD_BREAK = re.compile(r"[._]+|(?<=[a-z0-9])(?=[A-Z])")


def spelling(name: str) -> str:
    """One spelling for a.b, a_b and aB, and for lambda and lambda_. X and x stay two."""
    first, *rest = _WORD_BREAK.split(name.removesuffix("_"))
    return "_".join([first, *map(str.lower, rest)])


def namesakes(r: Collection[str], python: Collection[str]) -> dict[str, str]:
    """The closer spelling goes first, and a doubtful match is no match."""
    found = {name: name for name in r if name in python}
    for spell in (lambda name: name.replace(".", "_"), spelling):
        taken = set(found.values())
        ours = {name: spell(name) for name in r if name not in found}
        theirs = {name: spell(name) for name in python if name not in taken} if ours else {}
        counts = Counter(ours.values()), Counter(theirs.values())
        by_spelling = {spelt: name for name, spelt in theirs.items()}
        found |= {
            name: by_spelling[spelt]
            for name, spelt in ours.items()
            if counts[0][spelt] == counts[1][spelt] == 1
        }
    return found
