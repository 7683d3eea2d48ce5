"""What a worker is asked to do."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rparity.draw_log import DrawReplay
from rparity.rules import Selector
from rparity.scripts.model import LanguageName, Script

if TYPE_CHECKING:
    from rparity.values.model import Value


@dataclass(frozen=True)
class Job:
    script: Script
    root: Path  # the project's folder, which may hold its own tables of models
    workdir: Path
    timeout: float
    sample_kind: str
    collation: str
    selectors: tuple[Selector, ...] = ()
    everything: bool = True  # False keeps only the values that the selectors ask for
    runs: int = 1
    hold_seeds: int = 0
    watch_files: bool = False
    interpreter: Path | None = None
    borrowed: tuple[Mapping[str, "Value"], ...] = ()  # for each run, variables that exist before it starts
    logs_draws: bool = False
    replay: DrawReplay | None = None  # R's draws, for the port

    @property
    def side(self) -> LanguageName:
        return self.script.language

    @property
    def label(self) -> str:
        return self.script.label
