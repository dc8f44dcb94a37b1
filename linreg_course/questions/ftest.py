"""Questions on F statistics."""

from functools import cache

import numpy as np
import pandas as pd

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number, Plot
from ..regression.ols import Fit, ols
from ..regression.significance import f_test

CAR_PREDICTORS = ["weight", "year", "cylinders", "displacement", "horsepower", "acceleration"]
COUNTS = np.arange(1, len(CAR_PREDICTORS) + 1)
FLIPPER = "body_mass_g ~ flipper_length_mm"
WITH_BILL = f"{FLIPPER} + bill_length_mm + bill_depth_mm"


def _f_from_r2(r2: float | np.ndarray, p: int | np.ndarray, df: int | np.ndarray) -> np.ndarray:
    return np.asarray((r2 / p) / ((1 - r2) / df))


def _nested_designs(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    n, kept, added = rng.integers(20, 40), rng.integers(2, 4), rng.integers(2, 5)
    x = np.column_stack([np.ones(n), rng.normal(size=(n, kept + added - 1))])
    return x[:, :kept], x, x.sum(axis=1) + rng.normal(0, 2, n)


def _rss(x: np.ndarray, y: np.ndarray) -> float:
    return np.linalg.lstsq(x, y)[1].item()


def _variance(x: np.ndarray, y: np.ndarray, extra_df: int = 0) -> float:
    return _rss(x, y) / (len(x) - x.shape[1] + extra_df)


def _fall(small: np.ndarray, large: np.ndarray, y: np.ndarray) -> float:
    return _rss(small, y) - _rss(large, y)


def _fall_each(small: np.ndarray, large: np.ndarray, y: np.ndarray) -> float:
    return _fall(small, large, y) / (large.shape[1] - small.shape[1])


@cache
def _growing_r2() -> np.ndarray:
    auto = load("auto")
    return np.array([ols("mpg ~ " + "+".join(CAR_PREDICTORS[:p]), auto).rsquared for p in COUNTS])


def _growing_f(p: int | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return COUNTS, _f_from_r2(_growing_r2(), p, len(load("auto")) - p - 1)


def _birds_with_bills() -> pd.DataFrame:
    return load("penguins").dropna().query("year > 2007")


@cache
def _with_bills() -> Fit:
    return ols(WITH_BILL, _birds_with_bills())


def _f_across_rows(q: int | None = None) -> float:
    """From the mismatched RSS, with q mended by hand or left to count the lost rows too."""
    small, large = ols(FLIPPER, load("penguins").dropna()), _with_bills()
    return (small.ssr - large.ssr) / (q or small.df_resid - large.df_resid) / large.rse**2


def _bill_f(birds: pd.DataFrame) -> float:
    return f_test(ols(FLIPPER, birds), ols(WITH_BILL, birds)).statistic


QUESTIONS = [
    Number(
        "ftest.from_a_report",
        "reported_f",
        right=lambda: _f_from_r2(0.3, 4, 50 - 4 - 1),
        decimals=2,
        hints=[
            "Suppose that TSS is 100. What must RSS be, to give this R²?",
            "p is the number of slopes in the model that was fitted.",
        ],
        mistakes=[
            Mistake(
                lambda: _f_from_r2(0.3, 9, 50 - 9 - 1),
                "Nine were measured, but p counts the predictors in the model that was fitted.",
            ),
            Mistake(
                lambda: _f_from_r2(0.3, 5, 50 - 5 - 1),
                "The intercept is not among the p slopes. It is the 1 in n - p - 1.",
            ),
            Mistake(
                lambda: _f_from_r2(0.3, 5, 50 - 5),
                "The denominator is right. In the numerator, count only the slopes.",
            ),
            Mistake(
                lambda: _f_from_r2(0.3, 4, 50 - 4),
                "The numerator is right. In the denominator, the intercept also costs a degree of "
                "freedom.",
            ),
        ],
        takeaway="R², n and p are all that F needs.",
    ),
    Choice(
        "ftest.above_one",
        "big_study",
        right="d",
        hints=[
            "What are the two degrees of freedom of this F?",
            "`stats.f.sf` gives its p-value, and `stats.f.ppf` its cut-off.",
        ],
        mistakes=[
            Mistake(
                "a",
                "F above 1 is not enough at any n. More rows steady only the denominator.",
            ),
            Mistake(
                "b",
                "The rule of about 2 belongs to t. Find the cut-off of F with `stats.f.ppf`.",
            ),
            Mistake("c", "Failing to reject a null does not prove it. The slopes may be small."),
        ],
        takeaway="With three predictors, noise alone often gives an F of this size.",
    ),
    Number(
        "ftest.many_tests",
        "strict_level",
        right=lambda: 1 - 0.95 ** (1 / 30),
        also_right=[lambda: 0.0016],  # rounded down, to stay under 5%
        decimals=4,
        hints=[
            "Which correction did the lesson apply to its forty lottery numbers?",
            "Share the 5% equally among the tests, and write the result as a probability.",
        ],
        mistakes=[
            Mistake(
                lambda: 1 - 0.95**30,
                "That is the chance of a false positive when each test uses 5%. Work backwards.",
            ),
            Mistake(
                lambda: 0.95 ** (1 / 30),
                "That is each test's chance of avoiding a false positive. The level is the rest.",
            ),
            Mistake(
                lambda: 100 * (1 - 0.95 ** (1 / 30)),
                "That is a percentage. The question asks for a probability.",
            ),
            Mistake(
                lambda: 0.05,
                "At that level, thirty tests will probably give at least one false positive.",
            ),
        ],
        takeaway="With thirty tests, each needs a level about a thirtieth as large.",
    ),
    Function(
        "ftest.partial",
        "partial_f",
        right=lambda small, large, y: _fall_each(small, large, y) / _variance(large, y),
        inputs=_nested_designs,
        points=2,
        labels=["statistic|fvalue|f"],
        hints=[
            "A matrix times its coefficients, `X @ b`, gives the fitted values. Find each RSS.",
            "The shapes of the two matrices give you n, q and p + 1.",
        ],
        mistakes=[
            Mistake(
                lambda small, large, y: _fall(small, large, y) / _variance(large, y),
                "The numerator should be the fall in RSS per added predictor.",
            ),
            Mistake(
                lambda small, large, y: _fall_each(small, large, y) / _variance(small, y),
                "Estimate σ² from the larger model. The smaller may leave out real predictors.",
            ),
            Mistake(
                lambda small, large, y: _fall_each(small, large, y) / _variance(large, y, -1),
                "The intercept is counted twice. The larger matrix already has p + 1 columns.",
            ),
            Mistake(
                lambda small, large, y: (
                    _fall(small, large, y) / (large.shape[1] - 1) / _variance(large, y)
                ),
                "You divided by all p predictors. Only the q added ones made this fall.",
            ),
        ],
        takeaway="F is the fall in RSS per added predictor, divided by the estimate of σ².",
    ),
    Plot(
        "ftest.dilution",
        "f_ax",
        right=lambda: _growing_f(COUNTS),
        hints=[
            'Loop over p, and build each formula with `" + ".join(car_predictors[:p])`.',
            "A fit's overall F is `.fvalue`.",
        ],
        mistakes=[
            Mistake(
                lambda: _growing_f(len(CAR_PREDICTORS)),
                "Every point uses p = 6. Count p from each model as it was fitted.",
            ),
            Mistake(lambda: (COUNTS, _growing_r2()), "That is R². The question asks for F."),
            Mistake(
                lambda: (COUNTS - 1, _growing_f(COUNTS)[1]),
                "The heights are right, but the x axis starts at 0. The first model has p = 1.",
            ),
        ],
        takeaway="F can fall even when a useful predictor joins, so do not rank models by it.",
    ),
    Choice(
        "ftest.nested",
        "valid_pair",
        right="b",
        hints=[
            "Can you turn the larger model into the smaller by setting slopes to zero?",
            "The two RSS must also be sums over the same cars, in the same units.",
        ],
        mistakes=[
            Mistake(
                "a", "Having fewer predictors is not enough. Where is `weight` in the larger model?"
            ),
            Mistake("c", "The formulas are nested, but the two RSS are sums over different cars."),
            Mistake("d", "The responses differ, so the two RSS are not even in the same units."),
        ],
        takeaway="The same response, the same rows, and one model inside the other.",
    ),
    Number(
        "ftest.mend",
        "bill_f",
        right=lambda: _bill_f(_birds_with_bills()),
        decimals=2,
        points=2,
        labels=["statistic|fvalue|f"],
        hints=[
            "Compare `.nobs` of the two fits.",
            "Drop the incomplete rows first, and fit both models to what is left.",
        ],
        mistakes=[
            Mistake(
                _f_across_rows,
                "That is the student's F. How many birds are in each of the two fits?",
            ),
            Mistake(
                lambda: _bill_f(load("penguins").dropna()),
                "That uses the first season's bills, which `field_notes` does not have.",
            ),
            Mistake(
                lambda: _f_across_rows(q=2),
                "q is right now, but the smaller model's RSS still includes birds that the larger "
                "never saw.",
            ),
            Mistake(
                lambda: _with_bills().fvalue,
                "That is the overall F, which tests the flipper as well as the bill.",
            ),
            Mistake(
                lambda: f_test(ols(FLIPPER, _birds_with_bills()), _with_bills()).pvalue,
                "That matches the test's p-value. The question asks for its F statistic.",
            ),
        ],
        takeaway="F hardly moved, but q fell from 105 to 2. With so few predictors the cut-off is "
        "much higher, and the bill is no longer significant.",
    ),
    Choice(
        "ftest.decide",
        "engine_verdict",
        right="a",
        points=2,
        hints=[
            "Which two nested models does the question compare?",
            "Fit both to `auto`, and use `compare_f_test` or your own `partial_f`.",
        ],
        mistakes=[
            Mistake(
                "b",
                "That happened to the batting figures, and it might have here. Run the test on "
                "these four.",
            ),
            Mistake(
                "c",
                "Each t test keeps the other three in the model. Four of them cannot tell you "
                "about dropping all four.",
            ),
            Mistake(
                "d",
                "The overall F says that something matters, and that could be weight alone.",
            ),
        ],
        takeaway="The t tests looked like batting's. Only the partial F tells the cases apart.",
    ),
]
