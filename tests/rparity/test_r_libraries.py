"""R finds a project's own packages, as it would through the project's start-up files."""

import json
import shutil
import subprocess

import pytest


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """An installed package, and the folder that renv would keep it in."""
    folder = tmp_path_factory.mktemp("package")
    (folder / "own/R").mkdir(parents=True)
    (folder / "library").mkdir()
    (folder / "own/DESCRIPTION").write_text("Package: own\nVersion: 1.2\n")
    (folder / "own/NAMESPACE").write_text("export(third)\n")
    (folder / "own/R/third.R").write_text("third <- function(x) x / 3\n")
    install = "R CMD INSTALL --no-test-load --no-byte-compile --no-docs -l library own"
    subprocess.run(install.split(), cwd=folder, check=True, capture_output=True)
    code = 'cat(sprintf("R-%s/%s", getRversion()[, 1:2], R.version$platform))'
    return folder / "library/own", subprocess.check_output(["Rscript", "-e", code], text=True)


@pytest.mark.parametrize("way", ["renv", "older renv", ".Renviron", "variable"])
def test_a_projects_library_is_found(project, built, monkeypatch, way):
    library = {"renv": f"renv/library/linux-any/{built[1]}", "older renv": f"renv/library/{built[1]}"}
    shutil.copytree(built[0], project.folder / library.get(way, "packages") / "own")
    if way in library:
        project.write("renv/activate.R", "stop('this would download renv')")
    elif way == ".Renviron":
        project.write(".Renviron", '# ours\r\nR_LIBS_USER="${UNSET:-packages}"\r\n')
    else:
        monkeypatch.setenv("R_LIBS_USER", "packages")
    project.write("R/a.R", "x <- own::third(1)")
    project.write("a.py", "x = 1 / 3")
    outcome = project.rparity("check", "R/a.R", "a.py")
    assert outcome.status == 0, outcome.text


def test_doctor_holds_a_documents_packages_to_renvs_lock(project, built):
    shutil.copytree(built[0], project.folder / f"renv/library/{built[1]}/own")
    project.write("renv/activate.R", "")
    lock = {"own": {"Version": "1.2"}, "MASS": {"Version": "0.1"}, "absent": {"Version": "2"}}
    project.write("renv.lock", json.dumps({"Packages": lock}))
    project.write(
        "a.Rmd",
        "library(prose)\n```{r}\nlibrary(own, quietly = TRUE); MASS::Boston; library(absent); 'a::b'\n```\n"
        "```{r eval=FALSE}\nlibrary(unused)\n```",
    )
    project.write("a.py", "")
    project.write("rparity.toml", '[experiments.a]\nr = "a.Rmd"\npython = "a.py"')
    outcome = project.rparity("doctor")
    missing = [line for line in outcome.text.splitlines() if line.startswith("MISSING")]
    assert missing[0].startswith("MISSING the R package MASS 0.1, not 7.")
    assert missing[1:] == ["MISSING the R package absent 2. In R, run renv::restore()."]
    assert "ok      the R package own 1.2" in outcome.text


def test_doctor_knows_a_probed_functions_package(project):
    project.write("rparity.toml", '[functions.f]\nr = "absent::f"\npython = "gone.py:f"')
    missing = [line for line in project.rparity("doctor").text.splitlines() if line.startswith("MISSING")]
    assert [line.split(",")[0] for line in missing] == [
        "MISSING gone.py",
        "MISSING the R package absent. In R",
    ]
