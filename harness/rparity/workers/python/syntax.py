"""What a port's text says: its statements and the names they assign."""

import ast
import symtable
from collections.abc import Iterator

from rparity.trace import Role
from rparity.workers.tracer import Target

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_SCOPES = (*FUNCTIONS, ast.comprehension)
_GUARDS = ("__name__ == '__main__'", "'__main__' == __name__")
_EXITS = ("sys.exit", "exit", "quit", "SystemExit")


def top_level_statements(module: ast.Module, symbols: symtable.SymbolTable) -> list[ast.stmt]:
    """A `__main__` guard, and the `main()` that ends a script, count as the top level."""
    statements: list[ast.stmt] = []
    for node in module.body:
        is_guard = isinstance(node, ast.If) and ast.unparse(node.test) in _GUARDS
        statements += node.body if isinstance(node, ast.If) and is_guard else [node]
    if statements and (body := _main_body(statements, symbols)) is not None:
        statements[-1:] = body
    return statements


def exit_arguments(node: ast.stmt) -> list[ast.expr] | None:
    call = node.value if isinstance(node, ast.Expr) else node.exc if isinstance(node, ast.Raise) else None
    return call.args if isinstance(call, ast.Call) and ast.unparse(call.func) in _EXITS else None


def _is_zero(node: ast.expr | None) -> bool:
    return node is None or (isinstance(node, ast.Constant) and node.value in (0, None))


def _main_body(statements: list[ast.stmt], symbols: symtable.SymbolTable) -> list[ast.stmt] | None:
    """The body of the function that the last statement calls, if running it at the top changes nothing."""
    last = statements[-1]
    status = exit_arguments(last)
    call = status[0] if status else last.value if isinstance(last, ast.Expr) else None
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name) or call.args or call.keywords:
        return None
    name = call.func.id
    definitions = [node for node in statements if isinstance(node, ast.FunctionDef) and node.name == name]
    scopes = [scope for scope in symbols.get_children() if scope.get_name() == name]
    if len(definitions) != 1 or len(scopes) != 1 or not isinstance(scopes[0], symtable.Function):
        return None
    main, scope = definitions[0], scopes[0]
    body = list(main.body)
    if isinstance(ending := body[-1], ast.Return) and (_is_zero(ending.value) or not status):
        body[-1:] = [ast.copy_location(ast.Expr(ending.value), ending)] if ending.value else []
    leaves_early = any(
        isinstance(node, ast.Return | ast.Yield | ast.YieldFrom) for each in body for node in _own_nodes(each)
    )
    uses_nonlocal = any(isinstance(node, ast.Nonlocal) for node in ast.walk(main))
    shadows = set(scope.get_locals()) & set(_global_names(symbols))
    unsafe = main.decorator_list or scope.get_parameters() or leaves_early or uses_nonlocal or shadows
    return None if unsafe else body


def _global_names(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global())
    for child in scope.get_children():
        yield from _global_names(child)


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, FUNCTIONS):
        for child in ast.iter_child_nodes(node):
            yield from _own_nodes(child)


def targets(statement: ast.AST) -> list[Target]:
    found = []
    waiting: list[tuple[ast.AST, Role, bool]] = [(statement, "value", True)]
    while waiting:
        node, role, certain = waiting.pop()
        if isinstance(getattr(node, "ctx", None), ast.Store) and not isinstance(node, ast.Tuple | ast.List):
            while isinstance(node, ast.Subscript | ast.Attribute | ast.Starred):
                node = node.value
            if isinstance(node, ast.Name):
                found.append(Target(node.id, node.lineno, role, certain))
        elif not isinstance(node, _SCOPES):
            inner: Role = "looped" if isinstance(node, ast.For | ast.While) else role
            counter = node.target if isinstance(node, ast.For) else None
            children = reversed(list(ast.iter_child_nodes(node)))
            certain = certain and not isinstance(node, ast.If | ast.Try | ast.Match)
            waiting += [(child, "counter" if child is counter else inner, certain) for child in children]
    return found
