"""Replaces the seeds that a script sets, in the same way on both sides."""

import hashlib


class SeedSwap:
    def __init__(self, run: int, held: int) -> None:
        self._run = run
        self._held = held

    def __call__(self, seed: int) -> int:
        self._held -= 1
        if self._run == 0 or self._held >= 0:
            return seed
        # A hash, because seed + run would give run 1 of seed 1 the stream of run 0 of seed 2.
        digest = hashlib.sha256(f"{seed} {self._run}".encode()).digest()
        return int.from_bytes(digest[:4], "big") >> 1
