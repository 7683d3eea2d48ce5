"""Decides whether a document can do without its chunks in other languages."""

import re
from collections.abc import Sequence

from rparity.scripts import shell
from rparity.scripts.assembly import Assembly, SourceLine, text_of
from rparity.scripts.markdown import Chunk

_SHELLS = ("bash", "sh", "zsh")
_FEED_THE_CODE = ("sql", "stan", "rcpp", "cpp11", "c", "cc", "fortran", "fortran95", "exec", "rscript")
_ONLY_TYPESET = re.compile(
    "asis|block2?|comment|verbatim|embed|s?css|sass|js|ojs|html|markdown|md|latex|tex|tikz|dot|mermaid|cat"
    "|theorem|lemma|corollary|proposition|definition|example|exercise|proof|remark|solution"
)
_OBJECT_OF = {"R": r"(?<![\w.$])(?:reticulate::)?py\s*(?:\$|\[\[)", "Python": r"(?<![\w.])r(?:\.[^\W\d]|\[)"}


def leave_out(chunk: Chunk, assembly: Assembly) -> str | None:
    """Says why not, if the code may need the chunk."""
    if chunk.engine in _SHELLS and not shell.is_harmless(text_of(chunk.body)):
        return shell.REFUSAL
    if chunk.engine in _FEED_THE_CODE or (chunk.engine == "cat" and "engine.opts" in chunk.options):
        return f"rparity cannot run a {chunk.engine} chunk, and the code may need it. Do its work in code."
    if not _ONLY_TYPESET.fullmatch(chunk.engine):
        assembly.remark(chunk.position, f"this {chunk.engine} chunk was not run.")
    return None


def check_independent(others: Sequence[Chunk], assembly: Assembly) -> None:
    """A document in both languages can be either side, unless values pass between them through reticulate."""
    if not (chunks := [chunk for chunk in others if not chunk.is_inline]):
        return
    other = "Python" if assembly.language == "R" else "R"
    assigning = _OBJECT_OF[other] + r"""[\w."'\]]*\s*(?:<-|=(?!=))"""
    lines = [line for chunk in chunks for line in chunk.body]
    if line := _first_use(assembly.lines, _OBJECT_OF[assembly.language]) or _first_use(lines, assigning):
        raise assembly.fault(
            line.position,
            f"this takes a value from the {other} chunks, and each side runs alone. "
            f"Compute it in {assembly.language}.",
        )
    assembly.remark(
        chunks[0].position, f"only {assembly.language} runs on this side, not the {other} chunks."
    )


def _first_use(lines: Sequence[SourceLine], pattern: str) -> SourceLine | None:
    """None too if the code binds the name itself, as `r = pearsonr(x, y)` does."""
    code = [re.sub(r""""[^"]+"|'[^']+'|#.*""", '""', line.text) for line in lines]
    name = "py" if "reticulate" in pattern else "r"
    if any(re.search(rf"(?<![\w.$]){name}\s*(?:[,:)]|=(?!=)|<-|in\b)", text) for text in code):
        return None
    return next((line for line, text in zip(lines, code, strict=True) if re.search(pattern, text)), None)
