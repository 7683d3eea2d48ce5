"""What every format says of a probed function."""

from collections.abc import Iterable, Iterator, Sequence

from rparity.result import Finding, FunctionResult

TITLES = {"wrong": "A wrong answer", "raises": "Only the port raises", "lenient": "Only R raises"}
_INDENT = " " * 9
_MOST_WARNINGS = 5


def _calls(count: int) -> str:
    return f"{count:,} call{'s' * (count != 1)}"


def _count(functions: Iterable[FunctionResult], *kinds: str) -> int:
    return sum(each.count for function in functions for each in function.findings if each.kind in kinds)


def summary(*functions: FunctionResult) -> str:
    failing, lenient = _count(functions, "wrong", "raises"), _count(functions, "lenient")
    compared, calls = sum(each.compared for each in functions), sum(each.calls for each in functions)
    verdict = f"{failing:,} differ{'s' * (failing == 1)}" if failing else "all agree"
    warning = f" Only the port answers {_calls(lenient)}." if lenient else ""
    return f"{compared:,} of {_calls(calls)} compared; {verdict}.{warning}"


def overview(functions: Sequence[FunctionResult]) -> str:
    judged = [each for each in functions if each.verdict != "error"]
    prefix = f"In {len(judged)} function{'s' * (len(judged) > 1)}, " if len(functions) > 1 else ""
    broken = ", ".join(each.name for each in functions if each.verdict == "error")
    sentences = [prefix + summary(*judged)] * bool(judged) + [f"{broken} could not be probed."] * bool(broken)
    return " ".join(sentences)


def finding_lines(finding: Finding) -> Iterator[str]:
    others = f"   and {finding.count - 1:,} like it" if finding.count > 1 else ""
    yield f"{finding.kind.upper():9}{finding.r_call}   R {finding.r}   Python {finding.python}{others}"
    yield from (_INDENT + line for line in (finding.python_call, *finding.details, *finding.hints))


def notes(function: FunctionResult) -> Iterator[tuple[str, str]]:
    """Each with its label."""
    for each in function.accepted:
        if each.differing:
            yield (
                "accepted",
                f"{each.differing:,} of {_calls(each.calls)} with {each.when} differ: {each.reason}",
            )
        else:
            yield (
                "note",
                f"none of {_calls(each.calls)} with {each.when} differs. Is that `accept` still needed?",
            )
    for label, names in (("not ported", function.not_ported), ("never tried", function.never_tried)):
        if names:
            yield label, ", ".join(names)
    yield from (("note", remark) for remark in function.remarks)


def lines(function: FunctionResult, in_full: bool = True) -> Iterator[str]:
    yield from (f"error: {error}" for error in function.errors)
    warnings = [each for each in function.findings if each.kind == "lenient"]
    hidden = [] if in_full else warnings[_MOST_WARNINGS:]
    for finding in function.findings[: len(function.findings) - len(hidden)]:
        yield from finding_lines(finding)
    if hidden:
        yield f"{'LENIENT':9}and {len(hidden)} more, which --all shows"
    yield from (f"{label}: {text}" for label, text in notes(function))
