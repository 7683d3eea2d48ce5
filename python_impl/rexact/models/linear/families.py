"""R's families: which links and responses each takes, where its fit starts, and its likelihood."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rexact.errors import RexactError, check_choice, warn
from rexact.formula import Variable
from rexact.formula.syntax import parse
from rexact.kernels.arrays import Doubles, Flags
from rexact.kernels.linear import reweighting
from rexact.kernels.linear.reweighting import BINOMIAL, GAMMA, GAUSSIAN, INVERSE_GAUSSIAN, LINKS, POISSON

_FAMILIES = {
    "gaussian": (GAUSSIAN, "identity"),
    "binomial": (BINOMIAL, "logit"),
    "poisson": (POISSON, "log"),
    "Gamma": (GAMMA, "inverse"),
    "inverse.gaussian": (INVERSE_GAUSSIAN, "1/mu^2"),
    "quasibinomial": (BINOMIAL, "logit"),
    "quasipoisson": (POISSON, "log"),
}
_SPELLINGS = {"gamma": "Gamma", "inverse_gaussian": "inverse.gaussian"}


class Observations(NamedTuple):
    y: Doubles
    weights: Doubles
    trials: Doubles | None = None
    """If the response was counts of successes and failures. The weights then include these."""


class Family(NamedTuple):
    family: str
    link: str

    @property
    def distribution(self) -> int:
        return _FAMILIES[self.family][0]

    @property
    def link_number(self) -> int:
        return LINKS.index(self.link)

    @property
    def has_fixed_dispersion(self) -> bool:
        return self.family in ("binomial", "poisson")

    def linkfun(self, mu: Doubles) -> Doubles:
        if self.link == "probit":
            from scipy.special import ndtri

            return np.asarray(ndtri(mu))
        with np.errstate(all="ignore"):
            return np.asarray(_LINK_FUNCTIONS[self.link](mu))

    def means_and_slopes(
        self, eta: Doubles, out: tuple[Doubles, Doubles] | None = None
    ) -> tuple[Doubles, Doubles]:
        """R's `linkinv` and `mu.eta`."""
        mu, slope = out or (np.empty(len(eta)), np.empty(len(eta)))
        reweighting.fill_means(self.link_number, eta, mu, slope)
        return mu, slope

    def variance(self, mu: Doubles) -> Doubles:
        variances = np.empty(len(mu))
        reweighting.fill_variances(self.distribution, mu, variances)
        return variances

    def deviances(self, observed: Observations, mu: Doubles, out: Doubles | None = None) -> Doubles:
        """R's `dev.resids`."""
        shares = np.empty(len(mu)) if out is None else out
        reweighting.fill_deviances(self.distribution, observed.y, mu, observed.weights, shares)
        return shares

    def observations(self, response: Variable, weights: Doubles) -> Observations:
        if self.distribution == BINOMIAL:
            return self._proportions(response, weights)
        y = response.values.copy()
        if response.kind not in ("numeric", "logical") or y.ndim > 1:
            found = "a matrix" if y.ndim > 1 else f"of kind {response.kind}"
            raise RexactError(f"The {self.family} family needs numbers, and {response.name} is {found}.")
        least = y.min()
        if self.distribution != GAUSSIAN and (least < 0 or (least == 0 and self.distribution != POISSON)):
            bound = "of at least 0" if self.distribution == POISSON else "above 0"
            raise RexactError(
                f"The {self.family} family needs values {bound}, and {response.name} has {least:g}."
            )
        if self.family == "poisson" and not (response.is_integer or _is_whole(y, 1e-7).all()):
            warn(f"{response.name} is not a whole number in every row, so the Poisson AIC is infinite.")
        return Observations(y, weights)

    def _proportions(self, response: Variable, weights: Doubles) -> Observations:
        values, trials = response.values, None
        if values.ndim > 1:
            if values.shape[1] != 2 or values.min() < 0:
                raise RexactError(f"{response.name} must hold two counts: successes and failures.")
            trials = values.sum(axis=1)
            counts, y, weights = values, values[:, 0] / np.where(trials > 0, trials, 1), weights * trials
        else:
            y = np.where(weights > 0, values if response.is_numeric else values > 0, 0.0)
            if y.min() < 0 or y.max() > 1:
                raise RexactError(
                    f"The {self.family} family needs {response.name} to be a factor, or between 0 and 1."
                )
            counts = weights * y
        if self.family == "binomial" and not _is_whole(counts, 1e-3).all():
            warn("The numbers of successes in this binomial glm are not all whole.")
        return Observations(y, weights, trials)

    def starting_means(self, observed: Observations) -> Doubles:
        y, weights, trials = observed
        if self.distribution == BINOMIAL:
            size = weights if trials is None else trials
            return (size * y + 0.5) / (size + 1)
        return y + 0.1 if self.distribution == POISSON else y

    def log_lik(self, observed: Observations, mu: Doubles, deviance: float) -> float:
        """At the dispersion deviance / n, where there is one. NaN for a quasi family."""
        from scipy.special import gammaln, xlog1py, xlogy

        y, weights, trials = observed
        total = weights.sum()
        with np.errstate(all="ignore"):
            if self.family == "gaussian":
                return float(np.log(weights).sum() - len(y) * (np.log(2 * np.pi * deviance / len(y)) + 1)) / 2
            if self.family == "binomial":
                sizes = trials if trials is not None and trials.max() > 1 else weights
                n, k = sizes.round(), (sizes * y).round()
                ways = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
                densities = ways + xlogy(k, mu) + xlog1py(n - k, -mu)
                weights = np.where(sizes > 0, weights / sizes, 0)
            elif self.family == "poisson":
                densities = np.where(_is_whole(y, 1e-7), xlogy(y, mu) - mu - gammaln(y + 1), -np.inf)
            elif self.family == "Gamma":
                shape = total / deviance
                densities = shape * (np.log(shape * y / mu) - y / mu) - np.log(y) - gammaln(shape)
            elif self.family == "inverse.gaussian":
                densities = -(1 + np.log(2 * np.pi * deviance / total) + 3 * np.log(y)) / 2
            else:
                return math.nan
            return float((weights * densities).sum())


_LINK_FUNCTIONS: dict[str, Callable[[Doubles], Any]] = {
    "identity": np.copy,
    "log": np.log,
    "logit": lambda mu: np.log(mu / (1 - mu)),
    "cloglog": lambda mu: np.log(-np.log(1 - mu)),
    "cauchit": lambda mu: np.tan(np.pi * (mu - 0.5)),
    "inverse": np.reciprocal,
    "sqrt": np.sqrt,
    "1/mu^2": lambda mu: 1 / mu**2,
}


def family_of(family: str, link: str | None) -> Family:
    """`family` may also be R's call, such as "binomial(link = 'probit')"."""
    call = parse(family) if isinstance(family, str) and "(" in family else None
    if call is not None and call.kind == "call" and call.keywords in ((), ("",), ("link",)):
        if call.arguments and link is not None:
            raise RexactError(f"The link is given twice: in {family!r}, and as {link!r}.")
        family, link = call.text, call.arguments[0].text if call.arguments else link
    family = _SPELLINGS.get(family, family)
    check_choice("family", family, _FAMILIES)
    link = _FAMILIES[family][1] if link is None else link
    check_choice("link", link, LINKS)
    return Family(family, link)


def _is_whole(values: Doubles, tolerance: float) -> Flags:
    is_whole: Flags = abs(values - values.round()) <= tolerance
    return is_whole
