"""The packages that R code names."""

import re

from rparity.scripts.text import bare_r, without_r_comments

_ATTACHED = re.compile(
    r"""\b(?:library|require)\(\s*["']?([A-Za-z][\w.]*)["']?\s*(?:\)|,(?![^)]*character\.only))"""
)
_PREFIXED = re.compile(r"\b([A-Za-z][\w.]*)::")


def r_packages_in(code: str) -> set[str]:
    return {*_ATTACHED.findall(without_r_comments(code)), *_PREFIXED.findall(bare_r(code))}
