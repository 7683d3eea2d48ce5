"""Reads a file as a Script."""

import importlib.util
from pathlib import Path

from rparity.errors import ParityError
from rparity.scripts.model import LanguageName, Script
from rparity.scripts.text import UNDECODED, read_loosely, repair_r_comments

_KNITTED = (".rmd", ".rmarkdown", ".qmd")
_NOTEBOOK = ".ipynb"


def load_script(path: Path, label: str, language: LanguageName) -> Script:
    if not path.is_file():
        raise ParityError(f"the {language} script {label} does not exist.")
    if path.suffix.lower() in (*_KNITTED, _NOTEBOOK):
        return _load_document(path, label, language)
    if language == "R":
        code = repair_r_comments(read_loosely(path, label))
        if byte := UNDECODED.search(code):
            line = code.count("\n", 0, byte.start()) + 1
            raise ParityError(f"{label}:{line} is not UTF-8 text. Save the file as UTF-8.")
        return Script(path, label, language, code)
    try:
        return Script(path, label, language, importlib.util.decode_source(path.read_bytes()))
    except (SyntaxError, ValueError) as error:
        raise ParityError(f"{label}: {type(error).__name__}: {error}") from None


def _load_document(path: Path, label: str, language: LanguageName) -> Script:
    # A plain script does not wait for these, nor for YAML.
    from rparity.scripts.assembly import Assembly
    from rparity.scripts.knitting import knit
    from rparity.scripts.notebook import run_notebook

    assembly = Assembly(path, label, language)
    (run_notebook if path.suffix.lower() == _NOTEBOOK else knit)(assembly)
    return assembly.script()
