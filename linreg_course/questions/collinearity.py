"""Questions on collinearity and the variance inflation factor."""

from functools import cache

import numpy as np
import pandas as pd

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Names, Number
from ..regression.ols import Fit, ols
from ..regression.vif import vif

SIX = ["cylinders", "displacement", "horsepower", "weight", "acceleration", "year"]


@cache
def _r2() -> float:
    """Of displacement on the other five."""
    return 1 - 1 / vif(load("auto")[SIX])["displacement"]


def _predictors(rng: np.random.Generator) -> tuple[np.ndarray]:
    return (5 + rng.normal(size=(40, rng.integers(3, 6))).cumsum(axis=1),)


def _vifs(x: np.ndarray) -> np.ndarray:
    return np.diag(np.linalg.inv(np.corrcoef(x.T)))


def _largest_correlations(x: np.ndarray) -> np.ndarray:
    return np.sort(np.abs(np.corrcoef(x.T)))[:, -2]


def _changes_that_matter() -> list[str]:
    def of_square(cars: pd.DataFrame, response: str = "mpg") -> float:
        return vif(ols(f"{response} ~ weight + I(weight**2)", cars)).iloc[-1]

    auto = load("auto")
    after = {
        "a": of_square(auto.assign(weight=auto["weight"] * 0.4536)),
        "b": of_square(auto.assign(weight=auto["weight"] - auto["weight"].mean())),
        "c": of_square(auto, "np.log(mpg)"),
        "d": of_square(pd.concat([auto, auto], ignore_index=True)),
        "e": of_square(auto.query("weight > 3000")),
    }
    return [letter for letter, value in after.items() if not np.isclose(value, of_square(auto))]


def _employment(predictors: str) -> Fit:
    return ols(f"TOTEMP ~ {predictors}", load("longley"))


QUESTIONS = [
    Number(
        "collinearity.vif",
        "displacement_vif",
        right=lambda: 1 / (1 - _r2()),
        decimals=2,
        hints=[
            "Which variables should `displacement` be regressed on? Then check the last line.",
            "The response has no part in a VIF, and `rsquared` is already a square.",
        ],
        mistakes=[
            Mistake(
                lambda: 1 / (1 - _r2() ** 2),
                "The regression is right now, but R² is still being squared again.",
            ),
            Mistake(
                lambda: vif(load("auto")[[*SIX, "mpg"]])["displacement"],
                "1 / (1 - R²) is right, but `mpg` is the response, and has no part in a VIF.",
            ),
            Mistake(
                lambda: 1 / (1 - (1 - 1 / vif(load("auto")[[*SIX, "mpg"]])["displacement"]) ** 2),
                "That is the colleague's figure, with both faults still in it.",
            ),
            Mistake(_r2, "That is the right R². Now turn it into a VIF."),
        ],
        takeaway="The other five predictors account for about 95% of its variation.",
    ),
    Number(
        "collinearity.width",
        "times_wider",
        right=lambda: np.sqrt(1 / (1 - 0.96)),
        decimals=1,
        hints=[
            "First turn the R² into a VIF.",
            "A VIF multiplies a variance. An interval's width follows the standard error.",
        ],
        mistakes=[
            Mistake(lambda: 1 / (1 - 0.96), "That multiplies the variance. Take its root."),
            Mistake(
                lambda: np.sqrt(1 / (1 - 0.96**2)),
                "R² is already a square. Do not square it again.",
            ),
        ],
        takeaway="To make up for that you would need 25 times as many rows.",
    ),
    Function(
        "collinearity.vifs",
        "all_vifs",
        right=_vifs,
        inputs=_predictors,
        points=2,
        hints=[
            "Loop over the columns, treating each in turn as the response of a regression.",
            "Regress column j on the others and a column of ones. Its VIF is TSS over RSS.",
        ],
        mistakes=[
            Mistake(lambda x: 1 / (1 - (1 - 1 / _vifs(x)) ** 2), "You squared R² again."),
            Mistake(lambda x: _vifs(x) ** 0.5, "Those roots multiply the SEs. Return the VIFs."),
            Mistake(lambda x: 1 - 1 / _vifs(x), "Those are the R² values. One step is left."),
            Mistake(
                lambda x: np.diag(np.linalg.inv(x.T @ x)) * (x**2).sum(axis=0),
                "Your regressions need a column of ones, and TSS must be taken about the mean.",
            ),
            Mistake(
                lambda x: np.diag(np.linalg.inv(x.T @ x)) * x.var(axis=0) * len(x),
                "TSS is about the mean, as it should be, but the regressions lack an intercept.",
            ),
            Mistake(
                lambda x: 1 / (1 - _largest_correlations(x) ** 2),
                "That uses only each column's closest partner. Use all the others at once.",
            ),
        ],
        takeaway="Each VIF takes one regression, and none of them uses the response.",
    ),
    Names(
        "collinearity.changes",
        "changes",
        right=_changes_that_matter,
        hints=[
            "A VIF depends only on the correlations among the predictors' columns.",
            "Try each one with `lc.vif(lc.ols(...))`.",
        ],
        mistakes=[
            Mistake(["a", "b", "e"], "New units change no correlation, and so no VIF."),
            Mistake(["e"], "Centring a column changes its correlation with its own square."),
            Mistake(["b"], "One more. Over a narrower range, is a parabola more like a line?"),
            Mistake(["b", "c", "e"], "The response has no part in a VIF."),
            Mistake(
                ["b", "d", "e"],
                "Copies shrink the reported standard errors, but change no correlation.",
            ),
        ],
        takeaway="Centring lowers the VIF and leaves the fitted curve exactly as it was.",
    ),
    Number(
        "collinearity.together",
        "joint_f",
        right=lambda: _employment("GNPDEFL + YEAR").fvalue,
        decimals=1,
        points=2,
        labels=["statistic|fvalue|f"],
        hints=[
            "Each t test asks what one predictor adds to the other. You need a test of both.",
            "With only these two in the model, that is the overall F of lesson 06.",
        ],
        mistakes=[
            Mistake(
                lambda: _employment("GNPDEFL").fvalue,
                "That tests the price index in a model of its own. Keep both predictors in.",
            ),
            Mistake(
                lambda: _employment("YEAR").fvalue,
                "That tests the year in a model of its own. Keep both predictors in.",
            ),
            Mistake(
                lambda: np.mean(_employment("GNPDEFL + YEAR").tvalues.iloc[1:] ** 2),
                "The mean of the squared t statistics is F only for uncorrelated predictors.",
            ),
            Mistake(
                lambda: _employment("GNPDEFL + YEAR").f_pvalue,
                "That looks like the test's p-value. The question asks for its statistic.",
            ),
        ],
        takeaway="Two large p-values do not mean that both predictors can be dropped.",
    ),
    Choice(
        "collinearity.risky_row",
        "risky",
        right="c",
        hints=[
            "Plot `CHits` against `CAtBat`, and mark the three players.",
            "Compare the widths of their confidence intervals, from `get_prediction`.",
        ],
        mistakes=[
            Mistake("a", "He is near the low end of both ranges, but on the line that they share."),
            Mistake(
                "b",
                "His numbers are the largest, but they keep the usual ratio, so a slope that is "
                "too high makes up for one that is too low.",
            ),
            Mistake(
                "d",
                "A high VIF does not spoil every prediction. Rows that share the old pattern are "
                "predicted about as precisely as ever.",
            ),
        ],
        takeaway="Collinearity hurts prediction only for rows that break the pattern.",
    ),
    Choice(
        "collinearity.verdict",
        "verdict",
        right="a",
        points=2,
        hints=[
            "What does the slope of `CHits` compare when `CAtBat` is in the model? And when not?",
            "Fit it both ways, and look at the slope and its interval.",
        ],
        mistakes=[
            Mistake(
                "b",
                "Dropping a predictor changes what the other slope means. Without `CAtBat` it "
                "compares long careers with short ones, which is not what she asked.",
            ),
            Mistake(
                "c",
                "Standardising changes no correlation, so the VIF and the t statistics stay as "
                "they are.",
            ),
            Mistake(
                "d",
                "Collinearity causes no bias, and the standard error already includes the VIF.",
            ),
        ],
        takeaway="Choose the predictors that answer the question, even if their VIFs are high.",
    ),
]
