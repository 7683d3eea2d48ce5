"""The code of one language that knitr or Quarto would run, in their order."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rparity.files import relative_path
from rparity.scripts.assembly import Assembly, SourceLine, lines_of, text_of, written_at
from rparity.scripts.engines import check_independent, leave_out
from rparity.scripts.header import chunk_defaults, params_of
from rparity.scripts.ipython import add_cell
from rparity.scripts.markdown import Chunk, chunks_of, header_of, with_includes
from rparity.scripts.model import Position
from rparity.scripts.options import Expression, Options, r_code, r_options
from rparity.scripts.text import bare_r, r_arguments, read_loosely

_REFERENCE = re.compile(r"(\s*)<<(.+)>>\s*")
_SECTION = re.compile(r"(?:#|--)+\s*(?:@knitr|----+)(.*?)-*\s*")
_KNITR_CALL = re.compile(
    r"(?:knitr::)?(?<![\w.])(opts_(?:chunk|knit|template|hooks)\$set|read_chunk|knit_child|knit_exit)\s*\("
)
# knitr also takes the numbers of the expressions to run.
_AS_CONDITION = (
    "function(value) if (is.null(value) || isTRUE(value)) TRUE else if (isTRUE(value == 0)) FALSE else "
    'stop("rparity cannot follow eval = ", deparse(value), ". Give TRUE or FALSE.", call. = FALSE)'
)
_START = "rparity.document.folder"  # an R option, since a variable would be compared


def knit(assembly: Assembly) -> None:
    lines = list(with_includes(lines_of(read_loosely(assembly.path, assembly.label)), assembly))
    header = header_of(lines, assembly)
    if assembly.language == "R":
        assembly.prelude += params_of(header, lines, assembly)
    knitter = _Knitter(assembly, chunk_defaults(header, assembly))
    knitter.run(lines, assembly.path.parent)
    check_independent(knitter.others, assembly)


def _starts_a_statement(before: str) -> bool:
    """Whether what follows this bare R code is outside any bracket, and not the body of `if` or `else`."""
    is_outside = sum(map(before.count, "({")) == sum(map(before.count, ")}"))
    is_body = re.search(r"(\belse|\bif\s*\(.*\))$", before.rstrip().rpartition("\n")[2])
    return is_outside and not is_body and not before.rpartition("\n")[2].strip()


class _Knitter:
    def __init__(self, assembly: Assembly, defaults: Options) -> None:
        self.others: list[Chunk] = []  # in the other side's language
        self._assembly = assembly
        self._defaults = defaults
        self._labelled: dict[str, list[SourceLine]] = {}
        self._conditional = 0  # how many conditions stand over the present chunk
        self._has_root = self._has_moved = self._has_ended = False

    def run(self, lines: Sequence[SourceLine], folder: Path) -> None:
        chunks = list(chunks_of(lines, self._assembly))
        for chunk in chunks:
            if "label" in chunk.options and text_of(chunk.body).strip():
                self._labelled[str(chunk.options["label"])] = chunk.body
        for chunk in chunks:
            options = self._defaults | chunk.options
            if options["eval"] is not False and not self._has_ended:
                with self._only_if(options["eval"], chunk):
                    self._run_chunk(chunk._replace(options=options), folder)

    @contextlib.contextmanager
    def _only_if(self, test: object, chunk: Chunk) -> Iterator[None]:
        if test is True or test is None or (self._assembly.language == "Python" and chunk.engine != "python"):
            yield
        elif isinstance(test, Expression) and self._assembly.language == "R":
            self._conditional += 1
            with self._assembly.only_if(f"({_AS_CONDITION})({test.code})"):
                yield
            self._conditional -= 1
        else:
            raise self._unclear("eval", chunk, "true or false")

    def _run_chunk(self, chunk: Chunk, folder: Path) -> None:
        assembly, may_fail = self._assembly, chunk.options["error"] is True
        if chunk.options.get("child") is not None:
            for name in self._names("child", chunk):
                self._run_child(folder / name, chunk.position, folder)
        elif chunk.engine == assembly.language.lower() == "python":
            add_cell(assembly, self._code(chunk, folder), may_fail)
        elif chunk.engine == assembly.language.lower():
            self._run_r(chunk._replace(body=self._code(chunk, folder)), folder, may_fail)
        elif chunk.engine in ("r", "python"):
            self.others.append(chunk)
            if chunk.engine == "r":
                self._follow_knitr_calls(chunk, folder)
        elif refusal := leave_out(chunk, assembly):
            if not self._conditional:
                raise assembly.fault(chunk.position, refusal)
            assembly.add(written_at(chunk.position, f"stop({r_code(refusal)})"))

    def _run_r(self, chunk: Chunk, folder: Path, may_fail: bool) -> None:
        code = text_of(chunk.body)
        if chunk.is_inline and (call := _KNITR_CALL.match(code)) and call[1] == "knit_child":
            chunk = chunk._replace(options=r_options(r_arguments(code, call.end()), first="input"))
            self._run_child(folder / self._names("input", chunk)[0], chunk.position, folder)
            return
        self._assembly.add(chunk.body, may_fail)
        if self._follow_knitr_calls(chunk, folder) or re.search(r"\bsetwd\b", bare_r(code)):
            self._enter(folder, chunk.position)

    def _run_child(self, path: Path, position: Position, parent: Path) -> None:
        with self._assembly.inside(path, position):
            lines = self._assembly.read(path, position)
            if path.parent != parent:
                self._enter(path.parent, position)
            self.run(lines, path.parent)
            self._has_ended = False
            if path.parent != parent:
                self._enter(parent, position)

    def _enter(self, folder: Path, position: Position) -> None:
        """knitr starts each chunk in its document's folder, or in root.dir, wherever the last one ended."""
        if self._assembly.language != "R":
            return
        if not self._has_moved:
            self._assembly.prelude += written_at(position, f"options({_START} = getwd())")
            self._has_moved = True
        below = r_code(relative_path(folder, self._assembly.path.parent))
        inner = f'c(knitr::opts_knit$get("root.dir"), {below})[1]' if self._has_root else below
        self._assembly.add(written_at(position, f'setwd(getOption("{_START}"))\nsetwd({inner})'))

    def _follow_knitr_calls(self, chunk: Chunk, folder: Path) -> bool:
        """Does what the chunk asks of knitr itself. True if that changes where later chunks run."""
        code, moves = text_of(chunk.body), False
        bare = bare_r(code)
        for call in _KNITR_CALL.finditer(bare):
            is_certain = not self._conditional and _starts_a_statement(bare[: call.start()])
            arguments = list(r_arguments(code, call.end()))
            if len(arguments) == 1 and arguments[0].startswith("list("):
                arguments = list(r_arguments(arguments[0], len("list(")))
            position = chunk.body[code.count("\n", 0, call.start())].position
            asked = chunk._replace(options=r_options(arguments, first="path"), position=position)
            if call[1] == "opts_chunk$set":
                self._set_defaults(asked.options, is_certain)
            elif call[1] == "opts_knit$set":
                moves = moves or "root.dir" in asked.options
            elif call[1] == "read_chunk":
                self._read_sections(folder / self._names("path", asked)[0], position)
            elif call[1] == "knit_exit" and is_certain:
                self._has_ended = True
            elif call[1].startswith("knit_") or re.search(r"\beval\b", " ".join(arguments)):
                raise self._assembly.fault(
                    position,
                    f"rparity cannot follow this {call[1]}(). Use the chunk options eval and child instead.",
                )
        self._has_root |= moves
        return moves

    def _set_defaults(self, options: Options, is_certain: bool) -> None:
        if "error" in options:
            self._defaults["error"] = is_certain and options["error"]
        if "eval" in options:
            is_known = is_certain and isinstance(options["eval"], bool)
            self._defaults["eval"] = (
                options["eval"] if is_known else Expression('knitr::opts_chunk$get("eval")')
            )

    def _read_sections(self, path: Path, position: Position) -> None:
        section: list[SourceLine] = []
        for line in self._assembly.read(path, position):
            if heading := _SECTION.fullmatch(line.text):
                section = self._labelled[str(r_options(r_arguments(heading[1])).get("label"))] = []
            else:
                section.append(line)

    def _code(self, chunk: Chunk, folder: Path) -> list[SourceLine]:
        options, body = chunk.options, chunk.body
        if "file" in options or "code" in options:
            key = "file" if "file" in options else "code"
            if call := re.fullmatch(r"\((?:readLines|xfun::read_utf8)\((.*)\)\)", r_code(options[key])):
                chunk, key = chunk._replace(options=r_options(r_arguments(call[1]), first="file")), "file"
            names = self._names(key, chunk)
            if key == "code":
                return written_at(chunk.position, "\n".join(names))
            return [line for name in names for line in self._assembly.read(folder / name, chunk.position)]
        if "ref.label" in options:
            body = [SourceLine(f"<<{name}>>", chunk.position) for name in self._names("ref.label", chunk)]
        elif not text_of(body).strip():
            body = self._labelled.get(str(options.get("label")), body)
        return list(self._expanded(body, ()))

    def _expanded(self, body: Sequence[SourceLine], within: tuple[str, ...]) -> Iterator[SourceLine]:
        for line in body:
            if not (reference := _REFERENCE.fullmatch(line.text)):
                yield line
                continue
            indent, label = reference.groups()
            if label in within or label not in self._labelled:
                fault = "refers to itself" if label in within else "does not exist"
                raise self._assembly.fault(line.position, f"the chunk {label} {fault}.")
            for each in self._expanded(self._labelled[label], (*within, label)):
                yield each._replace(text=indent + each.text)

    def _names(self, key: str, chunk: Chunk) -> list[str]:
        names = value if isinstance(value := chunk.options.get(key), list) else [value]
        if not names or not all(isinstance(name, str) for name in names):
            raise self._unclear(key, chunk, "text in quotes")
        return list(map(str, names))

    def _unclear(self, key: str, chunk: Chunk, wanted: str) -> Exception:
        value = (self._defaults | chunk.options).get(key)
        written = value.code if isinstance(value, Expression) else r_code(value)
        return self._assembly.fault(
            chunk.position, f"rparity cannot follow {key} = {written}. Give {wanted}."
        )
