"""Questions on Bayesian regression."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number, Plot
from ..regression.bayesian import Prior, bayes
from ..regression.ols import ols

FOOD = "foodexp ~ income"
BELIEF = Prior(
    mean={"Intercept": 150, "income": 0.4}, sd={"Intercept": 100, "income": 0.05}, sigma=100, df=5
)
GRID = np.linspace(0, 1, 101)


@cache
def _eight() -> pd.DataFrame:
    return load("engel").head(8)


def _opinions(rng: np.random.Generator) -> tuple[float, ...]:
    return rng.normal(), rng.uniform(0.3, 0.8), rng.normal(4), rng.uniform(1.5, 3)


def _weighted(mean: float, sd: float, estimate: float, se: float, power: int = -2) -> float:
    return float(np.average([mean, estimate], weights=[sd**power, se**power]))


def _variance(sd: float, se: float) -> float:
    return 1 / (sd**-2 + se**-2)


def _t_above(slope: float) -> float:
    fit = ols(FOOD, _eight())
    return (fit.params["income"] - slope) / fit.bse["income"]


def _on_grid(*log_curves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    product = np.exp(np.sum(log_curves, axis=0))
    return GRID, product / product.sum()


def _log_prior() -> np.ndarray:
    return -((GRID - 0.4) ** 2) / (2 * 0.05**2)


def _log_likelihood(centred: bool = True) -> np.ndarray:
    rows = _eight() - _eight().mean() if centred else _eight()
    residuals = rows["foodexp"].to_numpy() - np.outer(GRID, rows["income"])
    return -np.sum(residuals**2, axis=1) / (2 * 100**2)


def _undivided() -> tuple[np.ndarray, np.ndarray]:
    """The prior's density times the eight residuals' densities, constants and all."""
    constants = 0.05 * 100**8 * np.sqrt(2 * np.pi) ** 9
    return GRID, np.exp(_log_prior() + _log_likelihood()) / constants


def _limits(prior: Prior | None, interval: str) -> list[float]:
    limits = bayes(FOOD, _eight(), prior).predict(pd.DataFrame({"income": [800]}), interval)
    return limits[["lower", "upper"]].iloc[0].tolist()


QUESTIONS = [
    Function(
        "bayes.update",
        "update",
        right=lambda m, sd, b, se: (_weighted(m, sd, b, se), _variance(sd, se) ** 0.5),
        inputs=_opinions,
        labels=["mean|mu", "sd|std|sigma|deviation"],
        hints=[
            "Turn the SD and the SE into precisions: one over the square of each.",
            "The precisions add. Each centre is weighted by its share of their total.",
        ],
        mistakes=[
            Mistake(
                lambda m, sd, b, se: (_weighted(m, sd, b, se), _variance(sd, se)),
                "The mean is right, but the second number is a variance.",
            ),
            Mistake(
                lambda m, sd, b, se: (_weighted(m, sd, b, se, 2), _variance(sd, se) ** 0.5),
                "The weights are the wrong way round. The surer opinion should count for more.",
            ),
            Mistake(
                lambda m, sd, b, se: (_weighted(m, sd, b, se, -1), (1 / sd + 1 / se) ** -0.5),
                "A precision is one over a variance, not one over a standard deviation.",
            ),
            Mistake(
                lambda m, sd, b, se: (_weighted(m, sd, b, se, -1), 1 / (1 / sd + 1 / se)),
                "Square the SD and the SE before you take one over each. Take a root at the end.",
            ),
            Mistake(
                lambda m, sd, b, se: (_weighted(m, sd, b, se, -1), _variance(sd, se) ** 0.5),
                "The SD is right. For the mean, weight each centre by 1 / SD², not by 1 / SD.",
            ),
            Mistake(
                lambda m, sd, b, se: (_weighted(m, sd, b, se), 1 / _variance(sd, se)),
                "The mean is right, but the second number is a precision.",
            ),
            Mistake(
                lambda m, sd, b, se: (_variance(sd, se) ** 0.5, _weighted(m, sd, b, se)),
                "Both numbers are right. Return the mean first.",
            ),
        ],
        takeaway="When more data arrive, this posterior can serve as their prior.",
    ),
    Number(
        "bayes.flat",
        "chance",
        right=lambda: stdtr(6, _t_above(0.5)),
        decimals=3,
        hints=[
            "Start with a least squares fit, and take the slope's estimate and SE.",
            "Give them to `stats.t` as `loc` and `scale`, with n - p - 1 degrees of freedom.",
        ],
        mistakes=[
            Mistake(
                lambda: ndtr(_t_above(0.5)),
                "That uses a normal curve. Sigma is unknown, so the posterior is a t curve.",
            ),
            Mistake(
                lambda: stdtr(7, _t_above(0.5)),
                "Count the degrees of freedom again: n - p - 1, with p predictors besides the "
                "intercept.",
            ),
            Mistake(
                lambda: stdtr(8, _t_above(0.5)),
                "That uses 8 degrees of freedom, but 8 is the number of rows. You need n - p - 1.",
            ),
            Mistake(lambda: stdtr(6, -_t_above(0.5)), "That is the probability of the other side."),
            Mistake(
                lambda: 100 * stdtr(6, _t_above(0.5)),
                "That is a percentage. Give it as a number from 0 to 1.",
            ),
        ],
        takeaway="Under the flat prior, this is 1 minus the p-value of a one-sided t test.",
    ),
    Plot(
        "bayes.grid",
        "posterior_ax",
        right=lambda: _on_grid(_log_prior(), _log_likelihood()),
        points=2,
        hints=[
            "For each slope, multiply the prior's density by the residuals' normal densities.",
            "Centre both variables first, and divide by the total at the end.",
        ],
        mistakes=[
            Mistake(
                lambda: _on_grid(_log_likelihood()), "That is the likelihood. Bring in the prior."
            ),
            Mistake(lambda: _on_grid(_log_prior()), "That is the prior. Bring in the data."),
            Mistake(
                _undivided,
                "The shape is right. Divide by the total, so that the heights add up to 1.",
            ),
            Mistake(
                lambda: (GRID, _on_grid(_log_prior(), _log_likelihood())[1] / GRID[1]),
                "That is the density, whose area is 1. Make the heights themselves add up to 1.",
            ),
            Mistake(
                lambda: _on_grid(_log_prior(), _log_likelihood(centred=False)),
                "Those lines are forced through the origin. Centre both columns first.",
            ),
        ],
        takeaway="Eight households barely move a prior as firm as this.",
    ),
    Number(
        "bayes.predict",
        "limits",
        right=lambda: _limits(BELIEF, "prediction"),
        decimals=0,
        hints=[
            "The question is about one household, not about the mean of many.",
            'Give `lc.bayes` the prior, and ask its `.predict` for `interval="prediction"`.',
        ],
        mistakes=[
            Mistake(
                lambda: _limits(BELIEF, "credible"),
                "That is the credible interval for the mean. One household also has its own error.",
            ),
            Mistake(
                lambda: _limits(None, "prediction"),
                "That comes from the flat prior. Pass the economist's prior to `lc.bayes`.",
            ),
            Mistake(
                lambda: _limits(Prior(mean=0.4, sd=0.05, sigma=100, df=5), "prediction"),
                "That leaves the intercept's prior flat. Name it in both `mean` and `sd`.",
            ),
        ],
        takeaway="It allows for doubt about the line and sigma, and for the household's own error.",
    ),
    Number(
        "bayes.ridge",
        "ridge_alpha",
        right=lambda: 5**2 / 0.4**2,
        decimals=2,
        hints=[
            "The mode minimises RSS / (2 σ²) plus, for each slope, its square over twice the "
            "prior's variance.",
            "Multiply that sum by 2 σ². What now multiplies the squared slopes?",
        ],
        mistakes=[
            Mistake(
                lambda: 2 * 5**2 / 0.4**2,
                "That is twice too large. The prior's term is divided by twice its variance, so "
                "multiplying by 2 σ² leaves no 2.",
            ),
            Mistake(lambda: 5**2 / 0.4, "The formula needs the prior's variance, not its SD."),
            Mistake(
                lambda: 5**2 / 0.4**2 / len(load("boston")),
                "`Ridge` adds its penalty to RSS itself, so n does not come into it.",
            ),
            Mistake(
                lambda: 0.4**2 / 5**2,
                "The ratio is upside down. A firmer prior must give a stronger penalty.",
            ),
        ],
        takeaway="Noisier data, or a firmer prior, mean a stronger penalty.",
    ),
    Number(
        "bayes.lasso",
        "lasso_alpha",
        right=lambda: 5**2 / (len(load("boston")) * 0.1),
        decimals=3,
        points=2,
        hints=[
            "The comment in the code is true. What does `Lasso` itself minimise?",
            "Divide the whole of the comment's formula by what `Lasso` divides RSS by.",
        ],
        mistakes=[
            Mistake(
                lambda: 2 * 5**2 / 0.1,
                "That is the flawed alpha. It goes with RSS, but `Lasso` divides RSS by 2n.",
            ),
            Mistake(
                lambda: 2 * 5**2 / (len(load("boston")) * 0.1),
                "That is twice too large. `Lasso` divides RSS by 2n, not by n.",
            ),
            Mistake(
                lambda: 5**2 / (2 * len(load("boston")) * 0.1),
                "That is half the right size. Start from the comment's penalty, with its factor "
                "of 2, and divide that by 2n.",
            ),
            Mistake(
                lambda: 5**2 / 0.1,
                "You have divided by the 2, but not by n. `Lasso` divides RSS by 2n.",
            ),
        ],
        takeaway="With the prior fixed, more rows mean a smaller alpha.",
    ),
    Choice(
        "bayes.zero",
        "meaning",
        right="d",
        hints=[
            "Which summary of the posterior does the lasso report?",
            "Picture a curve with a sharp peak at zero, and more area on one side than the other.",
        ],
        mistakes=[
            Mistake(
                "a",
                "Probability is area under the curve. However high the curve is at zero, that one "
                "point holds none of the area.",
            ),
            Mistake(
                "b",
                "The mode is the mean for ridge, whose posterior is symmetric. Under a Laplace "
                "prior it can be lopsided.",
            ),
            Mistake("c", "That describes a median. A peak need not split the area evenly."),
        ],
        takeaway="The lasso gives the posterior's mode, which need not be its mean or median.",
    ),
    Choice(
        "bayes.decide",
        "decision",
        right="b",
        points=2,
        hints=[
            "Fit `lc.bayes` twice, with and without the director's prior.",
            "Draw with `.sample(10_000)`, and find the share of `Radio` slopes above break-even.",
        ],
        mistakes=[
            Mistake(
                "a",
                "Compare the director's posterior with break-even, not with zero. Fifteen "
                "markets do not outweigh so firm a prior.",
            ),
            Mistake(
                "c",
                "The director's prior pulls the slope towards zero, and so away from expanding.",
            ),
            Mistake(
                "d", "Under the flat prior, how many SEs above break-even does the estimate lie?"
            ),
        ],
        takeaway="When reasonable priors disagree about the decision, say so, and get more data.",
    ),
]
