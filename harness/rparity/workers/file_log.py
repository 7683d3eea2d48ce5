"""Which files a script reads and writes."""

import os
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

from rparity.files import ABSENT, file_digest, listing_digest
from rparity.trace import FileUse

# A file's time comes from a clock that may lag by a tick.
_TICK = 0.02


class FileLog:
    """A use is "read", "write", "touch" (either), "list" (a folder) or "probe" (does it exist?)."""

    def __init__(self, ignored: Iterable[str] = (), with_digests: bool = False) -> None:
        self._ignored = tuple(
            os.path.realpath(folder) + os.sep for folder in (*ignored, tempfile.gettempdir())
        )
        self._with_digests = with_digests
        self._began = time.time() - _TICK
        self._uses: dict[str, set[Path]] = {use: set() for use in ("read", "write", "touch", "list", "probe")}
        self._digests: dict[Path, str] = {}

    def note(self, use: str, name: str) -> None:
        # Links stay unresolved, so that pointing one elsewhere is noticed.
        path = Path(os.path.expanduser(name.removeprefix("file://"))).absolute()  # noqa: PTH111 (never raises)
        if path in self._uses[use] or (os.path.realpath(path) + os.sep).startswith(self._ignored):
            return
        self._uses[use].add(path)
        # Taken at once, since the script may go on to rewrite what it has read.
        if self._with_digests and use in ("read", "touch") and _is_file(path) and not self._is_new(path):
            self._digests.setdefault(path, file_digest(path))

    def _is_new(self, path: Path) -> bool:
        return self._began <= path.stat().st_ctime <= time.time()

    def summary(self) -> FileUse:
        read, written, touched = (
            {path for path in self._uses[use] if _is_file(path)} for use in ("read", "write", "touch")
        )
        written |= set(filter(self._is_new, touched))
        inputs = {
            path: digest
            for path, digest in self._digests.items()
            if path in self._uses["read"] or path not in written
        }
        inputs |= {path: ABSENT for path in self._uses["probe"] if not os.path.lexists(path)}
        # A folder's listing counts only for the kinds of file that were read from it.
        patterns = {
            path.parent / f"*{path.suffix}"
            for path in self._digests
            if any(map(path.is_relative_to, self._uses["list"]))
        }
        inputs |= {pattern: listing_digest(pattern) for pattern in patterns}
        return FileUse(
            read=frozenset(path.resolve() for path in read | (touched - written)),
            written=frozenset(path.resolve() for path in written),
            digests=inputs,
        )


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises on text that is too long to be a path)
