"""Questions on standard errors and the bootstrap."""

from functools import cache

import numpy as np
from scipy.special import stdtr, stdtrit

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number, Plot
from ..regression.ols import Fit, ols


@cache
def _fit() -> Fit:
    return ols("foodexp ~ income", load("engel"))


def _t_against(null: float) -> float:
    return (_fit().params["income"] - null) / _fit().bse["income"]


def _area_below_t() -> float:
    return stdtr(_fit().nobs - 2, _t_against(0.5))


def _interval(multiplier: float) -> list[float]:
    return [0.62 - multiplier * 0.29, 0.62 + multiplier * 0.29]


def _correlations(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.array([np.corrcoef(a, b)[0, 1] for a, b in zip(x, y, strict=True)])


def _sample_and_rows(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    x = rng.normal(size=rng.integers(20, 40))
    return x, x + rng.normal(size=len(x)), rng.integers(len(x), size=(100, len(x)))


def _slope(x: np.ndarray, y: np.ndarray) -> float:
    centred = x - x.mean()
    return centred @ y / (centred @ centred)


@cache
def _resampled_slopes(keep_pairs: bool) -> np.ndarray:
    income, food = load("engel").to_numpy().T
    rng, n = np.random.default_rng(0), len(income)
    slopes = []
    for _ in range(10_000):
        rows = rng.integers(n, size=n)
        slopes.append(_slope(income[rows], food[rows if keep_pairs else rng.integers(n, size=n)]))
    return np.array(slopes)


def _without_each() -> tuple[np.ndarray, np.ndarray]:
    """The intercepts and the slopes with each household left out in turn."""
    income, food = load("engel").to_numpy().T
    lines = [
        np.polyfit(np.delete(income, row), np.delete(food, row), 1) for row in range(len(income))
    ]
    slopes, intercepts = np.transpose(lines)
    return intercepts, slopes


QUESTIONS = [
    Number(
        "bootstrap.sd_or_se",
        "mean_se",
        right=lambda: load("engel")["foodexp"].sem(),
        decimals=0,
        hints=[
            "The question is about an estimate, the mean, and not about single households.",
            "The standard error of a mean is the SD of the values, divided by the root of n.",
        ],
        mistakes=[
            Mistake(
                lambda: load("engel")["foodexp"].std(),
                "That is the SD: how much households differ. How much would their mean differ?",
            ),
            Mistake(
                lambda: load("engel")["foodexp"].std() / _fit().nobs,
                "Divide the SD by the square root of n, not by n.",
            ),
            Mistake(
                lambda: 2 * load("engel")["foodexp"].sem(),
                "That is 2 SE, the reach of a 95% interval. The typical variation is one SE.",
            ),
            Mistake(
                lambda: load("engel")["income"].sem(),
                "That is the SE of the mean income. The question is about `foodexp`.",
            ),
            Mistake(
                lambda: load("engel")["foodexp"].mean(),
                "That is the mean itself. How much would it vary from sample to sample?",
            ),
        ],
        takeaway="Households differ by hundreds of francs, yet their mean is known quite closely.",
    ),
    Number(
        "bootstrap.interval",
        "interval",
        right=lambda: _interval(stdtrit(8 - 2, 0.975)),
        decimals=2,
        hints=[
            "With so few rows, the multiplier of the SE is not 2. It comes from the t curve.",
            "Use `stats.t.ppf(0.975, df)`, where `df` is the rows less the fitted coefficients.",
        ],
        mistakes=[
            Mistake(
                lambda: _interval(2),
                "Plus or minus 2 SE is too narrow for 8 rows. Use the t curve.",
            ),
            Mistake(
                lambda: np.round(_interval(1.96), 2),  # unrounded, it also matches the 90% interval
                "That multiplier is the normal curve's, but sigma was estimated. Use the t curve.",
            ),
            Mistake(
                lambda: _interval(stdtrit(8, 0.975)),
                "The degrees of freedom are not the rows. Subtract one for each coefficient.",
            ),
            Mistake(
                lambda: _interval(stdtrit(8 - 1, 0.975)),
                "n - 1 is for a mean. A line has two coefficients, so subtract two.",
            ),
            Mistake(
                lambda: np.round(_interval(stdtrit(8 - 2, 0.95)), 2),
                "That leaves 5% in each tail, which makes a 90% interval.",
            ),
            Mistake(
                lambda: _interval(1),
                "That is the estimate plus or minus one SE. Multiply the SE by the t multiplier.",
            ),
            Mistake(
                lambda: _interval(stdtr(8 - 2, 0.975)),
                "`cdf` turns a point into an area. To turn an area into a point, use `ppf`.",
            ),
            Mistake(
                lambda: _interval(-stdtrit(8 - 2, 0.975)),
                "Those are the right ends in the wrong order. Put the lower one first.",
            ),
            Mistake(
                lambda: _interval(stdtrit(8 - 2, 0.975) / np.sqrt(8)),
                "A standard error already allows for the sample size. Do not divide it again.",
            ),
        ],
        takeaway="This interval includes zero. Plus or minus 2 SE would have left zero out.",
    ),
    Number(
        "bootstrap.t_statistic",
        "t_half",
        right=lambda: _t_against(0.5),
        decimals=2,
        hints=[
            "A t statistic is the estimate's distance from the null value, in standard errors.",
            "Take the slope from `.params` and its standard error from `.bse`. The null is not 0.",
        ],
        mistakes=[
            Mistake(lambda: _t_against(0), "That is the table's t, which tests a slope of zero."),
            Mistake(lambda: -_t_against(0.5), "Check the sign: the estimate minus the null value."),
            Mistake(
                lambda: (_fit().params["Intercept"] - 0.5) / _fit().bse["Intercept"],
                "That tests the intercept. Take the estimate and the SE labelled `income`.",
            ),
            Mistake(
                lambda: (round(_fit().params["income"], 3) - 0.5) / round(_fit().bse["income"], 3),
                "The method is right, but the slope and SE were rounded first. Take them straight "
                "from `.params` and `.bse`.",
            ),
            Mistake(
                lambda: 2 * _area_below_t(),
                "That is the p-value. The question asks for the t statistic that it comes from.",
            ),
            Mistake(
                lambda: _area_below_t(),
                "That is a one-sided p-value, the area to the left of t. Give t itself.",
            ),
            Mistake(
                lambda: 1 - _area_below_t(),
                "That is the area to the right of t. Give t itself, with no `sf` or `cdf`.",
            ),
        ],
        takeaway="The estimate is about one standard error from one half, so we do not reject it.",
    ),
    Function(
        "bootstrap.correlation",
        "correlation_se",
        right=lambda x, y, rows: _correlations(x[rows], y[rows]).std(ddof=1),
        inputs=_sample_and_rows,
        relative=0.006,  # either ddof
        points=2,
        hints=[
            "Write `for rows in resamples:`. Then `x[rows]` and `y[rows]` are one resample.",
            "Collect one correlation for each resample in a list, and return the list's SD.",
        ],
        mistakes=[
            Mistake(
                lambda x, y, rows: _correlations(x[rows], np.tile(y, (len(rows), 1))).std(ddof=1),
                "You resampled x and left y as it was. Keep each x with its y.",
            ),
            Mistake(
                lambda x, y, rows: _correlations(x[rows], y[rows]).std(ddof=1) / np.sqrt(len(rows)),
                "Do not divide by the root of the number of resamples. Their SD is already the SE, "
                "and more resamples are not more data.",
            ),
            Mistake(
                lambda x, y, rows: _correlations(x[rows], y[rows]).std(ddof=1) / np.sqrt(len(x)),
                "Do not divide by the root of n. The SD of the correlations is already the SE.",
            ),
            Mistake(
                lambda x, y, rows: _correlations(x[rows], y[rows]).mean(),
                "That is the mean of the resampled correlations. The SE is their SD.",
            ),
            Mistake(
                lambda x, y, rows: _correlations(x[rows], y[rows]).var(),
                "That is the variance of the resampled correlations. Take its square root.",
            ),
            Mistake(
                lambda x, y, rows: np.std([_slope(x[chosen], y[chosen]) for chosen in rows]),
                "That is the SE of the slope. Compute each resample's correlation instead.",
            ),
        ],
        takeaway="The same method works for many estimates that have no simple formula for an SE.",
    ),
    Number(
        "bootstrap.mend",
        "slope_se",
        right=lambda: _resampled_slopes(keep_pairs=True).std(),
        within=0.0035,  # 5 SDs at 2,000 resamples
        points=2,
        hints=[
            "Can a shuffle pick the same row twice? And do `x` and `y` get the same rows?",
            "For each resample, draw `rows = rng.integers(n, size=n)` and use it for both columns.",
        ],
        mistakes=[
            Mistake(
                lambda: _resampled_slopes(keep_pairs=False).std(),
                "This is the spread of slopes when income and spending are drawn apart, which is a "
                "null distribution. Keep each x with its y.",
            ),
            Mistake(
                lambda: 0.0,
                "Your slopes are all the same. Without replacement, a resample is the same "
                "households in another order.",
            ),
            Mistake(
                lambda: _fit().bse["income"],
                "That is the formula's SE. The question asks for the bootstrap's.",
            ),
            Mistake(
                lambda: _resampled_slopes(keep_pairs=True).mean(),
                "That is the mean of the resampled slopes. The SE is their standard deviation.",
            ),
        ],
        takeaway="That is more than three times what the formula says.",
    ),
    Choice(
        "bootstrap.centre",
        "centre",
        right="a",
        hints=[
            "Where is a histogram of resampled slopes centred?",
            "Would that share be any different if the slope were ten times as steep?",
        ],
        mistakes=[
            Mistake(
                "b",
                "A p-value needs slopes simulated with the null true. Resamples come from "
                "the data as they are, and so are centred on the estimate.",
            ),
            Mistake("c", "More resamples smooth the histogram. They do not move its centre."),
            Mistake("d", "Resamples are centred on the estimate, which is not the true slope."),
        ],
        takeaway="The bootstrap distribution is not the null distribution.",
    ),
    Plot(
        "bootstrap.leave_one_out",
        "left_out_ax",
        right=lambda: (load("engel")["income"], _without_each()[1]),
        points=2,
        hints=[
            "Loop with `for row in engel.index:`. Fit a line each time, and keep its slope.",
            "With `others = engel.drop(index=row)`, the slope is `np.polyfit(others['income'], "
            "others['foodexp'], deg=1)[0]`. Scatter the list against `engel['income']`.",
        ],
        mistakes=[
            Mistake(
                lambda: (load("engel").index, _without_each()[1]),
                "The slopes are right, but the x axis shows row numbers. Use the incomes.",
            ),
            Mistake(
                lambda: (
                    load("engel")["income"],
                    np.full(int(_fit().nobs), _fit().params["income"]),
                ),
                "Every slope is the same. `drop` returns a new table: fit the line to that.",
            ),
            Mistake(
                lambda: (load("engel")["income"], _without_each()[0]),
                "Those are the intercepts. `np.polyfit` returns the slope first, and statsmodels "
                "labels it `income`.",
            ),
            Mistake(
                lambda: (load("engel")["income"], _without_each()[1] - _fit().params["income"]),
                "Those are the changes in the slope. Plot each new slope itself.",
            ),
            Mistake(
                lambda: (load("engel")["income"], _fit().params["income"] - _without_each()[1]),
                "That is the full slope minus each new one. Plot each new slope itself.",
            ),
            Mistake(
                lambda: (load("engel")["foodexp"], _without_each()[1]),
                "The slopes are right, but the x axis shows food spending. Use the incomes.",
            ),
            Mistake(
                lambda: (_without_each()[1], load("engel")["income"]),
                "The axes are swapped. Put income on the x axis and the slope on the y axis.",
            ),
        ],
        takeaway="One household moves the slope by over four of the formula's standard errors.",
    ),
    Choice(
        "bootstrap.report",
        "report",
        right="c",
        hints=[
            "Plot spending against income. What does the formula assume about the spread?",
            "Ask which method's assumptions suit these data.",
        ],
        mistakes=[
            Mistake(
                "a",
                "The bootstrap does assume things: that the households are independent, and that "
                "they resemble the population. Which of the formula's assumptions does it drop?",
            ),
            Mistake(
                "b",
                "The formula assumes that every error has the same spread. Does the plot agree?",
            ),
            Mistake(
                "d", "Resampling noise is a few percent of the SE. It cannot explain this gap."
            ),
        ],
        takeaway="The rich households move the slope most, and also have the largest errors. So "
        "the formula's SE is too small, and question 3's t should be nearer to zero.",
    ),
]
