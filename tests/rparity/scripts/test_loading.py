import pytest

from rparity.errors import ParityError
from rparity.scripts.loading import load_script


def load(project, code):
    return load_script(project.write("a.R", code.encode("latin-1")), "a.R", "R")


def test_latin_1_in_a_comment_does_no_harm(project):
    assert load(project, "x <- 'a' # it's é\n").code == "x <- 'a' # it's \ufffd\n"


@pytest.mark.parametrize("code", ["'# é'", '"a\\" # é"', 'r"-(a)" # é)-"', "`# é`", "a %#% é"])
def test_latin_1_in_code_is_refused(project, code):
    with pytest.raises(ParityError, match=r"a\.R:2 is not UTF-8"):
        load(project, f"# é\n{code}")
