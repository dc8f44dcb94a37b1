"""Questions on simple regression."""

from functools import cache

import numpy as np
import pandas as pd

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number, Plot, misreadings
from ..regression.ols import ols


@cache
def _flipper() -> np.ndarray:
    return load("penguins").dropna()["flipper_length_mm"].to_numpy()


@cache
def _mass() -> np.ndarray:
    return load("penguins").dropna()["body_mass_g"].to_numpy()


def _line(x: np.ndarray, y: np.ndarray) -> np.poly1d:
    """The least squares line, as a function. Item 0 is its intercept and item 1 its slope."""
    return np.poly1d(np.polyfit(x, y, 1))


def _slope_through_origin(x: np.ndarray, y: np.ndarray) -> float:
    return x @ y / (x @ x)


def _rss(x: np.ndarray, y: np.ndarray) -> float:
    return np.sum((y - _line(x, y)(x)) ** 2)


def _rse_with_coefficients_swapped(x: np.ndarray, y: np.ndarray) -> float:
    slope, intercept = np.polyfit(x, y, 1)
    return np.sqrt(np.sum((y - (slope + intercept * x)) ** 2) / (len(x) - 2))


def _first_fitted() -> float:
    return _line(_flipper(), _mass())(_flipper()[0])


def _first_fitted_after_rounding() -> float:
    slope, intercept = _line(_flipper(), _mass()).coefficients.round(2)
    return intercept + slope * _flipper()[0]


def _flipper_by_inverting() -> float:
    intercept, slope = _line(_flipper(), _mass()).coefficients[::-1]
    return (6000 - intercept) / slope


def _scatter(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    x = rng.uniform(0, 10, rng.integers(6, 20))
    return x, 3 + 2 * x + rng.normal(0, 2, len(x))


@cache
def _cars(fitted_on: str = "year > 0") -> pd.DataFrame:
    """Every car, with its prediction and residual from a line fitted on some of them."""
    auto = load("auto")
    seen = auto.query(fitted_on)
    fitted = _line(seen["weight"], seen["mpg"])(auto["weight"])
    return auto.assign(fitted=fitted, residual=auto["mpg"] - fitted)


def _r2(fitted_on: str, tested_on: str, truth: str = "mpg") -> float:
    cars = _cars(fitted_on).query(tested_on)
    return 1 - np.mean(cars["residual"] ** 2) / cars[truth].var(ddof=0)


EARLY, LATE = "year < 80", "year >= 80"

QUESTIONS = [
    Number(
        "simple.slope",
        "slope",
        right=lambda: _line(_flipper(), _mass())[1],
        decimals=2,
        hints=[
            "In `smf.ols`, the variable that you want to predict goes on the left of the `~`.",
            "The formula is `body_mass_g ~ flipper_length_mm`, and the slope is in `.params`.",
        ],
        mistakes=[
            Mistake(
                lambda: _line(_mass(), _flipper())[1],
                "This is the slope of flipper length on mass. Which of the two are you predicting?",
            ),
            Mistake(
                lambda: _slope_through_origin(_flipper(), _mass()),
                "Your line is forced through (0, 0). `sm.OLS` adds no intercept by itself.",
            ),
            Mistake(
                lambda: np.cov(_flipper(), _mass())[0, 1] / np.var(_flipper()),
                "Nearly: `np.cov` divides by n - 1 and `np.var` by n. Give both the same `ddof`.",
            ),
            *misreadings(
                lambda: ols("body_mass_g ~ flipper_length_mm", load("penguins").dropna()),
                "flipper_length_mm",
            ),
        ],
        takeaway="Its units are grams per millimetre.",
    ),
    Choice(
        "simple.meaning",
        "meaning",
        right="b",
        hints=[
            "A slope is in units of the response for each unit of the predictor.",
            "Each bird was measured once. What can such data compare?",
        ],
        mistakes=[
            Mistake("a", "No bird was watched growing. The line compares different birds."),
            Mistake("c", "That would be true only if the intercept were zero. Look at yours."),
            Mistake(
                "d", "The line describes averages. Single birds stray from it by hundreds of grams."
            ),
        ],
        takeaway="A slope compares different rows, and holds on average.",
    ),
    Number(
        "simple.residual",
        "first_residual",
        right=lambda: _mass()[0] - _first_fitted(),
        decimals=0,
        hints=[
            "First find the mass that the line predicts for a flipper of 181 mm.",
            "A bird that is heavier than the line predicts has a positive residual.",
        ],
        mistakes=[
            Mistake(
                lambda: _first_fitted() - _mass()[0],
                "The sign is backwards. A residual is observed minus fitted.",
            ),
            Mistake(_first_fitted, "That is the fitted value. How far is the bird from it?"),
            Mistake(
                lambda: _mass()[0] - _first_fitted_after_rounding(),
                "The method is right, but a flipper of 181 mm magnifies the rounding in your "
                "slope. Use the unrounded coefficients.",
            ),
        ],
        takeaway="This bird is heavy for its flippers.",
    ),
    Function(
        "simple.rse",
        "rse",
        right=lambda x, y: np.sqrt(_rss(x, y) / (len(x) - 2)),
        inputs=_scatter,
        points=2,
        hints=[
            "There are three steps: the line, its residuals, and their typical size.",
            "Divide the RSS by its degrees of freedom, then return to the units of y.",
        ],
        mistakes=[
            Mistake(
                lambda x, y: np.sqrt(_rss(x, y) / len(x)),
                "That is the root of the MSE. Fitting the line used up some degrees of freedom.",
            ),
            Mistake(
                lambda x, y: np.sqrt(_rss(x, y) / (len(x) - 1)),
                "n - 1 is right for a mean, which is one estimate. How many does a line have?",
            ),
            Mistake(
                lambda x, y: _rss(x, y) / (len(x) - 2),
                "This is in squared units of y. One step is left.",
            ),
            Mistake(
                _rse_with_coefficients_swapped,
                "The intercept and the slope are swapped. `np.polyfit` returns the slope first.",
            ),
        ],
        takeaway="The RSE is the size of a typical residual, in the response's own units.",
    ),
    Number(
        "simple.mend",
        "flipper_at_6000",
        right=lambda: _line(_mass(), _flipper())(6000),
        decimals=1,
        points=2,
        hints=[
            "Print `flawed.params`. Is everything there? And which variable is being predicted?",
            "Fit a new line, with an intercept and with flipper length as the response.",
        ],
        mistakes=[
            Mistake(
                _flipper_by_inverting,
                "The intercept is back, but you used the line that predicts mass, in reverse. "
                "Swapping x and y gives another line.",
            ),
            Mistake(
                lambda: 6000 * _slope_through_origin(_mass(), _flipper()),
                "The response is right now, but the line still has no intercept.",
            ),
            Mistake(
                lambda: 6000 / _slope_through_origin(_flipper(), _mass()),
                "That is the flawed prediction itself, longer than any flipper in the data.",
            ),
        ],
        takeaway="To predict the other variable, fit the other line.",
    ),
    Plot(
        "simple.residual_plot",
        "residual_ax",
        right=lambda: (_cars()["fitted"], _cars()["residual"]),
        hints=[
            "A statsmodels fit holds both: `.fittedvalues` and `.resid`.",
            "Start with `fig, residual_ax = plt.subplots()`, then call `residual_ax.scatter`.",
        ],
        mistakes=[
            Mistake(
                lambda: (_cars()["mpg"], _cars()["residual"]),
                "Those are the observed values on the x axis. Use the fitted ones.",
            ),
            Mistake(
                lambda: (_cars()["weight"], _cars()["residual"]),
                "Weight on the x axis shows the same pattern, but we want the fitted values.",
            ),
            Mistake(
                lambda: (_cars()["fitted"], -_cars()["residual"]),
                "The plot is upside down. A residual is observed minus fitted.",
            ),
        ],
        takeaway="The band bends: the line is too low at both ends and too high in the middle.",
    ),
    Number(
        "simple.test_r2",
        "late_r2",
        right=lambda: _r2(EARLY, LATE),
        decimals=2,
        points=2,
        hints=[
            'Split with `auto.query("year < 80")` and its opposite, and fit the early cars only.',
            "`r2_score` takes the observed values first and the predictions second.",
        ],
        mistakes=[
            Mistake(
                lambda: _r2(EARLY, EARLY),
                "That is R² on the training cars. Measure on the cars that the line has not seen.",
            ),
            Mistake(
                lambda: _r2("year > 0", LATE),
                "Your line was fitted to every car, so it has seen the future. Fit a new one.",
            ),
            Mistake(
                lambda: _r2(LATE, LATE),
                "That is the late cars' own line, or a squared correlation, which comes to the "
                "same. Score the early line's predictions as they stand.",
            ),
            Mistake(
                lambda: _r2(EARLY, LATE, truth="fitted"),
                "The arguments of `r2_score` are swapped. The observed values come first.",
            ),
            Mistake(
                lambda: -_r2(EARLY, LATE),
                "Keep the sign that `r2_score` gave you. On new rows, R² need not lie between 0 "
                "and 1.",
            ),
        ],
        takeaway="Yes, it is negative. On new rows, R² can be.",
    ),
    Choice(
        "simple.verdict",
        "verdict",
        right="d",
        hints=[
            "Plot the late cars with the early line drawn through them.",
            "Find the late cars' mean residual from the early line, and fit their own line.",
        ],
        mistakes=[
            Mistake(
                "a",
                "Only training R² with an intercept must lie between 0 and 1. On new rows a line "
                "can do worse than their own mean.",
            ),
            Mistake("b", "Fit the late cars alone: heavier ones still use clearly more fuel."),
            Mistake(
                "c",
                "A line has only two coefficients, too few to follow the quirks of 307 cars. Look "
                "at the signs of the late cars' residuals.",
            ),
        ],
        takeaway="A line may fail on rows unlike those that it was fitted on.",
    ),
]
