"""Keeps a probe away from the user's files. Both functions run in scratch folders, on copies."""

import os
import re
from pathlib import Path, PurePath

from rparity.errors import ParityError
from rparity.probing.calls import Argument, Call, Vector, map_vectors, vectors_in

_NAMES = re.compile(r"file|path|dir(?!ection)|folder|^(con|connection|url|dest|command|cmd)$", re.IGNORECASE)
_LARGEST_COPY = 50 * 2**20


def may_lead_out(text: str) -> bool:
    """Of the scratch folder, if this text or a part of it were taken for a path."""
    return bool(re.search(r"[/\\~]|\.\.", text))


def may_be_path(text: str) -> bool:
    return may_lead_out(text) or bool(re.search(r"\.([A-Za-z]\w{0,7})?$", text))


def names_a_path(argument: str) -> bool:
    return bool(_NAMES.search(argument))


def is_path(argument: Argument) -> bool:
    is_text = any(vector.type == "character" for vector in vectors_in(argument.value))
    return is_text and names_a_path(argument.name)


def confined(call: Call, root: Path, copies: dict[str, Path]) -> Call:
    """With each path that leads out of the scratch folder cut to its last part.

    `copies` gains the files that the scratch folder must hold.
    """

    def confine(text: str | None, is_named_so: bool) -> str | None:
        if not text or not (is_named_so or re.search(r"\w", text)):  # a lone "/" is a separator
            return text
        path = Path(os.path.expanduser(text))  # noqa: PTH111 (never raises)
        source, name = root / path, text
        if path.is_absolute() or ".." in path.parts:
            is_real = os.path.lexists(source) or (len(source.parts) > 2 and os.path.lexists(source.parent))
            if not (is_named_so or is_real):
                return text
            name = PurePath(os.path.normpath(source)).name or "root"
        if os.path.isfile(source):  # noqa: PTH113 (Path.is_file raises on text too long to be a path)
            if source.stat().st_size > _LARGEST_COPY:
                raise ParityError(f"{text} is too large to copy for a probe. Use a file under 50 MB.")
            copies[name] = source
        return name

    def confine_argument(argument: Argument) -> Argument:
        def change(vector: Vector) -> Vector:
            if vector.type != "character":
                return vector
            return vector._replace(items=tuple(confine(t, names_a_path(argument.name)) for t in vector.items))

        return argument._replace(value=map_vectors(argument.value, change))

    return call._replace(arguments=tuple(map(confine_argument, call.arguments)))
