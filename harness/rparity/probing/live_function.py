"""One side's function in a worker, which is started again whenever a call brings it down."""

import contextlib
import io
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import IO, Any

from rparity.errors import ParityError
from rparity.probing.calls import Call
from rparity.probing.traits import traits_of
from rparity.running.process import Worker, WorkerLostError
from rparity.workers import questions
from rparity.workers.answers import Answer, Target
from rparity.workers.mailbox import read_messages, unpickled

Question = tuple[str, int]  # the code of a call, and its seed

ENDLESS = "does not end"
_MOST_LOSSES = 40
_COST_OF_WAITING = 4  # an endless call counts as so many crashes
_LOADING_SECONDS = 120.0
_FIRST_CALL_GRACE = 6  # it may load packages or compile
_IMPATIENT_SECONDS = 1.0
_FEWEST_SHOWN = 20


class LiveFunction:
    def __init__(self, target: Target, timeout: float, start: Callable[[], Worker]) -> None:
        self.losses = 0
        self._target, self._timeout, self._new_worker = target, timeout, start
        self._copies: Mapping[str, Path] = {}
        self._warm_up: Question | None = None
        self._has_timed_out = False
        self._start()

    def _start(self) -> None:
        self._worker: Worker = self._new_worker()
        self._is_loaded = self._is_warm = self._has_pandas = False

    def restart(self) -> None:
        self.close()
        self._start()

    def close(self) -> None:
        self._worker.close()

    def use_files(self, copies: Mapping[str, Path]) -> None:
        self._copies = copies
        if self._is_loaded:
            self._request(partial(questions.copy_in, copies))

    def tell(self, method: str, *arguments: object) -> Any:
        self._load()
        return self._request(partial(questions.tell, method, arguments))

    def answers(self, calls: Sequence[Call], asked: Sequence[Question]) -> list[Answer | None]:
        """Goes on after a loss. Each is slow, so calls like a lost one are left out, with None."""
        found: list[Answer | None] = [None] * len(asked)
        waiting = list(range(len(asked)))
        while waiting and self.losses < _MOST_LOSSES:
            answers = self._answers([asked[at] for at in waiting])
            for at, answer in zip(waiting, answers, strict=False):
                found[at] = answer
            done, waiting = waiting[: len(answers)], waiting[len(answers) :]
            if waiting:
                answered = [
                    traits_of(calls[at]) for at, each in enumerate(found) if each and not each.is_lost
                ]
                suspects = traits_of(calls[done[-1]]).difference(*answered)
                waiting = [at for at in waiting if not suspects or not suspects <= traits_of(calls[at])]
        return found

    def _answers(self, asked: Sequence[Question]) -> list[Answer]:
        """Ends early, with a lost answer, at a call that crashes or does not end."""
        if not asked:
            return []
        self._load()
        codes = (code for code, _ in [*asked, self._warm_up or asked[0]])
        if self._target.side == "Python" and not self._has_pandas and any("pd." in code for code in codes):
            self.tell("import_pandas")  # outside any call's time
            self._has_pandas = True
        found: list[Answer] = []
        if not self._is_warm:
            first = self._batch([self._warm_up or asked[0]], self._timeout * _FIRST_CALL_GRACE)
            if first[0].is_lost:
                return first
            found = [] if self._warm_up else first
            self._warm_up, self._is_warm = self._warm_up or asked[0], True
        # One endless call fails a port, so its others need less proof. R's must not depend on the machine.
        is_impatient = self._has_timed_out and self._target.side == "Python"
        timeout = (
            min(self._timeout, max(_IMPATIENT_SECONDS, self._timeout / 10)) if is_impatient else self._timeout
        )
        return found + self._batch(asked[len(found) :], timeout)

    def _load(self) -> None:
        if self._worker.is_closed:
            self.restart()
        if not self._is_loaded:
            self._request(partial(questions.load, self._target))
            self._is_loaded = True
            self.use_files(self._copies)

    def _request(self, request: Any) -> Any:
        try:
            return self._worker.ask(request, max(_LOADING_SECONDS, self._timeout))
        except WorkerLostError as error:
            raise ParityError(f"while preparing {self._target.name}: {error}") from None

    def _batch(self, asked: Sequence[Question], timeout: float) -> list[Answer]:
        found: list[Answer] = []
        lost = []
        label = f"{self._target.name} in {self._target.side}"
        with (
            questions.answers_file(self._worker.mailbox.folder).open("w+b", buffering=0) as file,
            _progress(label, len(asked)) as advance,
        ):

            def has_advanced() -> bool:
                found.extend(new := list(_whole_answers(file)))
                advance(len(new))
                return bool(new)

            try:
                self._worker.ask(partial(questions.answer_calls, asked), timeout, has_advanced)
            except WorkerLostError as error:
                self.losses += _COST_OF_WAITING if error.timed_out else 1
                self._has_timed_out |= error.timed_out
                ending = ENDLESS if error.timed_out else "crashes" if "crashed" in str(error) else "quits"
                lost = [Answer(None, ending, is_lost=True)]
            has_advanced()
        return found[: len(asked) - len(lost)] + lost


def _whole_answers(file: IO[bytes]) -> Iterator[Answer]:
    """The new ones. One that is still being written is left for next time."""
    start, content, end = file.tell(), io.BytesIO(file.read()), 0
    for message in read_messages(content):
        end = content.tell()
        yield unpickled(message)
    file.seek(start + end)


@contextlib.contextmanager
def _progress(label: str, total: int) -> Iterator[Callable[[int], object]]:
    if total < _FEWEST_SHOWN or not sys.stderr.isatty():
        yield lambda count: None
        return
    from tqdm import tqdm

    with tqdm(desc=label, total=total, unit=" calls", leave=False, delay=1, dynamic_ncols=True) as bar:
        yield bar.update
