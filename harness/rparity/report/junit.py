"""junit.xml: a suite for each experiment, with a test case for each value, and one for each function."""

from collections.abc import Sequence
from dataclasses import asdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rparity.report import probes, wording
from rparity.report.notes import value_notes
from rparity.result import ExperimentResult, FunctionResult, Result, ValueResult


def render_junit(result: Result) -> str:
    root = Element("testsuites", name="rparity")
    if errors := wording.run_errors(result):
        _add_errors(SubElement(root, "testsuite", name="rparity"), "(run)", errors)
    root.extend([_suite(experiment) for experiment in result.experiments])
    root.extend([_function_suite(function) for function in result.functions])
    for name in result.not_run:
        SubElement(
            _add_case(SubElement(root, "testsuite", name=name), "(experiment)", None),
            "skipped",
            message="not run",
        )
    for group in (root, *root):
        for total, tag in {
            "tests": "testcase",
            "failures": "failure",
            "errors": "error",
            "skipped": "skipped",
        }.items():
            group.set(total, str(len(group.findall(f".//{tag}"))))
    indent(root)
    # ElementTree writes characters that XML forbids as they are.
    return wording.legible(f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n')


def _suite(experiment: ExperimentResult) -> Element:
    suite = Element("testsuite", name=experiment.name, time=_time(experiment.python.seconds))
    properties = SubElement(suite, "properties")
    for name, count in asdict(experiment.coverage).items():
        SubElement(properties, "property", name=f"results.{name}", value=str(count))
    if errors := wording.experiment_errors(experiment):
        _add_errors(suite, "(experiment)", errors)
    for value in experiment.values:
        _add_value(suite, experiment, value)
    if speed := experiment.speed:
        case = _add_case(suite, "(speed)", speed.python.seconds)
        SubElement(case, "failure" if speed.is_too_slow else "system-out").text = wording.speedup(speed)
    for left in experiment.left_out:
        SubElement(_add_case(suite, left.name, None), "skipped", message=left.why)
    SubElement(suite, "system-out").text = wording.coverage([experiment])
    return suite


def _function_suite(function: FunctionResult) -> Element:
    suite = Element("testsuite", name=function.name)
    case, text = _add_case(suite, "(probe)", None), "\n".join(probes.lines(function))
    if function.verdict == "pass":
        SubElement(case, "system-out").text = f"{probes.summary(function)}\n{text}"
    else:
        tag = "failure" if function.verdict == "fail" else "error"
        SubElement(case, tag, message=text.partition("\n")[0]).text = text
    return suite


def _add_errors(suite: Element, name: str, errors: Sequence[str]) -> None:
    case = _add_case(suite, name, None)
    SubElement(case, "error", message=errors[0].partition("\n")[0]).text = "\n\n".join(errors)


def _add_value(suite: Element, experiment: ExperimentResult, value: ValueResult) -> None:
    case = _add_case(suite, value.name, value.python.seconds)
    if value.verdict != "pass":
        message = value.details[0] if value.details else wording.gap(value)
        problem = SubElement(case, "failure" if value.verdict == "fail" else "error", message=message)
        hints = (f"Hint: {hint}" for hint in value.hints)
        problem.text = "\n".join([wording.finding_text(experiment, value), *hints])
    if notes := value_notes(value):
        SubElement(case, "system-out").text = "\n".join(f"{label}: {text}" for label, text in notes)


def _add_case(suite: Element, name: str, seconds: float | None) -> Element:
    return SubElement(suite, "testcase", classname=suite.attrib["name"], name=name, time=_time(seconds))


def _time(seconds: float | None) -> str:
    return f"{seconds or 0:.3f}"
