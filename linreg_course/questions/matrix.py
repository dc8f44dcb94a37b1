"""Questions on least squares in matrix form."""

from functools import cache

import numpy as np
from scipy.special import chdtr, gamma

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number, Plot
from ..regression.influence import influence
from ..regression.ols import Fit, ols


@cache
def _fit(formula: str = "mpg ~ weight + year") -> Fit:
    return ols(formula, load("auto"))


def _weight_and_h(formula: str = "mpg ~ weight + year") -> tuple[np.ndarray, np.ndarray]:
    return load("auto")["weight"].to_numpy(), influence(_fit(formula))["leverage"].to_numpy()


def _first_row_of_h() -> np.ndarray:
    x = _fit().exog.to_numpy()
    return x @ np.linalg.solve(x.T @ x, x[0])


def _one_at_a_time() -> list[float]:
    """What dividing X'y by the diagonal of X'X gives."""
    x, y = _fit().exog.to_numpy(), load("auto")["mpg"].to_numpy()
    return list(x.T @ y / np.sum(x**2, axis=0))


def _design_and_response(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    n, p = rng.integers(10, 20), rng.integers(2, 5)
    x = np.column_stack([np.ones(n), rng.normal(2, 1, size=(n, p))])
    return x, x.sum(axis=1) + rng.normal(0, 2, n)


def _rss(x: np.ndarray, y: np.ndarray) -> float:
    return np.linalg.lstsq(x, y)[1].item()


def _errors(x: np.ndarray, y: np.ndarray, df: int) -> np.ndarray:
    return np.sqrt(_rss(x, y) / df * np.diag(np.linalg.inv(x.T @ x)))


def _coefficients(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(x, y)[0]


def _density_at(share_of_variance: float, df: int) -> float:
    """The height of the chi-squared curve where `_chance_below` takes its area."""
    half = df * share_of_variance / 2
    return half ** (df / 2 - 1) * np.exp(-half) / (2 * gamma(df / 2))


def _chance_below(share_of_variance: float, df: int) -> float:
    return chdtr(df, df * share_of_variance)


def _rse_of_1982(lost: int) -> float:
    fit = ols("mpg ~ weight + horsepower", load("auto").query("year == 82"))
    return np.sqrt(fit.ssr / (fit.nobs - lost))


@cache
def _price_fit() -> Fit:
    return ols("Sales ~ Price + CompPrice", load("carseats"))


def _price_covariance() -> np.ndarray:
    """Of the two slopes, in seats per dollar."""
    return 1000**2 * _price_fit().cov_params().to_numpy()[1:, 1:]


def _se_of_sum(*weights: int) -> float:
    """In seats, for a weighted sum of the intercept and the two slopes."""
    w = np.array(weights)
    return 1000 * np.sqrt(w @ _price_fit().cov_params().to_numpy() @ w)


def _sum_of_slopes() -> float:
    return 1000 * _price_fit().params.iloc[1:].sum()


QUESTIONS = [
    Number(
        "matrix.normal_equations",
        "coefficients",
        right=lambda: _fit().params.to_numpy(),
        decimals=4,
        labels=["Intercept", "weight", "year"],
        hints=[
            "X has three columns, and the first is all ones. `np.column_stack` will build it.",
            "Give `np.linalg.solve` the two sides of the normal equations: `X.T @ X` first, then "
            "`X.T @ y`.",
        ],
        mistakes=[
            Mistake(
                lambda: _fit("mpg ~ weight + year - 1").params.to_numpy(),
                "The intercept is missing. It needs a column of ones in X.",
            ),
            Mistake(
                lambda: _fit().params.to_numpy()[1:],
                "Those are the two slopes. Put the intercept in front of them.",
            ),
            Mistake(
                lambda: _fit().params.to_numpy()[[1, 2, 0]],
                "The intercept is last, and should be first. The coefficients come in the order "
                "of X's columns, so start X with the column of ones.",
            ),
            Mistake(
                lambda: _fit().params.to_numpy()[[0, 2, 1]],
                "The two slopes are swapped. Put the column of weights before the years.",
            ),
            Mistake(
                lambda: _fit().params.to_numpy().round(2),
                "Right to 2 decimals, but the slope of `weight` is tiny. Give 4 decimals.",
            ),
            Mistake(
                lambda: _fit().params.to_numpy().round(3),
                "Right to 3 decimals. Give 4, or leave the coefficients unrounded.",
            ),
            Mistake(
                _one_at_a_time,
                "That divides by the diagonal of `X.T @ X`, which fits each column alone. Solve "
                "the equations with the whole matrix, so that each slope is adjusted.",
            ),
        ],
        takeaway="Least squares needs no search: the normal equations give every coefficient.",
    ),
    Choice(
        "matrix.perpendicular",
        "evidence",
        right="b",
        hints=[
            "What do the normal equations say about the residuals and each column of X?",
            "Try the same check after replacing `mpg` with anything you like, such as its cube.",
        ],
        mistakes=[
            Mistake(
                "a",
                "A curved pattern can have zero correlation with a predictor. Plot these residuals "
                "against weight.",
            ),
            Mistake(
                "c",
                "Residuals are not errors. If a confounder makes the errors correlate with weight, "
                "the slope is biased, and the residuals still have zero correlation with weight.",
            ),
            Mistake("d", "Skewed residuals can sum to zero just as well as symmetric ones."),
        ],
        takeaway="Least squares chooses the coefficients to make this true, so it is no test of "
        "the model.",
    ),
    Plot(
        "matrix.hat_diagonal",
        "hat_ax",
        right=_weight_and_h,
        points=2,
        hints=[
            "Build H from question 1's design matrix. The leverages are on its diagonal.",
            "H is `X @ np.linalg.inv(X.T @ X) @ X.T`, and `np.diag` picks out its diagonal. If X "
            "is a pandas table, use `X.to_numpy()`.",
        ],
        mistakes=[
            Mistake(
                lambda: _weight_and_h("mpg ~ weight + year - 1"),
                "These come from an X without its column of ones.",
            ),
            Mistake(
                lambda: _weight_and_h("mpg ~ weight"),
                "One clean parabola means that X holds only weight. Add the year.",
            ),
            Mistake(
                lambda: (_weight_and_h()[0], _first_row_of_h()),
                "That is the first row of H: the weights for one car's fitted value. The leverages "
                "are on the diagonal.",
            ),
            Mistake(
                lambda: (_weight_and_h()[0], np.sqrt(_weight_and_h()[1])),
                "Those are the square roots of the leverages. Plot the diagonal of H as it is.",
            ),
        ],
        takeaway="Cars with unusual predictors have high leverage. The highest is the Pontiac "
        "Safari's: the heaviest car, and one of the earliest.",
    ),
    Function(
        "matrix.standard_errors",
        "standard_errors",
        right=lambda x, y: _errors(x, y, len(x) - x.shape[1]),
        inputs=_design_and_response,
        points=2,
        hints=[
            "Find the coefficients, then the RSS, then an estimate of σ².",
            "The variances are on the diagonal of σ² times the inverse of `X.T @ X`.",
        ],
        mistakes=[
            Mistake(
                lambda x, y: _errors(x, y, len(x)),
                "That estimates σ² by RSS / n, which is too small on average. Divide by n - p - 1.",
            ),
            Mistake(
                lambda x, y: _errors(x, y, len(x) - x.shape[1] - 1),
                "The intercept is counted twice. `X.shape[1]` is already p + 1.",
            ),
            Mistake(
                lambda x, y: _errors(x, y, len(x) - 2),
                "n - 2 is for one predictor. Every column of X costs a degree of freedom.",
            ),
            Mistake(
                lambda x, y: _errors(x, y, len(x) - x.shape[1]) ** 2,
                "Those are the variances. A standard error is a variance's square root.",
            ),
            Mistake(
                lambda x, y: np.sqrt(np.diag(np.linalg.inv(x.T @ x))),
                "That takes σ to be 1, as it was in the lesson. Estimate it from the residuals.",
            ),
            Mistake(
                lambda x, y: np.sqrt(_rss(x, y) / (len(x) - x.shape[1]) / np.sum(x**2, axis=0)),
                "That takes one over each diagonal entry of `X.T @ X`. Invert the whole matrix "
                "with `np.linalg.inv`, and then take the diagonal.",
            ),
            Mistake(
                lambda x, y: _errors(x, y, len(x) - x.shape[1])[1:],
                "Those are the slopes' standard errors. Put the intercept's in front of them.",
            ),
            Mistake(
                _coefficients,
                "Those are the coefficients. Go on to their residuals, RSS and covariance matrix.",
            ),
            Mistake(
                lambda x, y: _coefficients(x, y) / _errors(x, y, len(x) - x.shape[1]),
                "Those are the t statistics. Return the standard errors that you divided by.",
            ),
        ],
        takeaway="That is the `std err` column of every summary.",
    ),
    Number(
        "matrix.chi_squared",
        "chance_too_small",
        right=lambda: _chance_below(0.75**2, 12 - 3 - 1),
        decimals=2,
        hints=[
            "Turn the statement about RSE / σ into one about RSS / σ².",
            "RSS is RSE² times the degrees of freedom. `stats.chi2.cdf` gives the left tail.",
        ],
        mistakes=[
            Mistake(
                lambda: _chance_below(0.75, 12 - 3 - 1),
                "Three quarters is a ratio of SDs, and chi-squared is about variances. Square it.",
            ),
            Mistake(
                lambda: _chance_below(0.75**2, 12 - 3),
                "The intercept costs a degree of freedom too.",
            ),
            Mistake(
                lambda: _chance_below(0.75**2, 12),
                "That uses n degrees of freedom. RSS has one fewer for each coefficient.",
            ),
            Mistake(
                lambda: 1 - _chance_below(0.75**2, 12 - 3 - 1),
                "That is the chance of a larger RSE. `sf` gives the area to the right of a value, "
                "and `cdf` the area to its left.",
            ),
            Mistake(
                lambda: _density_at(0.75**2, 12 - 3 - 1),
                "That is the curve's height, from `pdf`. A probability is an area, from `cdf`.",
            ),
        ],
        takeaway="A small study can look more precise than it is. The t curve allows for that.",
    ),
    Number(
        "matrix.centring",
        "mended_rse",
        right=lambda: _rse_of_1982(lost=3),
        decimals=2,
        points=2,
        hints=[
            "The fit must pass through the point of means. Was every variable centred?",
            "Once the residuals are right, count how many numbers were estimated to get them.",
        ],
        mistakes=[
            Mistake(
                lambda: _rse_of_1982(lost=2),
                "The residuals are right now. But centring estimated the intercept, which costs a "
                "degree of freedom that statsmodels has not counted.",
            ),
            Mistake(
                lambda: _rse_of_1982(lost=0),
                "That is the root of RSS / n. Divide by the degrees of freedom.",
            ),
            Mistake(
                lambda: _rse_of_1982(lost=3) ** 2,
                "That is the estimate of σ². The RSE is its square root.",
            ),
        ],
        takeaway="To drop the intercept, centre the response too, and still divide by n - p - 1.",
    ),
    Number(
        "matrix.sum_of_slopes",
        "sum_se",
        right=lambda: _se_of_sum(0, 1, 1),
        decimals=1,
        points=2,
        hints=[
            "The vector w has a weight for each of the three coefficients. Which give the sum?",
            "`w @ fit.cov_params() @ w` is the variance. Take its root, and convert to seats.",
        ],
        mistakes=[
            Mistake(
                lambda: np.sqrt(np.trace(_price_covariance())),
                "Adding the variances assumes that the two estimates are uncorrelated. Look off "
                "the diagonal.",
            ),
            Mistake(
                lambda: np.sqrt(np.diag(_price_covariance())).sum(),
                "Standard errors do not add. Work with variances and the covariance.",
            ),
            Mistake(
                lambda: np.sqrt(np.triu(_price_covariance()).sum()),
                "The covariance is in the matrix twice, once on each side of the diagonal.",
            ),
            Mistake(
                lambda: _se_of_sum(0, 1, -1),
                "That is for the difference of the slopes. The slope of `Price` brings its own "
                "minus sign, so w needs none.",
            ),
            Mistake(
                # Unrounded, it would also match the next mistake.
                lambda: round(_se_of_sum(0, 1, 1) ** 2 / 1000, 1),
                "That is the variance times 1,000. Take the square root first, and then convert.",
            ),
            Mistake(
                lambda: _se_of_sum(0, 1, 1) / 1000,
                "That is far too small. The root of the variance is in thousands of seats, and the "
                "question asks for seats.",
            ),
            Mistake(
                lambda: _se_of_sum(1, 1, 0),
                "That adds the intercept to the slope of `Price`. The intercept comes first among "
                "the coefficients, so its weight, the first in w, should be zero.",
            ),
            Mistake(
                lambda: _se_of_sum(1, 1, 1),
                "That adds all three coefficients. Give the intercept a weight of zero.",
            ),
            Mistake(
                lambda: _se_of_sum(0, 1, 1) ** 2,
                "That is the variance. The standard error is its square root.",
            ),
            Mistake(
                _sum_of_slopes,
                "That is the sum itself. The question asks for its standard error.",
            ),
            Mistake(
                lambda: _sum_of_slopes() / _se_of_sum(0, 1, 1),
                "That is the sum's t statistic. Give the standard error that you divided by.",
            ),
        ],
        takeaway="When one slope comes out too high, the other tends to come out too low. So "
        "their sum varies less than it would if they were independent.",
    ),
    Choice(
        "matrix.gap",
        "gap_verdict",
        right="c",
        hints=[
            "The claim is that the two slopes sum to zero. How many SEs from zero is their sum?",
            "Build an interval for the sum. What does it contain, and what does it rule out?",
        ],
        mistakes=[
            Mistake("a", "Each slope is far from zero, but the claim is about their sum."),
            Mistake("b", "Build the interval for the sum, and compare its ends with the slopes."),
            Mistake(
                "d",
                "Not significant is not the same as zero. The interval holds other values too.",
            ),
        ],
        takeaway="With the covariance matrix you can test any weighted sum of coefficients.",
    ),
]
