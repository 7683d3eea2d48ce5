import os
import subprocess
import sys

import pytest

AS_IF_ON_ARM = """
import types
from unittest import mock

import rexact.compilation.cache

# A real ARM machine has another target, and so would not find the kernels built for this one.
rexact.compilation.cache.stored = lambda name: ()
limits = types.SimpleNamespace(nmant={bits})
with mock.patch("platform.machine", lambda: "aarch64"), mock.patch("numpy.finfo", lambda kind: limits):
    import rexact.kernels.extended
print(rexact.sum([1e30, 1, -1e30]), rexact.sum([1e17, 1, -1e17]))  # x86's 64 bits give 0 and 1
print(rexact.mean([1.0, 2.0, 6.0]), rexact.sd([1, 3, 5]))
"""


@pytest.mark.parametrize(("bits", "total"), [(112, "1.0"), (52, "0.0")])
def test_the_long_doubles_of_other_cpus(bits, total, tmp_path):
    command = [sys.executable, "-c", AS_IF_ON_ARM.format(bits=bits)]
    printed = subprocess.check_output(
        command, env={**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}, text=True
    )
    assert printed.split() == [total, total, "3.0", "2.0"]
