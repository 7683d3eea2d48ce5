"""Finds the values that a port shows or writes, inside the calls that round or format them."""

import ast
import re
from collections.abc import Callable, Collection, Sequence
from typing import Literal, NamedTuple

from rparity.workers.python.forms import callee, dotted

Manner = Literal["", "summary", "percent"]
AtLeaf = Callable[[ast.expr, Manner], ast.expr]

_PRINTER = re.compile(r"(^|\.)(print|pprint|pp|display|echo)$|^sys\.std(out|err)\.write$")
_LOG_LEVELS = {"debug", "info", "success", "warning", "error", "critical"}
# The first argument of these functions, or the object of these methods, is the value.
_FORMATTERS = {"round", "around", "str", "repr", "format", "tabulate", "array2string", "pformat", "dumps"}
_FORMATTERS |= {"Markdown", "HTML", "Latex", "Math", "dedent", "indent"}
_FORMAT_METHODS = {"round", "to_string", "to_markdown", "to_html", "to_latex", "as_text", "as_html"}
_FORMAT_METHODS |= {"ljust", "rjust", "center", "strip", "rstrip", "lstrip"}
_SUMMARIES = {"summary", "summary2"}
_WRITER_METHOD = re.compile(
    r"to_(csv|parquet|excel|json|pickle|feather|stata|hdf)$|write_(?!text|bytes)|tofile$"
)
_MODULES = {"np", "numpy", "pd", "pandas", "json", "pprint", "tabulate", "textwrap", "pq", "feather"}


class Output(NamedTuple):
    """Where a call has its values and its file. Each is a place to read and write: a list and a position."""

    values: list["Slot"]
    destination: "Slot | None" = None
    selection: tuple[
        tuple[str, "Slot"], ...
    ] = ()  # the options by which a table's writer leaves something out


class Slot(NamedTuple):
    node: ast.AST
    field: str
    position: int | None = None

    def get(self) -> ast.expr:
        found = getattr(self.node, self.field)
        return found if self.position is None else found[self.position]  # type: ignore[no-any-return]

    def put(self, value: ast.expr) -> None:
        if self.position is None:
            setattr(self.node, self.field, value)
        else:
            getattr(self.node, self.field)[self.position] = value


def printer_aliases(nodes: Sequence[ast.stmt]) -> set[str]:
    """Other names for a printer: `say = print`, a `partial` of one, a default argument, an import."""
    aliases: set[str] = set()

    def prints(value: ast.expr | None) -> bool:
        match value:
            case ast.IfExp(_, body, orelse):
                return prints(body) or prints(orelse)
            case ast.Call(_, [first, *_]):
                return callee(value) == "partial" and prints(first)
            case ast.Attribute(owner, level) if level in _LOG_LEVELS:
                return "log" in dotted(owner).lower()
            case ast.Name() | ast.Attribute():
                return dotted(value) in aliases or bool(_PRINTER.search(dotted(value)))
        return False

    for node in (each for statement in nodes for each in ast.walk(statement)):
        if isinstance(node, ast.Assign) and prints(node.value):
            aliases.update(map(dotted, node.targets))
        elif isinstance(node, ast.alias) and node.asname and _PRINTER.search(node.name):
            aliases.add(node.asname)
        elif isinstance(node, ast.arguments):
            defaults = zip(reversed(node.posonlyargs + node.args), reversed(node.defaults), strict=False)
            keywords = zip(node.kwonlyargs, node.kw_defaults, strict=True)
            aliases.update(name.arg for name, default in (*defaults, *keywords) if prints(default))
    return aliases


def output_of(call: ast.Call, aliases: Collection[str] = ()) -> Output | None:
    name, chain = callee(call), dotted(call.func)
    arguments = [Slot(call, "args", position) for position in range(len(call.args))]
    keywords = {keyword.arg: Slot(keyword, "value") for keyword in call.keywords}
    owner = Slot(call.func, "value") if isinstance(call.func, ast.Attribute) else None
    if name in _LOG_LEVELS and call.args and owner and ("log" in chain.lower() or is_text(call.args[0])):
        return Output(arguments)
    if chain == "warnings.warn":
        return Output(arguments[:1])
    if name == "map" and len(call.args) == 2 and _PRINTER.search(dotted(call.args[0])):
        return Output(arguments[1:])
    if chain in aliases or _PRINTER.search(chain):
        file = keywords.get("file")
        return Output(arguments, None if file is None or dotted(file.get()).startswith("sys.std") else file)
    named = next(
        (slot for key, slot in keywords.items() if re.match(r"path|file|fname|fp|excel_", key or "")), None
    )
    is_function = owner is None or dotted(owner.get()) in (*_MODULES, "pickle", "joblib", "yaml")
    if is_function and name in ("save", "savetxt", "savez", "savez_compressed") and arguments:
        values = arguments[1:] + [
            slot for key, slot in keywords.items() if name.startswith("savez") or key in ("X", "arr")
        ]
        return Output(values[: None if name.startswith("savez") else 1], arguments[0])
    if (
        is_function
        and name in ("dump", "write_table", "write_feather")
        and (file := next(iter(arguments[1:]), named))
    ):
        return Output(arguments[:1], file)
    if owner and not is_function and _WRITER_METHOD.match(name) and (file := next(iter(arguments), named)):
        return Output(
            [owner], file, tuple((key, keywords[key]) for key in ("index", "columns") if key in keywords)
        )
    if owner and arguments and name in ("write", "writelines", "write_text", "writerow", "writerows"):
        return Output(arguments[:1], owner)
    return None


def is_text(node: ast.AST) -> bool:
    """Whether the text alone shows that this is a string."""
    match node:
        case ast.Constant(value):
            return isinstance(value, str)
        case ast.BinOp(left, ast.Add() | ast.Mult(), right):
            return is_text(left) or is_text(right)
        case ast.BinOp(left, ast.Mod()) | ast.Call(ast.Attribute(left, "format" | "join")):
            return is_text(left)
        case ast.Call(ast.Name("str" | "format" | "repr") | ast.Attribute(ast.Name(), "format")):
            return True
        case ast.Call(_, [text, *_]) if callee(node) in ("dedent", "indent"):
            return is_text(text)
    return isinstance(node, ast.JoinedStr)


def alternatives(node: ast.expr) -> list[str]:
    """The words of `"differs" if p < 0.05 else "same"`, and none for any other expression."""
    if not isinstance(node, ast.IfExp):
        return []
    branches = [
        [each.value] if isinstance(each, ast.Constant) and isinstance(each.value, str) else alternatives(each)
        for each in (node.body, node.orelse)
    ]
    return branches[0] + branches[1] if all(branches) else []


def literal_text(node: ast.expr) -> list[str]:
    """The text that stands around the values of a display."""
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.BinOp(ast.Constant(str(text)), ast.Mod()) | ast.Call(
            ast.Attribute(ast.Constant(str(text)), "format")
        ):
            return [text]
    return [text for slot, _ in _inner(node) or () for text in literal_text(slot.get())]


def map_leaves(node: ast.expr, at_leaf: AtLeaf, manner: Manner = "") -> ast.expr:
    """Applies `at_leaf` to each value that goes into a display, in place."""
    inner = _inner(node)
    if inner is None:
        return at_leaf(node, manner)
    for slot, own_manner in inner:
        slot.put(map_leaves(slot.get(), at_leaf, own_manner or manner))
    return node


def _takes_part_of_a_date(field: ast.FormattedValue) -> bool:
    """f"{d:%U}" finds a week. Only a whole date is merely displayed."""
    codes = set(re.findall(r"%([A-Za-z])", ast.unparse(field.format_spec) if field.format_spec else ""))
    is_whole = codes & set("FDcx") or all(codes & set(each) for each in ("Yy", "mbB", "de"))
    return bool(codes) and not is_whole


def is_iterator(node: ast.expr) -> bool:
    """As in `" ".join(reversed(words))`: it has its values only once."""
    return isinstance(node, ast.GeneratorExp) or (
        isinstance(node, ast.Call) and dotted(node.func) in ("reversed", "map", "filter", "zip")
    )


def _inner(node: ast.expr) -> list[tuple[Slot, Manner]] | None:
    def each(holder: ast.AST, field: str, manner: Manner = "") -> list[tuple[Slot, Manner]]:
        parts = getattr(holder, field)
        positions = range(len(parts)) if isinstance(parts, list) else [None]
        return [(Slot(holder, field, position), manner) for position in positions]

    match node:
        case ast.Constant():
            return []
        case ast.JoinedStr([ast.FormattedValue() as only]) if _takes_part_of_a_date(only):
            return None
        case ast.JoinedStr(values):
            # Such a field becomes a text of its own, and so a value.
            for at, field in enumerate(values):
                if isinstance(field, ast.FormattedValue) and _takes_part_of_a_date(field):
                    text = ast.copy_location(ast.JoinedStr([field]), field)
                    values[at] = ast.copy_location(ast.FormattedValue(text, -1), field)
            return each(node, "values")
        case ast.FormattedValue(format_spec=spec):
            return each(node, "value", "percent" if spec and ast.unparse(spec).endswith("%'") else "")
        case ast.BinOp(left, ast.Mod(), right) if is_text(left):
            return each(right, "elts") if isinstance(right, ast.Tuple) else each(node, "right")
        case ast.BinOp(op=ast.Mult()) if is_text(node):
            return []
        case ast.BinOp() if is_text(node):
            return each(node, "left") + each(node, "right")
        case ast.IfExp(_, body, orelse) if (is_text(body) or is_text(orelse)) and not alternatives(node):
            return each(node, "body") + each(node, "orelse")
        case ast.Starred():
            return each(node, "value")
        case ast.ListComp(element) | ast.GeneratorExp(element) if _inner(element) is not None or alternatives(
            element
        ):
            return each(node, "elt")
        case ast.List(parts) | ast.Tuple(parts) if any(
            _inner(part) or is_text(part) or alternatives(part) for part in parts
        ):
            return each(node, "elts")
        case ast.Call(ast.Attribute(ast.Constant() | ast.Name() as template, "format"), _, keywords):
            fields = re.findall(r"\{([^{}]*)\}", ast.unparse(template))
            manner: Manner = "percent" if {field[-1:] for field in fields} == {"%"} else ""
            return each(node, "args", manner) + [
                slot for keyword in keywords for slot in each(keyword, "value", manner)
            ]
        case ast.Call(ast.Attribute(ast.Constant(str()), "join"), [_]):
            return each(node, "args")
        case ast.Call(ast.Name("map"), [ast.Name("str" | "repr"), _]):
            return each(node, "args")[1:]
        case ast.Call(ast.Attribute(_, name) as method) if name in _SUMMARIES:
            return each(method, "value", "summary")
        case ast.Subscript(ast.Attribute(ast.Call() as call, "tables")) if callee(call) in _SUMMARIES:
            return _inner(call)
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name(), name) as function, [_, *_]) if (
            name in _FORMATTERS and (isinstance(function, ast.Name) or dotted(function.value) in _MODULES)
        ):
            return each(node, "args")[:1]
        case ast.Call(ast.Attribute(_, name) as method) if name in _FORMAT_METHODS:
            return each(method, "value")
        case ast.Call(ast.Attribute(_, "map" | "apply") as method, [ast.Attribute(ast.Constant(), "format")]):
            return each(method, "value")
        case ast.Call(ast.Attribute(_, "to_csv") as method, []) if not output_of(node):
            return each(method, "value")
    return None
