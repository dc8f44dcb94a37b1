"""Questions on residual diagnostics."""

from functools import cache

import numpy as np
import pandas as pd
from scipy import stats

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number, Plot, misreadings
from ..regression.ols import Fit, ols, ols_from_arrays


@cache
def _shops() -> Fit:
    return ols("Sales ~ Price", load("carseats"))


@cache
def _players() -> pd.DataFrame:
    return load("hitters").dropna()


def _salary(cov_type: str) -> Fit:
    return ols("Salary ~ CRBI", _players(), cov_type=cov_type)


def _salary_se(cov_type: str) -> float:
    return _salary(cov_type).bse["CRBI"]


def _weighted(power: float) -> Fit:
    """Through the groups' means, with each group's size to this power as its weight."""
    groups = load("auto").groupby("cylinders", as_index=False)["mpg"].agg(["mean", "size"])
    weights = groups["size"] ** float(power)
    return ols("mean ~ cylinders", groups, weights=weights)


def _weighted_slope(power: float) -> float:
    return _weighted(power).params["cylinders"]


def _fanning_rows(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    x = rng.uniform(1, 3, (rng.integers(40, 60), rng.integers(2, 5)))
    return x, x.sum(axis=1) + rng.normal(0, x[:, 0])


def _statistic(x: np.ndarray, y: np.ndarray, power: int = 2, intercept: bool = True) -> float:
    residuals = ols_from_arrays(x, y, intercept=intercept).resid
    return len(y) * ols_from_arrays(x, residuals**power).rsquared


def _skew(column: str) -> float:
    credit = load("credit")
    return stats.skew(credit.assign(residual=ols("Limit ~ Income", credit).resid)[column])


QUESTIONS = [
    Plot(
        "residuals.mend_plot",
        "check_ax",
        right=lambda: (_shops().fittedvalues, _shops().resid),
        also_right=[lambda: (load("carseats")["Price"], _shops().resid)],
        hints=[
            "The residuals are computed correctly. Look at what is on the horizontal axis.",
            "The horizontal axis needs something that least squares makes uncorrelated with them.",
        ],
        mistakes=[
            Mistake(
                lambda: (load("carseats")["Sales"], _shops().resid),
                "This is still the observed response, of which each residual is a part. That plot "
                "slopes upwards even for a perfect model.",
            ),
            Mistake(
                lambda: (_shops().fittedvalues, _shops().resid / _shops().rse),
                "That is the right picture, in RSEs. Keep the residuals in their own units, as "
                "your colleague did.",
            ),
            Mistake(
                lambda: (_shops().fittedvalues, -_shops().resid),
                "These are upside down. A residual is observed minus fitted.",
            ),
            Mistake(
                lambda: (_shops().resid, _shops().fittedvalues),
                "The axes are swapped. The residuals stay on the vertical one.",
            ),
        ],
        takeaway="A level, even band: the model was fine, and the plot was at fault.",
    ),
    Number(
        "residuals.false_trend",
        "false_trend",
        right=lambda: np.sqrt(1 - 0.36),
        decimals=2,
        hints=[
            'It depends on R² alone. See "Why not against the response?" in the lesson.',
            "Find the share of the variation that the model leaves, and take its square root.",
        ],
        mistakes=[
            Mistake(lambda: 0, "That is their correlation with the fitted values."),
            Mistake(lambda: 1 - 0.36, "That is the square of the correlation."),
            Mistake(
                lambda: np.sqrt(0.36),
                "That is the fitted values' correlation with the response, not the residuals'.",
            ),
            Mistake(lambda: np.sqrt(1 - 0.36**2), "R² is already a square."),
        ],
        takeaway="The lower the R², the stronger the false trend.",
    ),
    Number(
        "residuals.skew",
        "relevant_skew",
        right=lambda: _skew("residual"),
        decimals=2,
        hints=[
            "Which quantity does the model assume to be normal, and what do we check in its place?",
            "Fit the model first, and pass something from the fit to `stats.skew`.",
        ],
        mistakes=[
            Mistake(
                lambda: _skew("Limit"),
                "That is the response's skew. It may inherit that from a skewed predictor, and "
                "nothing asks it to be normal.",
            ),
            Mistake(
                lambda: _skew("Income"),
                "That is the predictor's skew. A predictor may have any distribution.",
            ),
        ],
        takeaway="Both columns are skewed, and the residuals hardly at all.",
    ),
    Function(
        "residuals.breusch_pagan",
        "spread_pvalue",
        right=lambda x, y: stats.chi2.sf(_statistic(x, y), x.shape[1]),
        inputs=_fanning_rows,
        points=2,
        labels=["pvalue|p"],
        hints=[
            "There are two regressions on the same predictors, each with an intercept.",
            "Take n times the second one's R² to `stats.chi2.sf`. Count the predictors for `df`.",
        ],
        mistakes=[
            Mistake(_statistic, "That is the statistic. Turn it into a p-value."),
            Mistake(
                lambda x, y: stats.chi2.sf(_statistic(x, y), 1),
                "One degree of freedom is right for one predictor. How many does `X` hold?",
            ),
            Mistake(
                lambda x, y: stats.chi2.sf(_statistic(x, y), x.shape[1] + 1),
                "The intercept does not count towards the degrees of freedom.",
            ),
            Mistake(
                lambda x, y: stats.chi2.sf(_statistic(x, y, power=1), x.shape[1]),
                "The predictors can never predict the residuals themselves. Square them.",
            ),
            Mistake(
                lambda x, y: stats.chi2.sf(_statistic(x, y, intercept=False), x.shape[1]),
                "The fit of `y` has no intercept. `sm.OLS` does not add one.",
            ),
            Mistake(
                lambda x, y: ols_from_arrays(x, ols_from_arrays(x, y).resid ** 2).f_pvalue,
                "That is the F version of the test, which is sound too. The lesson's version "
                "compares n times R² with a chi-squared curve.",
            ),
        ],
        takeaway="A small p-value says that the spread changes with the predictors.",
    ),
    Choice(
        "residuals.harm",
        "harm",
        right="c",
        hints=[
            "Recall the simulation on Engel's incomes.",
            "Compare the mean of its slopes with the truth, and their SD with the reported SE.",
        ],
        mistakes=[
            Mistake(
                "a",
                "Noisy rows pull down as often as up. Unequal variance leaves the slope unbiased.",
            ),
            Mistake(
                "b",
                "More rows help when errors are not normal. But the usual formula gives every row "
                "the same variance, however many rows there are.",
            ),
            Mistake(
                "d",
                "A single RSE makes the intervals too wide for quiet rows, but too narrow for "
                "noisy ones.",
            ),
        ],
        takeaway="The slope is right on average, and HC3 can mend its standard error.",
    ),
    Number(
        "residuals.robust_se",
        "robust_se",
        right=lambda: _salary_se("HC3"),
        decimals=3,
        hints=[
            "The line stays as it is. Only the way of computing standard errors changes.",
            "Pass `cov_type` to `.fit`, and read `.bse`.",
        ],
        mistakes=[
            Mistake(
                lambda: _salary_se("nonrobust"),
                "That is the usual standard error, which assumes equal variance.",
            ),
            Mistake(
                lambda: _salary_se("HC0"),
                "That is HC0 or HC1, which do less to enlarge the residuals. Ask for HC3.",
            ),
            Mistake(
                lambda: round(_salary_se("HC1"), 3),  # unrounded, it passes for HC0
                "That is HC1, which does less to enlarge the residuals. Ask for HC3.",
            ),
            Mistake(
                lambda: _salary_se("HC2"),
                "That is HC2, which does less to enlarge the residuals. Ask for HC3.",
            ),
            *misreadings(lambda: _salary("HC3"), "CRBI", "bse"),
        ],
        takeaway="It is about two thirds larger than the usual one.",
    ),
    Number(
        "residuals.weights",
        "weighted_slope",
        right=lambda: _weighted_slope(1),
        decimals=2,
        points=2,
        hints=[
            "What is the variance of a mean of m cars, if each car's is σ²?",
            "A weight is one over the row's variance, and any constant factor cancels.",
        ],
        mistakes=[
            Mistake(
                lambda: _weighted_slope(-1),
                "These weights still trust the smallest groups most, and their means are noisiest.",
            ),
            Mistake(
                lambda: _weighted_slope(0.5),
                "That is one over a mean's SD. `smf.wls` wants one over its variance.",
            ),
            Mistake(
                lambda: _weighted_slope(2),
                "That matches weights of the count squared. It is a mean's variance, and not its "
                "SD, that falls as one over the count. (If you used `np.polyfit`, it squares its "
                "`w`, so give it the root of each weight.)",
            ),
            Mistake(lambda: _weighted_slope(0), "That is the slope with no weights."),
            Mistake(
                lambda: _weighted_slope(-2),
                "That matches weights of one over the count squared, which trust the smallest "
                "groups most. The lesson's `1 / income**2` was one over each row's variance. What "
                "is a mean's variance? (If you used `np.polyfit`, it squares its `w`.)",
            ),
            *misreadings(lambda: _weighted(1), "cylinders"),
        ],
        takeaway="The single cars give exactly the same slope.",
    ),
    Choice(
        "residuals.verdict",
        "verdict",
        right="b",
        points=2,
        hints=[
            "Plot the residuals against the fitted values before you read any test.",
            "Look at the lowest fitted values. Can a balance be negative?",
        ],
        mistakes=[
            Mistake(
                "a",
                "Breusch-Pagan asks only whether the spread trends with the predictors. It says "
                "nothing about shape. Draw the residual plot.",
            ),
            Mistake(
                "c",
                "HC3 changes standard errors and no prediction. Are the predictions themselves "
                "right on average, all along the range?",
            ),
            Mistake("d", "Count the balances of exactly 0. What is their log?"),
        ],
        takeaway="Check the shape first, with a plot. Breusch-Pagan tests only the spread.",
    ),
]
