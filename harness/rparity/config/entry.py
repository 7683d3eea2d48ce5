"""`rparity init`: adds a pair of scripts to rparity.toml."""

import json
import os
import re
import tomllib
from pathlib import Path

from rparity.config.experiments import load_experiments
from rparity.errors import ConfigError
from rparity.files import read_text


def add_entry(config: Path, r: Path, python: Path) -> str:
    """Appends the entry, leaving the rest of the file as it is, and returns the experiment's name."""
    for script in (r, python):
        if not script.is_file():
            raise ConfigError(f"{script} does not exist.")
    existing = load_experiments(config) if config.exists() else []
    for experiment in existing:
        if (experiment.r.resolve(), experiment.python.resolve()) == (r.resolve(), python.resolve()):
            raise ConfigError(f"{config} has this pair already, as the experiment {experiment.name}.")
    name = stem = re.sub(r"\W+", "_", r.stem)
    taken = {experiment.name for experiment in existing}
    for number in range(2, len(taken) + 2):
        name = f"{stem}_{number}" if name in taken else name
    lines = [f"[experiments.{name if name.isascii() else _quoted(name)}]"]
    lines += [
        f"{key} = {_quoted(os.path.relpath(path, config.parent))}"
        for key, path in (("r", r), ("python", python))
    ]
    before = read_text(config) if config.exists() else ""
    entry = ("\n" if before.endswith("\n") else "\n\n" if before else "") + "\n".join(lines) + "\n"
    try:
        tomllib.loads(before + entry)
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{config} cannot take another [experiments] table: {error}") from None
    with config.open("a", encoding="utf-8") as file:
        file.write(entry)
    return name


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
