"""Turns a cell for IPython into plain Python, line for line."""

import contextlib
import itertools
import re
import tokenize
from collections.abc import Sequence

from rparity.scripts import kernel, shell
from rparity.scripts.assembly import Assembly, SourceLine, text_of, written_at

_KERNEL = "rparity.scripts.kernel"

_ESCAPE = re.compile(r"(\s*)(?:([\w.,()\[\]* ]+?)\s*=\s*)?(?:%(?=\w)|(!)!?)(.*)")
_HELP = re.compile(r"(\s*)(?:\?.*|[\w.*%]+\?\??\s*|(?:pip|conda) +install .*)")
_DISPLAY_IMPORT = re.compile(
    r"(\s*)from +IPython(?:\.core)?(?:\.display|\.interactiveshell)? +import +([\w, ]+)"
)
_TIMERS = re.compile(r"(?:time|prun)\s+(?!-)(.*)")
_RUN = re.compile(r"%run +(?:-i +)?(\S+\.py) *")
_RUN_THEIR_BODY = ("time", "prun", "capture")
_ONLY_TYPESET = ("html", "HTML", "markdown", "latex", "svg", "javascript", "js")
_NOT_RUN = "this only measures time or memory, and was not run."


def add_cell(assembly: Assembly, lines: Sequence[SourceLine], may_fail: bool) -> None:
    with assembly.cell():
        _Cell(assembly, may_fail).add(lines)


class _Cell:
    def __init__(self, assembly: Assembly, may_fail: bool) -> None:
        self._assembly = assembly
        self._may_fail = may_fail

    def add(self, lines: Sequence[SourceLine]) -> None:
        if not (lines := list(itertools.dropwhile(lambda line: not line.text.strip(), lines))):
            return
        first = lines[0].text
        indent = first.removesuffix(first.lstrip())
        lines = [line._replace(text=line.text.removeprefix(indent)) for line in lines]
        if lines[0].text.startswith("%%"):
            self._add_cell_magic(lines[0], lines[1:])
        else:
            self._add_code(lines)

    def _add_cell_magic(self, line: SourceLine, body: Sequence[SourceLine]) -> None:
        name, *arguments = line.text[2:].split() or [""]
        if name in _RUN_THEIR_BODY:
            self.add(body)
        elif name in ("timeit", "memit"):
            self._assembly.remark(line.position, _NOT_RUN)
        elif name in ("writefile", "file") and arguments:
            content = text_of(body).removesuffix("\n") + "\n"
            call = f"get_ipython().write_file({arguments[-1]!r}, {content!r}, append={'-a' in arguments})"
            self._assembly.add(written_at(line.position, call), self._may_fail)
        elif name in ("bash", "sh"):
            if arguments or not shell.is_harmless(text_of(body)):
                raise self._assembly.fault(line.position, shell.REFUSAL)
        elif name not in _ONLY_TYPESET:
            raise self._assembly.fault(line.position, kernel.refusal(f"%%{name}"))

    def _add_code(self, lines: Sequence[SourceLine]) -> None:
        """Python's tokenizer says where a statement starts: elsewhere % and ! are operators, or text."""
        waiting = list(reversed(lines))
        plain: list[SourceLine] = []
        starts_statement, depth, last = True, 0, None

        def next_line() -> str:
            nonlocal starts_statement
            if not waiting:
                return ""
            plain.append(self._plain(waiting) if starts_statement else waiting.pop())
            starts_statement = False
            return plain[-1].text + "\n"

        # The worker reports a syntax error, in the words of the Python that runs the code.
        with contextlib.suppress(tokenize.TokenError, SyntaxError, UnicodeError):
            for token in tokenize.generate_tokens(next_line):
                if token.type in (tokenize.NEWLINE, tokenize.NL):
                    starts_statement = depth == 0
                elif token.string.strip() and token.type != tokenize.COMMENT:
                    last = token
                    if token.type == tokenize.OP:
                        depth += (token.string in "([{") - (token.string in ")]}")
        silent = last.start[0] if last and last.string == ";" else None
        self._assembly.add([*plain, *reversed(waiting)], self._may_fail, silent)

    def _plain(self, waiting: list[SourceLine]) -> SourceLine:
        """Takes the line that starts the next statement."""
        line = waiting.pop()
        if line.text.startswith("from __future__ import"):  # any cell may start with one
            self._assembly.prelude.append(line)
            return line._replace(text="")
        if asks := _HELP.fullmatch(line.text):
            return line._replace(text=f"{asks[1]}pass")
        if imports := _DISPLAY_IMPORT.fullmatch(line.text.partition("#")[0]):
            names = {name.split()[0] for name in imports[2].split(",") if name.strip()}
            # IPython's own `display` is a module.
            if names <= set(kernel.__all__) - ({"display"} if "IPython import" in line.text else set()):
                return line._replace(text=f"{imports[1]}from {_KERNEL} import {imports[2]}")
        if not (escape := _ESCAPE.fullmatch(line.text)):
            return line
        indent, target, is_shell, command = escape.groups()
        while command.endswith("\\") and waiting:
            command = f"{command[:-1]} {waiting.pop().text}"
        if not is_shell and (timed := _TIMERS.fullmatch(command)):
            return line._replace(text=f"{indent}{target} = {timed[1]}" if target else indent + timed[1])
        script = _RUN.fullmatch(line.text)
        if script and not (line.position.file or "").endswith(".py"):
            waiting += reversed(self._assembly.read(self._assembly.path.parent / script[1], line.position))
            return line._replace(text="")
        return line._replace(text=indent + self._escape(line, command, bool(is_shell), bool(target)))

    def _escape(self, line: SourceLine, command: str, is_shell: bool, is_assigned: bool) -> str:
        name, _, arguments = command.strip().partition(" ")
        if is_shell:
            if not is_assigned and shell.is_harmless(command):
                return "pass"
        elif not is_assigned:
            if name in ("timeit", "memit"):
                self._assembly.remark(line.position, _NOT_RUN)
                return "pass"
            if name == "pylab":
                return "import numpy, matplotlib, numpy as np, matplotlib.pyplot as plt; from pylab import *"
            if kernel.has_no_effect(name, arguments):
                return "pass"
            if kernel.can_run(name, arguments):
                return f"get_ipython().run_line_magic({name!r}, {arguments.strip()!r})"
        refusal = shell.REFUSAL if is_shell else kernel.refusal(f"%{name}")
        # In a branch, such as the one for Colab, it may never be reached.
        if line.text[0].isspace() and not self._may_fail:
            return f"get_ipython().refuse({refusal!r})"
        raise self._assembly.fault(line.position, refusal)
