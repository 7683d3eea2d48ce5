"""`rparity init`: adds a pair of scripts to rparity.toml."""

import json
import re
import tomllib
from pathlib import Path

from rparity.config.experiments import load_entries
from rparity.config.model import Experiment
from rparity.errors import ConfigError
from rparity.files import read_text, relative_path


def add_entry(config: Path, pair: Experiment, settings: dict[str, object]) -> str:
    """Appends the entry, leaving the rest of the file as it is, and returns the experiment's name."""
    for script in (pair.r, pair.python):
        if not script.is_file():
            raise ConfigError(f"{script} does not exist.")
    existing = load_entries(config) if config.exists() else []
    for experiment in (entry for entry in existing if isinstance(entry, Experiment)):
        if (experiment.r.resolve(), experiment.python.resolve()) == (pair.r.resolve(), pair.python.resolve()):
            raise ConfigError(f"{config} has this pair already, as the experiment {experiment.name}.")
    stem = re.sub(r"\W+", "_", pair.name)
    names = (stem, *(f"{stem}_{number}" for number in range(2, len(existing) + 2)))
    name = next(name for name in names if all(name != experiment.name for experiment in existing))
    paths = {"r": pair.r, "python": pair.python, "workdir": pair.workdir}
    if pair.interpreter and pair.interpreter.is_relative_to(pair.root):
        paths["interpreter"] = pair.interpreter
    relative = {key: relative_path(path, config.parent) for key, path in paths.items() if path}
    lines = [f"[experiments.{name if name.isascii() else _toml(name)}]"]
    lines += [f"{key} = {_toml(value)}" for key, value in {**relative, **settings, **relative}.items()]
    before = read_text(config) if config.exists() else ""
    entry = ("\n" if before.endswith("\n") else "\n\n" if before else "") + "\n".join(lines) + "\n"
    try:
        tomllib.loads(before + entry)
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{config} cannot take another [experiments] table: {error}") from None
    with config.open("a", encoding="utf-8") as file:
        file.write(entry)
    return name


def _toml(value: object) -> str:
    """JSON spells strings, numbers and lists as TOML does."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_toml(key)} = {_toml(item)}' for key, item in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)
