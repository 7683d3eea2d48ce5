"""Runs an R script's statements again; see on_demand/replay.R."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from rpy2 import rinterface

from rparity.values.model import Value
from rparity.workers.language import Flow, Statement
from rparity.workers.r.startup import our_r
from rparity.workers.r.values import LIMITS, from_r
from rparity.workers.replay import MAX_LOCALS, Change, Local, Subject, TrialError

_FIELD = "\x1f"


class RReplay:
    def __init__(self, statements: Sequence[Statement], flows: Sequence[Flow]) -> None:
        self._statements, self._flows = statements, flows
        self._r: Any = rinterface.baseenv["new.env"](parent=our_r())
        for name in ("choices.R", "arguments.R", "replay.R"):
            rinterface.baseenv["sys.source"](str(Path(__file__).parent / "on_demand" / name), self._r)
        self._r["refuse_effects"]()
        self._limits = rinterface.FloatSexpVector(LIMITS)

    def _answer(self, function: str, *arguments: Any) -> Any:
        answer = self._r[function](*arguments)
        if answer.typeof == rinterface.RTYPES.NILSXP:
            raise TrialError(self._r["trial"]["running"][0] - 1)
        return answer

    def start(self, subject: Subject, statements: Sequence[int], seconds: float) -> Value:
        self._subject = subject
        output = []
        if subject.output:
            wanted = subject.output[0], subject.expression
            sites = (
                site for site, flow in enumerate(self._flows, 1) if (flow.line, flow.expression) == wanted
            )
            output = [subject.output[1], *sites]
        steps = rinterface.IntSexpVector([statement + 1 for statement in statements])
        edited = rinterface.StrSexpVector(sorted(subject.edited))
        return from_r(
            self._answer(
                "start",
                steps,
                subject.expression,
                rinterface.IntSexpVector(output),
                edited,
                self._limits,
                seconds,
            )
        )

    def changes(self) -> Iterator[Change]:
        for key, facts in enumerate(
            self._r["list_changes"](rinterface.FloatSexpVector(self._subject.numbers)), 1
        ):
            argument, text, function, step, rank, tightens = facts.split(_FIELD)
            line = self._statements[int(step) - 1].line if step != "0" else None
            yield Change(key, argument, text, function, line, int(rank), tightens == "TRUE")

    def value_with(self, changes: Sequence[Change], seconds: float) -> Value:
        keys = rinterface.IntSexpVector([change.key for change in changes])
        return from_r(self._answer("value_with", keys, self._limits, max(seconds, 0.001)))

    def stages(self, statement: int, seconds: float) -> Iterable[tuple[str, Value]]:
        found = self._answer("stages", statement + 1, self._subject.expression, self._limits, seconds)
        return [(text[0], from_r(description)) for text, description in found]

    def locals(self, seconds: float) -> Iterable[Local]:
        found = (text.split(_FIELD) for text in self._r["inner_values"](MAX_LOCALS, self._limits, seconds))
        return [
            Local(name, function, int(size), float(magnitude)) for name, function, size, magnitude in found
        ]
