import pytest

from rexact import progress


@pytest.mark.parametrize(
    ("is_terminal", "quiet", "shown"), [(True, 0, True), (True, 60, False), (False, 0, False)]
)
def test_only_the_outermost_bar_of_long_work_shows_and_only_on_a_terminal(
    is_terminal, quiet, shown, monkeypatch, capsys
):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", quiet)
    monkeypatch.setattr("sys.stderr.isatty", lambda: is_terminal)
    monkeypatch.delitem(progress.sys.modules, "ipykernel", raising=False)
    with progress.progress_bar("folds", 3) as outer, progress.progress_bar("trees", 3) as inner:
        inner(1)
        outer(1)
    printed = capsys.readouterr().err
    assert ("folds" in printed, "trees" in printed) == (shown, False)
