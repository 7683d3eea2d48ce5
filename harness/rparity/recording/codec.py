"""Traces as JSON, and back."""

import io
import json
import zipfile
from dataclasses import replace

from rparity.draw_log import DrawLog, DrawSite
from rparity.recording.value_codec import CONTENTS, Encoder, Json, decode_value
from rparity.trace import Event, Origin, Place, Step, Trace
from rparity.values.model import Array, Opaque, leaves, plain

# The others describe the run's own machine, or are in the index.
_PLAIN_FIELDS = ("warnings", "versions", "setting", "final_stream", "sampled", "peak_bytes")


def encode(trace: Trace, encoder: Encoder) -> Json:
    return {
        "events": [
            {
                **vars(event),
                "value": encoder.value(event.value),
                "origin": vars(event.origin),
                "place": vars(event.place),
            }
            for event in trace.events
        ],
        "steps": [(step.line, step.seconds, step.location) for step in trace.steps],
        **{field: getattr(trace, field) for field in _PLAIN_FIELDS},
        **({"phrases": trace.phrases} if trace.phrases else {}),
        **({"draws": _encoded_draws(trace.draws, encoder)} if trace.draws else {}),
    }


def _encoded_draws(log: DrawLog, encoder: Encoder) -> Json:
    return {"sites": log.sites, "numbers": encoder.value(plain("number", log.numbers))}


def _draws(draws: Json, archive: zipfile.ZipFile) -> DrawLog:
    numbers = decode_value(draws["numbers"], archive)
    assert isinstance(numbers, Array)
    return DrawLog(tuple(DrawSite(*site) for site in draws["sites"]), numbers.data)


def decode(content: bytes, script: str = "") -> list[Trace]:
    """`script` names the file that a recording of format 1 was made from."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return [_trace(trace, archive, script) for trace in json.loads(archive.read(CONTENTS))]


def _trace(trace: Json, archive: zipfile.ZipFile, script: str) -> Trace:
    has_outputs = "events" in trace
    events = (
        [_event(each, archive) for each in trace["events"]]
        if has_outputs
        else _from_format_1(trace, archive, script)
    )
    fields: Json = {field: trace[field] for field in _PLAIN_FIELDS} | {"warnings": tuple(trace["warnings"])}
    fields["phrases"] = tuple(trace.get("phrases", ()))
    fields["draws"] = _draws(trace["draws"], archive) if "draws" in trace else None
    return Trace(
        tuple(events), tuple(Step(*step) for step in trace["steps"]), has_outputs=has_outputs, **fields
    )


def _event(event: Json, archive: zipfile.ZipFile) -> Event:
    value, origin, place = (
        decode_value(event["value"], archive),
        Origin(**event["origin"]),
        Place(**event["place"]),
    )
    return Event(
        **{**event, "value": value, "origin": origin, "place": place, "inputs": tuple(event["inputs"])}
    )


def _from_format_1(trace: Json, archive: zipfile.ZipFile, script: str) -> list[Event]:
    """It holds final values, and not what feeds what. Its results are the data that R assigned last."""
    events, data = [], []
    for key, seen in trace["observations"].items():
        origin = dict(seen["origin"])
        line, source = origin.pop("line"), origin.pop("source")
        is_indirect = origin.pop("indirect", False)  # not every recording of that format has it
        value, place = decode_value(seen["value"], archive), Place(script, line, line, source)
        is_final = line is not None and " (assignment " not in key
        events.append(
            Event(
                "assigned" if is_final else "asked",
                key,
                value,
                Origin(**origin),
                place,
                nature="input",
                is_final=is_final,
            )
        )
        has_data = not all(
            isinstance(leaf, Opaque) and not leaf.refused for leaf in leaves(value)
        ) or not any(leaves(value))
        if is_final and has_data and origin["role"] not in ("code", "counter"):
            data.append((len(events) - 1, origin["step"], is_indirect))
    # Where a call such as source() assigned the last, any of its variables may be the last.
    for position, step, _ in data:
        if position == data[-1][0] or (data[-1][2] and step == data[-1][1]):
            events[position] = replace(events[position], nature="computed")
    return events
