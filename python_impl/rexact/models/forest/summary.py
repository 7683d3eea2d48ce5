"""What R prints for a forest."""

from typing import TYPE_CHECKING

from rexact.summaries import table

if TYPE_CHECKING:
    import pandas as pd


def _labelled(facts: dict[str, object], width: int = 35) -> str:
    return "\n".join(f"{label:>{width}}: {value}" for label, value in facts.items())


def heading(task: str, ntree: int, mtry: int) -> str:
    facts = {"Type of random forest": task, "Number of trees": ntree}
    return _labelled(facts | {"No. of variables tried at each split": mtry}, 36)


def regression_errors(mse: float, rsq: float) -> str:
    return _labelled(
        {"Mean of squared residuals": f"{mse:.7g}", "% Var explained": f"{round(100 * rsq, 2):.7g}"}
    )


def class_errors(rate: float, confusion: "pd.DataFrame") -> str:
    estimate = _labelled({"OOB estimate of  error rate": f"{round(100 * rate, 2):g}%"})
    return f"{estimate}\nConfusion matrix:\n{table(dict(confusion.items()), list(confusion.index))}"
