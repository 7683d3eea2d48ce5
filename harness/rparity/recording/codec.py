"""Traces as a zip of JSON and .npy files, and back. Every bit of a double survives. No pickle."""

import hashlib
import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from rparity.trace import Observation, Origin, Step, Trace
from rparity.values.model import Array, Data, Frame, Items, Labels, Null, Opaque, Value

_TRACES = "traces.json"
Json = Any


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Encoder:
    """Each array is stored once, under the digest of its content, so equal trees mean equal values."""

    def __init__(self) -> None:
        self._members: dict[str, bytes] = {}

    def trace(self, trace: Trace) -> Json:
        return {
            "observations": {
                key: {"origin": asdict(seen.origin), "value": self.value(seen.value)}
                for key, seen in trace.observations.items()
            },
            "steps": [(step.line, step.seconds) for step in trace.steps],
            "warnings": trace.warnings,
            "versions": trace.versions,
            "setting": trace.setting,
            "final_stream": trace.final_stream,
            "sampled": trace.sampled,
            "peak_bytes": trace.peak_bytes,
        }

    def archive(self, traces: Sequence[Json]) -> bytes:
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for name, member in {_TRACES: json.dumps(traces).encode(), **self._members}.items():
                archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
        return content.getvalue()

    def value(self, value: Value) -> Json:
        match value:
            case Array():
                return {
                    "type": "array",
                    **{key: getattr(value, key) for key in ("kind", "levels", "ordered", "unit", "zone")},
                    "data": self._array(value.data),
                    "missing": self._array(value.missing),
                    "labels": [self._array(labels) for labels in value.labels],
                }
            case Frame(columns, names, rows, row_labels):
                parts, labels = list(map(self.value, columns)), self._array(row_labels)
                return {"type": "frame", "parts": parts, "names": names, "rows": rows, "row_labels": labels}
            case Items(items, names):
                return {"type": "list", "parts": list(map(self.value, items)), "names": names}
            case Opaque():
                return {"type": "opaque", **asdict(value)}
        return {"type": "null"}

    def _array(self, array: Data | None) -> str | None:
        if array is None:
            return None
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


def decode(content: bytes) -> list[Trace]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return [_trace(trace, archive) for trace in json.loads(archive.read(_TRACES))]


def _trace(trace: Json, archive: zipfile.ZipFile) -> Trace:
    observations = {
        key: Observation(_value(seen["value"], archive), Origin(**seen["origin"]))
        for key, seen in trace["observations"].items()
    }
    steps = tuple(Step(*step) for step in trace["steps"])
    return Trace(
        **{**trace, "observations": observations, "steps": steps, "warnings": tuple(trace["warnings"])}
    )


def _value(node: Json, archive: zipfile.ZipFile) -> Value:
    parts = tuple(_value(part, archive) for part in node.get("parts", ()))
    names, levels = (None if node.get(key) is None else tuple(node[key]) for key in ("names", "levels"))
    match node["type"]:
        case "array":
            data, missing = _array(node["data"], archive), _array(node["missing"], archive)
            labels = tuple(_labels(name, archive) for name in node["labels"])
            return Array(
                node["kind"], data, missing, labels, levels, node["ordered"], node["unit"], node["zone"]
            )
        case "frame":
            return Frame(parts, names, node["rows"], _labels(node["row_labels"], archive))
        case "list":
            return Items(parts, names)
        case "opaque":
            return Opaque(node["why"], node["refused"])
    return Null()


def _labels(name: str | None, archive: zipfile.ZipFile) -> Labels:
    return None if name is None else _array(name, archive)


def _array(name: str, archive: zipfile.ZipFile) -> Data:
    if name.endswith(".npy"):
        numbers: Data = np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
        return numbers
    strings = json.loads(archive.read(name))
    return np.array(strings["text"], object).reshape(strings["shape"])
