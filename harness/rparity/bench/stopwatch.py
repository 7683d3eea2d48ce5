"""Runs a port as `python port.py` would, and notes when each statement starts.

The port's own Python runs this file. It imports next to nothing, since its time counts as the port's.
"""

# ruff: noqa: PTH120, PTH123

import ast
import builtins
import os
import sys
import time
import types

_MARK = "_rparity_mark"


def _marked(body: list[ast.stmt]) -> list[ast.stmt]:
    """Also within `main()` and its guard, where many ports do all their work."""
    marked: list[ast.stmt] = []
    for node in body:
        if (isinstance(node, ast.FunctionDef) and node.name == "main") or (
            isinstance(node, ast.If) and "__main__" in ast.dump(node.test)
        ):
            node.body = _marked(node.body)
        is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if not is_docstring and getattr(node, "module", None) != "__future__":  # these must come first
            call = ast.Call(ast.Name(_MARK, ast.Load()), [ast.Constant(node.lineno)], [])
            marked.append(ast.fix_missing_locations(ast.copy_location(ast.Expr(call), node)))
        marked.append(node)
    return marked


def _run(path: str, code_file: str, log: str) -> None:
    flags = 0
    if path != code_file:  # a document
        from rparity.scripts.kernel import BUILTINS

        vars(builtins).update(BUILTINS)
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    with open(code_file, "rb") as source:
        tree = ast.parse(source.read(), path)
    tree.body = _marked(tree.body)
    code = compile(tree, path, "exec", flags)
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = path
    sys.argv, sys.path[0] = [path], os.path.dirname(path)
    starts: list[tuple[int, float]] = []
    vars(builtins)[_MARK] = lambda line: starts.append((line, time.perf_counter()))
    try:
        if isinstance(awaited := eval(code, vars(module)), types.CoroutineType):
            import asyncio

            asyncio.run(awaited)
    finally:
        _write(log, starts)


def _write(log: str, starts: list[tuple[int, float]]) -> None:
    ends = [*(start for _, start in starts[1:]), time.perf_counter()]
    with open(log, "w") as file:
        for (line, start), end in zip(starts, ends, strict=False):
            file.write(f"statement {line} {end - start:.6f}\n")
        if status_file := os.environ["RPARITY_STATUS_FILE"]:
            with open(status_file) as status:
                file.write(status.read())


if __name__ == "__main__":
    _run(*(os.environ[f"RPARITY_{name}"] for name in ("PATH", "SCRIPT", "LOG")))
