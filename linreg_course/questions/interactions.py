"""Questions on interactions."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.special import stdtrit

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number, Plot, misreadings
from ..regression.ols import Fit, ols

CROSSED, PRODUCT = "Hits * Years", "Hits:Years"
HITS = np.array([50, 100, 150, 200])


@cache
def _salary(terms: str = CROSSED, years_from: int = 0) -> Fit:
    players = load("hitters").dropna()
    return ols(f"Salary ~ {terms}", players.assign(Years=players["Years"] - years_from))


def _interval(se: float) -> np.ndarray:
    """The hits slope at ten years, give or take t times this standard error."""
    fit = _salary(years_from=10)
    return fit.params["Hits"] + np.array([-1, 1]) * stdtrit(fit.df_resid, 0.975) * se


def _slopes_by_hits(main: str) -> tuple[np.ndarray, np.ndarray]:
    b = _salary().params
    return HITS, b[main] + b[PRODUCT] * HITS


@cache
def _mass(terms: str) -> Fit:
    birds = load("penguins").dropna().rename(columns={"flipper_length_mm": "flipper"})
    return ols(f"body_mass_g ~ {terms}", birds.assign(male=1 * (birds["sex"] == "male")))


def _twisted(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    x, z = rng.uniform(1, 10, (2, 30))
    return x, z, 4 + 2 * x - 3 * z + 0.5 * x * z + rng.normal(size=30), rng.uniform(2, 9)


def _reading(read: Callable[[np.ndarray, float], float]) -> Callable[..., float]:
    """A function that fits 1, x, z and xz, and reads the coefficients in this way."""

    def slope_at(x: np.ndarray, z: np.ndarray, y: np.ndarray, z0: float) -> float:
        return read(np.linalg.lstsq(np.column_stack([x**0, x, z, x * z]), y)[0], z0)

    return slope_at


QUESTIONS = [
    Number(
        "interactions.product",
        "product_coefficient",
        right=lambda: _salary().params[PRODUCT],
        decimals=3,
        hints=[
            "The model has an intercept and three more terms.",
            "In a formula, `a * b` gives both main effects and the product, which is named `a:b`.",
        ],
        mistakes=[
            Mistake(
                lambda: _salary(PRODUCT).params[PRODUCT],
                "`:` gives the product alone. Keep the main effects.",
            ),
            Mistake(
                lambda: _salary(f"Hits + {PRODUCT}").params[PRODUCT],
                "The main effect of `Years` is missing. Keep both, whatever their p-values.",
            ),
            Mistake(
                lambda: _salary().params["Hits"],
                "That is the main effect of hits. The product's name has a colon in it.",
            ),
            *misreadings(_salary, PRODUCT, other_terms=["Intercept", "Years"]),
        ],
        takeaway="The longer a player's career, the more salary goes with each hit.",
    ),
    Choice(
        "interactions.main_effect",
        "reading",
        right="c",
        hints=[
            "Write down the slope of `Hits` as a function of `Years`.",
            "For which players does that slope equal the coefficient of `Hits`? Are there any?",
        ],
        mistakes=[
            Mistake(
                "a",
                "That row is no average over the players. Work out the slope of hits for a player "
                "with seven years behind him.",
            ),
            Mistake(
                "b",
                "Dropping it would force the slope to be exactly zero at one arbitrary point, and "
                "make the fit depend on where the years are counted from.",
            ),
            Mistake(
                "d",
                "Try it. Centring changes what the main effects mean, but it gives the same "
                "fitted values, and the same test of the product.",
            ),
        ],
        takeaway="A main effect is the slope where the other predictor is zero.",
    ),
    Function(
        "interactions.slope_at",
        "slope_at",
        right=_reading(lambda b, z0: b[1] + b[3] * z0),
        inputs=_twisted,
        points=2,
        hints=[
            "Stack four columns, the first all ones, and call `np.linalg.lstsq`.",
            "Collect the terms of the model that contain x. What multiplies x when z is `z0`?",
        ],
        mistakes=[
            Mistake(
                _reading(lambda b, z0: b[1]),
                "That is the main effect, which is the slope only where z is zero.",
            ),
            Mistake(
                _reading(lambda b, z0: b[3] * z0),
                "That is how much the slope has changed since z = 0. What was it there?",
            ),
            Mistake(
                _reading(lambda b, z0: b[2] + b[3] * z0),
                "You started from the coefficient of z. The question asks for the slope of x.",
            ),
        ],
        takeaway="The slope of x is itself a straight line in z.",
    ),
    Plot(
        "interactions.slope_plot",
        "slope_ax",
        right=lambda: _slopes_by_hits("Years"),
        hints=[
            "The same product serves both predictors. This time `Hits` is the one held fixed.",
            "Start from the coefficient of `Years`, and add the product's coefficient times hits.",
        ],
        mistakes=[
            Mistake(
                lambda: _slopes_by_hits("Hits"),
                "You started from the main effect of hits. Whose slope is wanted?",
            ),
            Mistake(
                lambda: (HITS, _salary().params[PRODUCT] * HITS),
                "Your slopes leave out the main effect, which is their value at zero hits.",
            ),
        ],
        takeaway="A further year goes with much more pay among players with many hits.",
    ),
    Number(
        "interactions.interval",
        "veteran_interval",
        right=lambda: _interval(_salary(years_from=10).bse["Hits"]),
        decimals=1,
        within=0.03,  # so that 2 SE passes as well as t SE
        points=2,
        hints=[
            "The slope is the coefficient of `Hits`, plus 10 times that of the product.",
            "Write that sum as a null hypothesis for `t_test`, and call `conf_int` on the result. "
            "Spell the product as in `params`: `Hits:Years` and `Years:Hits` are different names.",
        ],
        mistakes=[
            Mistake(
                lambda: _salary().conf_int().loc["Hits"].to_numpy(),
                "That is the interval for the slope at zero years.",
            ),
            Mistake(
                lambda: _interval(np.hypot(_salary().bse["Hits"], 10 * _salary().bse[PRODUCT])),
                "The centre is right, but the estimates are correlated. `t_test` allows for that.",
            ),
            Mistake(
                lambda: _interval(_salary().bse["Hits"]),
                "The centre is right, but that standard error belongs to the slope at zero years.",
            ),
            Mistake(
                lambda: _interval(_salary().bse["Hits"] + 10 * _salary().bse[PRODUCT]),
                "The centre is right, but neither standard errors nor the ends of intervals can be "
                "added. `t_test` combines the two estimates correctly.",
            ),
            Mistake(
                lambda: _interval(-_salary(years_from=10).bse["Hits"]),
                "Give the lower end first.",
            ),
        ],
        takeaway="This slope is far from zero, though the main effect was not significant.",
    ),
    Number(
        "interactions.mend",
        "slopes_p",
        right=lambda: _mass("flipper * male").pvalues["flipper:male"],
        decimals=2,
        points=2,
        labels=["pvalue|p"],
        hints=[
            "Write out the flawed model's line for each sex. What are the two forced to share?",
            "Give the males an intercept of their own, and read the product's p-value again.",
        ],
        mistakes=[
            Mistake(
                lambda: _mass("flipper + flipper:male").pvalues["flipper:male"],
                "Your model still has no way to make males heavier except by a steeper slope. "
                "Keep both main effects, and read the row of the product.",
            ),
            Mistake(
                lambda: _mass("flipper * male").pvalues["male"],
                "The model is right, but that row compares the sexes at a flipper of 0 mm.",
            ),
            *misreadings(
                lambda: _mass("flipper * male"), "flipper:male", "pvalues", other_terms=[]
            ),
        ],
        takeaway="The product was significant only because a main effect was missing.",
    ),
    Choice(
        "interactions.size",
        "divisions",
        right="a",
        hints=[
            "Find each division's slope, in thousand dollars per hit.",
            "Compare both ends of the product's interval with the slope in the East.",
        ],
        mistakes=[
            Mistake(
                "b",
                "R² is mostly about how much players differ for other reasons. Compare the two "
                "slopes themselves.",
            ),
            Mistake(
                "c",
                "A p-value just under the level means an interval that only just excludes zero. "
                "How wide is it?",
            ),
            Mistake(
                "d",
                "The row of `west` compares players with no hits. It says nothing about slopes.",
            ),
        ],
        takeaway="Judge an interaction by its size and its interval, and not by R².",
    ),
    Choice(
        "interactions.curve",
        "verdict",
        right="d",
        points=2,
        hints=[
            "Plot `medv` against `lstat`, and find the correlation of `lstat` with `age`.",
            "Add a column that holds `lstat` times itself, refit, and look at the product again.",
        ],
        mistakes=[
            Mistake(
                "a",
                "The test assumes that the rest of the model is right. Is `medv` a straight line "
                "in `lstat`? A curve can pass for an interaction.",
            ),
            Mistake(
                "b",
                "That row is the slope of age where `lstat` is zero. It is no test of the product.",
            ),
            Mistake(
                "c",
                "Standardising changes the product's units and leaves its test just as it was.",
            ),
        ],
        takeaway="The positive product was standing in for a curve. The negative one has the "
        "better claim, but she should say that its sign depends on allowing for the curve.",
    ),
]
