"""A recording is a folder: index.json, which reads well in a diff, and the archive that it names."""

import contextlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from rparity.errors import RecordingError
from rparity.recording.codec import decode, encode
from rparity.recording.source import Source, variable_digest
from rparity.recording.value_codec import Encoder, Json, digest
from rparity.system import locked
from rparity.trace import NOT_KEPT, FileUse, Trace
from rparity.values.display import describe, some

FORMAT = 2
_INDEX = "index.json"


def load(source: Source) -> list[Trace]:
    """Raises RecordingError unless the recording is whole and nothing that it depends on has changed."""
    index, archive = _read(source)
    if changes := list(source.changes(index["files"], index.get("variables", {}), index["settings"])):
        _refuse(source, f"is stale: {some(changes, most=5, longest=500)}")
    written, cached = (
        frozenset((source.root / key).resolve() for key in index.get(use, ()))
        for use in ("written", "cached")
    )
    return [
        replace(trace, files=FileUse(written=written, cached=cached))
        for trace in decode(archive, index["settings"].get("r", ""))
    ]


def save(source: Source, declared: Mapping[str, str], traces: Sequence[Trace]) -> bool:
    """False if the recording said all this already, and was left alone. Timings do not count."""
    encoder = Encoder()
    encoded = [encode(trace, encoder) for trace in traces]
    watched = {path: seen for trace in traces for path, seen in trace.files.digests.items()}
    content = {
        "format": FORMAT,
        "settings": source.settings,
        "files": dict(sorted({**source.watched_digests(watched), **declared}.items())),
        "variables": {
            name: variable_digest(name)
            for name in sorted({name for trace in traces for name in trace.files.variables})
        },
        "written": sorted({source.key(path) for trace in traces for path in trace.files.written}),
        "cached": sorted(map(source.key, traces[0].files.cached)),
        "environment": {**traces[0].setting, "versions": traces[0].versions},
        "values": _summaries(traces[0], encoded),
    }
    source.folder.mkdir(parents=True, exist_ok=True)
    with locked(source.folder):
        with contextlib.suppress(RecordingError):
            existing = _read(source)[0]
            if all(existing.get(key) == part for key, part in content.items()):
                return False
        archive = encoder.archive(encoded)
        name = f"traces-{digest(archive)[:12]}.zip"
        content["archive"] = {"file": name, "sha256": digest(archive)}
        index = json.dumps({**content, "checksum": _checksum(content)}, indent=2, ensure_ascii=False) + "\n"
        # The archive has a new name, so the old recording stays whole until the index is replaced.
        _write(source.folder / name, archive)
        _write(source.folder / _INDEX, index.encode(errors="backslashreplace"))
        for outdated in set(source.folder.glob("traces-*.zip")) - {source.folder / name}:
            outdated.unlink()
    return True


def refuse_untracked(traces: Sequence[Trace]) -> None:
    if untracked := sorted({each for trace in traces for each in trace.files.untracked}):
        raise RecordingError(
            f"R reads through {' and '.join(untracked)}, so a change there would leave the recording "
            "fresh. List the files that this reads under `inputs`, or else set `inputs = []`."
        )


def _summaries(first: Trace, encoded: Sequence[Json]) -> dict[str, str]:
    """A line for each value that is held. Each digest covers the value in every run."""
    lines = {}
    for position, event in enumerate(first.events):
        if event.value != NOT_KEPT and event.origin.role != "code":
            key = (
                event.name
                if event.is_final or event.action == "asked"
                else f"{event.place} {event.expression or event.name}"
            )
            runs = [run["events"][position : position + 1] for run in encoded]
            lines[key] = f"{describe(event.value)} [{_checksum(runs)[:16]}]"
    if first.draws:
        lines["(random draws)"] = _checksum(encoded[0]["draws"])[:16]
    return lines | {"(all events)": _checksum([run["events"] for run in encoded])[:16]}


def _checksum(content: Json) -> str:
    return digest(json.dumps(content, sort_keys=True).encode())


def _read(source: Source) -> tuple[Json, bytes]:
    if not (source.folder / _INDEX).exists():
        _refuse(source, "is missing")
    try:
        index = json.loads((source.folder / _INDEX).read_bytes())
        if index["format"] > FORMAT:
            raise RecordingError(
                f"the recording of {source.name} has format {index['format']}, newer than this rparity reads "
                f"({FORMAT}).\nUpgrade rparity, or run `{source.command}` on a machine with R."
            )
        if index.pop("checksum") != _checksum(index):
            _refuse(source, f"is damaged: {_INDEX} does not match its checksum")
        archive = (source.folder / index["archive"]["file"]).read_bytes()
    except (OSError, ValueError, KeyError, TypeError) as error:
        _refuse(source, f"is damaged: {type(error).__name__}: {error}")
    if digest(archive) != index["archive"]["sha256"]:
        _refuse(source, f"is damaged: {index['archive']['file']} does not match its checksum")
    return index, archive


def _refuse(source: Source, problem: str) -> NoReturn:
    raise RecordingError(
        f"the recording of {source.name} {problem}.\nRun `{source.command}` on a machine with R."
    )


def _write(path: Path, content: bytes) -> None:
    partial = path.with_name("partial")
    with partial.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
