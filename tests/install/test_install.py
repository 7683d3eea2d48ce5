"""Installs rparity as a user would: away from the checkout and its environment.

`make test-install` runs these. They need Debian's r-base-dev and python3-venv, and download packages:
among them conda-forge's newest R and Python, and the oldest Python and numpy in which a port may run.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

import pytest

from pairs import ROOT, Project, copy_project, notebook
from rparity.running.environment import OLDEST

NOBODY = 65534
PIXI = Path(sys.prefix).parent.parent / "tool/bin/pixi"  # `make setup` puts it beside the environments


class Venv:
    def __init__(self, folder, requirement, r_path="/usr/bin:/bin", **variables):
        self.folder = folder
        self._variables = {
            name: text for name, text in os.environ.items() if not name.startswith(("R_", "PYTHON"))
        }
        self._variables |= {"PATH": r_path, **variables}
        subprocess.run(["/usr/bin/python3", "-m", "venv", folder], env=self._variables, check=True)
        subprocess.run([folder / "bin/pip", "install", "-q", requirement], env=self._variables, check=True)

    def run(self, *command, cwd, with_r=False, **options):
        path = f"{self.folder / 'bin'}{':' + self._variables['PATH'] if with_r else ''}"
        variables = {**self._variables, "PATH": path, **options.pop("env", {})}
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(command, cwd=cwd, env=variables, **output, **options)


@pytest.fixture(scope="module")
def place():
    """Unlike pytest's own folders, this one can be read by another user."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


def conda_programs(folder, *packages):
    """The folder of programs of a new environment."""
    for command in (
        ["init", "--channel", "conda-forge", folder],
        ["add", "--manifest-path", folder, *packages],
    ):
        subprocess.run([PIXI, *command], check=True)
    return folder / ".pixi/envs/default/bin"


@pytest.fixture(scope="module")
def wheel(place):
    """Its kernels serve the Python that builds it."""
    builder = Venv(place / "builder", "pip")
    done = builder.run("pip", "wheel", "--no-deps", "-w", place, ROOT, cwd=place, with_r=True)
    assert done.returncode == 0, done.stdout
    return next(place.glob("*.whl"))


@pytest.fixture(scope="module")
def without_r(place, wheel):
    return Venv(place / "from wheel", wheel)


@pytest.fixture(scope="module")
def with_debians_r(place):
    return Venv(place / "from_git", f"rparity[r] @ git+file://localhost{quote(str(ROOT))}")


@pytest.fixture(scope="module")
def newest(place):
    return conda_programs(place / "newest", "r-base", "python", "numpy", "pandas")


@pytest.fixture(scope="module")
def oldest(place):
    packages = [f"{name.lower()}={major}.{minor}" for name, (major, minor) in OLDEST.items()]
    return conda_programs(place / "oldest", *packages, "pandas=1.3")


@pytest.fixture(scope="module")
def with_the_newest_r(place, wheel, newest):
    """With no compiler, and no rpy2 from pip's cache that was built for another R."""
    path = f"{newest}:/usr/bin:/bin"
    return Venv(place / "beside_newest", f"{wheel}[r]", path, CC="false", PIP_NO_CACHE_DIR="1")


@pytest.fixture
def copy(project):
    copy_project(project.folder)
    return project


def test_the_gate_passes_where_there_is_no_r_and_compiles_nothing(without_r, copy, tmp_path):
    assert without_r.run("python", "-c", "import rpy2", cwd=copy.folder).returncode
    cache = {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    done = without_r.run("rparity", "run", "--recorded", "--out", "out", cwd=copy.folder, env=cache)
    assert done.returncode == 0, done.stdout
    assert (copy.folder / "out" / "parity.html").exists()
    assert not (tmp_path / "kernels").exists()


def test_the_oldest_numba_compiles_for_itself_and_gives_rs_numbers(place, wheel, copy):
    """The other environments get the newest. Forests and SVMs would take minutes to compile on this one."""
    oldest = re.search(r'"numba>=([\d.]+)"', (ROOT / "pyproject.toml").read_text())[1]
    (place / "oldest.txt").write_text(f"numba=={oldest}")
    venv = Venv(place / "oldest_numba", wheel, PIP_CONSTRAINT=str(place / "oldest.txt"))
    assert (
        venv.run("python", "-c", "import numba; print(numba.__version__)", cwd=place).stdout
        == f"{oldest}.0\n"
    )
    done = venv.run("rparity", "run", "--recorded", "adaboost_stumps", cwd=copy.folder)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("name", "old", "new", "status"),
    [
        ("python_impl/ports/credit_forest.py", "set_seed(300)", "set_seed(301)", 1),
        ("r_scripts/credit_forest.R", "set.seed(300)", "set.seed(301)", 2),
        ("data/credit.csv", "1169", "1170", 2),
        ("reports/recordings/credit_forest/index.json", "0.238", "0.239", 2),
    ],
)
def test_the_gate_notices_a_change(without_r, copy, name, old, new, status):
    copy.edit(name, old, new)
    done = without_r.run("rparity", "run", "--recorded", "credit_forest", cwd=copy.folder)
    assert done.returncode == status, done.stdout


def test_a_live_run_without_r_says_how_to_get_it(without_r, copy):
    done = without_r.run("rparity", "run", "credit_forest", cwd=copy.folder)
    assert (done.returncode, "Install R" in done.stdout) == (2, True)


def test_a_read_only_installation_works(without_r, place):
    project = Project(place / "read only")
    project.experiment("set.seed(1)\nu <- runif(1)", "import rexact as R\nR.set_seed(1)\nu = R.runif(1)")
    assert project.rparity("record").status == 0
    for package in without_r.folder.glob("lib/*/site-packages/rexact"):
        for cache in package.rglob("__pycache__"):
            shutil.rmtree(cache)
    subprocess.run(["chmod", "-R", "a+rX,a-w", without_r.folder, project.folder], check=True)
    # Permissions do not bind root.
    user = {"user": NOBODY} if os.geteuid() == 0 else {}
    done = without_r.run(
        "rparity", "run", "--recorded", cwd=project.folder, env={"HOME": "/nonexistent"}, **user
    )
    subprocess.run(["chmod", "-R", "u+w", without_r.folder, project.folder], check=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("age", ["oldest", "newest"])
def test_a_port_runs_in_an_environment_without_rparity(request, project, age):
    programs = request.getfixturevalue(age)
    project.write("a.R", "set.seed(1)\nd <- head(iris)\nprint(colMeans(d[1:2]))\nm <- mean(rnorm(50, 9))")
    project.write(
        "a.ipynb",
        notebook(
            f"import sys, numpy as np\nassert sys.executable.startswith({str(programs)!r})",
            "display(d.iloc[:, :2].mean())",
            "np.random.seed(1)\nm = np.random.normal(9, 1, 50).mean()",
        ),
    )
    check = ("check", "a.R", "a.ipynb", "--python", programs / "python", "--use-r", "d")
    outcome = project.rparity(*check, "--seeds", 30, "--compare", "m", "--margin", "1.5sd")
    assert outcome.status == 0, outcome.text
    outcome = project.rparity(*check, "--ignore", "m")
    assert outcome.status == 0, outcome.text
    project.edit("a.ipynb", ".mean())", ".median())")
    assert project.rparity(*check, "--ignore", "m").status == 1


@pytest.mark.parametrize(("installation", "mode"), [("with_debians_r", "API"), ("with_the_newest_r", "ABI")])
def test_check_works_with_the_users_own_r(request, project, installation, mode):
    def run(*command):
        return request.getfixturevalue(installation).run(*command, cwd=project.folder, with_r=True)

    def rparity(*arguments):
        return run("rparity", *arguments)

    version = run("Rscript", "-e", "cat(format(getRversion()))").stdout
    assert re.search(f"ok +R {version} .* {mode} mode", rparity("doctor").stdout)
    project.pair(
        'set.seed(1)\nd <- data.frame(g = factor(c("a", "B")), n = c(1L, NA))\nx <- rnorm(5)\ns <- sd(x)',
        "import pandas as pd, rexact as R\nR.set_seed(1)\n"
        "d = pd.DataFrame({'g': ['a', 'B'], 'n': [1, None]})\n"
        "x = R.rnorm(5)\ns = x.std()",
    )
    done = rparity("check", "original.R", "port.py")
    assert (done.returncode, "ddof=1" in done.stdout, "ok    d, x" in done.stdout) == (1, True, True), (
        done.stdout
    )
    project.edit("port.py", "std()", "std(ddof=1)")
    for command in (
        ["check", "original.R", "port.py", "--seeds", "3"],
        ["init", "original.R", "port.py"],
        ["record"],
        ["run", "--recorded"],
    ):
        done = rparity(*command)
        assert done.returncode == 0, done.stdout
