"""What a porter would write instead of `rparity check`: python porters_check.py ORIGINAL.R PORT.py NAME..."""

import runpy
import sys

import numpy as np
import pandas as pd
from rpy2 import robjects
from rpy2.robjects import pandas2ri

if __name__ == "__main__":
    original, port, *names = sys.argv[1:]
    robjects.r["source"](original)
    ours = runpy.run_path(port)
    with (robjects.default_converter + pandas2ri.converter).context():
        for name in names:
            theirs = robjects.globalenv[name]
            if isinstance(theirs, pd.DataFrame):
                pd.testing.assert_frame_equal(
                    ours[name], theirs.reset_index(drop=True), check_dtype=False, rtol=1e-9, atol=0
                )
            else:
                np.testing.assert_allclose(ours[name], theirs, rtol=1e-9)
