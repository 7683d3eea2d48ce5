import pytest

from rparity.scripts.model import Script
from rparity.scripts.working_directory import working_directory

OWN, STUDY, ROOT = "study/code", "study", "."


@pytest.mark.parametrize(
    ("code", "folder"),
    [
        ("x <- 1", OWN),
        ('read.csv("../data/d.csv"); kind <- "data"', OWN),
        ('read.csv(file.path("..", "data", "d.csv"))', OWN),
        ('pd.read_csv(Path("..") / "data" / "d.csv")', OWN),
        ('base <- "../.."; read.csv(file.path(base, "data", "top.csv"))', OWN),
        ("base <- dirname(dirname(getwd())); read.csv(file.path(base, 'data', 'top.csv'))", OWN),
        ('pd.read_csv(Path.cwd().parent.parent / "data/top.csv")', OWN),
        ('# read.csv("data/top.csv")', OWN),
        ('read.csv("data/top.csv", na.strings = "..")', ROOT),
        ('read.csv(file.path(getwd(), "data", "top.csv"))', ROOT),
        ('list.files("data")', ROOT),
        ('source("study/code/helper.R")', ROOT),
        ('read.csv("data/d.csv")', STUDY),
    ],
)
def test_it_is_where_the_scripts_paths_lead(project, code, folder):
    for name in ("data/top.csv", "study/data/d.csv", "study/code/helper.R"):
        project.write(name, "")
    script = Script(project.write("study/code/a.R", code), "a.R", "R", code)
    assert working_directory(script, project.folder) == project.folder / folder
