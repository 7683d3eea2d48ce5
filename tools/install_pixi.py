"""Install the pixi that pyproject.toml asks for, from conda-forge, into the folder given."""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def install_pixi(version: str, prefix: str) -> None:
    records = await solve(["conda-forge"], [f"pixi =={version}"], virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install_pixi(*sys.argv[1:]))
    # rattler's threads can abort the interpreter while it shuts down.
    os._exit(0)
