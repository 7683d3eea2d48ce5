"""Reads one table of settings, so that every mistake names its key."""

import difflib
import math
import os
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, NoReturn

from rparity.errors import ConfigError


def nearest(name: str, valid: Collection[str]) -> str:
    close = difflib.get_close_matches(name.lower(), {each.lower() for each in valid}, n=1, cutoff=0.5)
    if close:
        return f"Did you mean {next(each for each in valid if each.lower() == close[0])}?"
    return f"Choose from: {', '.join(valid)}." if valid else "There is none."


class TomlTable:
    def __init__(self, content: object, place: str, keys: Collection[str] | None = None) -> None:
        """`place` is the table's dotted key. Without `keys`, the user chooses the names in it."""
        if not isinstance(content, dict):
            raise ConfigError(f"{place} must be a table, not {content!r}.")
        self.content: Mapping[str, Any] = content
        self._place = place
        for key in content:
            if keys is not None and key not in keys:
                # TOML reads R's my.var as the key var in a table my.
                may_be_dotted = ".values." in place and isinstance(content[key], dict)
                dots = (
                    f' For a name with a dot, write "{place.partition(".values.")[2]}.{key}".' * may_be_dotted
                )
                raise ConfigError(f"unknown key {self.place_of(key)}. {nearest(key, keys)}{dots}")

    def __contains__(self, key: str) -> bool:
        return key in self.content

    def place_of(self, key: str) -> str:
        return f"{self._place}.{key}" if self._place else key

    def refuse(self, key: str, expected: str) -> NoReturn:
        found = f"not {self.content[key]!r}" if key in self else "and is missing"
        raise ConfigError(f"{self.place_of(key)} must be {expected}, {found}.")

    def table(self, key: str, keys: Collection[str] | None = None) -> "TomlTable":
        return TomlTable(self.content.get(key, {}), self.place_of(key), keys)

    def program(self, key: str, root: Path) -> Path | None:
        """A bare name that the project lacks, such as python3.10, is sought on the PATH."""
        if key not in self:
            return None
        text = self.text(key)
        path = root / os.path.expanduser(text)  # noqa: PTH111 (never raises)
        return Path(shutil.which(text) or path) if path.name == text and not path.exists() else path

    def text(self, key: str, default: str | None = None) -> str:
        text = self.content.get(key, default)
        if not isinstance(text, str) or (default is None and not text.strip()):
            self.refuse(key, "text")
        return text

    def texts(self, key: str) -> tuple[str, ...]:
        """A list of strings, or just one."""
        texts = self.content.get(key, [])
        texts = texts if isinstance(texts, list) else [texts]
        if not all(isinstance(text, str) and text.strip() for text in texts):
            self.refuse(key, "a list of strings")
        return tuple(texts)

    def flag(self, key: str) -> bool:
        flag = self.content.get(key, False)
        if not isinstance(flag, bool):
            self.refuse(key, "true or false")
        return flag

    def number(self, key: str, default: float, below: float = math.inf) -> float:
        number = self.content.get(key, default)
        if isinstance(number, bool) or not isinstance(number, int | float) or not 0 <= number < below:
            self.refuse(key, "a number, 0 or more" + (f" and below {below:g}" if below < math.inf else ""))
        return float(number)

    def count(self, key: str, default: int, least: int, most: int = 2**31) -> int:
        if key not in self:
            return default
        count = self.content[key]
        if isinstance(count, bool) or not isinstance(count, int) or not least <= count <= most:
            self.refuse(key, f"a whole number from {least}" + (f" to {most:,}" if most < 2**31 else ""))
        return int(count)

    def check_choice(self, key: str, choice: str, valid: Collection[str]) -> str:
        if choice not in valid:
            raise ConfigError(f"{self.place_of(key)} cannot be {choice!r}. {nearest(choice, valid)}")
        return choice
