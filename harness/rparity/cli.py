"""The `rparity` command."""

import argparse
import gc
import signal
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rparity.arguments import bench_settings_of, parser, probe_settings_of, settings_of
from rparity.config.experiments import Entry, experiment_from, load_entries, load_experiments, select
from rparity.config.functions import Function, function_from
from rparity.config.model import Experiment
from rparity.config.project import project_of
from rparity.errors import message_of
from rparity.pipeline import record_entries, run_entries
from rparity.result import EXIT_STATUS, Result

_COULD_NOT_JUDGE = EXIT_STATUS["error"]
_INTERRUPTED = 128 + signal.SIGINT


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    commands = {
        "check": _judge,
        "run": _judge,
        "probe": _judge,
        "bench": _judge,
        "record": _record,
        "init": _init,
        "doctor": _doctor,
    }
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
    gc.set_threshold(100_000)  # traces are many small objects that all stay alive
    status = main()
    gc.freeze()  # spares the interpreter a last search for garbage
    return status


def _judge(arguments: argparse.Namespace) -> int:
    try:
        chosen, others = _entries(arguments)
        result = run_entries(chosen, getattr(arguments, "recorded", False), show_progress=True)
        result = replace(result, not_run=tuple(each.name for each in others))
        if arguments.command == "bench":
            from rparity.bench.speed import with_speeds

            experiments = [each for each in chosen if isinstance(each, Experiment)]
            result = with_speeds(result, experiments, arguments.repeats)
        if arguments.out:
            config = arguments.config if any(each.recording for each in chosen) else None
            result = replace(result, project=project_of(config, arguments.out))
    except Exception as error:
        result = Result(errors=(message_of(error),))

    from rparity.report.colour import coloured, takes_colour
    from rparity.report.json_result import render_json
    from rparity.report.terminal import render_terminal

    # The files are written even if nobody reads the terminal to the end.
    try:
        stream = sys.stderr if result.errors else sys.stdout
        is_overview = arguments.command == "run" or len(result.experiments) + len(result.functions) > 1
        text = render_terminal(result, is_overview, arguments.all)
        print(coloured(text) if takes_colour(stream) else text, file=stream, flush=True)
    finally:
        if arguments.json:
            arguments.json.parent.mkdir(parents=True, exist_ok=True)
            arguments.json.write_text(render_json(result))
        if arguments.out:
            from rparity.report.folder import write_reports

            write_reports(result, arguments.out)
    return EXIT_STATUS[result.verdict]


def _entries(arguments: argparse.Namespace) -> tuple[list[Entry], list[Entry]]:
    """Those that the command is about, and the rest of the configuration's."""
    if arguments.command == "check":
        return [_pair(arguments)], []
    if arguments.command == "bench":
        return _to_bench(arguments), []
    if arguments.command != "probe":
        entries = load_entries(arguments.config)
        chosen = select(entries, arguments.experiments)
    elif settings := probe_settings_of(arguments):
        return [function_from(settings, Path.cwd())], []
    else:
        entries = [entry for entry in load_entries(arguments.config) if isinstance(entry, Function)]
        chosen = select(entries, arguments.names, "function")
    return chosen, [entry for entry in entries if entry not in chosen]


def _to_bench(arguments: argparse.Namespace) -> list[Entry]:
    if settings := bench_settings_of(arguments):
        return [experiment_from(settings, Path(arguments.experiments[0]).stem, Path.cwd())]
    chosen = select(load_experiments(arguments.config), arguments.experiments)
    if arguments.min_speedup is None:
        return chosen
    return [
        replace(each, min_speedup=arguments.min_speedup) for each in chosen if isinstance(each, Experiment)
    ]


def _pair(arguments: argparse.Namespace) -> Experiment:
    return experiment_from(settings_of(arguments), arguments.r.stem, Path.cwd())


def _record(arguments: argparse.Namespace) -> int:
    entries, _ = _entries(arguments)
    outcomes = record_entries(entries, show_progress=True)
    for entry, outcome in zip(entries, outcomes, strict=True):
        if isinstance(outcome, str):
            print(f"error: {entry.name} was not recorded: {outcome}", file=sys.stderr)
        else:
            print(f"{entry.name}: {'recorded' if outcome else 'unchanged'}")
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
