import re
import subprocess
import sys
from pathlib import Path

import pytest
from numpy.testing import assert_allclose, assert_array_equal

from oracle import assert_same_stream, r, seed_both

ROOT = Path(__file__).parents[2]
PORT = ROOT / "python_impl/ports/simulated_ensembles.py"
ORIGINAL = ROOT / "r_scripts/simulated_ensembles.R"


def smaller_with_seed(script, seed):
    """The script with another seed, and a hundredth of the bagged fits and a tenth of the trees."""
    text, seeds = re.subn(r"(set.seed)\(10\)", rf"\1({seed})", script.read_text())
    text, baggings = re.subn(r"(bagged\(.*)00\)", r"\1)", text)
    text, forests = re.subn(r"(ntree ?= ?)500", r"\g<1>50", text)
    assert (seeds, baggings, forests) == (2, 3, 2)
    return text


@pytest.mark.parametrize("sample_kind", ["Rejection", "Rounding"])
@pytest.mark.parametrize("seed", [1, 2027])
def test_other_seeds_agree_with_r(seed, sample_kind):
    seed_both(0, sample_kind)
    expected = r(
        smaller_with_seed(ORIGINAL, seed) + "mget(ls(pattern = '_pred$|_rmse$|^x|^adj_r2|^train_rows'))"
    )
    actual = {}
    exec(smaller_with_seed(PORT, seed), actual)

    assert len(expected) == 25
    assert_array_equal(actual["train_rows"] + 1, expected.pop("train_rows"))
    for name, value in expected.items():
        assert_allclose(actual[name], value, rtol=1e-9, err_msg=name)
    assert_same_stream()


def test_the_port_imports_no_heavy_library():
    code = f"import runpy, sys; runpy.run_path({str(PORT)!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1].split()
    assert "rexact.models.bagging" in loaded
    # With a cold cache, numba's compiler imports scipy.linalg.
    assert not {"pandas", "scipy.special", "sklearn", "rpy2"} & set(loaded)
