"""The pipes through which a worker is asked and answers, and the files in which it leaves traces."""

import io
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

_HEADER_BYTES = 8


class Mailbox:
    """A private scratch folder. Pickle is safe here, because both ends are ours."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def outcome(self, run: int) -> Path:
        """A Trace, or the text of a fault. Without this file the script did not finish."""
        return self.folder / f"{run}.outcome"

    def position(self, run: int) -> Path:
        """The line that is running now."""
        return self.folder / f"{run}.position"

    def finished(self) -> int:
        return len(list(self.folder.glob("*.outcome")))

    def running(self) -> tuple[int, str]:
        """The earliest run that has begun and not finished, and its line if it has reached one."""
        runs = (int(path.stem) for path in self.folder.glob("*.position"))
        run = min((run for run in runs if not self.outcome(run).exists()), default=0)
        try:
            return run, self.position(run).read_text().strip()
        except FileNotFoundError:
            return run, ""


def send(path: Path, message: object) -> None:
    partial = path.with_suffix(f"{path.suffix}.partial")
    with partial.open("wb") as file:
        pickle.dump(message, file, pickle.HIGHEST_PROTOCOL)
    partial.replace(path)


def receive(path: Path) -> Any:
    with path.open("rb") as file:
        return _Unpickler(file).load()


def unpickled(message: bytes) -> Any:
    return _Unpickler(io.BytesIO(message)).load()


class _Unpickler(pickle.Unpickler):
    """The other end may have another Python or numpy, in which private modules have other names."""

    def find_class(self, module: str, name: str) -> Any:
        if module == "pathlib._local":
            module = "pathlib"
        elif module.startswith(("numpy.core", "numpy._core")):
            import numpy as np

            core = "core" if np.__version__.startswith("1.") else "_core"
            module = ".".join(["numpy", core, *module.split(".")[2:]])
        return super().find_class(module, name)


def write_message(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_HEADER_BYTES, "big"))
    pipe.write(message)
    pipe.flush()


def read_messages(pipe: IO[bytes]) -> Iterator[bytes]:
    """Until the other end closes the pipe or dies."""
    while length := int.from_bytes(pipe.read(_HEADER_BYTES), "big"):
        if len(message := pipe.read(length)) < length:
            return
        yield message
