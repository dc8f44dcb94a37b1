"""Questions on encodings, scaling and missing values."""

from functools import cache

import numpy as np
import pandas as pd

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Names, Number, Plot, misreadings
from ..regression.ols import ols


@cache
def _mass() -> pd.Series:
    return load("penguins").dropna().set_index("species")["body_mass_g"]


def _gentoo_from(baseline: float) -> float:
    return _mass()["Gentoo"].mean() - baseline


def _species_means() -> pd.Series:
    return _mass().groupby("species").mean()


def _shelf_r2(order: list[str]) -> float:
    shops = load("carseats")
    return shops["Sales"].corr(shops["ShelveLoc"].map(order.index)) ** 2


def _old_and_new(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Two columns in different units, with new rows that reach beyond the training ones."""
    train, new = rng.uniform(2, 8, (12, 2)), rng.uniform(3, 7, (5, 2))
    new[0] += 6
    return train * [1, 100], new * [1, 100]


def _min_max(learnt_from: np.ndarray, rows: np.ndarray, axis: int | None = 0) -> np.ndarray:
    return (rows - learnt_from.min(axis)) / np.ptp(learnt_from, axis)


def _branch_r2(coded_from: slice, scored_on: slice) -> float:
    """R² of a line on the branch's mean balance, fitted to the training rows."""
    credit = load("credit")
    branch, balance = credit["ID"] % 150, credit["Balance"]
    means = balance[coded_from].groupby(branch[coded_from]).mean()
    code = branch.map(means)
    fitted = np.polyval(np.polyfit(code[TRAIN], balance[TRAIN], 1), code)
    return 1 - np.mean((balance - fitted)[scored_on] ** 2) / balance[scored_on].var(ddof=0)


def _hits_slope(filler: float) -> float:
    players = load("hitters").fillna({"Salary": filler}).dropna()
    return np.polyfit(players["Hits"], players["Salary"], 1)[0]


def _value_by_access(summary: str = "mean") -> tuple[np.ndarray, np.ndarray]:
    values = load("boston").groupby("rad")["medv"].agg(summary)
    return values.index.to_numpy(), values.to_numpy()


TRAIN, TEST, ALL = slice(300), slice(300, None), slice(None)

QUESTIONS = [
    Number(
        "encodings.effect",
        "gentoo_effect",
        right=lambda: _gentoo_from(_species_means().mean()),
        decimals=0,
        hints=[
            "`C(species, Sum)` prints no row for the last level, but that level has a departure.",
            "The three departures add up to zero.",
        ],
        mistakes=[
            Mistake(
                lambda: _gentoo_from(_mass().mean()),
                "That is measured from the mean of all birds. Effect coding counts each species "
                "once, however many birds it has.",
            ),
            Mistake(
                lambda: _gentoo_from(_mass()["Adelie"].mean()),
                "That is measured from the Adelies, as with ordinary indicators.",
            ),
            Mistake(
                lambda: -_gentoo_from(_species_means().mean()),
                "That is the sum of the other two departures. What must all three add up to?",
            ),
        ],
        takeaway="The last level's departure is minus the sum of the others.",
    ),
    Names(
        "encodings.same_span",
        "same_fit",
        right=lambda: ["a", "c", "e"],
        hints=[
            "Which of these models are free to give each of the three species any mean at all?",
            "Count each model's coefficients. If in doubt, fit it and compare the fitted values.",
        ],
        mistakes=[
            Mistake(
                lambda: ["a", "b", "c", "d", "e"],
                "Integer codes, scaled or not, force three means onto one line.",
            ),
            Mistake(
                lambda: ["a", "b", "c", "e"],
                "One of these has two coefficients with which to fit three means.",
            ),
            Mistake(
                lambda: ["a", "c", "d", "e"],
                "Scaling a column does not change its span, so it cannot mend integer codes.",
            ),
            Mistake(
                lambda: ["a", "c"],
                "Those are right, and there is another. How many different means can a parabola "
                "pass through?",
            ),
            Mistake(
                lambda: ["a", "e"],
                "Those are right, and there is another. What do all three indicators add up to?",
            ),
            Mistake(
                lambda: ["a"],
                "That is one. Any columns that can fit three separate means have the same span.",
            ),
        ],
        takeaway="Columns with the same span give the same fit, with different coefficients.",
    ),
    Number(
        "encodings.ordinal",
        "ordinal_r2",
        right=lambda: _shelf_r2(["Bad", "Medium", "Good"]),
        decimals=3,
        hints=[
            "Look at the order of the levels that the encoder printed.",
            "Pass `categories=[[...]]` in the natural order, or use `.map` with a dictionary.",
        ],
        mistakes=[
            Mistake(
                lambda: _shelf_r2(["Bad", "Good", "Medium"]),
                "The codes are still alphabetical, which puts a good shelf below a medium one.",
            ),
            Mistake(
                lambda: ols("Sales ~ ShelveLoc", load("carseats")).rsquared,
                "That is the R² of indicators, which have a larger span than one column of "
                "integer codes. The question asks for the one column.",
            ),
        ],
        takeaway="In the right order, one column does nearly as well as two indicators.",
    ),
    Function(
        "encodings.min_max",
        "min_max",
        right=_min_max,
        inputs=_old_and_new,
        points=2,
        hints=[
            "Which rows should the minimum and the maximum come from?",
            "Subtract `train.min(axis=0)` from `new`, and divide by the range of `train`.",
        ],
        mistakes=[
            Mistake(
                lambda train, new: _min_max(new, new),
                "You scaled the new rows by their own range, so a value would mean one thing in "
                "training and another in use.",
            ),
            Mistake(
                lambda train, new: _min_max(np.vstack([train, new]), new),
                "Your range includes the new rows. Learn it from the training rows alone.",
            ),
            Mistake(
                lambda train, new: _min_max(train, new, axis=None),
                "You used one range for the whole table. Each column needs its own.",
            ),
            Mistake(
                lambda train, new: _min_max(train, new).clip(0, 1),
                "Do not clip. A new value beyond the training range belongs outside 0 to 1.",
            ),
            Mistake(
                lambda train, new: (new - train.min(0)) / train.max(0),
                "You divided by the maximum. Divide by the range, from minimum to maximum.",
            ),
        ],
        takeaway="New rows can land outside 0 to 1, and that is as it should be.",
    ),
    Number(
        "encodings.missing",
        "hits_slope",
        right=lambda: _hits_slope(np.nan),
        decimals=2,
        hints=[
            "What do the filled rows say about the relation between hits and salary?",
            "A player without a salary has nothing to teach this model. Leave him out.",
        ],
        mistakes=[
            Mistake(
                lambda: _hits_slope(load("hitters")["Salary"].mean()),
                "The invented salaries are still there. Being all equal, they flatten the slope.",
            ),
            Mistake(
                lambda: _hits_slope(load("hitters")["Salary"].median()),
                "The median is another invented salary. Use only the recorded ones.",
            ),
            Mistake(lambda: _hits_slope(0), "Missing does not mean zero. These players were paid."),
            *misreadings(lambda: ols("Salary ~ Hits", load("hitters").dropna()), "Hits"),
        ],
        takeaway="Filling in the response had flattened the slope.",
    ),
    Number(
        "encodings.leak",
        "honest_r2",
        right=lambda: _branch_r2(TRAIN, TEST),
        decimals=2,
        points=2,
        hints=[
            "Whose balances went into the codes of the test rows?",
            "Take the branch means from `train`, and `.map` them onto both `train` and `test`.",
        ],
        mistakes=[
            Mistake(
                lambda: _branch_r2(ALL, TEST),
                "The test rows' own balances are still inside their codes.",
            ),
            Mistake(
                lambda: _branch_r2(TRAIN, TRAIN),
                "That is the training R², where each row's balance is part of its own code.",
            ),
            Mistake(
                lambda: -_branch_r2(TRAIN, TEST),
                "Keep the sign that `r2_score` gives. On new rows, R² can be negative.",
            ),
            Mistake(
                lambda: 1,
                "A perfect score is the mark of a leak. Code the test rows with the training rows' "
                "means, and not with their own.",
            ),
        ],
        takeaway="The model relies on a code that is pure noise, so it loses to the mean.",
    ),
    Plot(
        "encodings.level_means",
        "access_ax",
        right=_value_by_access,
        hints=[
            'Start from `boston.groupby("rad")["medv"]`.',
            "The result's index holds the values of `rad`. Pass it to `access_ax.scatter` as x.",
        ],
        mistakes=[
            Mistake(
                lambda: (np.arange(len(_value_by_access()[0])), _value_by_access()[1]),
                "The means are right, but evenly spaced. Put each at its own value of `rad`, "
                "since those are the numbers that a line would be fitted to.",
            ),
            Mistake(lambda: _value_by_access("median"), "Those are medians. Plot the means."),
        ],
        takeaway="Eight levels zigzag, and the ninth is far away.",
    ),
    Choice(
        "encodings.verdict",
        "verdict",
        right="d",
        points=2,
        hints=[
            "Fit `medv ~ rad` again without the tracts whose `rad` is 24.",
            "`medv ~ rad` is nested in `medv ~ C(rad)`, so a partial F test can compare them.",
        ],
        mistakes=[
            Mistake(
                "a",
                "A small p-value says that the line is not flat, and not that a line is right. "
                "What is the slope among levels 1 to 8?",
            ),
            Mistake(
                "b",
                "Integer codes for three or more levels have a smaller span than indicators. "
                "Compare the two values of R².",
            ),
            Mistake(
                "c",
                "Scaling changes the slope's units and no prediction. The gap from 8 to 24 stays "
                "sixteen times that from 1 to 2.",
            ),
        ],
        takeaway="The negative slope came from one level, 24, and not from a steady trend.",
    ),
]
