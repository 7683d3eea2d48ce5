import json
import re
from dataclasses import replace

from rparity.report.folder import write_reports
from rparity.result import Result


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def linked_figures(folder):
    return re.findall(r"^!\[.*\]\((.*)\)$", (folder / "parity.md").read_text("utf-8"), re.MULTILINE)


def test_writes_every_report_and_the_same_again(passing, tmp_path):
    folder = tmp_path / "new" / "reports"
    write_reports(passing, folder)
    first = contents(folder)
    figures = ["figures/ensembles-error-by-round.svg", "figures/seeded-forest_rmse-over-seeds.svg"]
    assert set(first) == {"parity.md", "parity.html", "parity.json", "junit.xml", *figures}
    assert linked_figures(folder) == figures
    assert json.loads(first["parity.json"])["verdict"] == "pass"
    write_reports(passing, folder)
    assert contents(folder) == first


def test_removes_its_outdated_figures_and_touches_no_other_file(passing, tmp_path):
    figures = tmp_path / "figures"
    (figures / "folder.svg").mkdir(parents=True)
    (figures / "ensembles-error-by-round.svg").write_text("<svg>the user's</svg>")
    write_reports(passing, tmp_path)
    assert linked_figures(tmp_path)[0] == "figures/ensembles-error-by-round-2.svg"
    ours = (figures / "seeded-forest_rmse-over-seeds.svg").read_bytes()
    (figures / "kept.svg").write_bytes(ours)

    write_reports(Result(errors=("unknown key",)), tmp_path)
    assert contents(figures) == {"ensembles-error-by-round.svg": b"<svg>the user's</svg>", "kept.svg": ours}


def test_any_name_gives_safe_and_distinct_files(saying, tmp_path):
    (experiment,) = saying("../../误差 \x00\ud800").experiments
    write_reports(Result((experiment, replace(experiment, name="A/" * 200, values=()))), tmp_path)
    links = linked_figures(tmp_path)
    assert links == ["figures/figure.svg", "figures/over-seeds.svg", f"figures/{'a-' * 49}a.svg"]
    assert all((tmp_path / link).is_file() for link in links)


def test_many_large_vectors_make_a_small_page(passing, tmp_path):
    experiment = passing.experiments[0]
    vectors = replace(experiment, values=experiment.values[:1] * 7, curves=())
    write_reports(Result(tuple(replace(vectors, name=f"run_{k}") for k in range(12))), tmp_path)
    html = (tmp_path / "parity.html").read_text("utf-8")
    assert html.count("<svg") == 84
    assert len(html) < 500_000
