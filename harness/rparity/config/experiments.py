"""Reads experiments and functions from rparity.toml, or from the same keys given on the command line."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rparity.config.functions import FUNCTION_KEYS, Function, read_function
from rparity.config.model import MAX_SEEDS, SAMPLE_KINDS, CurveSpec, Experiment
from rparity.config.project import read_project
from rparity.config.rules import RULE_KEYS, VALUE_KEYS, read_request, read_rule, read_up_to
from rparity.config.table import TomlTable, nearest
from rparity.errors import ConfigError
from rparity.files import read_text
from rparity.rules import Request, Rule

Entry = Experiment | Function

_EXPERIMENT_KEYS = (
    *("r", "python", "values", "compare", *RULE_KEYS, "up_to", "use_r", "ignore", "sample_kind", "collation"),
    *(
        "same_draws",
        "by_column",
        "seeds",
        "hold_seeds",
        "timeout",
        "what_if",
        "workdir",
        "interpreter",
        "inputs",
        "slow",
        "min_speedup",
        "title",
        "source",
        "notes",
        "curves",
    ),
)
_CURVE_KEYS = ("y", "x", "baseline", "title", "x_label", "y_label")


def recordings_folder(root: Path) -> Path:
    return root / "reports" / "recordings"


def load_entries(path: Path) -> list[Entry]:
    """The experiments, and then the functions."""
    if not path.is_file():
        raise ConfigError(f"{path} does not exist. `rparity init ORIGINAL.R PORT.py` writes one.")
    try:
        top, root = (
            TomlTable(tomllib.loads(read_text(path)), "", ("project", "experiments", "functions")),
            path.absolute().parent,
        )
        read_project(top, root)  # a mistake in it shows before anything runs
        experiments, functions = top.table("experiments"), top.table("functions")
        for name in functions.content.keys() & experiments.content.keys():
            raise ConfigError(f"{name} names both an experiment and a function.")
        folders = {name: _recording(name, root) for name in (*experiments.content, *functions.content)}
        entries: list[Entry] = [
            *(
                _experiment(name, experiments.table(name, _EXPERIMENT_KEYS), root)
                for name in experiments.content
            ),
            *(read_function(name, functions.table(name, FUNCTION_KEYS), root) for name in functions.content),
        ]
        return [replace(entry, recording=folders[entry.name]) for entry in entries]
    except (tomllib.TOMLDecodeError, RecursionError, ConfigError) as error:
        raise ConfigError(f"{path}: {error}") from None


def load_experiments(path: Path) -> list[Experiment]:
    return [entry for entry in load_entries(path) if isinstance(entry, Experiment)]


def select(entries: Sequence[Entry], names: Sequence[str], noun: str = "experiment") -> list[Entry]:
    """The named ones, or else all but the slow ones."""
    by_name = {entry.name: entry for entry in entries}
    for name in names:
        if name not in by_name:
            raise ConfigError(f"there is no {noun} {name}. {nearest(name, by_name)}")
    chosen = [by_name[name] for name in dict.fromkeys(names)] or [each for each in entries if not each.slow]
    if not chosen:
        raise ConfigError(f"there is no {noun} to run. Add one, or name one that is marked slow.")
    return chosen


def experiment_from(settings: dict[str, object], name: str, root: Path) -> Experiment:
    return _experiment(name, TomlTable(settings, "", _EXPERIMENT_KEYS), root)


def _recording(name: str, root: Path) -> Path:
    if not re.fullmatch(r"\w[\w. -]*", name):
        raise ConfigError(f"the name {name!r} also names a folder: use letters, digits, _, - and . only.")
    return recordings_folder(root) / name


def _experiment(name: str, table: TomlTable, root: Path) -> Experiment:
    rule = read_rule(table, Rule())
    requests, borrowed = _requests(table, rule)
    up_to = table.table("up_to")
    if not re.fullmatch(
        r"C|[a-z]{2,3}(_[A-Z]{2})?", collation := table.text("collation", Experiment.collation)
    ):
        table.refuse("collation", '"C" or a locale such as "en_US"')
    if not (timeout := table.number("timeout", Experiment.timeout)):
        table.refuse("timeout", "above 0")
    if "hold_seeds" in table and "seeds" not in table:
        table.refuse("seeds", "set for hold_seeds to have any effect")
    if (same_draws := table.flag("same_draws")) and "seeds" in table:
        table.refuse("seeds", "left out with same_draws, which judges one run exactly")
    if "by_column" in table and not same_draws:
        table.refuse("same_draws", "set for by_column to have any effect")
    if requests and "ignore" in table and not same_draws:
        table.refuse("ignore", "left out where the values are listed, since only those are judged")
    sample_kind = table.text("sample_kind", Experiment.sample_kind)
    experiment = Experiment(
        name=name,
        root=root,
        r=root / table.text("r"),
        python=root / table.text("python"),
        requests=requests,
        rule=rule,
        up_to={value: read_up_to(up_to, value) for value in up_to.content},
        use_r=tuple(dict.fromkeys((*table.texts("use_r"), *borrowed))),
        ignore=table.texts("ignore"),
        same_draws=same_draws,
        by_column=table.texts("by_column"),
        sample_kind=table.check_choice("sample_kind", sample_kind, SAMPLE_KINDS),
        collation=collation,
        seeds=table.count("seeds", 1, least=2, most=MAX_SEEDS),
        hold_seeds=table.count("hold_seeds", 0, least=0),
        timeout=timeout,
        what_if=table.number("what_if", Experiment.what_if),
        workdir=root / table.text("workdir") if "workdir" in table else None,
        interpreter=table.program("interpreter", root),
        inputs=tuple(root / path for path in table.texts("inputs") if "://" not in path),
        declares_inputs="inputs" in table,
        slow=table.flag("slow"),
        min_speedup=table.number("min_speedup", Experiment.min_speedup),
        title=table.text("title", ""),
        source=table.text("source", "").strip(),
        notes=table.text("notes", "").strip(),
        curves=_curves(table),
    )
    for request in requests:
        if request.rule.reference and experiment.borrows(request):
            raise ConfigError(f"{request.name} is borrowed from R, so its reference would never be checked.")
    return experiment


def _requests(table: TomlTable, rule: Rule) -> tuple[tuple[Request, ...], list[str]]:
    """The values asked for, and those among them that the port borrows."""
    listed = [name.strip() for names in table.texts("compare") for name in names.split(",") if name.strip()]
    values = table.table("values")
    for key, content in (("compare", listed), ("values", values.content)):
        if key in table and not content:
            table.refuse(key, "left out, or name at least one value")
    tables = {name: values.table(name, VALUE_KEYS) for name in (*listed, *values.content)}
    requests = tuple(read_request(name, value, rule) for name, value in tables.items())
    borrowed = [request for request in requests if tables[request.name].flag("use_r")]
    for request in borrowed:
        if "r" in tables[request.name] or "python" in tables[request.name]:
            tables[request.name].refuse("use_r", "left out unless the value has one name on both sides")
    return requests, [request.name for request in borrowed]


def _curves(table: TomlTable) -> tuple[CurveSpec, ...]:
    contents = table.content.get("curves", [])
    if not isinstance(contents, list):
        table.refuse("curves", f"a list of tables, each headed [[{table.place_of('curves')}]]")
    curves = []
    for content in contents:
        curve = TomlTable(content, table.place_of("curves"), _CURVE_KEYS)
        if not curve.texts("y"):
            curve.refuse("y", "a list of compared values")
        x, baseline, *captions = (curve.text(key, "") for key in _CURVE_KEYS[1:])
        curves.append(CurveSpec(curve.texts("y"), x or None, baseline or None, *captions))
    return tuple(curves)
