"""Reads the functions to probe from rparity.toml, or from the same keys given on the command line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from rparity.config.model import SAMPLE_KINDS, Experiment
from rparity.config.rules import read_request
from rparity.config.table import TomlTable
from rparity.rules import Rule

MAX_CALLS = 100_000
FUNCTION_KEYS = (
    *("r", "python", "calls", "rename", "never", "accept", "count", "seed"),
    *("rtol", "atol", "up_to", "sample_kind", "timeout", "inputs", "interpreter", "slow"),
)


class Location(NamedTuple):
    """Where a function is."""

    home: str | Path  # a package or module, or a file
    name: str
    text: str  # as the user wrote it


class Acceptance(NamedTuple):
    when: str  # R code, which sees the call's arguments
    reason: str


@dataclass(frozen=True)
class Function:
    name: str
    root: Path
    r: Location
    python: Location
    calls: tuple[str, ...] = ()  # none: those of its help page
    rename: Mapping[str, str] = field(default_factory=dict)
    never: tuple[str, ...] = ()
    accept: tuple[Acceptance, ...] = ()
    count: int = 1000
    seed: int = 1
    rule: Rule = field(default_factory=Rule)
    sample_kind: str = Experiment.sample_kind
    collation: str = Experiment.collation
    timeout: float = 10.0
    inputs: tuple[Path, ...] = ()
    declares_inputs: bool = False
    interpreter: Path | None = None
    slow: bool = False
    recording: Path | None = None  # the recording's folder; a pair from the command line has none


def function_from(settings: Mapping[str, object], root: Path) -> Function:
    function = read_function("", TomlTable(dict(settings), "", FUNCTION_KEYS), root)
    return replace(function, name=function.r.name)


def read_function(name: str, table: TomlTable, root: Path) -> Function:
    r = _location(
        table, "r", root, r"(.+\.[Rr]):([^:]+)", r"([A-Za-z][\w.]*):::?([^:]+)", "pkg::name or file.R:name"
    )
    python = _location(
        table, "python", root, r"(.+\.py):([\w.]+)", r"([\w.]+):([\w.]+)", "module:name or file.py:name"
    )
    if not (timeout := table.number("timeout", Function.timeout)):
        table.refuse("timeout", "above 0")
    rename = table.table("rename")
    rule_keys = {key: table.content[key] for key in ("rtol", "atol", "up_to") if key in table}
    rule = read_request(name, TomlTable(rule_keys, table.place_of("").removesuffix(".")), Rule()).rule
    return Function(
        name=name,
        root=root,
        r=r,
        python=python,
        calls=table.texts("calls"),
        rename={key: rename.text(key) for key in rename.content},
        never=table.texts("never"),
        accept=_acceptances(table),
        count=table.count("count", Function.count, least=1, most=MAX_CALLS),
        seed=table.count("seed", Function.seed, least=0, most=2**31 - 1),
        # As an experiment's, this rtol leaves counts and positions exact.
        rule=replace(rule, tolerance=replace(rule.tolerance, whole_numbers_exact=True)),
        sample_kind=table.check_choice(
            "sample_kind", table.text("sample_kind", Function.sample_kind), SAMPLE_KINDS
        ),
        timeout=timeout,
        inputs=tuple(root / path for path in table.texts("inputs")),
        declares_inputs="inputs" in table,
        interpreter=table.program("interpreter", root),
        slow=table.flag("slow"),
    )


def _location(table: TomlTable, key: str, root: Path, in_file: str, in_package: str, forms: str) -> Location:
    text = table.text(key).strip()
    if found := re.fullmatch(in_file, text):
        return Location(root / found[1], found[2].strip("`"), text)
    if not (found := re.fullmatch(in_package, text)):
        table.refuse(key, forms)
    return Location(found[1], found[2].strip("`"), text)


def _acceptances(table: TomlTable) -> tuple[Acceptance, ...]:
    contents = table.content.get("accept", [])
    if not isinstance(contents, list):
        table.refuse("accept", 'a list such as [{ when = "anyNA(x)", reason = "..." }]')
    entries = (TomlTable(content, table.place_of("accept"), Acceptance._fields) for content in contents)
    return tuple(Acceptance(entry.text("when"), entry.text("reason")) for entry in entries)
