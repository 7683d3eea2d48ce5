"""Reads the keys that say how a value is found and judged."""

import math
import re
from dataclasses import replace

from rparity.config.table import TomlTable
from rparity.errors import ConfigError
from rparity.rules import UP_TO, Accepted, Margin, Reference, Request, Rule, Selector, Tolerance
from rparity.values.names import python_name

RULE_KEYS = ("rtol", "atol", "margin", "distance_limit")
VALUE_KEYS = (
    *("r", "python", *RULE_KEYS, "up_to", "use_r", "reason", "accept"),
    *("reference", "reference_rtol", "reference_atol"),
)
_PRINTED = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?%?", re.ASCII)


def read_rule(table: TomlTable, inherited: Rule) -> Rule:
    """The keys that an experiment and a value share."""
    tolerance = _tolerance(table, inherited.tolerance)
    limit = table.number("distance_limit", inherited.distance_limit)
    if limit <= 1:
        table.refuse("distance_limit", "above 1")
    margin = _margin(table) if "margin" in table else inherited.margin
    return replace(inherited, tolerance=tolerance, margin=margin, distance_limit=limit)


def read_request(name: str, table: TomlTable, inherited: Rule) -> Request:
    rule = read_rule(table, inherited)
    rule = replace(
        rule,
        tolerance=replace(rule.tolerance, whole_numbers_exact="rtol" not in table),
        up_to=read_up_to(table, "up_to"),
        reference=_reference(table),
        accepted=_accepted(table),
        reason=table.text("reason", ""),
    )
    return Request(name, _selector(table, "r", name), _selector(table, "python", name), rule)


def read_up_to(table: TomlTable, key: str) -> frozenset[str]:
    return frozenset(table.check_choice(key, kind, UP_TO) for kind in table.texts(key))


def _tolerance(table: TomlTable, inherited: Tolerance) -> Tolerance:
    rtol, atol = table.number("rtol", inherited.rtol, below=1), table.number("atol", inherited.atol)
    return replace(inherited, rtol=rtol, atol=atol)


def _margin(table: TomlTable) -> Margin:
    text = str(table.content["margin"]).replace(" ", "")
    number, relative = text.removesuffix("sd"), text.endswith("%")
    size = float(number.removesuffix("%")) if _PRINTED.fullmatch(number) and "%s" not in text else 0
    if not 0 < size < (100 if relative else math.inf):
        table.refuse("margin", 'a positive number, a percentage below 100 such as "2%", or sds such as "2sd"')
    if number != text:
        return Margin(None, relative=False, sds=size)
    return Margin(size / 100 if relative else size, relative)


def _selector(table: TomlTable, side: str, name: str) -> Selector:
    if not isinstance(table.content.get(side), dict):
        if side in table:
            return Selector(table.text(side).strip())
        return Selector(python_name(name) if side == "python" and Selector(name).is_name else name)
    source = table.table(side, ("name", "assignment"))
    assignment = source.count("assignment", 0, least=1) or None
    selector = Selector(source.text("name", name), assignment)
    if not selector.is_name:
        source.refuse("name", "a variable's name")
    return selector


def _reference(table: TomlTable) -> Reference | None:
    rtol, atol = (
        table.number(key, 0) if key in table else None for key in ("reference_rtol", "reference_atol")
    )
    if "reference" not in table and rtol is None and atol is None:
        return None
    printed = table.content.get("reference")
    texts = printed if isinstance(printed, list) else [printed]
    if not texts or not all(isinstance(text, str) and _PRINTED.fullmatch(text) for text in texts):
        table.refuse("reference", 'a number as printed, in quotes ("177.3647", "23.8%"), or a list of them')
    return Reference(printed if isinstance(printed, str) else table.texts("reference"), rtol, atol)


def _accepted(table: TomlTable) -> Accepted | None:
    if "accept" not in table:
        return None
    accept = table.table("accept", ("reason", "rtol", "atol"))
    if "rtol" not in accept and "atol" not in accept:
        raise ConfigError(f"{table.place_of('accept')} needs a bound: rtol or atol.")
    return Accepted(accept.text("reason"), _tolerance(accept, Tolerance(whole_numbers_exact=False)))
