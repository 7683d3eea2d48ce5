"""What an expression's text makes of its value: a plot, a look, housekeeping, an input or a computation."""

import ast
import re
from collections.abc import Collection

from rparity.workers.language import Form

_COUNTS = {"len", "shape", "size", "ndim", "height", "width"}
_LOOKS = _COUNTS | {"head", "tail", "info", "glimpse", "columns", "dtypes", "dtype", "type", "keys", "schema"}
_CLOCK = re.compile(
    r"(^|\.)(perf_counter|process_time|monotonic|default_timer|now|utcnow|timeit)(_ns)?$|^time(\.time)?$"
)
_HOUSEKEEPING = re.compile(
    r"^(os|sys|platform|warnings|logging|pathlib|argparse|glob|shutil|tempfile)\b|^(Path|open|ArgumentParser)\b"
    r"|(^|\.)(__version__|__file__|parse_args|add_argument|set_option|set_printoptions|today|seed|set_seed|mkdir)$"
)
_PLOT = re.compile(
    r"^(plt|pyplot|pylab|sns|seaborn|ax(es|s)?_?\d*|fig(ure)?_?\d*|px)\."
    r"|(^|\.)(plot\w*|\w*plot|hist|dendrogram|mosaic|scatter_matrix)$|\.plot\.|Display(\.|$)"
)
_READER = re.compile(r"(^|\.)(read_\w+|scan_\w+|load\w*|genfromtxt|fromfile|read|readlines)$")
_GATHERERS = {
    "array",
    "asarray",
    "DataFrame",
    "Series",
    "Categorical",
    "dict",
    "list",
    "tuple",
    "range",
    "matrix",
}
_CLOCK_ARITHMETIC = {"round", "int", "float", "str", "total_seconds", "strftime", "isoformat"}


def dotted(node: ast.AST) -> str:
    """The chain of names that leads to a value: d.x.mean for d.x[0].mean()."""
    names = []
    while isinstance(node, ast.Attribute | ast.Call | ast.Subscript):
        if isinstance(node, ast.Attribute):
            names.append(node.attr)
        node = node.func if isinstance(node, ast.Call) else node.value
    return ".".join(reversed([*names, node.id if isinstance(node, ast.Name) else ""]))


def callee(node: ast.AST) -> str:
    if not isinstance(node, ast.Call):
        return ""
    return node.func.attr if isinstance(node.func, ast.Attribute) else getattr(node.func, "id", "")


def loaded_names(node: ast.AST) -> tuple[str, ...]:
    if isinstance(node, ast.Constant):
        return ()
    return tuple(dict.fromkeys(each.id for each in ast.walk(node) if isinstance(each, ast.Name)))


def is_accessor(node: ast.AST) -> bool:
    """A variable, or a column or member of one."""
    if isinstance(node, ast.Subscript):
        keys = node.slice.elts if isinstance(node.slice, ast.List) else [node.slice]
        return all(isinstance(key, ast.Constant) for key in keys) and is_accessor(node.value)
    return isinstance(node, ast.Name) or (isinstance(node, ast.Attribute) and is_accessor(node.value))


def is_lookup(node: ast.AST) -> bool:
    """names[i], which computes nothing, unlike names[x.argmax()]."""
    is_part = isinstance(node, ast.Name | ast.Attribute | ast.Subscript)
    return is_part and not any(isinstance(each, ast.Call) for each in ast.walk(node))


def is_timing(node: ast.AST, timings: Collection[str]) -> bool:
    while isinstance(node, ast.BinOp):  # a long sum is deeper than Python can recurse
        if is_timing(node.right, timings):
            return True
        node = node.left
    match node:
        case ast.Name(name):
            return name in timings
        case ast.Call(function, arguments) if callee(node) in _CLOCK_ARITHMETIC:
            return any(
                is_timing(each, timings) for each in (*arguments[:1], getattr(function, "value", function))
            )
        case ast.Call(function):
            return bool(_CLOCK.search(dotted(function)))
    return False


def _is_gathered(node: ast.AST) -> bool:
    match node:
        case ast.Constant() | ast.Name() | ast.UnaryOp(operand=ast.Constant()):
            return True
        case ast.List(parts) | ast.Tuple(parts) | ast.Dict(_, parts):
            return all(map(_is_gathered, parts))
        case ast.Call(_, arguments, keywords) if callee(node) in _GATHERERS:
            return all(map(_is_gathered, [*arguments, *(keyword.value for keyword in keywords)]))
    return False


def looked_at(node: ast.AST) -> str:
    """Which look this is, at a variable or its columns: "head", "shape", or "" for none."""
    match node:
        case ast.Call(ast.Name("list" | "sorted"), [inner]) | ast.Call(
            ast.Attribute(inner, "tolist" | "to_list")
        ):
            return looked_at(inner)
        case ast.Subscript(ast.Attribute(_, "shape") as inner):
            return looked_at(inner)
        case (
            ast.Call(ast.Name(name), [subject])
            | ast.Call(ast.Attribute(subject, name))
            | ast.Attribute(subject, name)
        ):
            is_size = name in ("size", "height", "width") and isinstance(node, ast.Call)  # a group's, say
            return name if name in _LOOKS and is_accessor(subject) and not is_size else ""
    return ""


def form_of(
    node: ast.AST, timings: Collection[str], is_shown: bool = False, has_company: bool = False
) -> Form:
    if _is_gathered(node) and not is_timing(node, timings):
        return "gathered"
    first = node
    while isinstance(first, ast.BinOp) and isinstance(
        first.op, ast.Add | ast.Div
    ):  # plots add, and paths divide
        first = first.left
    chain = dotted(first)
    if is_timing(node, timings) or (
        _HOUSEKEEPING.search(chain) and (first is node or chain.startswith("Path"))
    ):
        return "housekeeping"
    if is_shown and _PLOT.search(chain) and isinstance(first, ast.Call):
        return "plot"
    if isinstance(node, ast.Call) and _READER.search(chain):
        return "input"
    if is_shown and (look := looked_at(node)):
        return "count" if has_company and look in _COUNTS else "look"
    return "computed"
