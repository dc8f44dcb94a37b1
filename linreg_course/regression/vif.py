"""Variance inflation: how far the other predictors can stand in for each one."""

from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from .columns import Matrix, labels
from .design import Design, build_design, design_of_arrays
from .fit import Fit
from .formula import Formula, plain_terms, term_name
from .identification import solve_design
from .sample import column_names, read_sample
from .solver import Solution, length, solve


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
        return inflation(fit_or_frame.design, fit_or_frame.solution)
    if not isinstance(fit_or_frame, pd.DataFrame):
        raise InputError(
            "lc.vif needs a fit from lc.ols, or a DataFrame of predictors, "
            f"not a {type(fit_or_frame).__name__}."
        )
    design = _design_of_predictors(fit_or_frame)
    return inflation(design, solve_design(design))


def _design_of_predictors(frame: pd.DataFrame) -> Design:
    """A column of ones, as statsmodels and formulaic add, gives way to our own intercept."""
    names = [
        name
        for name in column_names(frame)
        if name not in ("const", "Intercept") or (frame[name] != 1).any(axis=None)
    ]
    formula, design = Formula("", None, plain_terms(names)), None
    plain = all(isinstance(t, np.dtype) and t.kind in "biuf" for t in frame.dtypes.tolist())
    if plain and frame.size and len(set(names)) == frame.shape[1]:
        design = design_of_arrays(formula, frame.to_numpy(float), np.zeros(len(frame)))
    return design or build_design(read_sample(formula, frame))


def inflation(design: Design, solution: Solution) -> pd.Series:
    """det(C_jj) det((C^-1)_jj) for each term j, where C = R'R is the correlation matrix."""
    if not design.intercept:
        if solution.constant is not None:
            raise InputError(
                "These columns add up to a constant, so their VIFs are undefined. "
                "Fit the same model with an intercept."
            )
        with_ones = np.column_stack([np.ones(len(design.y)), design.x])
        solution = solve(with_ones, design.y, design.weights)
    lengths = length(solution.r[1:, 1:])
    r, inverse = solution.r[1:, 1:] / lengths, solution.r_inverse[1:, 1:] * lengths[:, None]
    single, vifs = (inverse**2).sum(axis=1), {}
    for term in filter(None, design.terms):
        j = [column - design.intercept for column in design.terms[term]]
        if len(j) == 1:
            vifs[term_name(term)] = single[j[0]]
        else:
            vifs[term_name(term)] = np.exp(_log_volume(r[:, j]) + _log_volume(inverse[j].T))
    return pd.Series(np.array(list(vifs.values())), labels(vifs), name="vif", copy=False)


def _log_volume(a: Matrix) -> float:
    """log det(A'A)."""
    return 2 * np.log(np.abs(np.diag(np.linalg.qr(a, mode="r")))).sum()
