"""Tests of a mean (lesson 01), and of one model against a larger one (lesson 06)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import fdtrc, ndtr, stdtr

from ..errors import InputError, check_choice, check_number, counted, warn
from ..formulas.rows import as_series, read_numbers
from ..reports import Report, Reported, p_equals, statistic
from .ols import Fit, check_fit
from .solvable import rounding_in_q

_RELATIONS = {"two-sided": "differs from", "less": "is less than", "greater": "is greater than"}


@dataclass(frozen=True, repr=False)
class Significance(Reported):
    """A test's `statistic` and `pvalue`. `df` is None for z, a number for t and a pair for F."""

    statistic: float
    pvalue: float
    df: Any
    name: str
    question: str

    def _report(self) -> Report:
        df = " and ".join(f"{df:,}" for df in np.ravel(self.df or []))
        on = f" on {df} degree{'s' * (df != '1')} of freedom" if df else ""
        result = f"{self.name[-1]} = {statistic(self.statistic)}{on}, {p_equals(self.pvalue)}"
        return Report(f"{self.name} test of whether {self.question}", notes=[result])


def z_test(x: Any, mu0: float, sigma: float, alternative: str = "two-sided") -> Significance:
    """Test whether the mean is `mu0`, when the standard deviation `sigma` is known.

    Parameters
    ----------
    x
        The observations. Missing values are dropped, with a warning.
    mu0
        The mean under the null hypothesis.
    sigma
        The standard deviation of one observation.
    alternative
        ``"two-sided"``, ``"less"`` or ``"greater"``: where the true mean lies if not at `mu0`.

    Examples
    --------
    >>> lc.z_test([103, 98, 107, 104], mu0=100, sigma=3)
    z test of whether the mean differs from 100
    z = 2.00, p = 0.0455
    """
    check_number("sigma", sigma, positive=True)
    d = _differences(x, mu0, alternative, least=1)
    return _test_of_mean(d.mean() / (sigma / np.sqrt(len(d))), None, mu0, alternative)


def t_test(x: Any, mu0: float, alternative: str = "two-sided") -> Significance:
    """Test whether the mean is `mu0`, with the standard deviation estimated from `x`.

    The parameters are those of `z_test`.

    Examples
    --------
    >>> lc.t_test([103, 98, 107, 104], mu0=100, alternative="greater")
    t test of whether the mean is greater than 100
    t = 1.60 on 3 degrees of freedom, p = 0.1036
    """
    d = _differences(x, mu0, alternative, least=2)
    low, high = d.min(), d.max()
    if low == high:
        raise InputError("All values of x are equal, so there is no spread to measure t against.")
    d /= max(-low, high)  # so that no square overflows
    return _test_of_mean(d.mean() / (d.std(ddof=1) / np.sqrt(len(d))), len(d) - 1, mu0, alternative)


def _differences(x: Any, mu0: float, alternative: str, least: int) -> np.ndarray:
    check_number("mu0", mu0)
    check_choice("alternative", alternative, _RELATIONS)
    series = as_series("x", x)
    values = read_numbers("x", series)
    values = values[~np.isnan(values)]
    if len(values) < least:
        raise InputError(f"The test needs at least {counted(least, 'value')}; x has {len(values)}.")
    if len(values) < len(series):
        gaps = counted(len(series) - len(values), "missing value")
        warn(f"Dropped {gaps} of {len(series):,} from x.")
    return values - float(mu0)


def _test_of_mean(score: float, df: int | None, mu0: float, alternative: str) -> Significance:
    tail = {"less": score, "greater": -score, "two-sided": -abs(score)}[alternative]
    p = (ndtr(tail) if df is None else stdtr(df, tail)) * (2 if alternative == "two-sided" else 1)
    question = f"the mean {_RELATIONS[alternative]} {float(mu0):.10g}"
    return Significance(float(score), float(p), df, "z" if df is None else "t", question)


def f_test(smaller: Fit, larger: Fit) -> Significance:
    """Test whether the terms that `larger` adds to `smaller` explain anything.

    Parameters
    ----------
    smaller, larger
        Fits to the same rows, response and weights, the first a special case of the second.
        If `larger` has a robust covariance, this is the Wald test with that covariance.

    Examples
    --------
    >>> boston = lc.load("boston")
    >>> lc.f_test(lc.ols("medv ~ lstat", boston), lc.ols("medv ~ lstat + I(lstat**2)", boston))
    F test of whether the larger model explains more
    F = 135.20 on 1 and 503 degrees of freedom, p < 0.0001
    """
    check_fit(smaller, "f_test")
    check_fit(larger, "f_test")
    rows = _matching_rows(smaller, larger)
    _check_nested(smaller, larger, rows)
    if not smaller.ssr:
        raise InputError("The smaller model already fits perfectly, so there is nothing to test.")
    added = smaller.df_resid - larger.df_resid
    residuals = larger.weighted(smaller.resid.to_numpy()[rows])
    if not larger.ssr:
        f = np.inf
    elif larger.sandwich:
        f = larger.sandwich.wald_f(larger.q, smaller.q[rows], residuals)
    else:
        fall_in_rss = np.sum((residuals - larger.weighted_residuals) ** 2)
        f = float(fall_in_rss / added / larger.rse**2)
    if np.isnan(f):
        raise InputError(
            f"The {larger.cov_type} covariance of the added terms is singular, so they cannot be "
            "tested together. Merge levels that have few rows, or test fewer terms."
        )
    df = (added, larger.df_inference)
    name = f"Robust ({larger.cov_type}) F" if larger.sandwich else "F"
    return Significance(f, float(fdtrc(*df, f)), df, name, "the larger model explains more")


def _matching_rows(smaller: Fit, larger: Fit) -> np.ndarray:
    """For each row of the larger fit, its position in the smaller."""
    ours, theirs = smaller.design.rows.index, larger.design.rows.index
    rows = np.arange(larger.nobs)
    in_step = ours.equals(theirs) or np.array_equal(smaller.design.y, larger.design.y)
    if not in_step and ours.is_unique and ours.nlevels == theirs.nlevels:
        rows = ours.get_indexer(theirs)
    if smaller.nobs != larger.nobs or (rows < 0).any():
        raise InputError(
            f"The models were fitted to different rows ({smaller.nobs:,} and {larger.nobs:,} of "
            "them). Drop the rows that either model cannot use, with dropna(subset=[...]), "
            "and fit both again."
        )
    if not np.allclose(smaller.design.y[rows], larger.design.y, rtol=1e-13, atol=0):
        raise InputError(
            "The models must have the same response, on the same scale and the same rows."
        )
    first, second = (fit.weighted(np.ones(fit.nobs)) for fit in (smaller, larger))
    if not np.allclose(first[rows] / first.max(), second / second.max(), rtol=1e-10, atol=0):
        raise InputError("The models must have the same weights.")
    return rows


def _check_nested(smaller: Fit, larger: Fit, rows: np.ndarray) -> None:
    """Each column of the smaller model must be a combination of the larger's."""
    if smaller.df_resid <= larger.df_resid:
        raise InputError(
            f"The models are not nested in this order: the first has {len(smaller.params)} "
            f"coefficients and the second {len(larger.params)}. "
            "Give the smaller first, as in f_test(smaller, larger)."
        )
    inner = smaller.q[rows]
    outside = np.linalg.norm(inner - larger.q @ (larger.q.T @ inner), axis=0)
    rounding = 1e-9 + rounding_in_q(smaller.solution) + rounding_in_q(larger.solution)
    if len(strays := np.flatnonzero(outside > rounding)):
        raise InputError(
            f"The models are not nested: the larger cannot reproduce "
            f"{smaller.design.names[strays[0]]!r}. "
            "Add it to the larger model, or compare the two by AIC or cross-validation."
        )
