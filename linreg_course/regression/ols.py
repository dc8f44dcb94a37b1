"""Least squares. `solve` finds the coefficients, and `Fit` has the lessons' formulas for the rest.

Lesson 05 derives the normal equations, XᵀX b = Xᵀy. Forming XᵀX loses digits, as its "Going deeper"
shows. So we split X into a product QR, where QᵀQ = I and R has zeros below its diagonal. Then XᵀX
is RᵀR, and the normal equations shrink to R b = Qᵀy.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg.lapack import dtpqrt
from scipy.special import fdtrc as f_sf
from scipy.special import stdtr as t_cdf
from scipy.special import stdtrit as t_ppf

from ..errors import InputError, check_alpha
from ..formulas.arrays import read_arrays
from ..formulas.design import Design, read_design
from ..formulas.new_rows import read_response
from ..formulas.rows import as_frame, read_weights
from ..reports import Report, Reported
from . import intervals, robust, solvable
from .summary import describe


def solve(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None, intercept: bool = True
) -> "Solution":
    """Find R, Qᵀy and RSS, from which everything else follows.

    With an intercept, y and the predictors are centred first. That keeps the digits which a large
    mean would cost.
    """
    k = x.shape[1]
    x_mean, y_mean = np.zeros(k), 0.0
    if intercept:
        x_mean = np.average(x, axis=0, weights=weights)
        x_mean[0] = 0  # the first column holds the intercept's ones, and stays as it is
        y_mean = float(np.average(y, weights=weights))
    # With y as a last column, the decomposition gives Qᵀy beside R. The number below that is the
    # length of what X cannot make of y: the root of the sum of the squared residuals.
    triangle = centred_qr(x, y, x_mean, y_mean, weights)
    r, qty, root_rss = triangle[:k, :k], triangle[:k, k], triangle.item(k, k)
    return Solution(x_mean, y_mean, r, qty, rss=root_rss * root_rss)


@dataclass(frozen=True, eq=False)
class Solution:
    """What `solve` finds. A ``cached_property`` is computed when it is first used, and kept."""

    x_mean: np.ndarray
    y_mean: float
    r: np.ndarray
    qty: np.ndarray  # Qᵀy
    rss: float

    @cached_property
    def centred_params(self) -> np.ndarray:
        """The coefficients for the centred data: the b that solves R b = Qᵀy."""
        return np.linalg.solve(self.r, self.qty)

    @property
    def params(self) -> np.ndarray:
        """The slopes are the same without centring, and the fit passes through the means."""
        b = self.centred_params.copy()
        b[0] += self.y_mean - self.x_mean @ b
        return b

    @cached_property
    def r_inverse(self) -> np.ndarray:
        """The inverse of R for X as it was given. Centring changed only the intercept's row."""
        inverse = np.linalg.inv(self.r)
        inverse[0] -= self.x_mean @ inverse
        return inverse

    def predict(self, x: np.ndarray) -> np.ndarray:
        """X b, for any rows."""
        return self.y_mean + (x - self.x_mean) @ self.centred_params

    def q(self, x: np.ndarray) -> np.ndarray:
        """Since X = QR, Q is X times the inverse of R. New rows can be given the same treatment."""
        return (x - self.x_mean) @ np.linalg.inv(self.r)


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Reported):
    """What `ols` returns: the estimates, their uncertainty, and predictions.

    Examples
    --------
    >>> fit = lc.ols("medv ~ lstat", lc.load("boston"))
    >>> round(fit.rsquared, 4), fit.df_resid
    (0.5441, 504)
    """

    design: Design
    solution: Solution
    weights: np.ndarray | None = None
    sandwich: robust.Sandwich | None = None  # for the robust errors of lessons 10 and 11

    # The coefficients, and what they leave unexplained

    @property
    def params(self) -> pd.Series:
        """The estimated coefficients."""
        return pd.Series(self.solution.params, self.names)

    @property
    def fittedvalues(self) -> pd.Series:
        """The model's value for each row used."""
        return pd.Series(self.solution.predict(self.design.x), self.design.rows.index)

    @property
    def resid(self) -> pd.Series:
        """Observed minus fitted, unweighted."""
        return self.design.y - self.fittedvalues

    @property
    def nobs(self) -> int:
        """The number of rows used, n."""
        return len(self.design.y)

    @property
    def df_model(self) -> int:
        """The number of coefficients besides the constant, p."""
        return len(self.design.names) - (1 if self.has_constant else 0)

    @property
    def df_resid(self) -> int:
        """Rows minus coefficients, n - p - 1."""
        return self.nobs - len(self.design.names)

    @property
    def ssr(self) -> float:
        """The residual sum of squares, RSS, weighted if the fit is."""
        return float(self.solution.rss)

    @cached_property
    def tss(self) -> float:
        """The total sum of squares: about the mean, or about 0 if the model has no constant."""
        return float(np.sum(self._deviations() ** 2))

    def _deviations(self) -> np.ndarray:
        mean = np.average(self.design.y, weights=self.weights) if self.has_constant else 0
        return self.weighted(self.design.y - mean)

    @property
    def rse(self) -> float:
        """The residual standard error, which estimates σ."""
        return (self.ssr / self.df_resid) ** 0.5

    @property
    def rsquared(self) -> float:
        """The share of the variation that the model accounts for."""
        return 1 - self.ssr / self.tss

    @property
    def rsquared_adj(self) -> float:
        """R² with each sum of squares divided by its degrees of freedom."""
        df_total = self.df_model + self.df_resid  # n - 1
        return 1 - (self.ssr / self.df_resid) / (self.tss / df_total)

    # How far the coefficients can be trusted

    @cached_property
    def covariance(self) -> np.ndarray:
        """The covariance matrix of the estimates: σ² (XᵀX)⁻¹, unless the fit is robust."""
        r_inverse = self.solution.r_inverse
        if self.sandwich:
            return self.sandwich.covariance(r_inverse)
        xtx_inverse = r_inverse @ r_inverse.T  # because XᵀX is RᵀR
        return self.rse**2 * xtx_inverse

    def cov_params(self) -> pd.DataFrame:
        """The `covariance`, with the coefficients' names."""
        return pd.DataFrame(self.covariance, self.names, self.names, copy=True)

    @property
    def bse(self) -> pd.Series:
        """The standard errors: the roots of the covariance matrix's diagonal."""
        return pd.Series(np.sqrt(np.diag(self.covariance)), self.names)

    @property
    def tvalues(self) -> pd.Series:
        """Each estimate over its standard error; NaN if RSS is 0, when there is nothing to test."""
        return self.params / (self.bse if self.ssr else np.nan)

    @property
    def pvalues(self) -> pd.Series:
        """Two-sided p-values for the hypothesis that a coefficient is 0."""
        t = self.tvalues.to_numpy()
        return pd.Series(2 * t_cdf(self.df_inference, -abs(t)), self.names)

    @property
    def df_inference(self) -> int:
        """The degrees of freedom of t: `df_resid`, or with clustered errors the groups less 1."""
        return self.sandwich.df if self.sandwich else self.df_resid

    def t_multiplier(self, alpha: float = 0.05) -> float:
        """How many standard errors an interval of level 1 - `alpha` reaches to each side."""
        check_alpha(alpha)
        return -t_ppf(self.df_inference, float(alpha) / 2)

    def conf_int(self, alpha: float = 0.05) -> pd.DataFrame:
        """Confidence intervals of level 1 - `alpha`, as the columns ``lower`` and ``upper``.

        Examples
        --------
        >>> lc.ols("medv ~ lstat", lc.load("boston")).conf_int().round(2)
                   lower  upper
        Intercept  33.45  35.66
        lstat      -1.03  -0.87
        """
        margin = self.t_multiplier(alpha) * self.bse
        return pd.DataFrame({"lower": self.params - margin, "upper": self.params + margin})

    def coefficients(self, alpha: float = 0.05) -> pd.DataFrame:
        """One table of ``estimate``, ``std_error``, ``t``, ``p_value``, ``lower`` and ``upper``.

        Examples
        --------
        >>> lc.ols("medv ~ lstat", lc.load("boston")).coefficients().round(2)
                   estimate  std_error      t  p_value  lower  upper
        Intercept     34.55       0.56  61.42      0.0  33.45  35.66
        lstat         -0.95       0.04 -24.53      0.0  -1.03  -0.87
        """
        tests = {"estimate": self.params, "std_error": self.bse, "t": self.tvalues}
        return pd.DataFrame({**tests, "p_value": self.pvalues, **self.conf_int(alpha)})

    def summary(self) -> Report:
        """The report that the fit displays."""
        return describe(self)

    _report = summary

    # The model as a whole (lessons 06 and 16)

    @property
    def fvalue(self) -> float:
        """F for the hypothesis that all slopes are 0; a Wald test if the fit is robust."""
        if not self.df_model or not self.ssr:
            return np.inf if self.df_model else np.nan
        if self.sandwich:
            constant = self.weighted(np.ones((self.nobs, int(self.has_constant))))
            return self.sandwich.wald_f(self.q, constant, self._deviations())
        return (max(self.tss - self.ssr, 0) / self.df_model) / (self.ssr / self.df_resid)

    @property
    def f_pvalue(self) -> float:
        """The p-value of `fvalue`."""
        return float(f_sf(self.df_model, self.df_inference, self.fvalue))

    @property
    def llf(self) -> float:
        """The log-likelihood under normal errors."""
        from_weights = 0 if self.weights is None else np.log(self.weights).sum() / 2
        return float(log_likelihood(self.ssr, self.nobs) + from_weights) if self.ssr else np.inf

    @property
    def aic(self) -> float:
        """Akaike's criterion. As in statsmodels, σ is not counted as a parameter."""
        return -2 * self.llf + 2 * len(self.design.names)

    @property
    def bic(self) -> float:
        """The Bayesian information criterion."""
        return -2 * self.llf + float(np.log(self.nobs)) * len(self.design.names)

    # New rows (lesson 07)

    def predict(
        self, new: Any, interval: str | None = None, alpha: float = 0.05, weights: Any = None
    ) -> Any:
        """Predict the response, on the scale of the formula's left side, for new rows.

        Parameters
        ----------
        new
            A DataFrame, or a dict, with the predictors' columns. An incomplete row gets NaN.
        interval
            ``"confidence"`` for the mean response, or ``"prediction"`` for one new observation.
        alpha
            The interval's level is 1 - `alpha`.
        weights
            The new rows' weights, which a weighted fit's prediction interval needs.

        Returns
        -------
        A Series on `new`'s index, or with an interval a DataFrame of ``fit``, ``lower``, ``upper``.

        Examples
        --------
        >>> fit = lc.ols("medv ~ lstat", lc.load("boston"))
        >>> fit.predict({"lstat": 10}, interval="prediction").round(2)
             fit  lower  upper
        0  25.05  12.83  37.28
        """
        return intervals.predict(self, new, interval, alpha, weights)

    def observed(self, new: Any) -> pd.Series:
        """The response of other rows, on the scale of `predict`, for scoring its predictions.

        Examples
        --------
        >>> lc.ols("log10(mpg) ~ weight", lc.load("auto")).observed({"mpg": 100}).item()
        2.0
        """
        return read_response(self.design, new)

    # What the fit was made of

    @cached_property
    def names(self) -> pd.Index:
        """The coefficients' names."""
        return pd.Index(self.design.names)

    @property
    def formula(self) -> str:
        """The model's formula; empty for a fit to arrays."""
        return self.design.formula.text

    @property
    def response(self) -> str:
        """The left side of the formula, as it is typed there."""
        return self.design.formula.response.text

    @property
    def roles(self) -> pd.Series:
        """Each column of the data that is used, as ``response``, ``quantity`` or ``category``."""
        return pd.Series(self.design.roles)

    @property
    def exog(self) -> pd.DataFrame:
        """The design matrix X."""
        return pd.DataFrame(self.design.x, self.design.rows.index, self.design.names, copy=True)

    @property
    def cov_type(self) -> str:
        """How the standard errors were estimated."""
        return self.sandwich.cov_type if self.sandwich else "nonrobust"

    @property
    def maxlags(self) -> int | None:
        """The lags that ``"HAC"`` errors allow for."""
        return self.sandwich.maxlags if self.sandwich else None

    @cached_property
    def has_constant(self) -> bool:
        """Whether there is an intercept, or columns that add up to one, as a factor's can."""
        if self.design.intercept:
            return True
        ones = solve(self.design.x, np.ones(self.nobs), intercept=False)
        return ones.rss < 1e-24 * self.nobs  # X can make a column of ones, to within rounding

    # What the other files build on

    def weighted(self, rows: np.ndarray) -> np.ndarray:
        # Weighted least squares is ordinary least squares on rows times the roots of their weights.
        return rows if self.weights is None else (rows.T * np.sqrt(self.weights)).T

    @cached_property
    def weighted_residuals(self) -> np.ndarray:
        return self.weighted(self.resid.to_numpy() if self.ssr else np.zeros(self.nobs))

    @cached_property
    def q(self) -> np.ndarray:
        return self.weighted(self.solution.q(self.design.x))

    @cached_property
    def leverage(self) -> np.ndarray:
        # The hat matrix is QQᵀ, so its diagonal holds the squared length of each row of Q.
        h = np.sum(self.q**2, axis=1)
        return np.where(h > 1 - solvable.rounding_in_q(self.solution), 1.0, h)  # 0.99999... is 1


def log_likelihood(rss: Any, n: int) -> Any:
    """The greatest log-likelihood that normal errors can give to a fit with this RSS."""
    return -n / 2 * (np.log(2 * np.pi * rss / n) + 1)


def ols(
    formula: str,
    data: pd.DataFrame,
    *,
    weights: Any = None,
    cov_type: str = "nonrobust",
    maxlags: int | None = None,
    groups: Any = None,
) -> Fit:
    """Fit a linear model by least squares.

    The arithmetic is in `solve` and `Fit`, at the top of this function's file.

    Parameters
    ----------
    formula
        Such as ``"y ~ x + I(x**2) + C(group)"``.
    data
        The table. Rows that lack a value that the formula needs are dropped, with a warning.
    weights
        Positive numbers, inversely proportional to each row's error variance: a Series, which is
        aligned by label, an array, or a column's name.
    cov_type
        ``"HC0"`` to ``"HC3"`` give standard errors that allow for unequal variance. ``"HAC"``
        (Newey-West) also allows for correlation between rows that are close in the table's order,
        and ``"cluster"`` for correlation within `groups`.
    maxlags
        For ``"HAC"``, how many rows apart errors may be correlated. By default 4 (n / 100)^(2/9).
    groups
        For ``"cluster"``, each row's group, given as `weights` is.

    Examples
    --------
    >>> boston = lc.load("boston")
    >>> lc.ols("medv ~ lstat", boston).params.round(2).to_dict()
    {'Intercept': 34.55, 'lstat': -0.95}
    >>> lc.ols("medv ~ lstat", boston, cov_type="HC3").bse.round(3).to_dict()
    {'Intercept': 0.759, 'lstat': 0.05}
    >>> lc.ols("medv ~ lstat", boston, cov_type="cluster", groups="rad").df_inference
    8
    """
    robust.check_options(cov_type, maxlags, groups)
    design = read_design(formula, data)
    if weights is not None:
        weights = read_weights(weights, as_frame(data), design.used)
    fit = fit_design(design, weights)
    if cov_type == "nonrobust":
        return fit
    return replace(fit, sandwich=robust.sandwich(fit, cov_type, maxlags, groups, as_frame(data)))


def ols_from_arrays(X: Any, y: Any, *, intercept: bool = True) -> Fit:
    """Fit a linear model to a matrix of predictors, with a row for each case.

    Parameters
    ----------
    X
        An array, whose columns are then called x1, x2 and so on, or a DataFrame.
    y
        The response. It is aligned by label if both it and `X` are pandas objects.
    intercept
        Whether to put a column of ones first.

    Examples
    --------
    >>> lc.ols_from_arrays([1, 2, 3, 4], [2, 3, 5, 6]).params.round(2).to_dict()
    {'Intercept': 0.5, 'x1': 1.4}
    """
    return fit_design(read_arrays(X, y, intercept))


def centred_qr(
    x: np.ndarray, y: np.ndarray, x_mean: np.ndarray, y_mean: float, weights: np.ndarray | None
) -> np.ndarray:
    """``np.linalg.qr(np.column_stack([x - x_mean, y - y_mean]), mode="r")``, but quicker.

    It takes as many rows at a time as fit in the processor's cache.
    """
    n, k = x.shape
    triangle, step = np.zeros((k + 1, k + 1), order="F"), max(2**16 // k, 512)
    for start in range(0, n, step):
        rows = slice(start, start + step)
        block = np.empty((len(y[rows]), k + 1), order="F")
        block[:, :k], block[:, k] = x[rows] - x_mean, y[rows] - y_mean
        if weights is not None:
            block *= np.sqrt(weights[rows, None])
        # LAPACK's QR of the triangle so far with the block below it, a few columns at a time.
        triangle = dtpqrt(0, min(k, 4 + k // 16), triangle, block, overwrite_b=True)[0]
    return triangle


def solve_design(design: Design, weights: np.ndarray | None = None) -> Solution:
    """Solve a design, or say why the data cannot settle its coefficients."""
    solvable.check_rows(design)
    solution = solve(design.x, design.y, weights, design.intercept)
    solvable.check_columns(design, solution)
    return solution


def fit_design(design: Design, weights: np.ndarray | None = None) -> Fit:
    """The classical fit. If all that is left of RSS is rounding error, it is 0."""
    solution = solve_design(design, weights)
    if solution.rss > solvable.rounding_in_rss(solution, len(design.y)):
        return Fit(design, solution, weights)
    solvable.report_perfect_fit(design)
    return Fit(design, replace(solution, rss=0.0), weights)


def check_fit(fit: Any, function: str) -> None:
    """Refuse anything but one of our fits."""
    if not isinstance(fit, Fit):
        raise InputError(
            f"lc.{function} needs a fit from lc.ols(formula, data), not a {type(fit).__name__}."
        )
