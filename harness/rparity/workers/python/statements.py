"""A port's top-level statements."""

import ast
import copy
import symtable
from collections.abc import Iterator

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
_EXITS = ("sys.exit", "exit", "quit", "SystemExit")


def top_level_statements(module: ast.Module, code: str) -> list[ast.stmt]:
    """A `__main__` guard, and the `main()` that ends a script, count as the top level."""
    statements: list[ast.stmt] = []
    for node in module.body:
        is_guard = isinstance(node, ast.If) and ast.unparse(node.test) in _GUARDS
        statements += node.body if isinstance(node, ast.If) and is_guard else [node]
    if statements and (body := _main_body(statements, code)) is not None:
        statements[-1:] = body
    # Run alone, any bare string would become the module's docstring.
    return [node for at, node in enumerate(statements) if not (at and _is_bare_string(node))]


def _is_bare_string(node: ast.stmt) -> bool:
    return (
        isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Constant)
        and isinstance(node.value.value, str)
    )


def exit_arguments(node: ast.stmt) -> list[ast.expr] | None:
    call = node.value if isinstance(node, ast.Expr) else node.exc if isinstance(node, ast.Raise) else None
    return call.args if isinstance(call, ast.Call) and ast.unparse(call.func) in _EXITS else None


def _is_zero(node: ast.expr | None) -> bool:
    return node is None or (isinstance(node, ast.Constant) and node.value in (0, None))


def _main_body(statements: list[ast.stmt], code: str) -> list[ast.stmt] | None:
    """The body of the function that the last statement calls, if running it at the top changes nothing."""
    last = statements[-1]
    status = exit_arguments(last)
    call = status[0] if status else last.value if isinstance(last, ast.Expr) else None
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
        return None
    name = call.func.id
    definitions = [node for node in statements if isinstance(node, ast.FunctionDef) and node.name == name]
    if len(definitions) != 1 or (name != "main" and (call.args or call.keywords)):
        return None
    symbols = symtable.symtable(code, "port", "exec")
    scopes = [scope for scope in symbols.get_children() if scope.get_name() == name]
    main = definitions[0]
    if (
        len(scopes) != 1
        or not isinstance(scopes[0], symtable.Function)
        or (body := _bindings(main, call)) is None
    ):
        return None
    body = copy.deepcopy(body + main.body)  # taps go in in place, and the definition gets its own
    if isinstance(ending := body[-1], ast.Return) and (_is_zero(ending.value) or not status):
        body[-1:] = [] if _is_zero(ending.value) else [ast.copy_location(ast.Expr(ending.value), ending)]  # type: ignore[arg-type]
    leaves_early = any(
        isinstance(node, ast.Return | ast.Yield | ast.YieldFrom) for each in body for node in own_nodes(each)
    )
    uses_nonlocal = any(isinstance(node, ast.Nonlocal) for node in ast.walk(main))
    shadows = set(scopes[0].get_locals()) & set(_global_names(symbols))
    return None if main.decorator_list or leaves_early or uses_nonlocal or shadows else body


def _bindings(main: ast.FunctionDef, call: ast.Call) -> list[ast.stmt] | None:
    """Assignments that stand for passing the call's arguments."""
    parameters = main.args
    names = [each.arg for each in (*parameters.posonlyargs, *parameters.args)]
    values: dict[str | None, ast.expr | None] = dict(
        zip(names[::-1], parameters.defaults[::-1], strict=False)
    )
    values |= zip((each.arg for each in parameters.kwonlyargs), parameters.kw_defaults, strict=True)
    values |= zip(names, call.args, strict=False)
    values |= ((keyword.arg, keyword.value) for keyword in call.keywords)
    names += [each.arg for each in parameters.kwonlyargs]
    is_plain = all(value and not isinstance(value, ast.Starred) for value in values.values())
    if (
        parameters.vararg
        or parameters.kwarg
        or len(call.args) > len(names)
        or set(values) != set(names)
        or not is_plain
    ):
        return None
    assignments = (ast.Assign([ast.Name(name, ast.Store())], values[name]) for name in names)  # type: ignore[arg-type]
    return [ast.fix_missing_locations(ast.copy_location(each, call)) for each in assignments]


def _global_names(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global())
    for child in scope.get_children():
        yield from _global_names(child)


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All but those inside its functions and classes."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, FUNCTIONS):
            waiting += ast.iter_child_nodes(node)


def root_name(node: ast.AST) -> str:
    """x, in x.loc[0].total"""
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Starred):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def assigned_names(statement: ast.AST) -> set[str]:
    stored = (node for node in own_nodes(statement) if isinstance(getattr(node, "ctx", None), ast.Store))
    return set(map(root_name, stored)) - {""}
