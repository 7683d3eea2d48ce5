"""A survey in the recording store: one line of JSON for each call, with R's answer."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from rparity.config.functions import Function
from rparity.probing.calls import Argument, Call, Data, ListData, TableData, Vector
from rparity.probing.survey import ProbeCase, Survey
from rparity.recording.source import Source
from rparity.recording.store import load, save
from rparity.recording.value_codec import Encoder, Json, decode_value
from rparity.trace import Event, Origin
from rparity.values.model import Array, plain
from rparity.workers.answers import Answer


def source_of(function: Function) -> Source:
    assert function.recording is not None
    home = function.r.home
    settings = {
        "r": function.r.text,
        "calls": list(function.calls),
        "never": sorted(function.never),
        "accept": [entry.when for entry in function.accept],
        "count": function.count,
        "seed": function.seed,
        "inputs": sorted(Path(os.path.relpath(path, function.root)).as_posix() for path in function.inputs),
        "sample_kind": function.sample_kind,
        "collation": function.collation,
    }
    declared = (*([home] if isinstance(home, Path) else []), *function.inputs)
    command = f"rparity record {function.name}"
    return Source(function.name, function.root, function.recording, settings, declared, command)


def save_survey(source: Source, declared: Mapping[str, str], survey: Survey) -> bool:
    """False if the recording said all this already."""
    encoder = Encoder(inline=True)
    header = {
        "examples": survey.examples,
        "formals": survey.formals,
        "copies": {name: source.key(path) for name, path in survey.copies.items()},
        "remarks": survey.remarks,
    }
    cases = [
        (
            [(name, _encoded(value), is_named) for name, value, is_named in call.arguments],
            call.seed,
            answer._replace(value=answer.value and encoder.value(answer.value)),
            excuse,
        )
        for call, answer, excuse in survey.cases
    ]
    events = tuple(
        Event("asked", name, plain("text", np.array(list(map(json.dumps, lines)), object)), Origin(0))
        for name, lines in (("function", [header]), ("calls", cases))
    )
    copied = replace(source, declared=tuple(survey.copies.values())).declared_digests()
    return save(source, {**declared, **copied}, [replace(survey.provenance, events=events)])


def load_survey(source: Source) -> Survey:
    trace = load(source)[0]

    def lines(name: str) -> list[Json]:
        value = trace.observations[name].value
        assert isinstance(value, Array)
        return list(map(json.loads, value.data))

    header = lines("function")[0]
    cases = [
        ProbeCase(
            Call(
                tuple(Argument(name, _decoded(value), is_named) for name, value, is_named in arguments), seed
            ),
            Answer(answer[0] and decode_value(answer[0], None), *answer[1:]),
            excuse,
        )
        for arguments, seed, answer, excuse in lines("calls")
    ]
    copies = {name: source.root / key for name, key in header["copies"].items()}
    return Survey(cases, header["examples"], header["formals"], copies, header["remarks"], trace)


def _encoded(value: Data) -> Json:
    if isinstance(value, TableData):
        return {"type": value.type, "parts": value.columns, "names": value.names}
    if isinstance(value, ListData):
        return {"type": "list", "parts": list(map(_encoded, value.parts)), "names": value.names}
    return value


def _decoded(node: Json) -> Any:
    if not isinstance(node, dict):
        return node and Vector._make(tuple(field) if isinstance(field, list) else field for field in node)
    parts, names = tuple(map(_decoded, node["parts"])), node["names"] and tuple(node["names"])
    return ListData(parts, names) if node["type"] == "list" else TableData(node["type"], parts, names)
