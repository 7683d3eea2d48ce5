"""R in this process, so that its calls are timed by the same clock as ours."""

from collections.abc import Callable
from typing import Any


def r_closure(code: str, **inputs: Any) -> Callable[[], Any]:
    """`code` as a function without arguments. The inputs are converted to R once, outside any timing."""
    from rpy2 import rinterface, robjects
    from rpy2.robjects import numpy2ri, pandas2ri

    scope = robjects.r("new.env()")
    with (robjects.default_converter + numpy2ri.converter + pandas2ri.converter).context():
        for name, value in inputs.items():
            scope[name] = value
    # C5.0 takes no matrix without column names.
    naming = "for (n in ls()) if (is.matrix(get(n))) assign(n, as.matrix(as.data.frame(get(n))))"
    rinterface.evalr(naming, envir=scope)
    for package in ("C50", "e1071", "foreach", "randomForest", "ranger"):
        robjects.r(f"suppressMessages(library({package}))")
    # The low-level interface adds only microseconds to a call.
    closure: Callable[[], Any] = rinterface.evalr(f"function() {{ {code} }}", envir=scope)
    return closure
