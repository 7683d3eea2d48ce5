"""The results of scipy.stats."""

from typing import Any

from rparity.values.model_table import Parts, add_model


@add_model(
    *(
        f"scipy.{name}Result"
        for name in (
            *("Ansari", "Bartlett", "Fligner", "F_oneway", "Friedmanchisquare", "Kruskal", "Kstest"),
            *("Levene", "Mannwhitneyu", "Power_divergence", "Ttest_ind"),
        )
    ),
    family="test",
)
def _test(result: Any) -> Parts:
    return {"statistic": result.statistic, "p.value": result.pvalue}


@add_model("scipy.TtestResult", family="test")
def _t_test(result: Any) -> Parts:
    interval = list(result.confidence_interval())
    return {"statistic": result.statistic, "p.value": result.pvalue, "df": result.df, "conf.int": interval}
