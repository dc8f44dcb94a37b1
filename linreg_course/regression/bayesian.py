"""Bayesian regression under a flat or a normal-inverse-gamma prior (lesson 18).

A normal prior on a coefficient acts as one more row of data. So the posterior is least squares on
the real rows and these imagined ones, and each coefficient has a t distribution.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import (
    InputError,
    check_choice,
    check_count,
    check_number,
    counted,
    did_you_mean,
    listing,
)
from ..formulas.design import Design, read_design
from ..formulas.sizes import MAX_CELLS
from ..reports import Report, Reported, number, span, to_precision
from .bootstrapping import random_generator
from .ols import Fit, fit_design, solve
from .solvable import dependent_columns


@dataclass(frozen=True, kw_only=True)
class Prior:
    """A normal-inverse-gamma prior, in the data's units.

    σ² is inverse-gamma with shape df / 2 and scale df sigma² / 2. Given σ, the coefficients are
    independent and normal, with standard deviation sd σ / sigma.

    Parameters
    ----------
    mean, sd
        Where a coefficient is thought to lie, give or take `sd`. One number stands for every
        slope; a dict goes by name. A coefficient without an `sd` has a flat prior, as the
        intercept has unless it is named.
    sigma, df
        A guess at the errors' standard deviation, and how many rows that guess is worth.

    Examples
    --------
    >>> prior = lc.Prior(mean={"lstat": -0.5}, sd={"lstat": 0.05}, sigma=6)
    >>> lc.bayes("medv ~ lstat", lc.load("boston"), prior).params.round(2).to_dict()
    {'Intercept': 32.51, 'lstat': -0.79}
    """

    mean: Any = 0.0
    sd: Any
    sigma: float
    df: float = 1.0


@dataclass(frozen=True, eq=False, repr=False)
class _Augmented(Fit):
    """Least squares on the real and the imagined rows."""

    df: Any = None

    @property
    def df_resid(self) -> Any:
        return self.df


@dataclass(frozen=True, eq=False, repr=False)
class Posterior(Reported):
    """Each coefficient is `params` plus `scale` times a t variable on `df` degrees of freedom."""

    _fit: Fit
    prior: Prior | None

    @property
    def params(self) -> pd.Series:
        """The centre of each coefficient's posterior."""
        return self._fit.params

    @property
    def scale(self) -> pd.Series:
        """The scale of each t distribution. Under the flat prior it is the standard error."""
        return self._fit.bse

    @property
    def df(self) -> float:
        """The degrees of freedom; n - p - 1 under the flat prior."""
        return self._fit.df_resid

    @property
    def sigma(self) -> float:
        """The scale of σ's posterior: σ² is df sigma² over a χ² variable on `df` degrees."""
        return self._fit.rse

    def credible_interval(self, alpha: float = 0.05) -> pd.DataFrame:
        """Central intervals, ``lower`` to ``upper``, of posterior probability 1 - `alpha`."""
        return self._fit.conf_int(alpha)

    def sample(self, n: int = 1000, seed: int = 0, *, sigma: bool = False) -> pd.DataFrame:
        """`n` draws of the coefficients, a row each; with `sigma`, σ is a last column."""
        names, solution = self._fit.design.names, self._fit.solution
        check_count("n", n, 1, MAX_CELLS // 10 // len(names))
        rng = random_generator(seed)
        sigmas = self.sigma * np.sqrt(self.df / rng.chisquare(self.df, size=(n, 1)))
        draws = solution.params + sigmas * rng.normal(size=(n, len(names))) @ solution.r_inverse.T
        if sigma:
            return pd.DataFrame(np.hstack([draws, sigmas]), columns=[*names, "σ"])
        return pd.DataFrame(draws, columns=names)

    def predict(self, new: Any, interval: str | None = None, alpha: float = 0.05) -> Any:
        """As `Fit.predict`: ``"credible"`` for the mean, ``"prediction"`` for a new observation."""
        check_choice("interval", interval, (None, "credible", "confidence", "prediction"))
        return self._fit.predict(new, "confidence" if interval == "credible" else interval, alpha)

    def _report(self) -> Report:
        table = [["", "estimate", "95% credible interval"]]
        rows = zip(self.params, self.scale, self.credible_interval().itertuples(), strict=True)
        for estimate, scale, (name, lower, upper) in rows:
            table.append([name, to_precision(estimate, scale), span(lower, upper, scale)])
        prior = "flat" if self.prior is None else "normal-inverse-gamma"
        note = f"{counted(self._fit.nobs, 'row')}; {prior} prior; σ about {number(self.sigma, 3)}"
        return Report("Posterior", self._fit.formula, table, [note])


def bayes(formula: str, data: pd.DataFrame, prior: Prior | None = None) -> Posterior:
    """The exact posterior of a linear model with normal errors.

    Parameters
    ----------
    formula, data
        As for `ols`.
    prior
        A `Prior`, or None for the flat prior, which is proportional to 1 / σ².

    Examples
    --------
    >>> lc.bayes("medv ~ lstat", lc.load("boston")).credible_interval().round(2)
               lower  upper
    Intercept  33.45  35.66
    lstat      -1.03  -0.87
    """
    if not isinstance(prior, Prior | None):
        raise InputError("prior must be None, or such as lc.Prior(mean=0, sd=1, sigma=5).")
    design = read_design(formula, data)
    return Posterior(fit_design(design) if prior is None else _update(design, prior), prior)


def _update(design: Design, prior: Prior) -> Fit:
    """Add a row for each coefficient, saying that it equals `mean`, with weight sigma / sd."""
    check_number("The prior's sigma", prior.sigma, positive=True)
    check_number("The prior's df", prior.df, positive=True)
    weight = prior.sigma / _by_coefficient("sd", prior.sd, design, np.inf)
    mean = _by_coefficient("mean", prior.mean, design, 0.0)
    if isinstance(prior.mean, Mapping | pd.Series) and mean[weight == 0].any():
        name = design.names[np.flatnonzero(mean * (weight == 0))[0]]
        raise InputError(f"The prior gives {name!r} a mean but no sd. Name it in sd too.")
    real = solve(design.x, design.y, intercept=design.intercept)
    rows = np.diag(weight)
    rows[0] -= weight[0] * real.x_mean  # the solver's intercept is that of the centred data
    mean[0] -= real.y_mean
    both = solve(np.vstack([real.r, rows]), np.r_[real.qty, weight * mean], intercept=False)
    rss = real.rss + both.rss + prior.df * prior.sigma**2
    solution = replace(real, r=both.r, qty=both.qty, rss=rss)
    if columns := dependent_columns(solution):
        names = listing(design.names[j] for j in columns)
        raise InputError(f"Neither the data nor the prior settle {names}. Give each a smaller sd.")
    return _Augmented(design, solution, df=prior.df + len(design.y) - int(np.sum(weight == 0)))


def _by_coefficient(what: str, given: Any, design: Design, default: float) -> np.ndarray:
    if not isinstance(given, Mapping | pd.Series):
        given = dict.fromkeys(design.names[design.intercept :] or design.names, given)
    for name, value in given.items():
        if name not in design.names:
            raise InputError(
                f"The prior's {what} names {name!r}, which is no coefficient."
                f"{did_you_mean(name, design.names)} They are {listing(design.names)}."
            )
        check_number(f"The prior's {what} for {name!r}", value, positive=what == "sd")
    return np.array([given.get(name, default) for name in design.names], dtype=float)
