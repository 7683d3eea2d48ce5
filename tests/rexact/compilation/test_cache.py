import os
import shutil
import subprocess

import pytest

from rexact.compilation.targets import Target, portable_target

IMPORTS = "from rexact.kernels.first import answer\nfrom rexact.kernels.other import one\n"
REPORT = "print(answer(1), one(), *(each.stats.cache_misses.total() for each in (answer, one)))"


def run(copy, before="", **variables):
    """The first kernel's result, and whether each of the two was compiled."""
    result, _, *misses = map(int, copy.python("-c", f"{IMPORTS}{before}\n{REPORT}", **variables).split())
    return result, misses


def edit_constant(copy):
    """An upgrade can leave both the size and the time of a file as they were."""
    path = copy.package / "kernels/deep/constant.py"
    before = path.stat()
    path.write_text("OFFSET = 5\n")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_an_edit_recompiles_the_kernels_that_reach_it_and_no_others(small):
    small.python("-m", "rexact.build")
    assert run(small) == (2, [0, 0])
    edit_constant(small)
    assert run(small) == (6, [1, 0])
    small.python("-m", "rexact.build")
    assert len(list(small.package.rglob("*.nbc"))) == 2


def test_old_code_is_not_filed_under_a_source_that_was_edited_after_its_import(small):
    assert run(small, "open('rexact/kernels/deep/constant.py', 'w').write('OFFSET = 5')") == (2, [1, 1])
    assert run(small) == (6, [1, 0])


def test_a_portable_build_serves_a_copy_elsewhere_but_no_other_mode_or_numba(small):
    small.python("-m", "rexact.build", "--portable")
    shutil.rmtree(small.cache)
    small.folder = shutil.copytree(small.package, small.folder / "elsewhere/rexact").parent
    assert run(small) == (2, [0, 0])
    assert run(small, NUMBA_BOUNDSCHECK="1") == (2, [1, 1])
    newer = "import numba as n\nn.__version__, n.version_info = '9.0', n.version_info._replace(short=(9, 0))"
    assert [run(small, newer), run(small, newer)] == [(2, [1, 1]), (2, [0, 0])]


def test_a_processor_without_the_portable_builds_instructions_does_not_get_it():
    features = "+avx,+avx2,+bmi,+bmi2,+f16c,+fma,+lzcnt,+movbe,+popcnt,+xsave"
    assert portable_target(Target("x86_64-unknown-linux-gnu", "haswell", features)).cpu == "x86-64-v3"
    assert (
        portable_target(Target("x86_64-unknown-linux-gnu", "old", features.replace("+avx2", "-avx2"))) is None
    )


def test_a_damaged_file_or_a_numba_with_other_insides_costs_only_time(small):
    run(small)
    for path in small.cache.rglob("*answer*.nbc"):
        path.write_bytes(path.read_bytes()[:100])
    assert run(small) == (2, [1, 0])
    changed = (
        "from numba.core.compiler import CompileResult\ndel CompileResult._rebuild, CompileResult._reduce"
    )
    assert run(small, changed) == (2, [1, 1])


def test_with_nowhere_to_write_each_process_compiles_for_itself(small):
    small.cache.touch()
    assert [run(small), run(small)] == [(2, [1, 1])] * 2


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_terminal_is_told_once_of_compiling_and_only_then(small, is_terminal):
    code = f"{IMPORTS}import sys\nsys.stderr.isatty = lambda: {is_terminal}\n{REPORT}"
    told = [small.python("-c", code, stderr=subprocess.STDOUT).count("rexact: compiling") for _ in range(2)]
    assert told == [is_terminal, 0]


def test_a_kernel_compiled_to_call_a_stored_one_then_loads_alone(small):
    small.python("-m", "rexact.build")
    head = "from rexact.kernels.jit import kernel\nfrom rexact.kernels.first import answer\n"
    source = f"{head}@kernel\ndef twice(x: int) -> int:\n    return 2 * answer(x)\n"
    (small.package / "kernels/caller.py").write_text(source)
    code = "from rexact.kernels.caller import *\n"
    code += "print(twice(1), twice.stats.cache_misses.total(), len(answer.overloads))"
    assert [small.python("-c", code).split() for _ in range(2)] == [["4", "1", "1"], ["4", "0", "0"]]
