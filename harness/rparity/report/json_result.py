"""The result as JSON, for other programs."""

import json
from dataclasses import asdict

from rparity.result import ExperimentResult, Result, ValueResult

FORMAT = 1


def render_json(result: Result) -> str:
    content = {
        "format": FORMAT,
        "verdict": result.verdict,
        "errors": result.errors,
        "not_run": result.not_run,
        "experiments": list(map(_experiment, result.experiments)),
        "functions": [
            {"name": each.name, "verdict": each.verdict, **asdict(each)} for each in result.functions
        ],
    }
    return json.dumps(content, indent=2, allow_nan=False) + "\n"


def _experiment(experiment: ExperimentResult) -> dict[str, object]:
    first = experiment.first_divergence
    return {
        "name": experiment.name,
        "verdict": experiment.verdict,
        "first_divergence": first and first.name,
        "errors": experiment.errors,
        "results": asdict(experiment.coverage),
        "left_out": list(map(asdict, experiment.left_out)),
        "only_python": experiment.only_python,
        "values": list(map(_value, experiment.values)),
        "not_compared": list(map(asdict, experiment.not_compared)),
        "remarks": experiment.remarks,
        "runs": experiment.runs,
        "same_draws": experiment.same_draws,
        "speedup": experiment.speed and experiment.speed.speedup,
        "bench": experiment.speed and asdict(experiment.speed),
        "r": asdict(experiment.r),
        "python": asdict(experiment.python),
    }


def _value(value: ValueResult) -> dict[str, object]:
    return {
        "name": value.name,
        "verdict": value.verdict,
        "r": value.r.number,
        "python": value.python.number,
        "reference": value.reference,
        "hints": value.hints,
        "details": value.details,
        "notes": value.notes,
        "difference": value.difference,
        "tolerance": value.tolerance,
        "accepted": value.accepted or None,
        "r_line": value.r.line,
        "python_line": value.python.line,
        "r_place": value.r.location or None,
        "python_place": value.python.location or None,
        "is_result": value.is_result,
        "paired_by": value.paired_by or None,
        "follows": value.follows or None,
    }
