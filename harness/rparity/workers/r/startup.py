"""Starts R in this process as Rscript --vanilla would, and loads our R code into it."""

import functools
import os
from pathlib import Path
from typing import Any, NamedTuple

from rparity.errors import ParityError
from rparity.r_installation import HOW_TO_GET_R


def start_r() -> None:
    # rpy2 launches Rscript twice to ask about paths. That is twice as quick with just one package.
    os.environ["R_DEFAULT_PACKAGES"] = "utils"
    try:
        from rpy2 import rinterface
        from rpy2.rinterface_lib import callbacks, embedded

        callbacks.consolewrite_print = callbacks.consolewrite_warnerror = lambda text: None
        embedded.set_initoptions(("R", "--vanilla", "--no-echo"))
        rinterface.initr(interactive=False)
    except Exception as error:
        raise ParityError(f"R did not start: {error!r}\n{HOW_TO_GET_R}") from None
    del os.environ["R_DEFAULT_PACKAGES"]
    our_r()["attach_defaults"]()


class Installation(NamedTuple):
    version: str
    platform: str
    rpy2_mode: str  # "API" if rpy2 was compiled for this R, else "ABI"
    packages: dict[str, str]  # the version that library() would load


def installation(session: object) -> Installation:
    """A request for an R worker."""
    from rpy2 import rinterface
    from rpy2.rinterface_lib import ffi_proxy, openrlib

    version, platform = rinterface.evalr("c(format(getRversion()), R.version$platform)")
    found = rinterface.evalr('as.vector(t(utils::installed.packages()[, c("Package", "Version")]))')
    texts = list(found)
    packages = dict(reversed(list(zip(texts[::2], texts[1::2], strict=True))))
    return Installation(version, platform, ffi_proxy.get_ffi_mode(openrlib._rinterface_cffi).name, packages)


@functools.cache
def our_r() -> Any:
    """The environment of our R functions, out of reach of the script's names and of its `rm()`."""
    from rpy2.rinterface import baseenv

    environment = baseenv["new.env"](parent=baseenv)
    for path in sorted(Path(__file__).parent.glob("*.R")):
        baseenv["sys.source"](str(path), environment)
    return environment
