"""Questions on outliers, leverage and influence."""

from functools import cache

import numpy as np
import pandas as pd

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Names, Number, Plot, misreadings
from ..regression.influence import influence
from ..regression.ols import ols

MODEL = "acceleration ~ horsepower + weight"


@cache
def _cars() -> pd.DataFrame:
    """Each car's influence, and its residual on three cruder scales."""
    fit = ols(MODEL, load("auto"))
    rows = influence(fit).assign(residual=fit.resid, in_rses=fit.resid / fit.rse)
    return rows.assign(internal=rows["in_rses"] / np.sqrt(1 - rows["leverage"]))


def _beyond_3(column: str) -> list[int]:
    return list(_cars().index[_cars()[column].abs() > 3])


def _slope_without(rows: list) -> float:
    return ols(MODEL, load("auto").drop(rows)).params["horsepower"]


def _predictors(rng: np.random.Generator) -> tuple[np.ndarray]:
    return (rng.normal(3, 1, (12, rng.integers(2, 5))),)


def _hat_diagonal(x: np.ndarray) -> np.ndarray:
    return np.diag(x @ np.linalg.pinv(x))


def _leverages(x: np.ndarray) -> np.ndarray:
    return _hat_diagonal(np.column_stack([np.ones(len(x)), x]))


QUESTIONS = [
    Number(
        "outliers.studentize",
        "t_value",
        right=lambda: 6 / (2.5 * np.sqrt(1 - 0.64)),
        decimals=1,
        hints=[
            "Divide the residual by its own standard error.",
            "That standard error is the RSE times the square root of 1 - h.",
        ],
        mistakes=[
            Mistake(
                lambda: 6 / 2.5,
                "That ignores the leverage. This row pulls the line towards itself, so its "
                "residual has a smaller standard error than the others.",
            ),
            Mistake(lambda: 6 / (2.5 * (1 - 0.64)), "You need the square root of 1 - h."),
            Mistake(lambda: 6 / (2.5 * np.sqrt(0.64)), "Take the root of 1 - h, not of h."),
        ],
        takeaway="The residual is under 3 RSEs, yet the row breaks the rule of 3.",
    ),
    Function(
        "outliers.leverages",
        "leverages",
        right=_leverages,
        inputs=_predictors,
        points=2,
        hints=[
            "They are the diagonal of the hat matrix, and should add up to p + 1.",
            "Put a column of ones beside the predictors before you form the hat matrix.",
        ],
        mistakes=[
            Mistake(
                _hat_diagonal,
                "These add up to p, not p + 1. Add a column of ones for the intercept.",
            ),
            Mistake(
                lambda x: _hat_diagonal(x - x.mean(axis=0)),
                "With centred columns, you must add 1/n to each leverage for the intercept.",
            ),
            Mistake(
                lambda x: 1 / len(x) + ((x - x.mean(axis=0)) ** 2 / x.var(axis=0)).sum(1) / len(x),
                "Adding up the one-predictor formula ignores the predictors' correlations, and so "
                "overlooks a row that is unusual only in combination.",
            ),
        ],
        takeaway="Leverage depends on the predictors alone, so you never needed the response.",
    ),
    Names(
        "outliers.rule_of_3",
        "outlier_rows",
        right=lambda: _beyond_3("studentized"),
        hints=[
            "`.get_influence()` on a statsmodels fit has the studentized residuals, as has "
            "`lc.influence`.",
            "You want `resid_studentized_external`. Keep the labels where its `abs` is above 3.",
        ],
        mistakes=[
            Mistake(
                lambda: _beyond_3("in_rses"),
                "One car is missing, as happens with the internal version or with residual / RSE. "
                "Use the external version, which takes the RSE of the fit without each car.",
            ),
            Mistake(
                lambda: _beyond_3("residual"),
                "Those residuals are in seconds. The rule counts standard errors.",
            ),
        ],
        takeaway="All five are slower than the model expects. None is below -3 here, but in "
        "general you need `abs` to catch both sides.",
    ),
    Plot(
        "outliers.influence_plot",
        "influence_ax",
        right=lambda: (_cars()["leverage"], _cars()["studentized"]),
        hints=[
            "statsmodels calls the leverages `hat_matrix_diag`.",
            "Start with `fig, influence_ax = plt.subplots()`, then call `influence_ax.scatter`.",
        ],
        mistakes=[
            Mistake(
                lambda: (_cars()["leverage"], _cars()["residual"]),
                "Those are raw residuals, whose standard errors differ with their leverage.",
            ),
            Mistake(
                lambda: (_cars()["leverage"], _cars()["internal"]),
                "Nearly. These use the RSE of all the rows, and we want the external version.",
            ),
            Mistake(
                lambda: (_cars()["leverage"], _cars()["studentized"].abs()),
                "Those are the residuals' sizes. Keep their signs, to show which side of the fit "
                "each car is on.",
            ),
            Mistake(
                lambda: (_cars()["studentized"], _cars()["leverage"]),
                "The axes are swapped. Leverage goes on the horizontal one.",
            ),
        ],
        takeaway="One car is far out on both axes.",
    ),
    Number(
        "outliers.refit",
        "slope_without",
        right=lambda: _slope_without([_cars()["cooks_distance"].idxmax()]),
        decimals=4,
        points=2,
        hints=[
            "Which measure says how far a row moves the fit?",
            "Find the row with the largest Cook's distance, and pass its label to `auto.drop`.",
        ],
        mistakes=[
            Mistake(
                lambda: _slope_without([_cars()["studentized"].idxmax()]),
                "That drops the worst outlier. Influence depends on leverage as well.",
            ),
            Mistake(lambda: _slope_without([]), "That is the slope with every car."),
            Mistake(
                lambda: _slope_without(_beyond_3("studentized")),
                "You left out every outlier. The question is about one car.",
            ),
            *misreadings(
                lambda: ols(MODEL, load("auto").drop(_cars()["cooks_distance"].idxmax())),
                "horsepower",
                other_terms=["Intercept", "weight"],
            ),
        ],
        takeaway="The most influential row need not be the worst outlier. Here it has the highest "
        "leverage, but that is not always so: go by Cook's distance.",
    ),
    Choice(
        "outliers.neighbours",
        "cluster",
        right="c",
        hints=[
            "Plot `tax` against `rad`, and find the five tracts.",
            "Compute their leverages in `medv ~ rad + tax`, and compare them with the average.",
        ],
        mistakes=[
            Mistake(
                "a",
                "Their nearest neighbours are each other. That distance cannot see a cluster that "
                "is far from everything else.",
            ),
            Mistake(
                "b",
                "Leverage looks at the combination. Do other tracts with so low a `rad` have so "
                "high a `tax`?",
            ),
            Mistake(
                "d",
                "Leave one out and four hold the fit in place, so each Cook's distance understates "
                "the group. Refit without all five.",
            ),
        ],
        takeaway="Rows in a cluster mask each other, so refit without the whole cluster.",
    ),
    Choice(
        "outliers.cap",
        "advice",
        right="d",
        hints=[
            "Print `medv` for the outliers.",
            "What does that value mean in this data set?",
        ],
        mistakes=[
            Mistake(
                "a",
                "The RSE always falls when the worst outliers are deleted. That is no evidence "
                "that they were entered wrongly.",
            ),
            Mistake(
                "b",
                "Chance would give one or two, on both sides of the line. Look at their `medv`.",
            ),
            Mistake(
                "c",
                "Print their `crim`: all but one are below 10, in a column that reaches 89. Then "
                "look at their `medv`.",
            ),
        ],
        takeaway="Outliers with something in common tell you how the data were made.",
    ),
    Choice(
        "outliers.verdict",
        "verdict",
        right="b",
        points=2,
        hints=[
            "Compare his `CHits` with his `Years` and `CAtBat` (career turns at bat). Are his "
            "hits per turn within the other players' range?",
            "Plot salary against career hits, and refit without him.",
        ],
        mistakes=[
            Mistake(
                "a",
                "His years, times at bat and runs all agree with so many hits. The row is genuine.",
            ),
            Mistake(
                "c",
                "The cut-off is a rule of thumb. He stands far apart from the rest: refit without "
                "him, and see how far the slope moves.",
            ),
            Mistake(
                "d",
                "Deleting an outlier usually raises R², whether or not the row is wrong. Reporting "
                "only that fit hides how much depends on one player.",
            ),
        ],
        takeaway="When a genuine row is influential, report the fit with it and without it.",
    ),
]
