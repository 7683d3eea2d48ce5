"""`assert_parity`: the rules and hints of `rparity check`, for two values in a test."""

from collections.abc import Iterable
from dataclasses import replace

from rparity.config.rules import read_request
from rparity.config.table import Table
from rparity.errors import ParityError
from rparity.judging.value import Case, judge_value
from rparity.report.terminal import explanation
from rparity.rules import Rule
from rparity.values.from_python import from_python
from rparity.values.model import Array, Frame, Items, Value, is_na


def assert_parity(
    python_value: object,
    r_value: object,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    up_to: str | Iterable[str] = (),
) -> None:
    """Raises AssertionError if the values differ, and ParityError if they cannot be compared."""
    __tracebackhide__ = True
    options = {"rtol": rtol, "atol": atol, "up_to": [up_to] if isinstance(up_to, str) else list(up_to)}
    table = Table({key: option for key, option in options.items() if option is not None}, "")
    request = read_request("value", table, Rule())
    result = judge_value(Case(request, _with_na(from_python(r_value)), from_python(python_value)))
    if result.verdict != "pass":
        error = AssertionError if result.verdict == "fail" else ParityError
        raise error("\n".join(explanation(result)))


def _with_na(value: Value) -> Value:
    """`run_r` gives R's NA as a nan that keeps R's mark."""
    match value:
        case Array() if value.data.dtype == float:
            return replace(value, missing=value.missing | is_na(value.data))
        case Frame():
            return replace(value, columns=tuple(map(_with_na, value.columns)))
        case Items():
            return replace(value, items=tuple(map(_with_na, value.items)))
    return value
