"""Traces as JSON, and back."""

import io
import json
import zipfile
from dataclasses import asdict

from rparity.recording.value_codec import CONTENTS, Encoder, Json, decode_value
from rparity.trace import Observation, Origin, Step, Trace


def encode(trace: Trace, encoder: Encoder) -> Json:
    return {
        "observations": {
            key: {"origin": asdict(seen.origin), "value": encoder.value(seen.value)}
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


def decode(content: bytes) -> list[Trace]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return [_trace(trace, archive) for trace in json.loads(archive.read(CONTENTS))]


def _trace(trace: Json, archive: zipfile.ZipFile) -> Trace:
    observations = {
        key: Observation(decode_value(seen["value"], archive), Origin(**seen["origin"]))
        for key, seen in trace["observations"].items()
    }
    steps = tuple(Step(*step) for step in trace["steps"])
    return Trace(
        **{**trace, "observations": observations, "steps": steps, "warnings": tuple(trace["warnings"])}
    )
