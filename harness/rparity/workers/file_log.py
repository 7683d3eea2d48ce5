"""Which files and environment variables a script uses."""

import os
import re
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from rparity.files import ABSENT, file_digest, listing_digest
from rparity.trace import FileUse

# A file's time comes from a clock that may lag by a tick.
_TICK = 0.02
_URL = re.compile(r"(https?|ftps?|s3|gs)://[^/?#]*")


class FileLog:
    """A use is one of these:

    - "read", "write" or "touch" (either) of a file, or "probe" (does it exist?);
    - "name": the script's text names the file, and native code may have read it unseen;
    - "list" of a folder, or a package's "glance" at one, each also "deep";
    - "variable" of the environment, or an "untracked" source.
    """

    def __init__(self, ignored: Iterable[str] = (), with_digests: bool = False) -> None:
        self._ignored = tuple(
            os.path.realpath(folder) + os.sep for folder in (*ignored, tempfile.gettempdir())
        )
        self._with_digests = with_digests
        self._began = time.time() - _TICK
        self._uses: dict[str, set[Path]] = defaultdict(set)
        self._words: dict[str, set[str]] = {"variable": set(), "untracked": set()}
        self._digests: dict[Path, str] = {}
        self._process = os.getpid()
        # Parallel workers cannot reach this object, and leave their uses here.
        self.journal = Path(tempfile.gettempdir(), f"uses-{self._process}")

    def note(self, use: str, name: str, folder: str = "") -> None:
        if os.getpid() != self._process:
            with self.journal.open("a", encoding="utf-8", errors="surrogateescape") as journal:
                journal.write(f"{use}\t{Path.cwd()}\t{name}\n")
        elif use in self._words:
            self._words[use].add(name)
        elif url := _URL.match(name):
            self._words["untracked"].add(f"a URL at {url[0].rpartition('/')[2].rpartition('@')[2]}")
        else:
            # Links stay unresolved, so that pointing one elsewhere is noticed.
            expanded = os.path.expanduser(name.removeprefix("file://"))  # noqa: PTH111 (never raises)
            self._note_path(use, Path(folder, expanded).absolute())

    def _note_path(self, use: str, path: Path) -> None:
        if path in self._uses[use] or (os.path.realpath(path) + os.sep).startswith(self._ignored):
            return
        self._uses[use].add(path)
        # Taken at once, since the script may go on to rewrite what it has read.
        if self._with_digests and use in ("read", "touch") and _is_file(path) and not self._is_new(path):
            self._digests.setdefault(path, file_digest(path))

    def _is_new(self, path: Path) -> bool:
        return self._began <= path.stat().st_ctime <= time.time()

    def summary(self, skipped_writes: Iterable[str] = ()) -> FileUse:
        if self.journal.exists():
            for line in self.journal.read_text("utf-8", "surrogateescape").splitlines():
                if len(entry := line.split("\t", 2)) == 3:
                    self.note(entry[0], entry[2], folder=entry[1])
        read, written, touched, named = (
            {path for path in self._uses[use] if _is_file(path)} for use in ("read", "write", "touch", "name")
        )
        written |= set(filter(self._is_new, touched))
        inputs = {
            path: digest
            for path, digest in self._digests.items()
            if path in self._uses["read"] or path not in written
        }
        inputs |= {path: ABSENT for path in self._uses["probe"] if not os.path.lexists(path)}
        inputs |= {pattern: listing_digest(pattern) for pattern in self._listings()}
        all_written = frozenset(path.resolve() for path in written)
        all_read = frozenset(path.resolve() for path in read | (touched - written))
        all_read |= {path.resolve() for path in named} - all_written
        return FileUse(
            read=all_read,
            written=all_written,
            cached=(all_read - all_written) & {Path(path).resolve() for path in skipped_writes},
            digests=inputs,
            variables=frozenset(self._words["variable"]),
            untracked=tuple(sorted(self._words["untracked"])),
        )

    def _listings(self) -> Iterator[Path]:
        """A listing counts for the kinds of file that were read from it or, if none was, for all."""
        for use in ("list", "list deep", "glance", "glance deep"):
            for folder in self._uses[use]:
                inside = [path for path in self._digests if path.is_relative_to(folder)]
                kinds = {f"*{path.suffix}" for path in inside} or ({"*"} if use.startswith("list") else ())
                yield from (folder / ("**" if use.endswith("deep") else "") / kind for kind in kinds)
                yield from (path.parent / f"*{path.suffix}" for path in inside if not use.endswith("deep"))


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises on text that is too long to be a path)
