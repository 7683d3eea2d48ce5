"""Compile every kernel ahead, so that no script has to wait: `python -m rexact.build`."""

import argparse
import importlib
import multiprocessing
import os
import pkgutil
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numba
from numba.core.registry import cpu_target

from rexact import kernels
from rexact.compilation.cache import BUILT_AHEAD, serialised, stored, write_atomically
from rexact.compilation.dispatchers import Kernel
from rexact.compilation.signatures import Signature
from rexact.compilation.targets import Target, portable_target
from rexact.parallel import thread_count
from rexact.progress import progress_bar


def parts() -> list[str]:
    """The modules and folders of `rexact.kernels`. The kernels of one part share most of their steps."""
    return [module.name for module in pkgutil.iter_modules(kernels.__path__, f"{kernels.__name__}.")]


def kernels_of(part: str) -> Iterator[Kernel]:
    inside = pkgutil.walk_packages(getattr(importlib.import_module(part), "__path__", []), f"{part}.")
    for name in (part, *(module.name for module in inside)):
        members = vars(importlib.import_module(name)).values()
        yield from (each for each in members if isinstance(each, Kernel) and each.py_func.__module__ == name)


def _target() -> Target:
    return Target(*cpu_target.target_context.codegen().magic_tuple())


def _compiled(kernel: Kernel, signature: Signature) -> bytes:
    # The kernel itself would settle for a portable build.
    fresh = numba.jit(**kernel.targetoptions)(kernel.py_func)
    fresh.compile(signature)
    return serialised(fresh.overloads[signature])


def _build_part(part: str) -> dict[str, bytes]:
    files = {}
    for kernel in kernels_of(part):
        for signature in kernel.declared:
            name = kernel.cache.file_name(signature, _target())
            files[name] = next(stored(name), b"")
            if not files[name]:
                files[name] = _compiled(kernel, signature)
                kernel.cache.keep(name, files[name])
    return files


def build(folder: Path, portable: bool = False) -> int:
    """Leave today's kernels in a folder, and no others. Returns their number."""
    if portable and (target := portable_target(_target())):
        # numba reads these as each worker starts.
        os.environ.update(NUMBA_CPU_NAME=target.cpu, NUMBA_CPU_FEATURES=target.features)
    files: dict[str, bytes] = {}
    with (
        ProcessPoolExecutor(min(thread_count(), 8), multiprocessing.get_context("spawn")) as pool,
        progress_bar("compiling", len(parts())) as advance,
    ):
        for built in pool.map(_build_part, parts()):
            files |= built
            advance(1)
    for name, payload in files.items():
        write_atomically(folder / name, payload)
    for path in folder.glob("*.nbc"):
        if path.name not in files:
            path.unlink()
    return len(files)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m rexact.build", description=__doc__)
    parser.add_argument("--into", type=Path, default=BUILT_AHEAD, help="the folder (default: in the package)")
    parser.add_argument(
        "--portable", action="store_true", help="for most processors of this kind, as in a wheel"
    )
    options = parser.parse_args()
    try:
        count = build(options.into, options.portable)
    except OSError as error:
        parser.exit(1, f"error: {error}\nThe kernels are in your own cache folder, if that can be written.\n")
    print(f"{count} kernels are ready in {options.into}.")


if __name__ == "__main__":
    main()
