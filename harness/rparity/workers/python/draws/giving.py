"""Putting R's draws in the place of the port's."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rparity.draw_log import DrawReplay
from rparity.errors import ParityError
from rparity.scripts.model import Script
from rparity.workers.python.streams import HAS_REXACT

if TYPE_CHECKING:
    from rparity.workers.python.draws.dealer import Dealer


def give_draws(replay: DrawReplay, script: Script, labels: Mapping[str, str]) -> "Dealer":
    """From now on, this process's generators give R's draws. `labels` names the port's own files."""
    if not HAS_REXACT:
        raise ParityError("same_draws needs rexact beside the port: install rparity in its environment.")
    from rparity.workers.python.draws.callers import Callers
    from rparity.workers.python.draws.dealer import Dealer
    from rparity.workers.python.draws.stand_ins import StandIns

    dealer = Dealer(replay)
    for owner, name, value in StandIns(dealer, Callers(script, labels.get)).replacements():
        setattr(owner, name, value)
    return dealer
