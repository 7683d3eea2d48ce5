"""The files through which a worker is asked, and answers."""

import pickle
from pathlib import Path
from typing import Any


class Mailbox:
    """A private scratch folder. Pickle is safe here, because both ends are ours."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.job = folder / "job"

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
        return pickle.load(file)
