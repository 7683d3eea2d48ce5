"""Reads source text, and tells R's code from its strings and comments."""

import re
from collections.abc import Iterator
from pathlib import Path

from rparity.errors import ParityError

UNDECODED = re.compile("[\ud800-\udfff]")
REPLACEMENT = "\N{REPLACEMENT CHARACTER}"

_R_QUOTED = re.compile(
    r"""(?<![\w.])[rR](?P<quote>["'])(?P<dashes>-*)
          (?: \( .*? \) | \[ .*? \] | \{ .*? \} )(?P=dashes)(?P=quote)
      | "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' | `(?:[^`\\]|\\.)*` | %[^%\n]*%
      | (?P<comment>\#[^\n]*)""",
    re.VERBOSE | re.DOTALL,
)


def read_loosely(path: Path, label: str) -> str:
    """Bytes that are not UTF-8 stay, as UNDECODED: in prose or in a comment they do no harm."""
    text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    if "\0" in text:
        raise ParityError(f"{label} is not UTF-8 text. Save the file as UTF-8.")
    return text


def repair_r_comments(code: str) -> str:
    if not UNDECODED.search(code):
        return code
    return _R_QUOTED.sub(
        lambda part: UNDECODED.sub(REPLACEMENT, part[0]) if part["comment"] else part[0], code
    )


def without_r_comments(code: str) -> str:
    """Everything else stays in its place."""
    return _R_QUOTED.sub(lambda part: " " * len(part[0]) if part["comment"] else part[0], code)


def bare_r(code: str) -> str:
    """With its comments and strings blotted out, and everything else in its place."""
    return _R_QUOTED.sub(lambda part: (" " if part["comment"] else "_") * len(part[0]), code)


def r_arguments(code: str, start: int = 0) -> Iterator[str]:
    """The texts between the commas of a call, from `start` to the bracket that closes it."""
    depth, clean = 0, without_r_comments(code)
    for mark in re.compile(r"[][(){},]|\Z").finditer(bare_r(code), start):
        depth += (mark[0] in ("(", "[", "{")) - (mark[0] in (")", "]", "}"))
        is_last = depth < 0 or not mark[0]
        if is_last or (depth == 0 and mark[0] == ","):
            if argument := clean[start : mark.start()].strip():
                yield argument
            start = mark.end()
        if is_last:
            return
