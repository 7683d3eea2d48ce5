"""What tests use: the collector of rparity.toml, the `run_r` fixture and `assert_parity`."""

from dataclasses import dataclass, field
from pathlib import Path

# The key under which pytest-xdist's workers learn of the folder that they share.
SHARED_FOLDER = "rparity_shared_folder"
# The property of a test that says how much its experiment covered.
COVERAGE = "rparity_coverage"


@dataclass
class Caller:
    """Who is calling `run_r` just now."""

    test: str = ""
    folder: Path = Path()  # the test's or, inside a fixture that tests share, the fixture's
    used: list[str] = field(default_factory=list)  # recordings, since the last report
