"""The request behind `run_r`."""

from typing import TYPE_CHECKING

from rparity.workers.session import Session
from rparity.workers.snippets import Snippet

if TYPE_CHECKING:
    from rparity.trace import Trace


def run_snippet(snippet: Snippet, session: Session) -> tuple["Trace", bool]:
    """Its trace, and whether this R is still as good as new."""
    if "snippets" not in session.kept:
        from rparity.workers.r.snippets import SnippetRunner

        session.kept["snippets"] = SnippetRunner(snippet, session.mailbox)
    outcome: tuple[Trace, bool] = session.kept["snippets"].run(snippet)
    return outcome
