"""Values as a zip of JSON and .npy files, and back. Every bit of a double survives. No pickle."""

import hashlib
import io
import json
import zipfile
from dataclasses import asdict
from typing import Any

import numpy as np

from rparity.values.model import Array, Data, Frame, Items, Model, Null, Opaque, Packed, Part, Value

CONTENTS = "traces.json"
Json = Any

_ARRAY_DETAILS = ("ordered", "unit", "zone", "frequency", "counted")
_PART_DETAILS = ("name", "rtol", "reason", "any_sign")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Encoder:
    """Each array is stored once, under the digest of its content, so equal trees mean equal values."""

    def __init__(self, inline: bool = False) -> None:
        """With `inline`, arrays stay inside the JSON, which suits many small values."""
        self._inline = inline
        self._members: dict[str, bytes] = {}

    def archive(self, contents: Json) -> bytes:
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, member in {CONTENTS: json.dumps(contents).encode(), **self._members}.items():
                archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
        return content.getvalue()

    def value(self, value: Value) -> Json:
        match value:
            case Array():
                return {
                    "type": "array",
                    **{key: getattr(value, key) for key in ("kind", "levels", *_ARRAY_DETAILS)},
                    "data": self._array(value.data),
                    "missing": self._array(value.missing),
                    "labels": [self._array(labels) for labels in value.labels],
                    "value_labels": value.value_labels,
                }
            case Frame(columns, names, rows, row_labels):
                parts, labels = list(map(self.value, columns)), self._array(row_labels)
                return {"type": "frame", "parts": parts, "names": names, "rows": rows, "row_labels": labels}
            case Items(Packed(content, ends, shared), names):
                packed = {"content": self.value(content), "ends": self._array(ends), "shared": shared}
                return {"type": "packed", **packed, "names": names}
            case Items(items, names):
                return {"type": "list", "parts": list(map(self.value, items)), "names": names}
            case Model(kind, members, core, family, data):
                return {
                    "type": "model",
                    "kind": kind,
                    "family": family,
                    "core": core,
                    "members": list(map(self._part, members)),
                    "data": None if data is None else self.value(data),
                }
            case Opaque():
                return {"type": "opaque", **asdict(value)}
        return {"type": "null"}

    def _part(self, part: Part) -> Json:
        details = {key: getattr(part, key) for key in _PART_DETAILS}
        return {**details, "value": self.value(part.value), "scale": self._array(part.scale)}

    def _array(self, array: Data | None) -> Json:
        if array is None:
            return None
        if self._inline:
            flat = array.ravel().tolist() if array.dtype == object else array.tobytes().hex()
            return [array.dtype.str, array.shape, flat]
        if array.dtype == object:
            suffix, content = (
                "json",
                json.dumps({"shape": array.shape, "text": array.ravel().tolist()}).encode(),
            )
        else:
            buffer = io.BytesIO()
            np.save(buffer, np.ascontiguousarray(array), allow_pickle=False)
            suffix, content = "npy", buffer.getvalue()
        name = f"{digest(content)[:32]}.{suffix}"
        self._members[name] = content
        return name


def decode_value(node: Json, archive: zipfile.ZipFile | None) -> Value:
    parts = tuple(decode_value(part, archive) for part in node.get("parts", ()))
    names, levels = (None if node.get(key) is None else tuple(node[key]) for key in ("names", "levels"))
    match node["type"]:
        case "array":
            data, missing = _array(node["data"], archive), _array(node["missing"], archive)
            labels = tuple(_optional(name, archive) for name in node["labels"])
            details = {key: node[key] for key in _ARRAY_DETAILS if key in node}  # format 1 has fewer
            details["value_labels"] = tuple(map(tuple, node.get("value_labels", ())))
            return Array(node["kind"], data, missing, labels, levels, **details)
        case "frame":
            return Frame(parts, names, node["rows"], _optional(node["row_labels"], archive))
        case "list":
            return Items(parts, names)
        case "packed":
            content = decode_value(node["content"], archive)
            assert isinstance(content, Array | Items)
            return Items(
                Packed(content, _array(node["ends"], archive), node["shared"] and tuple(node["shared"])),
                names,
            )
        case "model":
            members = tuple(_part(member, archive) for member in node["members"])
            plain = None if node["data"] is None else decode_value(node["data"], archive)
            return Model(node["kind"], members, tuple(map(tuple, node["core"])), node["family"], plain)
        case "opaque":
            return Opaque(node["why"], node["refused"])
    return Null()


def _part(node: Json, archive: zipfile.ZipFile | None) -> Part:
    value, scale = decode_value(node["value"], archive), _optional(node["scale"], archive)
    return Part(value=value, scale=scale, **{key: node[key] for key in _PART_DETAILS})


def _optional(name: Json, archive: zipfile.ZipFile | None) -> Data | None:
    return None if name is None else _array(name, archive)


def _array(name: Json, archive: zipfile.ZipFile | None) -> Data:
    if archive is None:  # it is inline
        dtype, shape, flat = name
        items = (
            np.array(flat, object)
            if isinstance(flat, list)
            else np.frombuffer(bytearray.fromhex(flat), dtype)
        )
        return items.reshape(shape)
    if name.endswith(".npy"):
        numbers: Data = np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
        return numbers
    strings = json.loads(archive.read(name))
    return np.array(strings["text"], object).reshape(strings["shape"])
