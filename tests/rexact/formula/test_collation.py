import random
import string

import pytest

from oracle import r
from rexact.formula.collation import sort_key

ALPHABETS = {
    "case and digits": "aAbB019",
    "punctuation": string.punctuation + " \taB1",
    "accents": "aAáÀâäÅãæÆeEéÈêëoOöøØœsSßšnñcçčlłdđðzžþiIíİ",
    "symbols": "a1 €£$°±§©«»¿²µ<≤≥-\N{EN DASH}\N{EM DASH}",
    "other scripts": "zZαβγΩάσςбвгБДжяЯийЙёе",  # noqa: RUF001
}


@pytest.mark.parametrize("alphabet", ALPHABETS.values(), ids=ALPHABETS)
def test_strings_sort_as_in_r(alphabet):
    rng = random.Random(1)
    words = sorted({"".join(rng.choices(alphabet, k=rng.randint(1, 4))) for _ in range(3000)})
    assert sorted(words, key=sort_key) == list(r('sort(strsplit(words, "\\n")[[1]])', words="\n".join(words)))
