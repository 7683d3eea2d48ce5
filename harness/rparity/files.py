"""Files: their text, their digests, and their names in messages."""

import hashlib
import os
import re
from pathlib import Path

from rparity.errors import ParityError

ABSENT = "absent"
_TRANSIENT = re.compile(r"\..*|__pycache__|reports")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ParityError(f"{path.name}:{line} is not UTF-8 text. Save the file as UTF-8.") from None


def file_digest(path: Path) -> str:
    """Line endings do not count, because git changes them. Like git, this takes a NUL to mean binary."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        if b"\0" in file.read(8000):
            file.seek(0)
            return hashlib.file_digest(file, "sha256").hexdigest()
    with path.open(encoding="latin-1", newline=None) as text:
        while block := text.read(1 << 20):
            digest.update(block.encode("latin-1"))
    return digest.hexdigest()


def listing_digest(pattern: Path) -> str:
    """Of the names that match a pattern such as data/*.csv or data/**/*.csv."""
    is_deep = pattern.parent.name == "**"
    folder = pattern.parent.parent if is_deep else pattern.parent
    found = (path.relative_to(folder) for path in (folder.rglob if is_deep else folder.glob)(pattern.name))
    # These come and go with the tools, and with recording itself.
    is_broad = is_deep or pattern.name == "*"
    kept = (
        path for path in found if not (is_broad and any(_TRANSIENT.fullmatch(part) for part in path.parts))
    )
    names = sorted(os.fsencode(path.as_posix()) for path in kept)
    return hashlib.sha256(b"/".join(names)).hexdigest()


def current_digest(path: Path) -> str:
    if path.name.startswith("*"):
        return listing_digest(path)
    return file_digest(path) if path.is_file() else "a folder" if path.exists() else ABSENT


def relative_path(path: Path, folder: Path) -> str:
    """With forward slashes, so that what is stored holds on every system."""
    return Path(os.path.relpath(path, folder)).as_posix()


def shown_path(path: Path, root: Path) -> str:
    return relative_path(path, root) if path.is_relative_to(root) else str(path)
