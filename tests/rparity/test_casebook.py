import json
import re

import pytest

from pairs import ROOT

CASEBOOK = ROOT / "tests" / "casebook"
CASES = {path.parent.name: json.loads(path.read_text()) for path in sorted(CASEBOOK.glob("*/case.json"))}

# What the first wrong value's hints must say. Every other case must get none.
HINTS = {
    "caret_folds": "rexact",
    "caret_rsquared": 'formula = "traditional"',
    "collation_levels": "capitals first",
    "column_major": "order='F'",
    "forest_close_rmse": "rexact",
    "fivenum_hinges": "averaged_inverted_cdf",
    "glm_penalty": "penalty=None",
    "index_base": "one place after",
    "na_skipped": "skipna=False",
    "na_vs_nan": "R has NA or NaN where Python has a value",
    "poly_basis": "raw = TRUE",
    "quantile_type": "averaged_inverted_cdf",
    "reference_level": "levels left at its default",
    "rng_rnorm": "rexact",
    "rng_runif": "rexact",
    "rng_sample_kind": "rexact",
    "round_digits": "rexact.round()",
    "sd_ddof": "ddof=1",
    "timezone_shift": "tz = ",
    "tiny_p_value": "sf()",
    "wilcox_wrong_test": "paired = TRUE",
}


def check(project, name, port, *options):
    case = CASES[name]
    rtol = ["--rtol", case["rtol"]] if "rtol" in case else []
    scripts = CASEBOOK / name / "original.R", CASEBOOK / name / port
    # A cause must be found however busy the machine is. Where there is none, the search is cut short.
    patience = ["--what-if", 60 if name in HINTS else 1]
    return project.rparity(
        "check", *scripts, "--compare", ",".join(case["compare"]), *rtol, *patience, *options
    )


def test_all_thirty_cases_are_here():
    assert len(CASES) == 30


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case["first_wrong"]])
def test_a_wrong_port_fails_at_its_first_wrong_value(project, name):
    outcome = check(project, name, "naive.py")
    first = CASES[name]["first_wrong"]
    if name == "na_vs_nan":
        assert "both NA and NaN" in outcome.values[first]["notes"][0]
        first = "cleaned"
    assert (outcome.status, outcome.experiment["first_divergence"]) == (1, first)
    hints = " ".join(outcome.values[first]["hints"])
    assert HINTS[name] in hints if name in HINTS else not hints
    later_hints = [
        hint for value in outcome.values.values() for hint in value["hints"] if value["name"] != first
    ]
    assert all("rexact" in hint or HINTS.get(name, "rexact") in hint for hint in later_hints)


@pytest.mark.parametrize("name", [name for name in CASES if (CASEBOOK / name / "faithful.py").exists()])
def test_a_faithful_port_passes(project, name):
    outcome = check(project, name, "faithful.py")
    assert outcome.verdicts == dict.fromkeys(CASES[name]["compare"], "pass")
    assert outcome.status == 0


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if not case["first_wrong"]])
def test_an_equivalent_port_passes_by_default_or_as_its_hints_say(project, name):
    outcome = check(project, name, "naive.py")
    options = re.findall(r"(--up-to) (\S+)", outcome.text)
    assert bool(options) == (name in ("eq_index_offset", "eq_pca_sign")) == bool(outcome.status)
    if options:
        assert check(project, name, "naive.py", *(word for option in options for word in option)).status == 0
