"""Questions on confidence and prediction intervals."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Names, Number, Plot
from ..regression.influence import influence
from ..regression.ols import Fit, ols

Z = ndtri(0.975)
NEEDS_T = "With σ estimated from a few rows, you need t."
DESIGNS = pd.DataFrame(
    {"weight": [2200, 1800, 4300, 6000, 3000], "horsepower": [80, 210, 170, 220, 105]},
    index=["Wren", "Hornet", "Senator", "Mammoth", "Plover"],
)


@cache
def _birds() -> pd.DataFrame:
    return load("penguins").dropna()


@cache
def _mass_fit() -> Fit:
    return ols("body_mass_g ~ flipper_length_mm", _birds())


def _at_210(interval: str) -> np.ndarray:
    row = _mass_fit().predict({"flipper_length_mm": [210]}, interval)
    return row[["lower", "upper"]].to_numpy()[0]


def _margins(interval: str, times: float = 1) -> tuple[pd.Series, pd.Series]:
    band = _mass_fit().predict(_birds(), interval)
    return _birds()["flipper_length_mm"], times * (band["upper"] - band["fit"])


def _sample_and_point(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, float]:
    x = rng.uniform(0, 10, rng.integers(6, 15))
    return x, 3 + 2 * x + rng.normal(0, 2, len(x)), float(rng.uniform(0, 10))


def _h0(x: np.ndarray, x0: float) -> float:
    return 1 / len(x) + (x0 - x.mean()) ** 2 / (len(x) * x.var())


def _t_star(x: np.ndarray, area: float = 0.975) -> float:
    return stdtrit(len(x) - 2, area)


def _margin(x: np.ndarray, y: np.ndarray, share: float) -> float:
    """The half-width for a prediction error whose variance is this share of σ²."""
    rss = np.polyfit(x, y, 1, full=True)[1].item()
    return _t_star(x) * np.sqrt(share * rss / (len(x) - 2))


def _with_cut_off(x: np.ndarray, y: np.ndarray, x0: float, cut_off: float) -> float:
    return _margin(x, y, 1 + _h0(x, x0)) * cut_off / _t_star(x)


def _engel_coverage(interval: str) -> np.ndarray:
    engel = load("engel")
    band = ols("foodexp ~ income", engel).predict(engel, interval)
    inside = engel["foodexp"].between(band["lower"], band["upper"])
    groups = [engel["income"] < 640, engel["income"] > 1160]
    return np.array([100 * inside[group].mean() for group in groups])


def _out_of_range() -> set[str]:
    cars = load("auto")[DESIGNS.columns]
    return set(DESIGNS.index[((cars.min() > DESIGNS) | (cars.max() < DESIGNS)).any(axis=1)])


def _beyond_largest_h() -> set[str]:
    fit = ols("mpg ~ weight + horsepower", load("auto"))
    rows = np.column_stack([np.ones(len(DESIGNS)), DESIGNS])
    xtx_inverse = fit.cov_params().to_numpy() / fit.rse**2
    h0 = np.diag(rows @ xtx_inverse @ rows.T)
    return set(DESIGNS.index[h0 > influence(fit)["leverage"].max()])


QUESTIONS = [
    Number(
        "prediction.one_bird",
        "bird_interval",
        right=lambda: _at_210("prediction"),
        decimals=0,
        hints=[
            "Is the question about one bird, or about the mean of many?",
            "Use `get_prediction(...).summary_frame()`, and choose between its two intervals.",
        ],
        mistakes=[
            Mistake(
                lambda: _at_210("confidence"),
                "That interval is for the mean of all such birds. One bird brings its own noise.",
            ),
            Mistake(
                lambda: _at_210("prediction").mean() + np.array([-2, 2]) * _mass_fit().rse,
                "Two RSEs each way is a good rough guide. The exact interval uses t and h₀.",
            ),
        ],
        takeaway="A flipper's length predicts one bird's mass to within about 800 grams.",
    ),
    Number(
        "prediction.endless_data",
        "limits",
        right=lambda: [0, Z * 400],
        decimals=0,
        labels=["confidence|ci", "prediction|pi"],
        hints=[
            "As n grows, what happens to h₀, to the RSE, and to the t curve?",
            "Put those three limits into both formulas. `stats.norm.ppf` gives the multiplier.",
        ],
        mistakes=[
            Mistake(
                lambda: [0, 0],
                "Endless data pin down the line, but birds go on scattering around it.",
            ),
            Mistake(
                lambda: [Z * 400, Z * 400],
                "A confidence interval allows only for estimation error, which more data shrink.",
            ),
            Mistake(lambda: [0, 2 * Z * 400], "That is the whole width, from end to end."),
            Mistake(lambda: [Z * 400, 0], "The confidence interval comes first."),
            Mistake(lambda: [0, 400], "One σ each way holds only about two thirds of the birds."),
            Mistake(
                lambda: [0, 2 * 400],
                "The idea is right. Now use the exact normal multiplier in place of 2.",
            ),
            Mistake(
                lambda: [0, stdtrit(_mass_fit().df_resid, 0.975) * 400],
                "The idea is right, but that multiplier is for the birds that we have. With "
                "endless rows, the t curve becomes the normal curve.",
            ),
        ],
        takeaway="Only the confidence interval vanishes.",
    ),
    Plot(
        "prediction.margins",
        "margin_ax",
        right=lambda: _margins("confidence"),
        hints=[
            "`get_prediction(penguins).summary_frame()` has a row for every bird.",
            "The half-width is the upper end of the interval less the fitted mean.",
        ],
        mistakes=[
            Mistake(
                lambda: _margins("prediction"),
                "Those belong to the prediction interval. This question is about the mean.",
            ),
            Mistake(
                lambda: _margins("confidence", times=2),
                "Those are whole widths, from one end to the other.",
            ),
            Mistake(
                lambda: _margins("confidence", times=1 / stdtrit(_mass_fit().df_resid, 0.975)),
                "Those are standard errors. A 95% interval reaches further than one of them.",
            ),
        ],
        takeaway="The line is best known at the mean of the predictor.",
    ),
    Function(
        "prediction.by_hand",
        "prediction_margin",
        right=lambda x, y, x0: _margin(x, y, 1 + _h0(x, x0)),
        inputs=_sample_and_point,
        points=2,
        hints=[
            "You need three things: the RSE, h₀ and the t multiplier.",
            "Add two variances: the new case's own, σ², and the fitted line's, σ² times h₀.",
        ],
        mistakes=[
            Mistake(
                lambda x, y, x0: _margin(x, y, _h0(x, x0)),
                "That is the confidence interval's. Add the new case's own noise.",
            ),
            Mistake(
                lambda x, y, x0: _margin(x, y, 1),
                "That is the noise alone, as if the line were known exactly.",
            ),
            Mistake(
                lambda x, y, x0: _margin(x, y, 1) + _margin(x, y, _h0(x, x0)),
                "You added two margins. Independent errors add as variances, under one root.",
            ),
            Mistake(
                lambda x, y, x0: _with_cut_off(x, y, x0, Z),
                f"That uses the normal multiplier. {NEEDS_T}",
            ),
            Mistake(
                lambda x, y, x0: _with_cut_off(x, y, x0, 1.96),
                f"1.96 suits a large sample. {NEEDS_T}",
            ),
            Mistake(
                lambda x, y, x0: _with_cut_off(x, y, x0, 2),
                f"2 is only a rough multiplier. {NEEDS_T}",
            ),
            Mistake(
                lambda x, y, x0: _with_cut_off(x, y, x0, _t_star(x, 0.95)),
                "That multiplier leaves 5% in each tail, which makes a 90% interval.",
            ),
            Mistake(
                lambda x, y, x0: _margin(x, y, (1 + _h0(x, x0)) * (len(x) - 2) / (len(x) - 1)),
                "Your RSE divides the RSS by n - 1. A line has two coefficients.",
            ),
        ],
        takeaway="The 1 under the root is the new case's noise, which more data cannot shrink.",
    ),
    Choice(
        "prediction.wrong_model",
        "narrow_band",
        right="c",
        hints=[
            "Which of the three kinds of error does a confidence interval allow for?",
            "What does the band close in on as n grows, if the truth is curved?",
        ],
        mistakes=[
            Mistake(
                "a",
                "With so many rows the band would be narrow around any model, right or wrong.",
            ),
            Mistake(
                "b",
                "More data shrink estimation error only. The line settles down, and stays a line.",
            ),
            Mistake(
                "d",
                "Single cars add noise, and need the prediction interval even in a true model.",
            ),
        ],
        takeaway="With enough data you can be very sure of the wrong model.",
    ),
    Number(
        "prediction.audit",
        "coverages",
        right=lambda: _engel_coverage("prediction"),
        decimals=0,
        points=2,
        labels=["poorer|poorest|below|low", "richer|richest|above|high"],
        percent=True,
        hints=[
            "Keep the one fit to all the households. Only the counting is done by group.",
            'Select from `inside` with a condition such as `engel["income"] < 640`.',
        ],
        mistakes=[
            Mistake(
                lambda: _engel_coverage("confidence"),
                "That counts households inside the confidence band, which is for means.",
            ),
            Mistake(
                lambda: _engel_coverage("prediction") / 100,
                "Those are shares. The question asks for percentages.",
            ),
            Mistake(
                lambda: _engel_coverage("prediction")[::-1],
                "The order is backwards. The poorer households come first.",
            ),
        ],
        takeaway="Good overall coverage can hide too much in one group and too little in another.",
    ),
    Choice(
        "prediction.more_rows",
        "remedy",
        right="a",
        hints=[
            "Plot the households with the band. How does their spread change with income?",
            "Which parts of the interval's formula change when n grows, and which do not?",
        ],
        mistakes=[
            Mistake(
                "b",
                "The central limit theorem is about averages. A prediction interval is about one "
                "error, at any n.",
            ),
            Mistake(
                "c",
                "h₀ depends only on the incomes, so it cannot tell how much the spending varies.",
            ),
            Mistake("d", "Only the confidence band shrinks to nothing. This one keeps its noise."),
        ],
        takeaway="A prediction interval needs errors of one variance, however large the sample.",
    ),
    Names(
        "prediction.designs",
        "extrapolations",
        right=lambda: sorted(_out_of_range() | _beyond_largest_h()),
        points=2,
        hints=[
            "Draw the designs on a scatter plot of the cars' horsepower against their weight.",
            "Check each predictor's range, then compare each design's leverage with the cars'.",
        ],
        mistakes=[
            Mistake(
                lambda: sorted(_out_of_range()),
                "That is what a check of ranges finds. Is any design a strange combination of "
                "ordinary values?",
            ),
            Mistake(
                lambda: sorted(_beyond_largest_h()),
                "You found the hidden one. But h₀ can stay modest beyond the end of the data, if a "
                "design follows the trend. Check the ranges too.",
            ),
        ],
        takeaway="Each check caught a design that the other let through.",
    ),
]
