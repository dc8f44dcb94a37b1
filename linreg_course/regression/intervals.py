"""Predictions for new rows, with confidence and prediction intervals (lesson 07)."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..errors import InputError, check_choice, warn
from ..formulas.new_rows import read_new_rows
from ..formulas.rows import read_weights

if TYPE_CHECKING:
    from .ols import Fit


def predict(fit: "Fit", new: Any, interval: str | None, alpha: float, weights: Any) -> Any:
    """See `Fit.predict`."""
    check_choice("interval", interval, (None, "confidence", "prediction"))
    multiplier = fit.t_multiplier(alpha)
    frame, complete, x = read_new_rows(fit.design, new)
    predicted, variance = np.full((2, len(frame)), np.nan)
    predicted[complete] = fit.solution.predict(x)
    if interval is None:
        return pd.Series(predicted, frame.index)

    # The fitted mean at x has the variance σ² x'(X'X)⁻¹x, which is σ² times |x R⁻¹|².
    q = fit.solution.q(x)
    spread = q @ fit.sandwich.root if fit.sandwich else fit.rse * q
    variance[complete] = np.sum(spread**2, axis=1)
    if interval == "prediction":
        variance[complete] += _error_variance(fit, weights, frame, complete)
    margin = multiplier * np.sqrt(variance)
    table = {"fit": predicted, "lower": predicted - margin, "upper": predicted + margin}
    return pd.DataFrame(table, frame.index)


def _error_variance(fit: "Fit", weights: Any, frame: pd.DataFrame, complete: np.ndarray) -> Any:
    """The variance of a new row's own error: σ², over the row's weight if it has one."""
    if fit.sandwich:
        warn(
            f"A prediction interval assumes independent errors of equal variance, which cov_type="
            f'"{fit.cov_type}" does not. It will be too wide for quiet rows and too narrow for '
            "noisy ones. Model the spread, with weights= or a log response, or use quantile "
            "regression (statsmodels' quantreg)."
        )
    if weights is not None:
        return fit.rse**2 / read_weights(weights, frame, complete)
    if fit.weights is not None:
        raise InputError(
            "In a weighted fit the noise in a row depends on its weight, so a prediction "
            "interval needs the new rows' weights: pass weights=..., on the same scale."
        )
    return fit.rse**2
