"""Live R for the tests of rexact, through rpy2's stock converter and so independent of the harness."""

import functools
import os

import numpy as np

import rexact


@functools.cache
def _robjects():
    os.environ.update(R_PROFILE_USER=os.devnull, R_ENVIRON_USER=os.devnull, CLI_NO_THREAD="1")
    from rpy2.rinterface_lib import embedded

    embedded.set_initoptions(("oracle", "--vanilla", "--quiet"))
    from rpy2 import robjects

    robjects.r('invisible(icuSetCollate(locale = "en_US"))')
    return robjects


def r(code, **inputs):
    """The last value of `code`, which sees `inputs` as variables.

    A named list comes back as a dict, a data frame as a DataFrame, a factor as a Categorical and any other
    vector as an array. The stock converter garbles integer and logical NA: return doubles where NA matters.
    """
    robjects = _robjects()
    from rpy2.robjects import numpy2ri, pandas2ri

    scope = robjects.r("new.env(parent = globalenv())")
    converter = robjects.default_converter + numpy2ri.converter + pandas2ri.converter

    def to_python(value):
        if isinstance(value, robjects.ListVector) and "data.frame" not in value.rclass:
            items = [to_python(item) for item in value]
            return items if value.names is robjects.NULL else dict(zip(value.names, items, strict=True))
        if value is robjects.NULL:
            return None
        with converter.context():
            converted = converter.rpy2py(value)
        if isinstance(value, robjects.BoolVector):
            return np.asarray(converted, bool)
        return converted if hasattr(converted, "shape") else np.array(list(converted))

    with converter.context():
        for name, value in inputs.items():
            scope[name] = value
    quietly = f"suppressPackageStartupMessages(suppressWarnings({{\n{code}\n}}))"
    return to_python(robjects.r["eval"](robjects.r["parse"](text=quietly), scope))


def seed_both(seed, sample_kind="Rejection", kind="Mersenne-Twister"):
    r(f'set.seed({seed}, "{kind}", sample.kind = "{sample_kind}")')
    rexact.set_seed(seed, sample_kind, kind=kind)


def assert_same_stream():
    """R and rexact have made the same draws since `seed_both`."""
    from rexact.stream import default_rng

    np.testing.assert_array_equal(default_rng.random_seed, r(".Random.seed[-1]").astype(np.uint32))
