"""The answer to a keyword that a public function does not have."""

import functools
import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Any, ParamSpec, TypeVar

import numpy as np

from rexact.errors import NotPortedError, RexactError

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# Stands for the default of an option that has none in R, or one that is computed: no value equals it.
NO_DEFAULT = object()


def checked_keywords(
    **unported: object,
) -> Callable[[Callable[Parameters, Result]], Callable[Parameters, Result]]:
    """Decorate a public function or method, naming R's other options with R's defaults.

    A function that hands on `**options` gets the keywords that are neither unported nor its own respelled.
    """

    def decorate(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
        code = inspect.unwrap(function).__code__
        known = frozenset(code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]) - {"self"}
        hands_on = bool(code.co_flags & inspect.CO_VARKEYWORDS)

        @functools.wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> Result:
            if keywords and not known.issuperset(keywords):
                keywords = known_keywords(function.__name__, keywords, known, unported, hands_on)
            return function(*arguments, **keywords)

        return checked

    return decorate


def known_keywords(
    function: str,
    given: Mapping[str, Any],
    known: Collection[str],
    unported: Mapping[str, object],
    hands_on: bool = False,
) -> dict[str, Any]:
    """The given keywords, without the unported ones that repeat R's default. Any other stranger is refused.

    Ignoring an option would give numbers that look like R's and are not.
    """
    spellings = {_letters(name): name for name in (*unported, *known)}
    kept = {}
    for name, value in given.items():
        meant = name if name in known else spellings.get(_letters(name))
        if name in known or (hands_on and meant is None):
            kept[name] = value
        elif meant is None or meant in known:
            raise _unknown(function, name, spellings, unported)
        elif not _is_default(value, unported[meant]):
            only = "" if unported[meant] is NO_DEFAULT else f", other than R's default, {unported[meant]!r}"
            raise NotPortedError(f"{function}() does not support {meant}{only}.")
    return kept


def _letters(name: str) -> str:
    """What `trControl`, `tr.control` and `tr_control` share."""
    return name.replace("_", "").replace(".", "").lower()


def _is_default(value: object, default: object) -> bool:
    return value is default or (np.isscalar(value) and bool(value == default))


def _unknown(
    function: str, name: str, spellings: Mapping[str, str], unported: Collection[str]
) -> RexactError:
    import difflib

    letters = _letters(name)
    # R accepts the start of a name, if it fits only one.
    longer = [each for each in spellings if each.startswith(letters)]
    close = longer if len(longer) == 1 else difflib.get_close_matches(letters, spellings, 1, 0.75)
    if not close:
        return NotPortedError(f"{function}() does not support {name}.")
    meant = spellings[close[0]]
    remark = ", which is not ported" if meant in unported else ""
    return RexactError(f"{function}() has no option {name}. Did you mean {meant}{remark}?")
