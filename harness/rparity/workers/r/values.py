"""Reads and builds the nested lists of values.R.

rpy2's own converters turn an integer NA into a number and drop names, levels and units, all in silence.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from rpy2 import rinterface
from rpy2.rinterface_lib.embedded import RRuntimeError

from rparity.errors import ParityError
from rparity.files import read_text
from rparity.values import OWN_MODELS, model
from rparity.values.display import describe
from rparity.values.model import Array, Data, Frame, Items, Labels, Model, Null, Opaque, Packed, Part, Value
from rparity.values.names import as_label, label_texts
from rparity.workers.r.startup import our_r

LIMITS = (model.MAX_DEPTH, model.MAX_PARTS, model.MAX_ELEMENTS)
_NA_INTEGER = np.iinfo(np.int32).min


def load_own_models(root: Path) -> None:
    if (path := root / f"{OWN_MODELS}.R").is_file():
        try:
            our_r()["add_own_models"](rinterface.StrSexpVector(read_text(path).split("\n")))
        except RRuntimeError as error:
            raise ParityError(f"{path.name} failed: {str(error).strip()}") from None


def fields(node: Any) -> dict[str, Any]:
    return dict(zip(node.names, node, strict=True))


def numbers(vector: Any) -> Data:
    """A copy, because a view would not keep R from collecting the vector."""
    dtype = np.float64 if vector.typeof == rinterface.RTYPES.REALSXP else np.int32
    return np.array(vector.memoryview(), dtype) if len(vector) else np.empty(0, dtype)


def from_r(description: Any) -> Value:
    node = fields(description)
    match node["tag"][0]:
        case "array":
            return _array(node)
        case "model":
            return _model(node)
        case "null":
            return Null()
        case "opaque":
            return Opaque(node["why"][0])
        case "too_big":
            return model.TOO_BIG
    names = tuple(_strings(node["names"])) if "names" in node else None
    if "ends" in node:
        return Items(_packed(node), names)
    parts = tuple(map(from_r, node["parts"]))
    if "rows" not in node:
        return Items(parts, names)
    return Frame(parts, names, int(node["rows"][0]), _labels(node.get("row_labels", rinterface.NULL)))


def _packed(node: dict[str, Any]) -> Packed:
    content = from_r(node["parts"][0])
    assert isinstance(content, Array | Items)
    shared = tuple(_strings(node["shared"])) if "shared" in node else None
    return Packed(content, numbers(node["ends"]).astype(np.int64), shared)


def _model(node: dict[str, Any]) -> Model:
    parts = tuple(_part(fields(part)) for part in node["parts"])
    core = tuple(tuple(group) for group in node["core"])
    data = from_r(node["data"]) if "data" in node else None
    return Model(node["class"][0], parts, core, node["family"][0], data)


def _part(node: dict[str, Any]) -> Part:
    details = {key: node[key][0] for key in ("name", "rtol", "reason", "any_sign") if key in node}
    scale = numbers(node["scale"]) if "scale" in node else None
    return Part(value=from_r(node["value"]), scale=scale, **details)


def _array(node: dict[str, Any]) -> Array:
    shape = tuple(int(length) for length in node["shape"])
    flat = _flat_array(node)
    labels = tuple(map(_labels, node["labels"])) or (None,) * len(shape)
    data, missing = (part.reshape(shape, order="F") for part in (flat.data, flat.missing))
    details: dict[str, Any] = {key: node[key][0] for key in ("frequency", "counted") if key in node}
    if "dates" in node:
        seconds = numbers(node["dates"])
        labels = (np.round(seconds * 1e6).astype("m8[us]") + np.datetime64(0, "us"), *labels[1:])
    if "codes" in node:
        details["value_labels"] = tuple(zip(node["codes"], _strings(node["meanings"]), strict=True))
    return replace(flat, data=data, missing=missing, labels=labels, **details)


def _flat_array(node: dict[str, Any]) -> Array:
    kind = node["kind"][0]
    if kind == "text":
        return _text(node["text"])
    data = numbers(node["data"])
    if kind == "factor":
        levels = _text(node["levels"])
        names = tuple(levels.data[~levels.missing])
        table = np.append(levels.data, ""), np.append(levels.missing, True)
        return replace(_looked_up(data, *table), levels=names, ordered=bool(node["ordered"][0]))
    if kind == "integer64":
        return model.plain("number", data.view(np.int64), data.view(np.int64) == np.iinfo(np.int64).min)
    missing = model.is_na(data) if data.dtype == np.float64 else data == _NA_INTEGER
    if kind == "complex":
        return model.plain("number", data.view(complex), missing[::2] | missing[1::2])
    details = {key: node[key][0] for key in ("unit", "zone") if key in node}
    return model.plain(kind, data == 1 if kind == "logical" else data, missing, **details)


def _text(description: Any) -> Array:
    codes, count, block = description
    distinct = numbers(block).tobytes().decode(errors="surrogateescape").split("\0")[: count[0]]
    table = np.array([*distinct, ""], object)
    return _looked_up(numbers(codes), table, np.arange(len(table)) == len(distinct))


def _looked_up(codes: Data, table: Data, missing: model.Mask) -> Array:
    """Codes count from 1, and NA reads the table's last entry."""
    positions = np.maximum(codes, 0) - 1
    return model.plain("text", table[positions], missing[positions])


def _strings(description: Any) -> Data:
    text = _text(description)
    text.data[text.missing] = "NA"
    return text.data


def _labels(description: Any) -> Labels:
    if description.typeof == rinterface.RTYPES.NILSXP:
        return None
    return numbers(description) if description.typeof == rinterface.RTYPES.REALSXP else _strings(description)


def to_r(value: Value) -> Any:
    match value:
        case Null():
            return _node(tag="null")
        case Items(items, names):
            return _node(tag="items", parts=_list(map(to_r, items)), names=_r_strings(names))
        case Frame(columns, names, rows, row_labels):
            names = names or tuple(f"V{position + 1}" for position in range(len(columns)))
            parts, labels = _list(map(to_r, columns)), _r_labels(row_labels)
            return _node(tag="frame", parts=parts, names=_r_strings(names), rows=rows, row_labels=labels)
        case Array():
            return _array_node(value)
        case Model() if value.data is not None:
            return to_r(value.data)
    raise ParityError(f"this value cannot be given to R: it is {describe(value)}.")


def _array_node(array: Array) -> Any:
    data = array.data.ravel(order="F")
    if array.levels is not None:
        data = np.array([as_label(element) for element in data.tolist()], object)
    return _node(
        tag="array",
        kind=array.kind if array.levels is None else "factor",
        data=_r_strings(data.tolist())
        if array.kind == "text" or array.levels is not None
        else _r_numbers(data),
        missing=_r_numbers(array.missing.ravel(order="F")),
        shape=_r_numbers(np.array(array.data.shape)),
        labels=_list(map(_r_labels, array.labels)),
        levels=_r_strings(array.levels),
        ordered=bool(array.ordered),
        dates=array.kind == "time" and not (array.data[~array.gaps] % model.SECONDS_PER["days"]).any(),
    )


def _r_numbers(data: Data) -> Any:
    if data.dtype.kind == "c":
        return rinterface.ComplexSexpVector(data.tolist())
    if data.dtype.kind in "iuO" and (np.abs(data) > 2**53).any():
        raise ParityError("an integer above 2^53 cannot be given to R, whose doubles would round it.")
    fits_integer = data.dtype.kind in "biu" and bool((np.abs(data.astype(float)) < 2**31).all())
    vector, dtype = (
        (rinterface.IntSexpVector, np.int32) if fits_integer else (rinterface.FloatSexpVector, float)
    )
    return vector.from_memoryview(memoryview(np.ascontiguousarray(data, dtype))) if data.size else vector([])


def _r_labels(labels: Labels) -> Any:
    return _r_strings(label_texts(labels) if labels is not None and labels.dtype.kind in "OM" else None)


def _r_strings(strings: Any) -> Any:
    return rinterface.NULL if strings is None else rinterface.StrSexpVector(strings)


def _list(parts: Any) -> Any:
    return rinterface.ListSexpVector(list(parts))


def _node(**parts: Any) -> Any:
    return rinterface.baseenv["list"](**parts)
