import numba
import numpy as np
import pytest
from llvmlite import binding

from rexact.kernels.simd import eight, sixteen
from rexact.kernels.simd.memory import store
from rexact.kernels.simd.operations import compressed, preceded, running_max, running_sum


@pytest.mark.parametrize("lanes", [eight, sixteen], ids=["eight", "sixteen"])
def test_prefix_scans_are_numpys_at_any_width(lanes):
    @numba.njit
    def scan(counts, scores):
        store(counts, 0, running_sum(lanes.load(counts, 0)))
        store(scores, 0, preceded(running_max(lanes.load(scores, 0)), -9.0))

    rng = np.random.default_rng(1)
    counts, scores = rng.integers(9, size=lanes.LANES, dtype=np.uint32), rng.random(lanes.LANES, np.float32)
    expected = counts.cumsum().tolist(), [-9, *np.maximum.accumulate(scores)[:-1]]
    scan(counts, scores)
    assert (counts.tolist(), scores.tolist()) == expected


@pytest.mark.parametrize("llvm", [binding.llvm_version_info, (14, 0, 0)], ids=["present", "oldest"])
def test_compressed_keeps_the_flagged_lanes_for_every_mask(llvm, monkeypatch):
    monkeypatch.setattr(binding, "llvm_version_info", llvm)

    @numba.njit
    def pack(mask, out):
        numbers = eight.lane_numbers()
        store(out, 0, compressed(numbers + 1, mask >> numbers & 1 != 0))

    out = np.empty(8, np.int64)
    for mask in range(256):
        pack(mask, out)
        kept = [lane + 1 for lane in range(8) if mask >> lane & 1]
        assert out.tolist() == kept + [0] * (8 - len(kept))


def test_the_bounds_checked_mode_sees_a_vector_that_leaves_its_array(monkeypatch):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "1")

    @numba.njit
    def move(x, source, target):
        store(x, target, eight.load(x, source))

    try:
        x = np.arange(9.0)
        move(x, 1, 0)
        assert x[0] == 1
        for source, target in ((2, 0), (0, 2), (-1, 0)):
            with pytest.raises(IndexError):
                move(x, source, target)
    finally:
        monkeypatch.undo()
        numba.config.reload_config()
