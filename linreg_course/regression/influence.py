"""How much each row pulls on the fit (lesson 12). Leaving one out has a closed form."""

import numpy as np
import pandas as pd

from ..errors import rows_named, warn
from .ols import Fit, check_fit


def influence(fit: Fit) -> pd.DataFrame:
    """Each row's ``leverage``, ``studentized`` residual, ``cooks_distance`` and ``dffits``.

    The residual is studentized externally, by the RSE of the fit without that row. A row of
    leverage 1 has only its leverage, for without it the model cannot be fitted.

    Parameters
    ----------
    fit
        A fit from `ols`. Its weights count, and its `cov_type` does not.

    Examples
    --------
    >>> rows = lc.influence(lc.ols("foodexp ~ income", lc.load("engel")))
    >>> rows["cooks_distance"].nlargest(1).round(1).to_dict()
    {137: 9.3}
    """
    check_fit(fit, "influence")
    if len(alone := fit.design.rows.index[fit.leverage == 1]):
        warn(
            f"Found leverage 1 in {rows_named(alone)}. The model fits such a row exactly whatever "
            "its response, so its other measures are undefined."
        )
    return measure_influence(fit)


def measure_influence(fit: Fit) -> pd.DataFrame:
    """The table of `influence`, without its warning."""
    e, h = fit.weighted_residuals, np.where(fit.leverage < 1, fit.leverage, np.nan)
    rss_without = fit.ssr - e**2 / (1 - h)
    rss_without[rss_without < 1e-13 * fit.ssr] = 0  # the other rows fit perfectly
    with np.errstate(divide="ignore", invalid="ignore"):
        standardized = e / (fit.rse * np.sqrt(1 - h))
        studentized = e / np.sqrt(rss_without / (fit.df_resid - 1) * (1 - h))
    measures = {
        "leverage": fit.leverage,
        "studentized": studentized,
        "cooks_distance": standardized**2 / len(fit.design.names) * h / (1 - h),
        "dffits": studentized * np.sqrt(h / (1 - h)),
    }
    return pd.DataFrame(measures, fit.design.rows.index)
