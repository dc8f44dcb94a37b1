"""Variance inflation: how far the other predictors can stand in for each one (lesson 13)."""

from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..formulas.arrays import table_design
from ..formulas.design import Design
from ..formulas.parsing import term_name
from .ols import Fit, solve, solve_design


def vif(fit_or_frame: Any) -> pd.Series:
    """Each term's variance inflation factor, 1 / (1 - R²), R² being the term's on all the others.

    A term of several columns, such as a factor, gets the generalised VIF, with no root taken.

    Parameters
    ----------
    fit_or_frame
        A fit from `ols`, or a DataFrame of the predictors alone. The R² is always about the mean.

    Examples
    --------
    >>> lc.vif(lc.load("credit")[["Age", "Rating", "Limit"]]).round(2).to_dict()
    {'Age': 1.01, 'Rating': 160.67, 'Limit': 160.59}
    """
    if isinstance(fit_or_frame, Fit):
        return _of_fit(fit_or_frame)
    if not isinstance(frame := fit_or_frame, pd.DataFrame):
        raise InputError(
            "lc.vif needs a fit from lc.ols, or a DataFrame of predictors, "
            f"not a {type(frame).__name__}."
        )
    for name in ("const", "Intercept"):  # as statsmodels and formulaic add; we add our own
        if name in frame and (frame[name] == 1).all(axis=None):
            frame = frame.drop(columns=name)
    design = table_design(frame, np.zeros(len(frame)), intercept=True)
    return _inflation(design, solve_design(design).r)


def _of_fit(fit: Fit) -> pd.Series:
    if fit.design.intercept:
        return _inflation(fit.design, fit.solution.r)
    if fit.has_constant:
        raise InputError(
            "These columns add up to a constant, so their VIFs are undefined. "
            "Fit the same model with an intercept."
        )
    with_ones = np.column_stack([np.ones(fit.nobs), fit.design.x])
    return _inflation(fit.design, solve(with_ones, fit.design.y, fit.weights).r)


def _inflation(design: Design, r: np.ndarray) -> pd.Series:
    """The VIFs are the diagonal of the inverse of the predictors' correlation matrix.

    That matrix is R'R, once R has lost the intercept and each column has length 1. For a term of
    several columns, the determinants of its blocks in the matrix and its inverse are multiplied.
    """
    r = r[1:, 1:] / np.linalg.norm(r[1:, 1:], axis=0)
    r_inverse = np.linalg.inv(r)
    correlation, inverse = r.T @ r, r_inverse @ r_inverse.T
    vifs = {}
    for term in filter(None, design.terms):
        first = design.terms[term].start - design.intercept
        own = slice(first, first + len(design.terms[term]))
        vifs[term_name(term)] = inverse[first, first]
        if len(design.terms[term]) > 1:
            blocks = correlation[own, own], inverse[own, own]
            vifs[term_name(term)] = np.exp(np.linalg.slogdet(blocks).logabsdet.sum())
    return pd.Series(np.array(list(vifs.values())), list(vifs), name="vif")
