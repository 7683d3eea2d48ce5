import io

from matplotlib.figure import Figure

from rexact.plots import curves, dot_chart


def test_names_stay_text():
    left, right = Figure().subplots(1, 2)
    curves({"_low": ([1], [1]), r"$\nonsense$": ([1], [2])}, "x", "y", left)
    dot_chart([r"from $\a to $5"], [1], "x", right)
    left.figure.savefig(io.BytesIO())
    assert left.get_legend().texts[0].get_text() == "_low"
