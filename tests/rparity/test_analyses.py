"""Whole analyses in a loose style, judged with no configuration. docs/worked-example.md runs one more."""

import shutil

import pytest

from pairs import ROOT

# A slip in the port, and the result that it spoils.
SLIPS = {
    "sales": ('resample("YE").sum()', 'resample("YE").sum().shift(1, "YE")', "aggregate"),
    "survey": ("chi2_contingency(ct)", 'chi2_contingency(ct, lambda_="log-likelihood")', "chisq.test"),
    "wines": ("wines.std()", "wines.std(ddof=0)", "km"),
    "growth": ('"HC1"', '"HC0"', "coeftest"),
}


@pytest.mark.parametrize("name", SLIPS)
def test_the_port_passes_until_it_slips(name, project):
    shutil.copytree(ROOT / "tests" / "analyses" / name, project.folder, dirs_exist_ok=True)
    right = project.rparity("check", "original.R", "port.py")
    assert right.status == 0, right.text
    old, new, result = SLIPS[name]
    project.edit("port.py", old, new)
    wrong = project.rparity("check", "original.R", "port.py")
    assert wrong.status != 0
    assert any(result in value for value, verdict in wrong.verdicts.items() if verdict != "pass"), wrong.text
