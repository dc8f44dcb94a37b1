"""Standard errors that do not assume independent errors of equal variance (lessons 10 and 11).

The estimates are R⁻¹ Q'y, so their covariance is a sandwich: R⁻¹ M (R⁻¹)', where the "meat" M is
the covariance of Q'y. The usual assumptions make M equal to σ² I. Here it is estimated from the
scores, which are the rows of Q, each times its residual.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import InputError, check_choice, check_count, counted, rows_named, warn
from ..formulas.rows import read_groups

if TYPE_CHECKING:
    from .ols import Fit

COV_TYPES = ("nonrobust", "HC0", "HC1", "HC2", "HC3", "HAC", "cluster")


@dataclass(frozen=True, eq=False)
class Sandwich:
    """A robust estimate. The meat is `root` times its transpose, and t has `df` degrees."""

    cov_type: str
    description: str
    root: np.ndarray
    df: int
    maxlags: int | None

    def covariance(self, r_inverse: np.ndarray) -> np.ndarray:
        half = r_inverse @ self.root
        return half @ half.T

    def wald_f(self, q: np.ndarray, smaller_x: np.ndarray, smaller_residuals: np.ndarray) -> float:
        """F for what the model adds to a smaller one. NaN if the covariance of that is singular."""
        added = np.linalg.qr(q.T @ smaller_x, mode="complete").Q[:, smaller_x.shape[1] :]
        effects = added.T @ (q.T @ smaller_residuals)
        axes, deviations, _ = np.linalg.svd(added.T @ self.root, full_matrices=False)
        if deviations[-1] <= 1e-7 * np.abs(self.root).max():
            return np.nan
        return float(np.mean((axes.T @ effects / deviations) ** 2))


def check_options(cov_type: str, maxlags: Any, groups: Any) -> None:
    check_choice("cov_type", cov_type, COV_TYPES)
    if maxlags is not None and cov_type != "HAC":
        raise InputError('maxlags has a meaning only with cov_type="HAC".')
    if (groups is not None) != (cov_type == "cluster"):
        raise InputError('cov_type="cluster" and groups= go together. Give both, or neither.')


def sandwich(fit: "Fit", cov_type: str, maxlags: Any, groups: Any, data: pd.DataFrame) -> Sandwich:
    """Estimate the meat in the way that `cov_type` names."""
    _check_leverage(fit, cov_type)
    n, df, description = fit.nobs, fit.df_resid, cov_type
    residuals = fit.weighted_residuals
    if cov_type == "HC1":  # HC1 to HC3 enlarge the residuals, which understate the errors
        residuals = residuals * np.sqrt(n / df)
    elif cov_type == "HC2":
        residuals = residuals / np.sqrt(1 - fit.leverage)
    elif cov_type == "HC3":
        residuals = residuals / (1 - fit.leverage)
    scores = fit.q * residuals[:, None]

    if cov_type == "cluster":  # each group counts as one row, whose score is its total
        groups = read_groups(groups, data, fit.design.used)
        scores, count = _totals(scores, groups), int(groups.max()) + 1
        _check_groups(fit, scores, groups)
        scores = scores * np.sqrt(count / (count - 1) * (n - 1) / df)
        df, description = count - 1, f"clustered, {counted(count, 'group')}"
    meat = scores.T @ scores

    if cov_type == "HAC":  # Newey and West add the products of rows a lag apart, tapered off
        maxlags = min(int(4 * (n / 100) ** (2 / 9)), n - 1) if maxlags is None else maxlags
        check_count("maxlags", maxlags, 0, n - 1)
        for lag in range(1, maxlags + 1):
            products = scores[lag:].T @ scores[:-lag]
            meat += (1 - lag / (maxlags + 1)) * (products + products.T)
        description = f"HAC, {counted(maxlags, 'lag')}"
    variances, axes = np.linalg.eigh(meat)
    return Sandwich(cov_type, description, axes * np.sqrt(variances.clip(min=0)), df, maxlags)


def _check_leverage(fit: "Fit", cov_type: str) -> None:
    if len(alone := fit.design.rows.index[fit.leverage == 1]):
        problem = (
            f"The model fits {rows_named(alone)} exactly whatever the response "
            "(leverage 1), as when a level has one row, so the error variance there is unknown"
        )
        if cov_type in ("HC2", "HC3"):
            raise InputError(
                f"{problem} and {cov_type} is undefined. Merge rare levels, or drop the row."
            )
        warn(f"{problem} and some {cov_type} standard errors are too small.")


def _totals(rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return pd.DataFrame(rows).groupby(groups).sum().to_numpy()


def _check_groups(fit: "Fit", scores: np.ndarray, groups: np.ndarray) -> None:
    """A group whose mean the model fits exactly is like a row of leverage 1."""
    r_inverse = fit.solution.r_inverse
    clustered = np.linalg.norm(r_inverse @ scores.T, axis=1)
    if len(scores) < 2 or (clustered < 1e-6 * fit.rse * np.linalg.norm(r_inverse, axis=1)).any():
        raise InputError(
            "Clustered errors come from how the groups differ in what the model leaves "
            "unexplained, and here they do not. It takes more groups than the model tells apart."
        )
    sizes = np.bincount(groups, fit.weights)
    fitted_share = np.sum(_totals(fit.weighted(fit.q), groups) ** 2, axis=1) / sizes
    if count := int(np.sum(fitted_share > 1 - 1e-9)):
        warn(
            f"The model fits the mean of {counted(count, 'group')} exactly. Clustered errors are "
            "then too small for the terms that tell those groups apart, and sound for the others."
        )
