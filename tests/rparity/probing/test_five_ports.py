"""The default probe is quiet on five right ports, and sees the bugs of their first attempts."""

import inspect
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rparity.config.experiments import load_entries
from rparity.pipeline import record_entries
from rparity.probing.differences import outcome_of
from rparity.probing.port_calls import PortCalls
from rparity.probing.recordings import load_survey, source_of
from rparity.values.from_python import from_python
from rparity.workers.answers import Answer

FOLDER = Path(__file__).parent
# Not "fuzz", which needs n * p to fall a rounding error short of a whole number: too rare to count on.
BUGS = {
    "p_adjust": ["hommel_n", "lone_p", "small_n"],
    "quantile": ["empty_x", "zero_times_inf", "digits", "na_probs", "probs_rounding", "factor"],
    "rollmean": ["even_k", "na_spoils", "long_k", "negative_k", "double_k", "three_fills"],
    "vcov_hc": ["na_rows", "inf_accepted", "aliased", "vcov_vector"],
    "rlm": ["frozen_scale", "zero_scale", "singular", "rlm_vector"],
}


def kinds_found(function, survey, port):
    """Calls the port in this process, which spares starting one for each bug."""
    parameters = [(name, each.kind.name) for name, each in inspect.signature(port).parameters.items()]
    calls = PortCalls(survey.formals, parameters, {})
    for at, (call, r, excuse) in enumerate(survey.cases):
        if excuse < 0 and not calls.lacking(call):
            try:
                answer = Answer(
                    from_python(eval(calls.spelt("port", call), {"np": np, "pd": pd, "port": port}))
                )
            except Exception as error:
                answer = Answer(None, repr(error))
            if symptom := outcome_of(call, r, answer, function.rule).symptom:
                yield at, symptom.kind


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("function", load_entries(FOLDER / "five.toml"), ids=lambda each: each.name)
def test_known_bugs_are_seen(function, tmp_path):
    count = 300 if "unstable" in function.never else function.count  # that asks R four times as much
    function = replace(function, count=count, recording=tmp_path / "recording")
    assert record_entries([function]) == (True,)
    survey, port = load_survey(source_of(function)), runpy.run_path(str(FOLDER / "five.py"))[function.name]
    mended = set(kinds_found(function, survey, port))
    assert {kind for _, kind in mended} <= {"lenient"}
    for bug in BUGS[function.name]:
        port.__globals__["BUGS"] = {bug}
        assert any(found not in mended for found in kinds_found(function, survey, port)), bug
