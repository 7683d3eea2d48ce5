"""The `rparity` command."""

import argparse
import gc
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from rparity.arguments import parser, settings_of
from rparity.config.experiments import experiment_from, load_experiments, select
from rparity.config.model import Experiment
from rparity.errors import message_of
from rparity.pipeline import record_experiments, run_experiments
from rparity.result import EXIT_STATUS, Result

_COULD_NOT_JUDGE = EXIT_STATUS["error"]
_INTERRUPTED = 128 + signal.SIGINT


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    commands = {"check": _judge, "run": _judge, "record": _record, "init": _init, "doctor": _doctor}
    try:
        return commands[arguments.command](arguments)
    except Exception as error:
        print(f"error: {message_of(error)}", file=sys.stderr)
        return _COULD_NOT_JUDGE
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return _INTERRUPTED


def console() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    status = main()
    gc.freeze()  # spares the interpreter a last search for garbage
    return status


def _judge(arguments: argparse.Namespace) -> int:
    is_run = arguments.command == "run"
    try:
        experiments = _chosen(arguments) if is_run else [_pair(arguments)]
        others = (
            [each.name for each in load_experiments(arguments.config) if each not in experiments]
            if is_run
            else []
        )
        outcomes = run_experiments(experiments, is_run and arguments.recorded, show_progress=True)
        result = Result(outcomes, not_run=tuple(others))
    except Exception as error:
        result = Result(errors=(message_of(error),))

    from rparity.report.json_result import render_json
    from rparity.report.terminal import render_terminal

    # The files are written even if nobody reads the terminal to the end.
    try:
        print(
            render_terminal(result, is_run, arguments.all),
            file=sys.stderr if result.errors else sys.stdout,
            flush=True,
        )
    finally:
        if arguments.json:
            arguments.json.parent.mkdir(parents=True, exist_ok=True)
            arguments.json.write_text(render_json(result))
        if arguments.out:
            from rparity.report.folder import write_reports

            write_reports(result, arguments.out)
    return EXIT_STATUS[result.verdict]


def _chosen(arguments: argparse.Namespace) -> list[Experiment]:
    return select(load_experiments(arguments.config), arguments.experiments)


def _pair(arguments: argparse.Namespace) -> Experiment:
    return experiment_from(settings_of(arguments), arguments.r.stem, Path.cwd())


def _record(arguments: argparse.Namespace) -> int:
    experiments = _chosen(arguments)
    outcomes = record_experiments(experiments, show_progress=True)
    for experiment, outcome in zip(experiments, outcomes, strict=True):
        if isinstance(outcome, str):
            print(f"error: {experiment.name} was not recorded: {outcome}", file=sys.stderr)
        else:
            print(f"{experiment.name}: {'recorded' if outcome else 'unchanged'}")
    return _COULD_NOT_JUDGE if any(isinstance(outcome, str) for outcome in outcomes) else 0


def _init(arguments: argparse.Namespace) -> int:
    from rparity.config.entry import add_entry

    name = add_entry(arguments.config, _pair(arguments), settings_of(arguments))
    print(
        f"Added {name} to {arguments.config}. Next: `rparity run {name}`, and `rparity record {name}` for CI."
    )
    return 0


def _doctor(arguments: argparse.Namespace) -> int:
    from rparity.doctor import examine

    findings = list(examine(arguments.config))
    for finding in findings:
        print(f"{'ok     ' if finding.is_fine else 'MISSING'} {finding.text}")
    return 0 if all(finding.is_fine for finding in findings) else _COULD_NOT_JUDGE
