"""Reads a file as a Script."""

import importlib.util
from pathlib import Path

from rparity.errors import ParityError
from rparity.files import read_text
from rparity.scripts.model import Language, Script


def load_script(path: Path, label: str, language: Language) -> Script:
    if not path.is_file():
        raise ParityError(f"the {language} script {label} does not exist.")
    if language == "R":
        return Script(path, label, language, read_text(path))
    try:
        return Script(path, label, language, importlib.util.decode_source(path.read_bytes()))
    except (SyntaxError, ValueError) as error:
        raise ParityError(f"{label}: {type(error).__name__}: {error}") from None
