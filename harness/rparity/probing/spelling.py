"""Calls as source code. What a finding shows is what was run."""

import json
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from rparity.probing.calls import FACTORS, Call, Data, TableData, Vector, row_count
from rparity.values.names import make_name

_R_CLASSES = {"double": "numeric", "whole": "numeric", "Date": "character", "POSIXct": "character"}
_R_MISSING = {"numeric": "NA_real_", "integer": "NA_integer_", "character": "NA_character_", "logical": "NA"}


def r_call(function: str, call: Call, exact: bool = False) -> str:
    """R's parser can miss a decimal by its last bit, so what it runs is `exact`, in hexadecimal."""
    fraction = _hexadecimal if exact else repr
    names = [each.name if each.is_named else "" for each in call.arguments]
    return _r_apply(r_name(function), (_r_data(each.value, fraction) for each in call.arguments), names)


def r_name(name: str) -> str:
    return name if make_name(name) == name else "`" + _r_string(name)[1:-1].replace("`", "\\`") + "`"


def _hexadecimal(item: float) -> str:
    return item.hex() if abs(item) > 1e-300 else repr(item)  # R reads hexadecimal subnormals as zero


def _r_apply(function: str, values: Iterable[str], names: Sequence[str] | None = None) -> str:
    if names:
        values = (f"{r_name(n)} = {value}" if n else value for n, value in zip(names, values, strict=True))
    return f"{function}({', '.join(values)})"


def _r_data(value: Data, fraction: Callable[[float], str]) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, Vector):
        return _r_vector(value, fraction)
    if not isinstance(value, TableData):
        return _r_apply("list", (_r_data(part, fraction) for part in value.parts), value.names)
    columns = [_r_vector(column, fraction) for column in value.columns]
    if value.type == "matrix":
        return _r_apply("cbind", columns, value.names)
    names = value.names or ()
    if any(make_name(name) != name for name in names):
        columns, names = [*columns, "FALSE"], (*names, "check.names")
    return _r_apply("data.frame", columns, names)


def _r_vector(vector: Vector, fraction: Callable[[float], str]) -> str:
    kind, items = vector.type, vector.items
    if kind == "formula":
        return str(items[0])
    if kind in FACTORS:
        bare = _r_vector(vector._replace(type="double" if vector.levels is None else "character"), fraction)
        if vector.levels is None:
            return f"{kind}({bare})"
        return f"{kind}({bare}, levels = {_r_vector(Vector('character', vector.levels), fraction)})"
    r_class = _R_CLASSES.get(kind, kind)
    missing = "NA" if any(item is not None for item in items) else _R_MISSING[r_class]
    texts = [missing if item is None else _r_item(r_class, item, fraction) for item in items]
    if len(texts) == 1 and not vector.names:
        text = texts[0]
    else:
        text = _r_apply("c", texts, vector.names) if texts else f"{r_class}(0)"
    if kind == "POSIXct":
        return f'as.POSIXct({text}, tz = "UTC")'
    return f"as.Date({text})" if kind == "Date" else text


def _r_item(r_class: str, item: Any, fraction: Callable[[float], str]) -> str:
    if r_class == "numeric":
        if item.is_integer() and abs(item) < 1e15:
            return f"{item:.0f}"
        return (
            fraction(item) if math.isfinite(item) else repr(item).replace("inf", "Inf").replace("nan", "NaN")
        )
    if r_class == "integer":
        return f"{item:.0f}L"
    return str(item).upper() if r_class == "logical" else _r_string(item)


def _r_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def python_data(value: Data) -> str:
    """With numpy as `np` and pandas as `pd`."""
    if value is None:
        return "None"
    if isinstance(value, Vector):
        return _python_vector(value)
    if not isinstance(value, TableData):
        return _python_container(list(map(python_data, value.parts)), value.names)
    if value.names:
        return f"pd.DataFrame({_python_container(list(map(_python_vector, value.columns)), value.names)})"
    width = len(value.columns)
    cells = tuple(item for row in zip(*(each.items for each in value.columns), strict=True) for item in row)
    texts, dtype = _python_items(value.columns[0]._replace(items=cells))
    if not row_count(value):
        return f"np.empty((0, {width}){dtype})"
    rows = (_python_container(texts[start : start + width]) for start in range(0, len(texts), width))
    return f"np.array([{', '.join(rows)}]{dtype})"


def _python_container(texts: Sequence[str], names: Sequence[str] | None = None) -> str:
    if names and all(names) and len(set(names)) == len(names):
        return "{" + ", ".join(f"{name!r}: {text}" for name, text in zip(names, texts, strict=True)) + "}"
    return f"[{', '.join(texts)}]"


def _python_vector(vector: Vector) -> str:
    texts, dtype = _python_items(vector)
    if vector.type in FACTORS:
        levels = "" if vector.levels is None else f", {list(vector.levels)!r}"
        text = f"pd.Categorical([{', '.join(texts)}]{levels}{', ordered=True' * (vector.type == 'ordered')})"
    elif vector.is_scalar:
        return f"np.datetime64({texts[0]})" if vector.type in ("Date", "POSIXct") else texts[0]
    else:
        text = f"np.array([{', '.join(texts)}]{dtype})"
    return f"pd.Series({text}, {list(vector.names)!r})" if vector.names else text


def _python_items(vector: Vector) -> tuple[list[str], str]:
    """Each item, and the dtype argument if numpy would not infer it."""
    kind, items = vector.type, vector.items
    if kind in ("whole", "integer") or (kind in FACTORS and vector.levels is None):
        texts = [_python_float(item).removesuffix(".0") for item in items]
        return texts, "" if items else ", int"
    if kind == "double":
        return list(map(_python_float, items)), ""
    if kind == "logical" and vector.is_scalar and items[0] is None:
        return ["np.nan"], ""  # a bare NA nearly always stands for a missing number
    texts = list(map(repr, items))
    if kind in ("Date", "POSIXct"):
        return texts, ", 'M8[D]'" if kind == "Date" else ", 'M8[s]'"
    return texts, ", object" if kind != "logical" else "" if items else ", bool"


def _python_float(item: float | None) -> str:
    if item is None:
        return "np.nan"
    return repr(item) if math.isfinite(item) else repr(item).replace("inf", "np.inf").replace("nan", "np.nan")
