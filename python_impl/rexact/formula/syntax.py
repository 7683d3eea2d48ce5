"""The part of R's grammar that formulas use: text to a tree, and back to the text that R would print."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from rexact.errors import RexactError

MAX_DEPTH = 100

_TOKEN = re.compile(
    r"""\s*(?:
        (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?L?)
      | (?P<name>(?:[^\W\d]|\.)[\w.]*|`[^`]+`)
      | (?P<string>"[^"\\]*"|'[^'\\]*')
      | (?P<operator>%in%|%%|\*\*|[<>=!]=|[-+*/^:~(),<>=!&|])
      | (?P<unknown>\S)
    )""",
    re.VERBOSE,
)
_SYNTACTIC = re.compile(r"(?:[^\W\d_]|\.(?!\d))[\w.]*")
_RESERVED = {"if", "else", "for", "in", "while", "repeat", "function", "next", "break", "NULL", "NA", "Inf"}
_RESERVED |= {"NaN", "TRUE", "FALSE", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_"}

_COMPARISONS = dict.fromkeys(("<", ">", "<=", ">=", "==", "!="), 5)
_INFIX = {"~": 1, "|": 2, "&": 3, **_COMPARISONS, "+": 6, "-": 6, "*": 7, "/": 7}
_INFIX |= {"%in%": 8, "%%": 8, ":": 9, "^": 11}
_PREFIX = {"~": 1, "!": 4, "+": 10, "-": 10}
_UNSPACED = ("/", "^", ":", "%%")


class Expression(NamedTuple):
    """Brackets are the operator "(". `keywords` names each argument of a call, or holds "" for it."""

    kind: Literal["number", "name", "string", "logical", "operator", "call"]
    text: str
    arguments: tuple["Expression", ...] = ()
    keywords: tuple[str, ...] = ()
    depth: int = 0


class _Token(NamedTuple):
    kind: str
    text: str
    position: int


def parse(formula: str) -> Expression:
    parser = _Parser(formula)
    tree = parser.expression(0, 0)
    parser.expect("")
    return tree


def _tokens(formula: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(formula.rstrip()):
        kind = str(match.lastgroup)
        yield _Token(kind, "^" if match[kind] == "**" else match[kind], match.start(kind))
    yield _Token("end", "", len(formula))


def _branch(
    kind: Literal["operator", "call"], text: str, *arguments: Expression, keywords: tuple[str, ...] = ()
) -> Expression:
    return Expression(kind, text, arguments, keywords, 1 + max((node.depth for node in arguments), default=0))


class _Parser:
    """Precedence climbing."""

    def __init__(self, formula: str) -> None:
        self.formula = formula
        self.pending = list(_tokens(formula))[::-1]

    def unexpected(self, token: _Token) -> RexactError:
        found = f"{token.text!r} at character {token.position + 1}" if token.text else "end"
        return RexactError(f"Cannot read the formula {self.formula[:200]!r}: unexpected {found}.")

    def accept(self, text: str) -> bool:
        return self.pending[-1].text == text and bool(self.pending.pop())

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(self.pending[-1])

    def expression(self, floor: int, depth: int) -> Expression:
        """As much as is joined by operators that bind more tightly than `floor`."""
        if depth > MAX_DEPTH:
            raise RexactError(f"The formula is nested more than {MAX_DEPTH} deep.")
        left = self.operand(depth + 1)
        while (precedence := _INFIX.get(self.pending[-1].text, 0)) > floor:
            operator = self.pending.pop().text
            right = self.expression(precedence - (operator == "^"), depth + 1)
            left = _branch("operator", operator, left, right)
        return left

    def operand(self, depth: int) -> Expression:
        kind, text, _ = token = self.pending.pop()
        if kind == "number":
            return Expression("number", text)
        if kind == "string":
            return Expression("string", text[1:-1])
        if text in ("TRUE", "FALSE"):
            return Expression("logical", text)
        if kind == "name":
            return self.call(text, depth) if self.accept("(") else Expression("name", text.strip("`"))
        if text in _PREFIX:
            return _branch("operator", text, self.expression(_PREFIX[text], depth))
        if text != "(":
            raise self.unexpected(token)
        inner = self.expression(0, depth)
        self.expect(")")
        return _branch("operator", "(", inner)

    def call(self, function: str, depth: int) -> Expression:
        arguments: list[Expression] = []
        keywords: list[str] = []
        while not self.accept(")"):
            if arguments:
                self.expect(",")
            named = self.pending[-1].kind == "name" and self.pending[-2].text == "="
            keywords.append(self.pending.pop().text if named else "")
            if named:
                self.expect("=")
            arguments.append(self.expression(0, depth))
        return _branch("call", function, *arguments, keywords=tuple(keywords))


def number_text(number: float) -> str:
    """R's `as.character`: 15 significant digits, in scientific notation only where that is shorter."""
    if number in (float("inf"), float("-inf")):
        return "Inf" if number > 0 else "-Inf"
    mantissa, exponent = f"{number + 0.0:.14e}".split("e")
    mantissa = mantissa.rstrip("0").rstrip(".")
    decimals = max(len(mantissa.partition(".")[2]) - int(exponent), 0)
    return min(f"{number + 0.0:.{decimals}f}", f"{mantissa}e{exponent}", key=len)


def quoted(name: str) -> str:
    return name if _SYNTACTIC.fullmatch(name) and name not in _RESERVED else f"`{name}`"


def deparse(node: Expression) -> str:
    """The text that R uses in the names of coefficients."""
    if node.depth > MAX_DEPTH:
        raise RexactError(f"An expression in the formula is nested more than {MAX_DEPTH} deep.")
    parts = [deparse(argument) for argument in node.arguments]
    if node.kind == "call":
        named = (f"{key} = {part}" if key else part for key, part in zip(node.keywords, parts, strict=True))
        return f"{node.text}({', '.join(named)})"
    if node.kind == "number":
        return node.text[:-1] if node.text.endswith("L") else number_text(float(node.text))
    if node.kind != "operator":
        return {"name": quoted(node.text), "string": f'"{node.text}"'}.get(node.kind, node.text)
    if len(parts) == 1:
        return f"({parts[0]})" if node.text == "(" else node.text + parts[0]
    return (node.text if node.text in _UNSPACED else f" {node.text} ").join(parts)


def names_in(node: Expression) -> set[str]:
    return {node.text} if node.kind == "name" else set().union(*map(names_in, node.arguments))


def syntactic_names(names: Sequence[str]) -> list[str]:
    """R's `make.names(unique = TRUE)`. Names that were valid have the first claim to stay as they are."""
    valid = []
    for name in names:
        start = "" if name[:1].isalpha() or re.match(r"\.(?!\d)", name) else "X"
        body = "".join(each if each.isalpha() or each.isdecimal() or each == "_" else "." for each in name)
        valid.append(start + body + "." * (name in _RESERVED))
    taken, suffixes = set(valid), dict[str, int]()
    for i in sorted(range(len(names)), key=lambda i: valid[i] != names[i]):
        stem = valid[i]
        while stem in suffixes and valid[i] in taken:
            suffixes[stem] += 1
            valid[i] = f"{stem}.{suffixes[stem]}"
        suffixes.setdefault(stem, 0)
        taken.add(valid[i])
    return valid
