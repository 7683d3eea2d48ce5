"""Summaries as words, so that they can be held against R's whatever their spacing."""

import re


def words_after_call(lines):
    text = re.sub("[\u2018\u2019]", "'", "\n".join(lines))
    return text.partition("Call:\n")[2].partition("\n\n")[2].split()
