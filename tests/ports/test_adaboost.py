import re
import subprocess
import sys
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from oracle import assert_same_stream, r, seed_both

ROOT = Path(__file__).parents[2]
PORTS = ROOT / "python_impl/ports"
RESULTS = ["weighted_errors", "votes", "train_errors", "test_errors", "next_uniforms"]


def smaller_with_another_seed(script):
    text, seeds = re.subn(r"(set.seed)\(1\)", r"\1(2027)", script.read_text())
    text, sizes = re.subn(r"rows ?= ?\d+, train_size ?= ?\d+", "rows=700, train_size=500", text)
    assert (seeds, sizes) == (1, 1)
    return re.sub(r"rounds ?= ?400", "rounds=40", text)


@pytest.mark.parametrize("name", ["as_published", "svm", "svm_full", "stumps"])
def test_other_data_agree_with_r(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.syspath_prepend(PORTS)
    seed_both(0, "Rounding")
    original = smaller_with_another_seed(ROOT / f"r_scripts/adaboost_{name}.R")
    expected = r(f"{original}mget(ls(pattern = '{'|'.join(RESULTS)}'))")
    actual = {}
    exec(smaller_with_another_seed(PORTS / f"adaboost_{name}.py"), actual)

    for result in RESULTS:
        assert_allclose(actual[result], expected[result], rtol=1e-9, err_msg=result, strict=True)
    assert_same_stream()


@pytest.mark.parametrize("name", ["adaboost_svm", "adaboost_stumps"])
def test_the_exact_ports_import_no_heavy_library(name):
    code = f"import sys, {name}; sys.exit(bool({{'pandas', 'sklearn'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-B", "-c", code], cwd=PORTS, check=False).returncode == 0
