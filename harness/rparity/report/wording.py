"""The phrases that every written report shares. All of them are plain text."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rparity.report import probes
from rparity.result import DRAWS, ExperimentResult, Result, Shown, Side, Speed, ValueResult, Verdict
from rparity.values.display import some

TITLES: Mapping[Verdict, str] = {"pass": "Parity holds", "fail": "Parity fails", "error": "Could not judge"}
NOTHING_COMPARED = "Nothing was compared."
_OFF_PUBLISHED = "Both sides miss the published number"
INSTANT = 0.001  # seconds

# What UTF-8 or XML cannot hold, what has no glyph, and what would reverse the text after it.
_ILLEGIBLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


class SidePlace(NamedTuple):
    """Where one side got a value."""

    language: str
    location: str
    shown: Shown


def legible(text: str) -> str:
    """Spell out, as Python would, the characters that a document cannot show."""
    return _ILLEGIBLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def paragraphs(text: str) -> list[str]:
    return [" ".join(part.split()) for part in re.split(r"\n\s*\n", text) if part.strip()]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < INSTANT:
        return "< 1 ms"
    if seconds < 0.9995:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.3g} s" if seconds < 100 else f"{seconds:,.0f} s"


def memory(size: float | None) -> str:
    if size is None:
        return ""
    return f"{size / 1e6:.0f} MB" if size < 999.5e6 else f"{size / 1e9:.2f} GB"


def _listing(facts: Mapping[str, str]) -> str:
    return ", ".join(f"{name} {fact}" for name, fact in facts.items())


def provenance(experiment: ExperimentResult) -> list[str]:
    """A line for each side that has told what it ran on."""
    facts = ((side.versions, side.setting) for side in sides(experiment).values())
    return ["; ".join(map(_listing, filter(None, told))) for told in facts if any(told)]


def published(value: ValueResult) -> str:
    return ", ".join(value.reference) if isinstance(value.reference, tuple) else value.reference or ""


def outcome(value: ValueResult) -> str:
    """The verdict, except that a known difference never reads as plain agreement."""
    return "accepted" if value.accepted and value.verdict == "pass" else value.verdict


def coverage(experiments: Sequence[ExperimentResult]) -> str:
    """How many of R's results agree, and what became of the rest."""
    total, compared, agree = (
        sum(getattr(each.coverage, count) for each in experiments) for count in ("total", "compared", "agree")
    )
    values = [value for experiment in experiments for value in experiment.values]
    if not total:
        return NOTHING_COMPARED
    results = [value for value in values if value.is_result]
    lead, verb = (compared - agree, "differ") if compared > agree else (agree, "agree")
    parts = [f"{lead:,} of {counted(total, 'result')} {verb}{'s' if lead == 1 else ''}"]
    rest = {
        "accepted with a known difference": sum(outcome(value) == "accepted" for value in results),
        "could not be judged": sum(value.verdict == "error" for value in results),
        **Counter(each.why for experiment in experiments for each in experiment.left_out),
    }
    parts += [f"{count:,} {why}" for why, count in rest.items() if count]
    if phrases := sum(value.paired_by == "words" for value in values):
        parts.append(f"{counted(phrases, 'printed phrase')} differ{'s' if phrases == 1 else ''}")
    others = Counter(
        value.verdict
        for value in values
        if not value.is_result and value.name != DRAWS and value.paired_by != "words"
    )
    if others["fail"]:
        parts.append(
            f"{counted(others['fail'], 'other variable')} differ{'s' if others['fail'] == 1 else ''}"
        )
    if others["error"]:
        parts.append(f"{counted(others['error'], 'other value')} in doubt")
    return "; ".join(parts) + "."


def title(result: Result) -> str:
    failing = [each for each in result.experiments if each.verdict == "fail"]
    is_speed_alone = all(each.speed for each in failing) and all(
        each.verdict == "pass" for each in result.functions
    )
    return "Too slow" if result.verdict == "fail" and is_speed_alone else TITLES[result.verdict]


def subject(result: Result) -> str:
    project = result.project
    commit = f" at commit {project.commit}" if project.commit else ""
    return f"{project.name}{commit}{', with uncommitted changes' * project.is_changed}"


def sources(result: Result) -> dict[str, list[str]]:
    """Each source, with the experiments that come from it."""
    named: dict[str, list[str]] = {}
    for experiment in result.experiments:
        if experiment.source:
            named.setdefault(" ".join(experiment.source.split()), []).append(experiment.name)
    return named


def closeness(experiment: ExperimentResult) -> str:
    """What kind of agreement a pass stands for, or where a failure starts."""
    if first := experiment.first_divergence:
        if first.only_misses_published:
            return f"R and Python agree on {first.name}, but miss the published number"
        return f"first diverges at {first.name}"
    if (
        experiment.errors
        or not experiment.values
        or any(each.verdict != "pass" for each in experiment.values)
    ):
        return "could not be judged"
    largest = max(value.largest or 0 for value in experiment.values)
    if any(value.is_statistical for value in experiment.values):
        found = f"equivalent over {experiment.runs} seeds"
    elif math.isinf(largest):
        found = "within the tolerance that was set"
    else:
        found = f"relative difference up to {largest:.2g}" if largest else "no difference"
    forgiven = {
        kind for value in experiment.values for kind in value.tolerance.split(";")[0].split(", up to ")[1:]
    }
    found += f", forgiving {' and '.join(sorted(forgiven))}" if forgiven else ""
    return found + ", given the same draws" * experiment.same_draws


def speedup(speed: Speed | None) -> str:
    if speed is None:
        return ""
    ratio, low, high = (
        f"{each:.3g}" if each < 100 else f"{each:,.0f}" for each in (speed.speedup, speed.low, speed.high)
    )
    short = f", below the required {speed.min_speedup:g}" if speed.is_too_slow else ""
    return f"{ratio} times as fast as R (95% interval {low} to {high}){short}"


def summary(result: Result) -> str:
    sentences = [coverage(result.experiments)] if result.experiments or not result.functions else []
    if len(result.experiments) > 1:
        sentences[0] = (
            f"In {len(result.experiments)} experiments, {sentences[0][0].lower()}{sentences[0][1:]}"
        )
    if broken := sum(
        bool(experiment.errors)
        for experiment in result.experiments
        if result.experiments[0].values or len(result.experiments) > 1
    ):
        sentences.append(f"{counted(broken, 'experiment')} could not be judged.")
    if given := [each.name for each in result.experiments if each.same_draws]:
        which = f" for {some(given)}" if len(result.experiments) > 1 else ""
        sentences.append(f"The verdict{which} holds given the same draws.")
    if len(result.experiments) == 1 and (speed := result.experiments[0].speed):
        sentences.append(f"The port is {speedup(speed)}.")
    elif slow := [each.name for each in result.experiments if each.speed and each.speed.is_too_slow]:
        sentences.append(f"Too slow: {some(slow)}.")
    if result.functions:
        sentences.append(probes.overview(result.functions))
    if result.not_run:
        sentences.append(f"Not run: {some(result.not_run, most=20)}.")
    return " ".join(sentences)


def run_errors(result: Result) -> tuple[str, ...]:
    return result.errors or (() if result.experiments or result.functions else ("No experiment was run.",))


def experiment_errors(experiment: ExperimentResult) -> tuple[str, ...]:
    return experiment.errors or (() if experiment.values else (NOTHING_COMPARED,))


def sides(experiment: ExperimentResult) -> dict[str, Side]:
    return {"R": experiment.r, "Python": experiment.python}


def over_seeds(experiment: ExperimentResult) -> str:
    """Follows the names of the two scripts."""
    if experiment.runs == 1:
        return ", given the same draws." if experiment.same_draws else ""
    return f", over {experiment.runs} seeds. All but the means and the differences are the first run's."


def findings(experiment: ExperimentResult) -> list[tuple[str, ValueResult]]:
    """The values that did not pass, each with a label. The first divergence leads."""
    first = experiment.first_divergence
    others = [
        ("Also fails" if value.verdict == "fail" else TITLES["error"], value)
        for value in experiment.values
        if value.verdict != "pass" and value is not first
    ]
    if first is None:
        return others
    return [(_OFF_PUBLISHED if first.only_misses_published else "First divergence", first), *others]


def places(experiment: ExperimentResult, value: ValueResult) -> list[SidePlace]:
    return [
        SidePlace(language, shown.location or side.script, shown)
        for (language, side), shown in zip(sides(experiment).items(), (value.r, value.python), strict=True)
    ]


def difference(value: ValueResult) -> str:
    is_relative = value.largest and math.isfinite(value.largest) and value.difference
    return f"{value.difference} relative" if is_relative else value.difference


def gap(value: ValueResult) -> str:
    facts = {"published": published(value), "difference": difference(value), "tolerance": value.tolerance}
    return _listing({name: fact for name, fact in facts.items() if fact})


def finding_text(experiment: ExperimentResult, value: ValueResult) -> str:
    """Both places, both values and what differs, for a fixed-width font."""
    lines = []
    for language, location, shown in places(experiment, value):
        lines.append(f"{language:<7}{location}")
        lines.extend(f"       {line}" for line in shown.source.splitlines())
        if shown.text:
            lines.append(f"       gives {shown.text}")
    return "\n".join(filter(None, [*lines, gap(value), *value.details]))


def _timing_caveat(experiment: ExperimentResult) -> str:
    if experiment.r.seconds is None:
        return ""
    if experiment.r.recorded:
        return "R did not run: its values, times and memory come from a recording."
    return "The two sides ran side by side, sharing the machine, so the times are not a benchmark."


def step_caveat(experiment: ExperimentResult) -> str:
    steps = "A step is the work since the previous compared value; those under 1 ms are left out."
    return f"{steps} {_timing_caveat(experiment)}".rstrip()
