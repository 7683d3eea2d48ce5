"""Colours the words that give a verdict, for a terminal."""

import os
import re
from typing import TextIO

# By ANSI's codes for bold green, red and yellow.
_VERDICTS = {
    "1;32": r"ok(?=  )|Parity holds|== .*: pass$",
    "1;31": r"FAIL |WRONG |RAISES |Parity fails|Too slow|== .*: fail$",
    "1;33": r"ERROR |LENIENT |error:|Could not judge|== .*: error$",
}


def takes_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def coloured(text: str) -> str:
    for code, words in _VERDICTS.items():
        text = re.sub(f"^(?:{words})", f"\x1b[{code}m\\g<0>\x1b[0m", text, flags=re.MULTILINE)
    return text
