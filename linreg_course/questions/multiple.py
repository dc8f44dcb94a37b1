"""Questions on multiple regression."""

from functools import cache

import numpy as np
import pandas as pd

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number, Plot
from ..regression.ols import Fit, ols

DEBT_PREDICTORS = ["Income", "Limit", "Cards", "Age"]


@cache
def _fit(formula: str, data: str = "auto") -> Fit:
    return ols(formula, load(data))


def _weight_slopes() -> np.ndarray:
    """Marginal, then adjusted, per pound."""
    formulas = ["acceleration ~ weight", "acceleration ~ weight + horsepower"]
    return np.array([_fit(formula).params["weight"] for formula in formulas])


def _beyond_power(name: str) -> pd.Series:
    return _fit(f"{name} ~ horsepower").resid


def _fitted_model(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, int]:
    n, p = int(rng.integers(12, 30)), int(rng.integers(2, 6))
    x = np.column_stack([np.ones(n), rng.normal(size=(n, p))])
    y = x.sum(axis=1) + rng.normal(0, 2, n)
    return y, x @ np.linalg.lstsq(x, y)[0], p


def _r2(y: np.ndarray, fitted: np.ndarray, rss_df: int, tss_df: int) -> float:
    return 1 - (np.sum((y - fitted) ** 2) / rss_df) / (np.sum((y - y.mean()) ** 2) / tss_df)


def _debt() -> Fit:
    return _fit("Balance ~ " + " + ".join(DEBT_PREDICTORS), "credit")


def _dollars_per_sd() -> pd.Series:
    return _debt().params[DEBT_PREDICTORS] * load("credit")[DEBT_PREDICTORS].std()


def _standardised_with_intercept() -> pd.Series:
    slopes = _dollars_per_sd() / load("credit")["Balance"].std()
    return slopes.reindex(["Intercept", *DEBT_PREDICTORS], fill_value=0.0)


def _rival_interval(predictors: str, name: str = "CompPrice") -> np.ndarray:
    """In thousands of seats per dollar."""
    return _fit(f"Sales ~ {predictors}", "carseats").conf_int().loc[name].to_numpy()


QUESTIONS = [
    Number(
        "multiple.two_slopes",
        "weight_slopes",
        right=lambda: 1000 * _weight_slopes(),
        decimals=2,
        labels=["marginal|alone|simple|unadjusted", "adjusted|partial|multiple"],
        hints=[
            "You need two fits: one with `weight` alone, and one with `horsepower` beside it.",
            "Take `.params['weight']` from each. Those are seconds per pound, so rescale them.",
        ],
        mistakes=[
            Mistake(
                _weight_slopes, "Those are seconds per pound. The question asks per 1,000 pounds."
            ),
            Mistake(
                lambda: 1000 * _weight_slopes()[::-1],
                "The order is backwards. The marginal slope is the one with weight alone.",
            ),
        ],
        takeaway="The slope changes sign when horsepower joins.",
    ),
    Choice(
        "multiple.meaning",
        "reading",
        right="c",
        hints=[
            "Each slope compares two cars. What is the same about them, and what may differ?",
            "Look at the correlation of `weight` with `horsepower`.",
        ],
        mistakes=[
            Mistake(
                "a",
                "Both are right, as answers to different questions. Heavier cars in this table "
                "really are quicker, on average.",
            ),
            Mistake(
                "b",
                "No car was loaded and timed again. A slope is not by itself an effect, even an "
                "adjusted one: heavy cars may also differ in gearing and shape.",
            ),
            Mistake(
                "d",
                "Look at the two p-values. Luck would not give slopes that far from zero, and "
                "another sample would show the same reversal.",
            ),
        ],
        takeaway="Heavy cars come with big engines, and the marginal slope includes the engine.",
    ),
    Plot(
        "multiple.added_variable",
        "added_ax",
        right=lambda: (_beyond_power("weight"), _beyond_power("acceleration")),
        hints=[
            "Both axes hold residuals, from two regressions that have the same predictor.",
            "Regress `weight` on `horsepower`, and `acceleration` on `horsepower`.",
        ],
        mistakes=[
            Mistake(
                lambda: (load("auto")["weight"], _beyond_power("acceleration")),
                "The y axis is right, but the x axis needs weight's residuals on horsepower.",
            ),
            Mistake(
                lambda: (_beyond_power("weight"), load("auto")["acceleration"]),
                "The x axis is right, but the y axis needs acceleration's residuals on horsepower.",
            ),
            Mistake(
                lambda: (_beyond_power("weight"), _fit("acceleration ~ weight + horsepower").resid),
                "The residuals on your y axis come from a model that includes weight, so no slope "
                "is left to see. Regress acceleration on horsepower alone.",
            ),
            Mistake(
                lambda: (_beyond_power("acceleration"), _beyond_power("weight")),
                "The axes are swapped. The response's residuals go up the side.",
            ),
        ],
        takeaway="Cars that are heavy for their power are slow for their power.",
    ),
    Function(
        "multiple.adjusted_r2",
        "adjusted_r2",
        right=lambda y, fitted, p: _r2(y, fitted, len(y) - p - 1, len(y) - 1),
        inputs=_fitted_model,
        points=2,
        hints=[
            "Start from R² = 1 - RSS / TSS.",
            "Divide RSS and TSS by their degrees of freedom. How many coefficients does the "
            "model have, and how many does a flat line at the mean have?",
        ],
        mistakes=[
            Mistake(
                lambda y, fitted, p: _r2(y, fitted, 1, 1),
                "That is plain R², which does not allow for the number of predictors.",
            ),
            Mistake(
                lambda y, fitted, p: _r2(y, fitted, len(y) - p, len(y) - 1),
                "`p` leaves out the intercept, which costs a degree of freedom too.",
            ),
            Mistake(
                lambda y, fitted, p: _r2(y, fitted, len(y) - p - 1, len(y)),
                "TSS is measured from the mean, which was estimated. `np.var` divides by n.",
            ),
        ],
        takeaway="Unlike R², it can fall, and can even be negative.",
    ),
    Number(
        "multiple.standardise",
        "standardised",
        right=lambda: _dollars_per_sd() / load("credit")["Balance"].std(),
        decimals=2,
        points=2,
        hints=[
            "One card is a big step and one dollar of limit a tiny one. Use steps of one SD.",
            "Multiply each slope by its predictor's SD and divide by the response's, or refit on "
            "standardised columns. `credit[['Balance', *debt_predictors]]` has the five you need.",
        ],
        mistakes=[
            Mistake(
                lambda: _debt().params[DEBT_PREDICTORS],
                "Those are the raw coefficients, whose sizes depend on their units.",
            ),
            Mistake(
                _dollars_per_sd,
                "Those are dollars per SD of the predictor. Put the response in SDs as well.",
            ),
            Mistake(
                lambda: _debt().tvalues[DEBT_PREDICTORS],
                "Those are t statistics. Like p-values they measure evidence, which grows with n, "
                "and not importance.",
            ),
            Mistake(
                lambda: load("credit")[DEBT_PREDICTORS].corrwith(load("credit")["Balance"]),
                "Those are correlations, or standardised marginal slopes. Fit all four together.",
            ),
            Mistake(
                _standardised_with_intercept,
                "Leave out the intercept, which standardising makes zero. Give the four slopes.",
            ),
        ],
        takeaway="The smallest raw coefficient is the largest standardised one. Unlike a "
        "correlation, it can exceed 1 when the predictors are related.",
    ),
    Choice(
        "multiple.r2_rises",
        "rise_verdict",
        right="a",
        hints=[
            "What would have happened to R² if the new column had been random numbers?",
            "Least squares is free to give a new predictor a slope of zero.",
        ],
        mistakes=[
            Mistake(
                "b",
                "Training R² cannot fall, and almost always rises, whatever is added. So a rise "
                "is no sign of information.",
            ),
            Mistake("c", "More rows make the chance rise smaller, but never turn it into a fall."),
            Mistake(
                "d",
                "A new column can lower RSS just by following chance patterns in these rows. "
                "Those patterns will not recur in new card holders.",
            ),
        ],
        takeaway="Training R² cannot fall when a predictor is added.",
    ),
    Number(
        "multiple.rival",
        "rival_interval",
        right=lambda: 10_000 * _rival_interval("CompPrice + Price"),
        decimals=0,
        points=2,
        hints=[
            "Shops that charge the same price: what must be in the model beside `CompPrice`?",
            "`.conf_int().loc['CompPrice']` gives its interval, in thousands of seats per "
            "dollar. Convert that to seats per 10 dollars.",
        ],
        mistakes=[
            Mistake(
                lambda: 10_000 * _rival_interval("CompPrice"),
                "That is the marginal slope, which compares shops whose own prices differ too.",
            ),
            Mistake(
                lambda: 1000 * _rival_interval("CompPrice + Price"),
                "That is for a difference of one dollar.",
            ),
            Mistake(
                lambda: _rival_interval("CompPrice + Price"),
                "That is in thousands of seats for one dollar. Convert both.",
            ),
            Mistake(
                lambda: 10_000 * _rival_interval("CompPrice + Price").round(3),
                "The method is right, but the summary rounds. `.conf_int()` has every digit.",
            ),
            Mistake(
                lambda: 10 * _rival_interval("CompPrice + Price"),
                "`Sales` is in thousands, and the question asks for seats.",
            ),
            Mistake(
                lambda: 10_000 * _rival_interval("CompPrice + Price", "Price"),
                "That matches the row of the shop's own price. Which price differs here?",
            ),
        ],
        takeaway="The marginal slope is not significant, but the adjusted slope is large.",
    ),
    Choice(
        "multiple.advice",
        "advice",
        right="d",
        hints=[
            "Look at the correlations among `Sales`, `Price` and `CompPrice`.",
            "Where the rival is dear, what does the shop itself tend to charge?",
        ],
        mistakes=[
            Mistake(
                "a",
                "An adjusted slope can be real when the marginal slope is near zero. What else "
                "tends to differ between shops with dear rivals and shops with cheap ones?",
            ),
            Mistake(
                "b",
                "Both p-values are tiny, and a smaller one means stronger evidence, not a larger "
                "slope. Compare the two slopes: both are per dollar.",
            ),
            Mistake(
                "c",
                "That is a promise about an effect. Nobody set these prices by lottery, and other "
                "differences between the shops may remain.",
            ),
        ],
        takeaway="Leaving out a related predictor can hide a relationship, as well as create one.",
    ),
]
