"""A worker process: answers requests until it is closed."""

import os
import pickle
import sys
from pathlib import Path
from typing import NoReturn

from rparity.errors import message_of
from rparity.system import take_standard_streams
from rparity.workers.mailbox import Mailbox, read_messages, unpickled, write_message
from rparity.workers.session import Session


def serve(session: Session, side: str) -> NoReturn:
    session.channels = take_standard_streams()
    requests, answers = map(os.fdopen, session.channels, ("rb", "wb"))
    fault = _start_r() if side == "R" else None  # R's libraries must load before numpy's
    process = os.getpid()
    for request in read_messages(requests):
        answer = _answer(request, session) if fault is None else pickle.dumps((fault, None))
        if os.getpid() != process:  # the script itself has forked
            break
        write_message(answers, answer)
    os._exit(0)  # threads that a script left running must not keep the process alive


def _start_r() -> str | None:
    from rparity.workers.r.startup import start_r

    try:
        start_r()
    except Exception as error:
        return message_of(error)
    return None


def _answer(request: bytes, session: Session) -> bytes:
    try:
        return pickle.dumps((None, unpickled(request)(session)), pickle.HIGHEST_PROTOCOL)
    except Exception as fault:
        return pickle.dumps((message_of(fault), None))


if __name__ == "__main__":
    serve(Session(Mailbox(Path(sys.argv[1]))), sys.argv[2])
