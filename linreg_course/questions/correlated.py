"""Questions on correlated errors."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number, Plot, misreadings
from ..regression.ols import ols

OKUN = "unemp_change ~ growth"


@cache
def _quarters() -> pd.DataFrame:
    macro = load("macro")
    growth = 100 * np.log(macro["realgdp"])
    table = pd.DataFrame({"growth": growth, "unemp_change": macro["unemp"]}).diff().dropna()
    return table.assign(residual=ols(OKUN, table).resid)


def _lagged(column: str) -> tuple[np.ndarray, np.ndarray]:
    """Each quarter's predecessor, and the quarter itself."""
    values = _quarters()[column].to_numpy()
    return values[:-1], values[1:]


def _durbin_watson(residuals: ArrayLike) -> float:
    return np.sum(np.diff(residuals) ** 2) / np.sum(np.square(residuals))


def _okun_se(cov_type: str, maxlags: int | None = None) -> float:
    return ols(OKUN, _quarters(), cov_type=cov_type, maxlags=maxlags).bse["growth"]


def _series(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, float]:
    x, errors = rng.normal(size=(2, 30)).cumsum(axis=1)
    return x, 10 + 2 * x + errors, rng.uniform(0.3, 0.8)


def _slope(x: np.ndarray, y: np.ndarray) -> float:
    return np.polyfit(x, y, 1)[0]


def _fresh(series: np.ndarray, rho: float) -> np.ndarray:
    return series[1:] - rho * series[:-1]


def _spending_t(table: pd.DataFrame, cov_type: str = "nonrobust") -> float:
    return ols("realgovt ~ pop", table, cov_type=cov_type).tvalues["pop"]


QUESTIONS = [
    Plot(
        "correlated.lag_plot",
        "lag_ax",
        right=lambda: _lagged("residual"),
        hints=[
            "Each point is a pair of successive residuals, so there is one fewer than the rows.",
            "With `e` as an array, `e[:-1]` leaves off the last and `e[1:]` the first.",
        ],
        mistakes=[
            Mistake(
                lambda: _lagged("residual")[::-1],
                "The axes are swapped. The earlier quarter goes on the horizontal one.",
            ),
            Mistake(
                lambda: _lagged("unemp_change"),
                "That is the response. The assumption of independence is about the errors.",
            ),
        ],
        takeaway="The cloud leans upwards: a positive residual tends to follow a positive one.",
    ),
    Number(
        "correlated.durbin_watson",
        "dw",
        right=lambda: _durbin_watson(_quarters()["residual"]),
        decimals=2,
        hints=[
            "The statistic compares each residual with the one in the row above.",
            "Sorting changed which rows are neighbours. Which order has a meaning here?",
        ],
        mistakes=[
            Mistake(
                lambda: _durbin_watson(_quarters().sort_values("growth")["residual"]),
                "The rows are still sorted by growth, so successive quarters are not neighbours.",
            ),
            Mistake(
                lambda: _durbin_watson(_quarters()["unemp_change"]),
                "That is the statistic of the response. Give it the residuals.",
            ),
            Mistake(
                lambda: np.corrcoef(_lagged("residual"))[0, 1],
                "That is the correlation at lag 1. Durbin-Watson reports it in another form.",
            ),
        ],
        takeaway="Well below 2. Sorting had hidden the correlation, and not removed it.",
    ),
    Number(
        "correlated.newey_west",
        "okun_se",
        right=lambda: _okun_se("HAC", 8),
        decimals=3,
        hints=[
            "statsmodels calls Newey-West standard errors HAC.",
            'Give `.fit` a `cov_type`, and the lags as `cov_kwds={"maxlags": ...}`.',
        ],
        mistakes=[
            Mistake(
                lambda: _okun_se("nonrobust"),
                "That is the usual standard error, which treats the quarters as independent.",
            ),
            Mistake(
                lambda: _okun_se("HC3"),
                "HC3 allows for unequal variance, but still treats the quarters as independent.",
            ),
            Mistake(lambda: _okun_se("HAC", 4), "That uses 4 lags, or one year of quarters."),
            Mistake(lambda: _okun_se("HAC", 12), "That uses the lesson's 12 lags, or three years."),
            Mistake(lambda: _okun_se("HAC", 2), "Lags are counted in rows, and not in years."),
            *misreadings(
                lambda: ols(OKUN, _quarters(), cov_type="HAC", maxlags=8), "growth", "bse"
            ),
        ],
        takeaway="Nearly twice the usual one, and the slope is still far from zero.",
    ),
    Number(
        "correlated.copies",
        "honest_se",
        right=lambda: 0.2 * np.sqrt((2700 - 2) / (300 - 2)),
        decimals=1,
        hints=[
            "How many rows' worth of information are there really?",
            "A standard error is proportional to one over the root of the number of rows.",
        ],
        mistakes=[
            Mistake(
                lambda: 0.2, "The slope is unchanged by copying, but its standard error is not."
            ),
            Mistake(lambda: 0.2 * 9, "That is the factor for the variance of the slope."),
            Mistake(lambda: 0.2 / 3, "Fewer rows give a larger standard error."),
        ],
        takeaway="Copies add rows and no information.",
    ),
    Choice(
        "correlated.at_risk",
        "at_risk",
        right="d",
        hints=[
            "It takes two things to make a slope's usual interval too narrow.",
            "In each study, ask whether the errors come in runs, and whether x changes slowly.",
        ],
        mistakes=[
            Mistake(
                "a",
                "A coin makes the predictor independent from day to day, so a run of high errors "
                "falls on both of its values alike.",
            ),
            Mistake(
                "b",
                "A trending predictor does no harm by itself. With independent errors the usual "
                "formula is right.",
            ),
            Mistake(
                "c",
                "Errors that zigzag cancel along a slow predictor, so this interval is too wide.",
            ),
        ],
        takeaway="The danger comes when both the errors and the predictor change slowly.",
    ),
    Function(
        "correlated.gls",
        "gls_slope",
        right=lambda x, y, rho: _slope(_fresh(x, rho), _fresh(y, rho)),
        inputs=_series,
        points=2,
        hints=[
            "Write the model for row t, and subtract rho times the model for row t - 1.",
            "Treat `x` and `y` alike, then fit an ordinary line, with its intercept.",
        ],
        mistakes=[
            Mistake(lambda x, y, rho: _slope(x, y), "That is ordinary least squares."),
            Mistake(
                lambda x, y, rho: _slope(x[1:], _fresh(y, rho)),
                "You transformed only `y`. The slope keeps its meaning only if `x` goes with it.",
            ),
            Mistake(
                lambda x, y, rho: _slope(np.diff(x), np.diff(y)),
                "Plain changes are the case of rho equal to 1. Use the `rho` that you are given.",
            ),
            Mistake(
                lambda x, y, rho: _slope(_fresh(x[::-1], rho), _fresh(y[::-1], rho)),
                "Time runs backwards here. Subtract a share of the earlier row from the later.",
            ),
            Mistake(
                lambda x, y, rho: _fresh(x, rho) @ _fresh(y, rho) / np.sum(_fresh(x, rho) ** 2),
                "That line goes through the origin. The transformed model still has an intercept.",
            ),
            Mistake(
                lambda x, y, rho: np.polyfit(_fresh(x, rho), _fresh(y, rho), 1)[1],
                "That matches the intercept of the right fit. Return its slope.",
            ),
        ],
        takeaway="Each new row's error is just its shock, and the shocks are independent.",
    ),
    Number(
        "correlated.spurious",
        "change_t",
        right=lambda: _spending_t(load("macro").diff().dropna()),
        also_right=[lambda: _spending_t(load("macro").iloc[1:].diff().dropna())],  # as the lesson
        decimals=2,
        points=2,
        hints=[
            "`.diff()` gives each row minus the one before.",
            "Take the changes of both columns, drop the empty first row, and fit again.",
        ],
        mistakes=[
            Mistake(
                lambda: _spending_t(load("macro")),
                "That is still the regression in levels, where both series simply grow.",
            ),
            Mistake(
                lambda: _spending_t(load("macro"), "HAC"),
                "Newey-West errors cannot rescue a regression of one trend on another.",
            ),
            Mistake(
                lambda: _spending_t(
                    load("macro").assign(realgovt=lambda m: m["realgovt"].diff()).dropna()
                ),
                "You took the changes of the response only.",
            ),
            Mistake(
                lambda: ols("realgovt ~ pop - 1", load("macro").diff().dropna()).tvalues["pop"],
                "That fit has no intercept, so it credits population with all the steady growth.",
            ),
            *misreadings(
                lambda: ols("realgovt ~ pop", load("macro").diff().dropna()), "pop", "tvalues"
            ),
        ],
        takeaway="The changes give no evidence of a link, and nor did the large t in levels.",
    ),
    Choice(
        "correlated.verdict",
        "verdict",
        right="a",
        points=2,
        hints=[
            "Plot the residuals in the table's order. What is that order?",
            "Find the mean residual for each `year`.",
        ],
        mistakes=[
            Mistake(
                "b",
                "Shuffling brings the statistic to about 2, and leaves every residual, coefficient "
                "and standard error as it was.",
            ),
            Mistake(
                "c",
                "Newey-West leaves the predictions as they are. Are they right on average for the "
                "first cars in the table, and for the last?",
            ),
            Mistake(
                "d",
                "Rows need not be dates to have a meaningful order. Plot the residuals by row.",
            ),
        ],
        takeaway="Adding `year` improves the predictions, but lifts the statistic only to 1.2, so "
        "more is missing.",
    ),
]
