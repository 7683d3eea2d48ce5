"""The request behind `run_r`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rparity.workers.session import Session

if TYPE_CHECKING:
    from rparity.trace import Trace
    from rparity.values.model import Value

# Where a snippet's trace holds the last expression's value, or else the message of its error.
LAST_VALUE, LAST_ERROR = ".Last.value", ".Last.error"


class Snippet(NamedTuple):
    code: str
    path: Path  # what R takes for the script's own name
    workdir: Path
    root: Path
    inputs: Mapping[str, "Value"]
    packages: tuple[str, ...]  # loaded beforehand, and so the same for every snippet of one worker
    sample_kind: str
    collation: str
    watch_files: bool


def run_snippet(snippet: Snippet, session: Session) -> tuple["Trace", bool]:
    """Its trace, and whether this R is still as good as new."""
    if "snippets" not in session.kept:
        from rparity.workers.r.snippets import SnippetRunner

        session.kept["snippets"] = SnippetRunner(snippet, session.mailbox)
    outcome: tuple[Trace, bool] = session.kept["snippets"].run(snippet)
    return outcome
