"""`assert_parity`: the rules and hints of `rparity check`, for two values in a test."""

import sys
from collections.abc import Iterable, Mapping

from rparity.config.rules import read_request
from rparity.config.table import TomlTable
from rparity.errors import ParityError
from rparity.explain.hints import as_keywords
from rparity.judging.value import Case, judge_value
from rparity.report.terminal import explanation
from rparity.rules import Rule
from rparity.testing.outcomes import RVariables, with_missing
from rparity.values.from_python import from_python
from rparity.values.model import Value, is_na


def assert_parity(
    python_value: object,
    r_value: object,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    up_to: str | Iterable[str] = (),
) -> None:
    """Raises AssertionError if the values differ, and ParityError if they cannot be compared.

    What `run_r` returns stands for the value of its last expression, which may be a model.
    """
    __tracebackhide__ = True
    options = {"rtol": rtol, "atol": atol, "up_to": [up_to] if isinstance(up_to, str) else list(up_to)}
    table = TomlTable({key: option for key, option in options.items() if option is not None}, "")
    request = read_request("value", table, Rule())
    case = Case(request, _r_side(r_value, python_value), from_python(python_value))
    result = judge_value(case)
    if result.verdict == "error":
        raise ParityError("\n".join(explanation(result)))
    if result.verdict == "fail":
        from rparity.testing.causes import causes_in

        hints = causes_in(sys._getframe(1), case) or result.hints
        raise AssertionError("\n".join([*result.details, *map(as_keywords, hints)]))


def _r_side(r_value: object, python_value: object) -> Value:
    if isinstance(r_value, RVariables):
        wants_variables = isinstance(python_value, Mapping) and python_value.keys() == r_value.keys()
        if not wants_variables:
            return r_value.last
    # `run_r` gives R's NA as a nan that keeps R's mark.
    return with_missing(from_python(r_value), lambda array: is_na(array.data))
