"""The command line's grammar."""

import argparse
import math
from pathlib import Path

import rparity
from rparity.config.functions import FUNCTION_KEYS, Function
from rparity.config.model import SAMPLE_KINDS, Experiment
from rparity.errors import ConfigError
from rparity.rules import UP_TO, Rule, Tolerance

_SCRIPT_SUFFIXES = (".r", ".py", ".rmd", ".qmd", ".ipynb")
_NO_KEYS = ("command", "config", "json", "out", "all", "up_to", "experiments", "repeats")
_STATUS = "Exit status: 0 parity, 1 a difference, 2 could not judge. Scripts run with your own rights."


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="rparity", description=rparity.__doc__, epilog=_STATUS)
    top.add_argument("--version", action="version", version=f"rparity {rparity.__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=summary, epilog=_STATUS, allow_abbrev=False
        )

    check = command("check", "compare two scripts, with no configuration")
    run = command("run", "run the experiments and probe the functions of rparity.toml")
    probe = command("probe", "find the calls on which a ported function differs from R's")
    bench = command("bench", "check a port, then measure how much faster it is than R")
    record = command("record", "store R's answers, so that `run --recorded` needs no R")
    init = command("init", "add two scripts to rparity.toml")
    doctor = command("doctor", "say what the set-up lacks, and how to get it")
    for each in (check, init):
        each.add_argument(
            "r", metavar="ORIGINAL", type=Path, help="an R script, or a .Rmd, .qmd or .ipynb file"
        )
        each.add_argument("python", metavar="PORT", type=Path, help="a Python script, or such a document")
    for each in (run, record):
        each.add_argument("experiments", nargs="*", metavar="NAME", help="default: all but the slow ones")
    for each in (run, probe, bench, record, init, doctor):
        each.add_argument(
            "--config", metavar="FILE", type=Path, default=Path("rparity.toml"), help="default: %(default)s"
        )
    for each in (run, probe):
        each.add_argument("--recorded", action="store_true", help="take R's answers from the recordings")
    _add_probe_settings(probe)
    _add_bench_settings(bench)
    for each in (bench, init):
        each.add_argument(
            "--min-speedup", metavar="X", type=float, help="bench fails unless the port is X times as fast"
        )
    for each in (check, bench, init):
        _add_settings(each)
    for each in (check, run, probe, bench):
        each.add_argument("--all", action="store_true", help="show every value, note and difference in full")
        each.add_argument(
            "--out", metavar="DIR", type=Path, help="write Markdown, HTML, JSON and JUnit reports"
        )
        each.add_argument("--json", metavar="FILE", type=Path, help="write the result as JSON")
    return top


def _add_settings(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--compare", metavar="a,b", action="append", help="default: all of R's results")
    add("--ignore", metavar="NAME|FILE:LINE", action="append", help="leave out a result on purpose")
    add("--rtol", metavar="X", type=float, help=f"relative tolerance (default: {Tolerance.rtol:g})")
    add("--atol", metavar="X", type=float, help="absolute tolerance (default: none)")
    add(
        "--sample-kind",
        metavar="|".join(SAMPLE_KINDS),
        help="the sampler of both sides; Rounding is that of R before 3.6",
    )
    add("--collation", metavar="LOCALE", help=f"how R sorts text (default: {Experiment.collation})")
    add("--up-to", metavar="NAME=KIND", action="append", help=f"forgive {', '.join(UP_TO)}")
    add("--same-draws", action="store_const", const=True, help="give the port the random numbers that R drew")
    add(
        "--by-column", metavar="FILE[:LINE]", action="append", help="with --same-draws, fill arrays as R does"
    )
    add("--use-r", metavar="NAME", action="append", help="give the port R's value")
    add("--seeds", metavar="N", type=int, help="judge equivalence over N seeds")
    add("--hold-seeds", metavar="K", type=int, help="leave the first K seed calls as they are")
    add(
        "--margin",
        metavar="X",
        help="over seeds, how far means may differ (default: the smaller of 2%% and 2sd)",
    )
    add(
        "--distance-limit",
        metavar="X",
        type=float,
        help=f"over seeds, the limit for vectors (default: {Rule.distance_limit})",
    )
    add(
        "--timeout",
        metavar="S",
        type=float,
        help=f"seconds for each script (default: {Experiment.timeout:g})",
    )
    add(
        "--what-if",
        metavar="S",
        type=float,
        help=f"seconds for finding a difference's cause (default: {Experiment.what_if:g})",
    )
    add("--workdir", metavar="DIR", help="where the scripts run")
    _add_interpreter(command)


def _add_bench_settings(command: argparse.ArgumentParser) -> None:
    command.usage = "%(prog)s ORIGINAL PORT [options]\n       %(prog)s [EXPERIMENT ...] [--min-speedup X]"
    add = command.add_argument
    add("experiments", nargs="*", metavar="NAME", help="two scripts, or experiments of rparity.toml")
    add("--repeats", metavar="N", type=int, help="runs of each side after its first (default: 3 to 20)")


def bench_settings_of(arguments: argparse.Namespace) -> dict[str, object] | None:
    """The keys of an experiment, or None if `bench` names those of rparity.toml."""
    if arguments.repeats is not None and arguments.repeats < 2:
        raise ConfigError("--repeats must be 2 or more, for an interval.")
    if not 0 <= (arguments.min_speedup or 0) < math.inf:
        raise ConfigError("--min-speedup must be a number, 0 or more.")
    paths = list(map(Path, arguments.experiments))
    if any(path.suffix.lower() in _SCRIPT_SUFFIXES for path in paths):
        if len(paths) != 2:
            raise ConfigError("give the R original, then the Python port.")
        return settings_of(argparse.Namespace(**vars(arguments), r=paths[0], python=paths[1]))
    if keys := [key for key in _keys_of(arguments) if key != "min_speedup"]:
        raise ConfigError(
            f"these options go with ORIGINAL PORT. Otherwise set {' and '.join(keys)} in rparity.toml."
        )
    return None


def _add_probe_settings(command: argparse.ArgumentParser) -> None:
    command.usage = "%(prog)s R_FUNCTION PY_FUNCTION [options]\n       %(prog)s [NAME ...] [--recorded]"
    add = command.add_argument
    add(
        "names",
        nargs="*",
        metavar="NAME",
        help="pkg::name or file.R:name, then module:name or file.py:name; or functions of rparity.toml",
    )
    add("--call", metavar="'R CALL'", dest="calls", action="append", help="default: those of its help page")
    add("--calls", metavar="N", dest="count", type=int, help=f"how many to make (default: {Function.count})")
    add("--seed", metavar="S", type=int, help=f"chooses the calls (default: {Function.seed})")
    add("--never", metavar="KIND", action="append", help="a kind of input, or an option, to leave out")
    add("--rtol", metavar="X", type=float, help=f"relative tolerance (default: {Tolerance.rtol:g})")
    add("--atol", metavar="X", type=float, help="absolute tolerance (default: none)")
    add("--up-to", metavar="KIND", action="append", help=f"forgive {', '.join(UP_TO)}")
    add("--sample-kind", metavar="|".join(SAMPLE_KINDS), help="the sampler of both sides")
    add("--timeout", metavar="S", type=float, help=f"seconds for each call (default: {Function.timeout:g})")
    _add_interpreter(command)


def probe_settings_of(arguments: argparse.Namespace) -> dict[str, object] | None:
    """The options of `probe` are the keys of a function. None if it names those of rparity.toml."""
    settings = {
        key: value for key, value in vars(arguments).items() if key in FUNCTION_KEYS and value is not None
    }
    if not any(":" in name for name in arguments.names):
        if settings:
            raise ConfigError(
                "these options go with R_FUNCTION PY_FUNCTION. For a function of rparity.toml, set "
                f"{' and '.join(settings)} there."
            )
        return None
    if len(arguments.names) != 2 or ".py:" in arguments.names[0] or "::" in arguments.names[1]:
        raise ConfigError(
            "give the R function, as pkg::name or file.R:name, then module:name or file.py:name."
        )
    if arguments.recorded:
        raise ConfigError("only the functions of rparity.toml have recordings.")
    return {"r": arguments.names[0], "python": arguments.names[1], **settings}


def _add_interpreter(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--python", dest="interpreter", metavar="PATH", help="the Python, or environment, that runs the port"
    )


def settings_of(arguments: argparse.Namespace) -> dict[str, object]:
    """The options of `check` and `init` are the keys of an experiment."""
    if arguments.r.suffix.lower() == ".py" or arguments.python.suffix.lower() == ".r":
        raise ConfigError("give the R original first, then the Python port.")
    return _keys_of(arguments)


def _keys_of(arguments: argparse.Namespace) -> dict[str, object]:
    settings: dict[str, object] = {
        key: str(value) if isinstance(value, Path) else value
        for key, value in vars(arguments).items()
        if value is not None and key not in _NO_KEYS
    }
    up_to: dict[str, list[str]] = {}
    for text in arguments.up_to or ():
        name, _, kinds = text.rpartition("=")
        if not name:
            raise ConfigError(f"--up-to takes NAME=KIND, such as scores=sign, not {text!r}.")
        up_to.setdefault(name, []).extend(kinds.split(","))
    return settings | ({"up_to": up_to} if up_to else {})
