"""The bootstrap: refit the model to many resamples, and see how the estimates vary (lesson 03).

The fitted part of y is the same in every resample. So we regress only the residuals, and add what
that gives to the estimates. We regress them on Q, whose columns span the same space as X's.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg.lapack import dposv
from tqdm import trange

from ..errors import InputError, check_alpha, check_choice, check_count, quote, rows_named, warn
from ..reports import Report, Reported, number, span, to_precision
from .ols import Fit, check_fit

MAX_RESAMPLES = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Reported):
    """The coefficients of each resample, as the rows of `draws`."""

    fit: Fit
    method: str
    draws: pd.DataFrame
    #: The share of all resamples that could not be fitted and were drawn again.
    singular_share: float

    @property
    def bse(self) -> pd.Series:
        """Bootstrap standard errors: the standard deviation of each coefficient's draws."""
        return self.draws.std()

    def conf_int(self, alpha: float = 0.05) -> pd.DataFrame:
        """Percentile intervals of level 1 - `alpha`, as the columns ``lower`` and ``upper``."""
        check_alpha(alpha)
        bounds = np.quantile(self.draws, [alpha / 2, 1 - alpha / 2], axis=0)
        return pd.DataFrame(bounds.T, self.draws.columns, ["lower", "upper"])

    def _report(self) -> Report:
        table = [["", "estimate", "bootstrap std error", "95% percentile interval"]]
        rows = zip(self.fit.params, self.bse, self.conf_int().itertuples(), strict=True)
        for estimate, error, (name, lower, upper) in rows:
            cells = [to_precision(estimate, error), number(error, 3), span(lower, upper, error)]
            table.append([name, *cells])
        note = f"{len(self.draws):,} resamples of {self.fit.nobs:,} rows"
        if self.singular_share:
            note += f"; {self.singular_share:.1%} were singular and were drawn again"
        return Report(f"{self.method.capitalize()} bootstrap", self.fit.formula, table, [note])


def bootstrap(
    fit: Fit,
    n_resamples: int = 1000,
    method: str = "pairs",
    seed: int = 0,
    *,
    progress: bool = False,
) -> Bootstrap:
    """Estimate the coefficients' sampling distribution by resampling.

    Parameters
    ----------
    fit
        A fit from `ols`. Its columns stay as they are: ``center(x)`` is not learnt again.
    n_resamples
        How many resamples to fit.
    method
        ``"pairs"`` draws whole rows with replacement. ``"residual"`` keeps X and draws residuals,
        which assumes equal variance. ``"wild"`` keeps X and gives each residual a random sign.
    seed
        The same seed gives the same draws.
    progress
        Whether to show a progress bar.

    Examples
    --------
    >>> fit = lc.ols("medv ~ lstat", lc.load("boston"))
    >>> lc.bootstrap(fit).bse.round(2)["lstat"].item()
    0.05
    """
    check_fit(fit, "bootstrap")
    check_count("n_resamples", n_resamples, 2, MAX_RESAMPLES)
    check_choice("method", method, ("pairs", "residual", "wild"))
    _check_method(fit, method)
    rng, n = random_generator(seed), fit.nobs
    q, e = np.ascontiguousarray(fit.q), fit.weighted_residuals
    pool = (e - e.mean()) * np.sqrt(n / fit.df_resid)  # residuals are smaller than errors

    def resample() -> np.ndarray | None:
        if method == "residual":
            return pool[rng.integers(n, size=n)] @ q
        if method == "wild":
            return np.where(rng.random(n) < 0.5, e, -e) @ q
        rows = rng.integers(n, size=n)
        return _regress(q.take(rows, axis=0), e.take(rows))

    shifts, singular = np.empty((n_resamples, q.shape[1])), 0
    for i in trange(n_resamples, unit="resample", disable=not progress):
        while (shift := resample()) is None:
            singular += 1
            _check_singular(singular, i + 4 * np.sqrt(i + singular))  # past any bad luck
        shifts[i] = shift
    _check_singular(singular, n_resamples)
    share = singular / (singular + n_resamples)
    if singular:
        warn(
            f"{share:.1%} of the resamples were singular, as when a rare level is left "
            "out, and were drawn again. The standard errors that concern it may be too small."
        )
    draws = fit.solution.params + shifts @ fit.solution.r_inverse.T
    return Bootstrap(fit, method, pd.DataFrame(draws, columns=fit.design.names), share)


def _regress(q: np.ndarray, e: np.ndarray) -> np.ndarray | None:
    """Solve the normal equations, which on Q lose no digits. None if they are singular."""
    cholesky, coefficients, failed = dposv(q.T @ q, e @ q)
    return None if failed or cholesky.diagonal().min() < 3e-6 else coefficients


def _check_method(fit: Fit, method: str) -> None:
    if not fit.ssr:
        raise InputError("The fit is perfect, so every resample would give the same coefficients.")
    if fit.cov_type == "cluster":
        raise InputError(
            "The bootstrap draws single rows as if they were independent, which a clustered fit "
            "denies. Use the fit's own standard errors, or resample whole groups in a loop."
        )
    if fit.cov_type == "HAC":
        warn("The bootstrap treats the rows as independent, which the fit's HAC errors do not.")
    if method == "wild" and len(alone := fit.design.rows.index[fit.leverage == 1]):
        raise InputError(
            f"The model fits {rows_named(alone)} exactly (leverage 1), so there is no residual "
            'to give a sign to. Merge rare levels, or use method="residual".'
        )


def _check_singular(singular: int, most: float) -> None:
    if singular > most:
        raise InputError(
            "More than half of the resamples are singular: they leave out rows that a coefficient "
            "depends on. Merge rare levels, use fewer terms, "
            'or use method="residual", which keeps X.'
        )


def random_generator(seed: Any) -> np.random.Generator:
    """A generator of its own, so that global state is left alone."""
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError(f"seed must be a whole number of at least 0, not {quote(seed)}.") from None
