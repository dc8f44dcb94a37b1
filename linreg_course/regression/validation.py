"""Cross-validation: judge a model by its errors on rows that it was not fitted to (lesson 16)."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError, counted, quote
from ..formulas.design import Design, read_design
from ..formulas.factors import factor_values
from ..formulas.functions import Categories
from ..reports import Report, Reported, number
from .folds import split_rows
from .ols import Fit, solve_design

#: Above this leverage, 1 - h has too few digits left to divide by.
MAX_LEVERAGE = 1 - 1e-5


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Reported):
    """The mean squared error on each held-out fold, as `fold_mse`."""

    formula: str
    nobs: int
    fold_mse: pd.Series

    @property
    def mse(self) -> float:
        """The mean of the folds' errors."""
        return float(self.fold_mse.mean())

    @property
    def se(self) -> float:
        """The usual standard error of `mse`. It is rough, since the folds share training rows."""
        return float(self.fold_mse.sem())

    def _report(self) -> Report:
        notes = [
            f"Mean squared error {number(self.mse)} (standard error {number(self.se, 2)}); "
            f"its root is {number(self.mse**0.5)}",
            f"{counted(len(self.fold_mse), 'fold')} of {counted(self.nobs, 'row')} in all",
        ]
        return Report("Cross-validation", self.formula, notes=notes)


def cross_validate(
    formula: str, data: pd.DataFrame, folds: Any = 10, seed: int = 0, *, progress: bool = False
) -> CrossValidation:
    """Estimate a model's mean squared error on new rows.

    Parameters
    ----------
    formula, data
        As for `ols`. Whatever the formula learns, such as a spline's knots, is learnt in each fold.
    folds, seed
        A number of folds, which are those of ``KFold(folds, shuffle=True, random_state=seed)``;
        ``"loo"`` to leave out one row at a time; or a scikit-learn splitter.
    progress
        Whether to show a progress bar.

    Examples
    --------
    >>> round(lc.cross_validate("mpg ~ horsepower", lc.load("auto"), folds="loo").mse, 2)
    24.23
    """
    design = read_design(formula, data)
    fit = Fit(design, solve_design(design))
    if isinstance(folds, str) and folds == "loo" and _same_model_in_every_fold(design):
        # Without its own row, a prediction is off by the residual over 1 - leverage.
        mse = (fit.weighted_residuals / (1 - fit.leverage.clip(max=MAX_LEVERAGE))) ** 2
        for row in np.flatnonzero(fit.leverage > MAX_LEVERAGE):
            mse[row] = _test_mse(design, np.delete(np.arange(fit.nobs), row), np.array([row]))
    else:
        splits = split_rows(design, folds, seed, progress)
        mse = np.array([_test_mse(design, train, test) for train, test in splits])
    return CrossValidation(fit.formula, fit.nobs, pd.Series(mse, name="mse").rename_axis("fold"))


def _test_mse(design: Design, train: np.ndarray, test: np.ndarray) -> float:
    """Fit the training rows, and predict the test rows."""
    try:
        x, y = design.learnt_from(train)
        solution = solve_design(replace(design, x=x[train], y=y[train]))
    except InputError as error:
        row, cause = quote(design.rows.index[test[0]]), _lost_level(design, train) or error
        raise InputError(f"When the fold with row {row} is held out: {cause}") from None
    return np.mean((y[test] - solution.predict(x[test])) ** 2)


def _lost_level(design: Design, train: np.ndarray) -> str:
    """The commonest reason that a fold cannot be fitted; empty if it is not this one."""
    for factor, levels in design.levels.items():
        values = factor_values(factor, design.rows.iloc[train], design.state[factor])
        present = set(values.data if isinstance(values, Categories) else values)
        if lost := [level for level in levels if level not in present]:
            return (
                f"No training row has the level {quote(lost[0])} of {factor.name!r}, "
                "so it cannot be predicted. Merge rare levels, or drop them."
            )
    return ""


def _same_model_in_every_fold(design: Design) -> bool:
    """``center``, ``scale`` and ``poly`` change no fitted value if the lower terms are present."""
    terms = set(map(frozenset, design.terms))
    return all(
        factor != design.formula.response
        and re.fullmatch(r"(center|scale|poly)\([^()]*\)", factor.name)
        and all(term - {factor} in terms for term in terms)
        for factor, learnt in design.state.items()
        if learnt
    )
