"""Splits R Markdown or Quarto into its header, its chunks and its inline code, as knitr does."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import yaml

from rparity.scripts.assembly import Assembly, SourceLine, text_of
from rparity.scripts.model import Position
from rparity.scripts.options import Options, r_options, yaml_options
from rparity.scripts.text import REPLACEMENT, UNDECODED, r_arguments

_OPENING = re.compile(r"([\t >]*)(```+)\s*\{(\w+)( *[ ,].*)?\}\s*")
_INLINE = re.compile(r"(?<!^``)`(?:r[ #]|\{(r|python)\} )([^`]+)`", re.MULTILINE)
_INCLUDE = re.compile(r"""\s*\{\{<\s*include\s+["']?(.+?)["']?\s*>\}\}\s*""")
_OPTION_MARK = re.compile(r"(?:#|//|--|%%)\| ")


class Chunk(NamedTuple):
    engine: str  # in lower case
    options: Options
    body: list[SourceLine]
    position: Position
    is_inline: bool = False


def header_of(lines: Sequence[SourceLine], assembly: Assembly) -> Options:
    rest = itertools.dropwhile(lambda line: not line.text.strip(), lines)
    if next(rest, SourceLine("", Position(1))).text.rstrip() != "---":
        return {}
    header = list(itertools.takewhile(lambda line: line.text.rstrip() not in ("---", "..."), rest))
    return yaml_of([line._replace(text=_INLINE.sub("code", line.text)) for line in header], assembly)


def yaml_of(lines: Sequence[SourceLine], assembly: Assembly) -> Options:
    try:
        return yaml_options(UNDECODED.sub(REPLACEMENT, text_of(lines)))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        position = lines[min(mark.line if mark else 0, len(lines) - 1)].position
        raise assembly.fault(position, f"this is not YAML: {getattr(error, 'problem', error)}.") from None


def with_includes(lines: Sequence[SourceLine], assembly: Assembly) -> Iterator[SourceLine]:
    """Quarto pastes these in before anything else, and finds them all from the main document's folder."""
    for line in lines:
        if include := _INCLUDE.fullmatch(line.text):
            path = assembly.path.parent / include[1]
            if include[1].startswith("/"):
                projects = (each for each in assembly.path.parents if (each / "_quarto.yml").exists())
                path = next(projects, assembly.path.parent) / include[1].lstrip("/")
            with assembly.inside(path, line.position):
                yield from with_includes(assembly.read(path, line.position), assembly)
        else:
            yield line


def chunks_of(lines: Sequence[SourceLine], assembly: Assembly) -> Iterator[Chunk]:
    prose_start = at = 0
    while at < len(lines):
        if not (opening := _OPENING.fullmatch(lines[at].text)):
            at += 1
            continue
        yield from _inline(lines[prose_start:at])
        indent, fence = opening[1], opening[2]
        end = next(
            (end for end in range(at + 1, len(lines)) if _ends_chunk(lines[end].text, indent, fence)),
            len(lines),
        )
        body = [
            line._replace(
                text=line.text.removeprefix(indent if line.text.startswith(indent) else indent.rstrip())
            )
            for line in lines[at + 1 : end]
        ]
        yield _chunk(opening[3], opening[4] or "", body, lines[at].position, assembly)
        prose_start = at = end
    yield from _inline(lines[prose_start:])


def _ends_chunk(text: str, indent: str, fence: str) -> bool:
    """A chunk that is never closed ends where the next one opens."""
    if opening := _OPENING.fullmatch(text):
        return (opening[1], opening[2]) == (indent, fence)
    return text.lstrip("\t >").rstrip() == fence


def _chunk(
    engine: str, arguments: str, body: list[SourceLine], position: Position, assembly: Assembly
) -> Chunk:
    options = r_options(r_arguments(arguments))
    marked = list(itertools.takewhile(lambda line: _OPTION_MARK.match(line.text), body))
    written = [line._replace(text=line.text.partition("| ")[2]) for line in marked]
    if written and re.match(r"\s*[^ :]+:(\s|$)", written[0].text):
        options |= {str(key).replace("-", "."): each for key, each in yaml_of(written, assembly).items()}
    else:
        options |= r_options(r_arguments(text_of(written)))
    return Chunk(str(options.get("engine", engine)).lower(), options, body[len(marked) :], position)


def _inline(prose: Sequence[SourceLine]) -> Iterator[Chunk]:
    text, row, counted = text_of(prose), 0, 0
    for found in _INLINE.finditer(text):
        row += text.count("\n", counted, found.start())
        counted = found.start()
        code = found[2].strip().split("\n")
        body = [
            SourceLine(each, line.position)
            for each, line in zip(code, prose[row : row + len(code)], strict=True)
        ]
        yield Chunk(
            found[1] or "r", {"eval": True, "error": False}, body, prose[row].position, is_inline=True
        )
