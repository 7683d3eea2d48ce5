"""What a Python document finds in place of IPython, which need not be installed."""

import os
import re
import sys
from pathlib import Path
from typing import NoReturn

from rparity.scripts import shell

__all__ = [
    "HTML",
    "Image",
    "InteractiveShell",
    "Latex",
    "Markdown",
    "Math",
    "clear_output",
    "display",
    "get_ipython",
    "set_matplotlib_formats",
]

_NO_EFFECT = re.compile(
    "matplotlib|config|(re|un)?load_ext|autoreload|aimport|autosave|pip|conda|mamba|uv|precision|pprint|xmode"
    "|pdb|who|whos|who_ls|watermark|lsmagic|magic|quickref|history|pinfo2?|pdoc|psource|pwd|ls|cat|colors"
)


class CannotRun(BaseException):
    """No Exception, so that the document's own `except` does not hide it."""


def refusal(magic: str) -> str:
    return f"rparity cannot run {magic} here, and the code may need it. Write it as plain Python."


def has_no_effect(magic: str, arguments: str) -> bool:
    return bool(_NO_EFFECT.fullmatch(magic)) or (magic == "env" and len(_setting(arguments)) < 2)


def can_run(magic: str, arguments: str) -> bool:
    if magic == "reset":
        return arguments.strip() in ("", "-f", "-sf")
    # IPython would expand variables.
    return magic in ("cd", "env", "set_env") and bool(re.fullmatch(r"\s*[^-${\s][^${]*", arguments))


def _setting(arguments: str) -> list[str]:
    return re.split(r"\s*=\s*|\s+", arguments.strip(), maxsplit=1)


class InteractiveShell:
    def run_line_magic(self, magic: str, arguments: str) -> None:
        if has_no_effect(magic, arguments):
            return
        if not can_run(magic, arguments):
            self.refuse(refusal(f"%{magic}"))
        if magic == "cd":
            os.chdir(Path(arguments.strip("\"' ")).expanduser())
        elif magic == "reset":
            variables = vars(sys.modules["__main__"])
            for name in [name for name in variables if name[:2] != "__"]:
                del variables[name]
        else:
            name, text = _setting(arguments)
            os.environ[name] = text

    def system(self, command: str) -> None:
        if not shell.is_harmless(command):
            self.refuse(shell.REFUSAL)

    def write_file(self, name: str, text: str, append: bool) -> None:
        with Path(name).open("a" if append else "w", encoding="utf-8") as file:
            file.write(text)

    def refuse(self, reason: str) -> NoReturn:
        raise CannotRun(reason)


def get_ipython() -> InteractiveShell:
    return InteractiveShell()


def display(*values: object, **options: object) -> None:
    """The tracer notes the values, as it does those of `print`. Making their text may fail, as in Jupyter."""
    for value in values:
        repr(value)


def _text(data: object = "", **options: object) -> object:
    return data


def _nothing(*arguments: object, **options: object) -> None:
    """Pictures, and how they are drawn, are not results."""


BUILTINS = {"display": display, "get_ipython": get_ipython}

HTML = Latex = Markdown = Math = _text
Image = clear_output = set_matplotlib_formats = _nothing
