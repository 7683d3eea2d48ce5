"""The options of a document and of its chunks, whether written in R or in YAML."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import yaml

from rparity.scripts.text import r_arguments

Options = dict[str, Any]

_NAMED = re.compile(r"""[`"']?([\w.-]+)[`"']?\s*=(?!=)\s*(.*)""", re.DOTALL)
_STRING = re.compile(r""""([^"\\]*)"|'([^'\\]*)'""")
_CONSTANTS = {"TRUE": True, "T": True, "FALSE": False, "F": False, "NULL": None}


@dataclass(frozen=True)
class Expression:
    """R code, whose value is known only when the document runs."""

    code: str


class _Loader(yaml.SafeLoader):
    """YAML as R reads it, where a date, 1e3, 1_000 and 1:30 are text."""


_Loader.yaml_implicit_resolvers = {}
for _tag, _pattern in {
    "tag:yaml.org,2002:null": "~|null|Null|NULL|",
    "tag:yaml.org,2002:bool": "yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF",
    "tag:yaml.org,2002:int": "[-+]?(?:0[0-7]*|[1-9][0-9]*|0x[0-9a-fA-F]+)",
    "tag:yaml.org,2002:float": r"[-+]?(?:(?:\d+\.\d*|\.\d+)(?:[eE][-+]\d+)?|\.(?:inf|Inf|INF))|\.(?:nan|NaN)",
    "tag:yaml.org,2002:merge": "<<",
    "!na": r"\.na",
}.items():
    _Loader.add_implicit_resolver(_tag, re.compile(f"(?:{_pattern})$"), None)
_Loader.add_constructor("!na", lambda loader, node: Expression("NA"))
for _tag in ("!r", "!expr"):
    _Loader.add_constructor(_tag, lambda loader, node: _r_value(str(node.value)))


def yaml_options(text: str) -> Options:
    """Raises yaml.YAMLError. Text that is no mapping sets nothing."""
    options = yaml.load(text, _Loader)
    return options if isinstance(options, dict) else {}


def r_options(arguments: Iterable[str], first: str = "label") -> Options:
    """An argument without a name is the option `first`."""
    options: Options = {}
    for argument in arguments:
        if named := _NAMED.fullmatch(argument):
            options[named[1]] = _r_value(named[2])
        else:
            options.setdefault(first, argument.strip("\"'") if first == "label" else _r_value(argument))
    return options


def _r_value(code: str) -> object:
    if code in _CONSTANTS:
        return _CONSTANTS[code]
    if string := _STRING.fullmatch(code):
        return string[1] or string[2] or ""
    if call := re.fullmatch(r"(c|file\.path)\(([^()]*)\)", code):
        parts = [_r_value(argument) for argument in r_arguments(call[2])]
        if parts and all(isinstance(part, str) for part in parts):
            return parts if call[1] == "c" else "/".join(map(str, parts))
    return Expression(code)


def r_code(value: object) -> str:
    """R code for a value from YAML."""
    match value:
        case Expression(code):
            return f"({code})"
        case None:
            return "NULL"
        case bool():
            return str(value).upper()
        case int():
            return f"{value}L" if abs(value) < 2**31 else str(value)
        case float():
            return repr(value).replace("inf", "Inf").replace("nan", "NaN")
        case dict():
            return f"list({', '.join(f'{r_code(str(key))} = {r_code(each)}' for key, each in value.items())})"
        case list():
            is_vector = {type(each) for each in value} in ({bool}, {int}, {float}, {str})
            return f"{'c' if is_vector else 'list'}({', '.join(map(r_code, value))})"
    return json.dumps(str(value), ensure_ascii=False)
