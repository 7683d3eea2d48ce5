"""Tells the shell commands that can be left out from those that a document may need."""

import re

_DISCARDED = re.compile(r"[12&]?>\s*/dev/null|2>&1|(?:^|\s)#.*|\\\n")
_INSTALLS = r"(?:sudo +|\S+ +-m +|uv +)?(?:pip3?|conda|mamba|apt|apt-get)\b"
_LOOKS = (
    r"(?:ls|dir|pwd|cat|head|tail|wc|grep|echo|which|date|tree|du|df|free|uname|whoami|nvidia-smi)(?:\s|$)"
)
_HARMLESS = re.compile(rf"{_INSTALLS}|{_LOOKS}|\S+ +(?:--version|-V)$|jupyter +nbconvert\b|$")

REFUSAL = "rparity runs no shell commands, and the code may need this one. Run it yourself, and take it out."


def is_harmless(commands: str) -> bool:
    """Whether they only install packages, or look at things."""
    commands = _DISCARDED.sub(" ", commands)
    if re.search(r"`|\$\(", commands):
        return False
    unquoted = re.sub(r""""[^"]*"|'[^']*'|>=""", "text", commands)
    return ">" not in unquoted and all(
        _HARMLESS.match(each.strip()) for each in re.split(r"[;&|\n]", unquoted)
    )
