"""A fit as e1071's `summary` prints it."""

from typing import TYPE_CHECKING

from rexact.summaries import Summary, formatted, summary_of

if TYPE_CHECKING:
    from rexact.models.svm.model import SupportVectorMachine


def summary(fit: "SupportVectorMachine") -> Summary:
    classifies = fit.labels is not None
    return summary_of(
        _parameters(fit),
        "" if fit.sigma is None else f"Sigma:  {fit.sigma:.7g}",
        f"Number of Support Vectors:  {fit.tot_n_sv}",
        f" ( {' '.join(map(str, fit.n_sv))} )" if classifies else "",
        f"Number of Classes:  {len(fit.n_sv)}\n\nLevels:\n {' '.join(fit.levels)}" if classifies else "",
        "Number of Classes: 1" if fit.type == "one-classification" else "",
        _cross_validation(fit),
    )


def _parameters(fit: "SupportVectorMachine") -> str:
    """Those that R shows for the fit's type and kernel."""
    numbers = [
        ("cost", fit.cost, fit.type not in ("nu-classification", "one-classification")),
        ("degree", fit.degree, fit.kernel == "polynomial"),
        ("gamma", fit.gamma, fit.type not in ("C-classification", "nu-regression")),
        ("coef.0", fit.coef0, fit.kernel in ("polynomial", "sigmoid")),
        ("nu", fit.nu, fit.type not in ("C-classification", "eps-regression")),
        ("epsilon", fit.epsilon, fit.type == "eps-regression"),
    ]
    shown = {"SVM-Type": fit.type, "SVM-Kernel": fit.kernel}
    shown |= {name: formatted([float(value)])[0] for name, value, applies in numbers if applies}
    return "\n".join(["Parameters:", *(f"{name:>11}:  {text}" for name, text in shown.items())])


def _cross_validation(fit: "SupportVectorMachine") -> str:
    if fit.accuracies is not None:
        scores, totals = fit.accuracies, f"Total Accuracy: {fit.tot_accuracy:.7g}\nSingle Accuracies:"
    elif fit.mse is not None:
        scores = fit.mse
        totals = (
            f"Total Mean Squared Error: {fit.tot_mse:.7g}\n"
            f"Squared Correlation Coefficient: {fit.scorrcoeff:.7g}\nMean Squared Errors:"
        )
    else:
        return ""
    listed = " ".join(f"{score:.7g}" for score in scores)
    return f"{len(scores)}-fold cross-validation on training data:\n\n{totals}\n {listed}"
