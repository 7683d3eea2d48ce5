"""What a report says beside its verdicts: reasons, warnings, and what was not compared."""

from collections.abc import Iterable
from typing import NamedTuple

from rparity.report.wording import sides
from rparity.result import CODE, ExperimentResult, ValueResult


class Note(NamedTuple):
    label: str
    names: tuple[str, ...]
    text: str


def value_notes(value: ValueResult) -> list[tuple[str, str]]:
    """What a row of the table leaves unsaid. A finding gives its own details and hints."""
    said = [("Accepted difference", value.accepted), ("Tolerance", value.reason)]
    if value.verdict == "pass":
        said += [("Found", detail.removeprefix(f"{value.name}: ")) for detail in value.details]
        said += [("Hint", hint) for hint in value.hints]
    said += [("Note", note) for note in value.notes]
    return [(label, text) for label, text in said if text]


def notes_of(experiment: ExperimentResult) -> list[Note]:
    """Everything else worth knowing. What holds for several values is said once."""
    of_values = _grouped(
        (label, value.name, text) for value in experiment.values for label, text in value_notes(value)
    )
    left_out = set(experiment.left_out)
    warnings = [
        Note(f"{language} warned", (), warning)
        for language, side in sides(experiment).items()
        for warning in dict.fromkeys(side.warnings)
    ]
    return [
        *of_values,
        *(Note("Remark", (), remark) for remark in experiment.remarks),
        *warnings,
        *_grouped(("Results left out", left.name, left.why) for left in experiment.left_out),
        *_grouped(
            ("Not compared", left.name, left.why)
            for left in experiment.not_compared
            if left not in left_out and left.why != CODE
        ),
        *([Note("Only the port shows", experiment.only_python, "")] if experiment.only_python else []),
    ]


def _grouped(entries: Iterable[tuple[str, str, str]]) -> list[Note]:
    groups: dict[str, dict[str, list[str]]] = {}
    for label, name, text in entries:
        groups.setdefault(label, {}).setdefault(text, []).append(name)
    return [Note(label, tuple(names), text) for label in groups for text, names in groups[label].items()]
