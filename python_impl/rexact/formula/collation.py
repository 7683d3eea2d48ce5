"""The order in which R sorts strings in an English locale, and so the order of a factor's levels.

This follows the Unicode collation algorithm: letters decide first, then accents, then case.
"""

import functools
import unicodedata

_ALPHABET = (
    "\t\n\v\f\r _-\N{HYPHEN}\N{EN DASH}\N{EM DASH},\N{IDEOGRAPHIC COMMA};:!¡?¿.\N{IDEOGRAPHIC FULL STOP}·'\""
    "«»()[]{}§¶@*/\\&#%‰†‡•`\N{ACUTE ACCENT}^¯¨\N{CEDILLA}°©®←→+±÷\N{MULTIPLICATION SIGN}<=>¬|¦~"
    "\N{MINUS SIGN}\N{FRACTION SLASH}∞≤≥\0¤¢$£¥€0123456789abcdefghi\N{LATIN SMALL LETTER DOTLESS I}"
    "jklmnŋopqĸrstŧuvwxyzþ"
)
_RANKS = {character: rank for rank, character in enumerate(_ALPHABET)}
_OTHER_SYMBOLS = _RANKS["\0"]

_MARKS = "\u0313\u0314\u0301\u0300\u0306\u0302\u030c\u030a\u0342"
_MARKS += "\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304\u0335"
_LIGATURE = "\u036f"

# Letters that sort as others do, although Unicode does not decompose them.
_SPELLINGS = {"ø": "o\u0338", "ł": "l\u0335", "đ": "d\u0335", "ħ": "h\u0335", "ð": f"d{_LIGATURE}"}
_SPELLINGS |= {"æ": f"a{_LIGATURE}e", "œ": f"o{_LIGATURE}e", "ß": f"s{_LIGATURE}s", "ς": "\u03c3"}
_SPELLINGS |= dict.fromkeys("\u2018\u2019", f"'{_LIGATURE}") | dict.fromkeys("“”„", f'"{_LIGATURE}')

_Weights = tuple[int, int, int]


@functools.cache
def _weights(character: str) -> tuple[_Weights, ...]:
    """Of letter, accent and case, for each part of the character. Zero is no weight."""
    if character not in _RANKS and unicodedata.category(character) in ("Cc", "Cf"):
        return ()
    if character in _RANKS:
        return ((_RANKS[character] << 21 | 1, 1, 1),)
    if character in "йЙ":  # a letter of its own, although Unicode decomposes it
        return ((*_letter_and_accent("й"), 1 + 2 * character.isupper()),)
    spelling = unicodedata.normalize("NFKD", character)
    variant = spelling != unicodedata.normalize("NFD", character) or character == "ς"
    return tuple(
        (*_letter_and_accent(part), 1 + variant + 2 * original.isupper())
        for original in spelling
        for part in _SPELLINGS.get(original.lower(), original.lower())
    )


def _letter_and_accent(part: str) -> tuple[int, int]:
    if unicodedata.combining(part):
        return 0, 2 + (_MARKS.index(part) if part in _MARKS else ord(part))
    if part in _RANKS:
        return _RANKS[part] << 21 | 1, 1
    return (len(_RANKS) if part.isalnum() else _OTHER_SYMBOLS) << 21 | ord(part), 1


@functools.lru_cache(maxsize=4096)
def sort_key(text: str) -> tuple[tuple[int, ...], ...]:
    weights = [weight for character in text for weight in _weights(character)]
    return tuple(tuple(filter(None, level)) for level in zip(*weights, strict=True))
