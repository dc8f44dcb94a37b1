"""The report that a fit displays."""

from typing import TYPE_CHECKING

import numpy as np

from ..errors import counted
from ..reports import Report, number, p_equals, p_value, span, statistic, to_precision

if TYPE_CHECKING:
    from .ols import Fit


def describe(fit: "Fit") -> Report:
    table = [["", "estimate", "std error", "t", "p-value", "95% interval"]]
    rows = fit.coefficients()
    if not fit.ssr:  # a perfect fit has no standard errors that would round this noise away
        effects = rows["estimate"].abs() * np.abs(fit.design.x).max(axis=0)
        rows.loc[effects < 1e-13 * np.abs(fit.design.y).max(), "estimate"] = 0
    for name, estimate, error, t, p, lower, upper in rows.itertuples():
        cells = [to_precision(estimate, error), number(error, 3), statistic(t), p_value(p)]
        table.append([name, *cells, span(lower, upper, error) if error else "n/a"])
    r2 = "R²" if fit.has_constant else "uncentred R²"
    notes = [
        f"{counted(fit.nobs, 'row')}; residual standard error {number(fit.rse)}; "
        f"{r2} {fit.rsquared:z.4f} (adjusted {fit.rsquared_adj:z.4f})"
    ]
    if np.isfinite(fit.fvalue):
        notes.append(
            f"F = {statistic(fit.fvalue)} on {fit.df_model:,} and {fit.df_inference:,} "
            f"degrees of freedom, {p_equals(fit.f_pvalue)}"
        )
    if fit.sandwich:
        notes.append(f"Standard errors and tests are robust ({fit.sandwich.description}).")
    title = "Least squares" if fit.weights is None else "Weighted least squares"
    return Report(title, fit.formula, table, notes)
