"""Questions on polynomial terms, logarithms and overfitting."""

from functools import cache

import numpy as np
from numpy.polynomial import Polynomial

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number, Plot
from ..regression.ols import Fit, ols

DEGREES = np.arange(1, 7)


@cache
def _tracts() -> np.ndarray:
    return load("boston")[["lstat", "medv"]].to_numpy()


def _value_at_30(*powers: int) -> float:
    x, y = _tracts().T
    return 30.0 ** np.array(powers) @ np.linalg.lstsq(x[:, None] ** np.array(powers), y)[0]


def _errors(fitted_on: np.ndarray, scored_on: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    (x, y), (new_x, new_y) = fitted_on.T, scored_on.T
    mse = [np.mean((new_y - Polynomial.fit(x, y, degree)(new_x)) ** 2) for degree in DEGREES]
    return DEGREES, np.array(mse)


def _errors_of_raw_powers() -> tuple[np.ndarray, np.ndarray]:
    """As from `LinearRegression`, which centres, then drops directions a millionth the largest."""
    (x, y), (new_x, new_y) = _few().T, _rest().T
    mse = []
    for degree in DEGREES:
        powers, new_powers = x[:, None] ** DEGREES[:degree], new_x[:, None] ** DEGREES[:degree]
        centre = powers.mean(axis=0)
        slopes = np.linalg.lstsq(powers - centre, y - y.mean(), rcond=1e-6)[0]
        mse.append(np.mean((new_y - y.mean() - (new_powers - centre) @ slopes) ** 2))
    return DEGREES, np.array(mse)


def _few() -> np.ndarray:
    return _tracts()[::10]


def _rest() -> np.ndarray:
    return np.delete(_tracts(), np.s_[::10], axis=0)


def _arch(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    x = rng.uniform(0, 10, 30)
    return x, 20 - (x - rng.uniform(3, 7)) ** 2 + rng.normal(size=30)


def _vertex(b: np.ndarray) -> float:
    """Where a quadratic turns, given its coefficients with the highest power first."""
    return -b[1] / (2 * b[0])


@cache
def _elasticity() -> float:
    return ols("log(foodexp) ~ log(income)", load("engel")).params.iloc[1]


@cache
def _pay() -> Fit:
    return ols("log(Salary) ~ Hits", load("hitters").dropna())


def _log_salary() -> float:
    return _pay().predict({"Hits": 150}).item()


QUESTIONS = [
    Number(
        "polynomial.mend",
        "value_at_30",
        right=lambda: _value_at_30(0, 1, 2),
        decimals=1,
        hints=[
            "Count the coefficients of `flawed`. How many should a quadratic have?",
            "Arithmetic in a formula goes inside `I()`.",
        ],
        mistakes=[
            Mistake(
                lambda: _value_at_30(0, 1),
                "That is still the straight line. In a formula, `**` does not square a column.",
            ),
            Mistake(
                lambda: _value_at_30(0, 2),
                "You have a real square now, but have lost `lstat` itself. Keep the lower powers.",
            ),
        ],
        takeaway="The straight line was out by a factor of two.",
    ),
    Function(
        "polynomial.turning_point",
        "turning_point",
        right=lambda x, y: _vertex(np.polyfit(x, y, 2)),
        inputs=_arch,
        points=2,
        hints=[
            "The curve turns where its slope is zero. What is a quadratic's slope at x?",
            "Set b1 + 2 b2 x to zero, and solve for x. `np.polyfit(x, y, 2)` lists b2 first.",
        ],
        mistakes=[
            Mistake(
                lambda x, y: 2 * _vertex(np.polyfit(x, y, 2)),
                "That is twice too far. The slope of b2 x² is 2 b2 x, not b2 x.",
            ),
            Mistake(
                lambda x, y: -_vertex(np.polyfit(x, y, 2)),
                "The sign is backwards. Set the slope to zero and solve again.",
            ),
            Mistake(
                lambda x, y: _vertex(np.polyfit(x, y, 2)[::-1]),
                "Your coefficients are in reverse. `np.polyfit` puts the highest power first, and "
                "`lstsq` follows the order of your columns.",
            ),
            Mistake(
                lambda x, y: _vertex(Polynomial.fit(x, y, 2).coef[::-1]),
                "`Polynomial.fit` rescales x, and its `coef` belongs to the rescaled x. Use "
                "`.convert().coef`, or `np.polyfit`.",
            ),
        ],
        takeaway="Before you read anything into a turn, see how many rows lie beyond it.",
    ),
    Choice(
        "polynomial.lower_powers",
        "why_different",
        right="b",
        hints=[
            "Where is the slope of each fitted curve zero? Did the data have any say in that?",
            "Multiply out (100 - lstat)². Then add the lower power to both models and compare.",
        ],
        mistakes=[
            Mistake(
                "a",
                "Neither column holds anything that the other lacks: each can be computed from the "
                "other. Add the lower power to both models and compare again.",
            ),
            Mistake("c", "Numbers below 10,000 are too small to cause rounding trouble."),
            Mistake(
                "d",
                "Both have two coefficients for some five hundred rows, which leaves no room to "
                "overfit.",
            ),
        ],
        takeaway="With the lower power in, it does not matter where the predictor's zero is.",
    ),
    Plot(
        "polynomial.test_curve",
        "error_ax",
        right=lambda: _errors(_few(), _rest()),
        points=2,
        hints=[
            "Loop over the degrees, and collect in a list the mean of (observed − predicted)² "
            "for the tracts in `rest`.",
            "`Polynomial.fit(x, y, degree)` returns a function that you can call on new x.",
        ],
        mistakes=[
            Mistake(
                lambda: _errors(_few(), _few()),
                "That is the training error, which can only fall. Score on the other tracts.",
            ),
            Mistake(
                lambda: _errors(_rest(), _rest()),
                "You fitted the curves to the test tracts. Fit on `few` alone.",
            ),
            Mistake(
                lambda: (DEGREES, np.sqrt(_errors(_few(), _rest())[1])),
                "Those are the roots of the errors. The question asks for the MSE.",
            ),
            Mistake(
                _errors_of_raw_powers,
                "Your method is sound, but raw powers differ too much in size for "
                "`LinearRegression`, and the highest degrees came out wrong. Put a "
                "`StandardScaler` before the powers.",
            ),
            Mistake(
                lambda: (DEGREES - 1, _errors(_few(), _rest())[1]),
                "The errors are right, but drawn from 0. Pass the degrees as x.",
            ),
        ],
        takeaway="The square brings most of the gain.",
    ),
    Number(
        "polynomial.elasticity",
        "percent_more",
        right=lambda: 100 * (2 ** _elasticity() - 1),
        decimals=0,
        percent=True,
        hints=[
            "Doubling income adds log 2 to its logarithm. What does that add to log spending?",
            "Turn that difference of logs into a ratio, and the ratio into a percentage more.",
        ],
        mistakes=[
            Mistake(
                lambda: 100 * _elasticity(),
                "'b% for each 1%' holds only for small steps, and doubling is a large one.",
            ),
            Mistake(
                lambda: 100 * 2 ** _elasticity(),
                "That is the richer household's spending as a percentage of the other's. How much "
                "more is it?",
            ),
            Mistake(lambda: 2 ** _elasticity() - 1, "That is a fraction. Give it as a percentage."),
            Mistake(
                lambda: 100 * np.expm1(_elasticity()),
                "That is for a step of 1 in log income, which is more than a doubling.",
            ),
            Mistake(
                lambda: 100 * (1 - 0.5 ** _elasticity()),
                "That is how much less the poorer household spends. Take its spending as the base.",
            ),
            Mistake(
                lambda: 100 * np.log(2) * _elasticity(),
                "That is the difference in log spending. Turn it into a ratio with `exp` first.",
            ),
        ],
        takeaway="Food takes a smaller share of a larger income, which is known as Engel's law.",
    ),
    Number(
        "polynomial.smearing",
        "mean_salary",
        right=lambda: np.exp(_log_salary() + _pay().resid).mean(),
        relative=0.02,  # exp(RSE² / 2), the factor for normal errors, gives 1.7% more
        points=2,
        hints=[
            "The model predicts the mean of the log. A budget needs the mean of the salary.",
            'Apply `np.exp`, then multiply by the smearing factor from "Going deeper".',
        ],
        mistakes=[
            Mistake(
                lambda: np.exp(_log_salary()),
                "`exp` of a log-scale fit is not the mean. A budget built on it would fall short.",
            ),
            Mistake(_log_salary, "That is still on the log scale."),
        ],
        takeaway="The few very large salaries pull the mean well above the typical one.",
    ),
    Choice(
        "polynomial.choose",
        "choice",
        right="c",
        points=2,
        hints=[
            "`Polynomial.fit` covers three of the models, and a formula with `np.log` the fourth.",
            "One model predicts a log. Apply `np.exp` before you compute its MSE.",
        ],
        mistakes=[
            Mistake("a", "It does fairly well, but another has a smaller MSE. Test all four."),
            Mistake(
                "b",
                "A parabola has to turn somewhere. Plot its predictions for the richest.",
            ),
            Mistake(
                "d",
                "Training error always favours the higher degree. Look at its predictions beyond "
                "the incomes that it has seen.",
            ),
        ],
        takeaway="A closer fit to the training rows can predict far worse beyond them.",
    ),
]
