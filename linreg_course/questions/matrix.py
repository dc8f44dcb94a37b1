"""Questions on least squares in matrix form."""

from functools import cache

import numpy as np
from scipy.special import chdtr

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number, Plot
from ..regression.influence import influence
from ..regression.ols import Fit, ols


@cache
def _fit(formula: str = "mpg ~ weight + year") -> Fit:
    return ols(formula, load("auto"))


def _weight_and_h(formula: str = "mpg ~ weight + year") -> tuple[np.ndarray, np.ndarray]:
    return load("auto")["weight"].to_numpy(), influence(_fit(formula))["leverage"].to_numpy()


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


def _chance_below(share_of_variance: float, df: int) -> float:
    return chdtr(df, df * share_of_variance)


def _rse_of_1982(lost: int) -> float:
    fit = ols("mpg ~ weight + horsepower", load("auto").query("year == 82"))
    return np.sqrt(fit.ssr / (fit.nobs - lost))


@cache
def _price_covariance() -> np.ndarray:
    """Of the two slopes, in seats per dollar."""
    fit = ols("Sales ~ Price + CompPrice", load("carseats"))
    return 1000**2 * fit.cov_params().to_numpy()[1:, 1:]


QUESTIONS = [
    Number(
        "matrix.normal_equations",
        "coefficients",
        right=lambda: _fit().params.to_numpy(),
        decimals=4,
        hints=[
            "X has three columns, and the first is all ones. `np.column_stack` will build it.",
            "`np.linalg.solve(A, b)` solves Ax = b. What are A and b in the normal equations?",
        ],
        mistakes=[
            Mistake(
                lambda: _fit("mpg ~ weight + year - 1").params.to_numpy(),
                "The intercept is missing. It needs a column of ones in X.",
            ),
            Mistake(
                _one_at_a_time,
                "That treats each column alone. The entries off the diagonal of X'X are what "
                "adjust each slope for the others.",
            ),
        ],
        takeaway="Three equations, three unknowns, and no searching.",
    ),
    Choice(
        "matrix.perpendicular",
        "evidence",
        right="b",
        hints=[
            "Write the normal equations in terms of the residuals.",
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
                "Residuals are not errors. If a confounder ties the errors to weight, the slope "
                "absorbs the tie and the residuals still show none.",
            ),
            Mistake("d", "Skewed residuals can sum to zero just as well as symmetric ones."),
        ],
        takeaway="X'e = 0 is how the coefficients were chosen, so it cannot test them.",
    ),
    Plot(
        "matrix.hat_diagonal",
        "hat_ax",
        right=_weight_and_h,
        points=2,
        hints=[
            "Put X = QR into the formula for H, and use Q'Q = I. Every R cancels.",
            "Entry i of the diagonal of QQ' is row i of Q times itself.",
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
                lambda: (_weight_and_h()[0], np.sqrt(_weight_and_h()[1])),
                "Those are the lengths of Q's rows. The diagonal holds their squares.",
            ),
        ],
        takeaway="Cars far from the centre have most say, and the values add up to p + 1.",
    ),
    Function(
        "matrix.standard_errors",
        "standard_errors",
        right=lambda x, y: _errors(x, y, len(x) - x.shape[1]),
        inputs=_design_and_response,
        points=2,
        hints=[
            "Find the coefficients, then the RSS, then an estimate of σ².",
            "The variances are on the diagonal of σ² times the inverse of X'X.",
        ],
        mistakes=[
            Mistake(
                lambda x, y: _errors(x, y, len(x)),
                "RSS / n is the maximum likelihood estimate of σ², which is too small on average.",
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
                "Those are the variances. One step is left.",
            ),
            Mistake(
                lambda x, y: np.sqrt(np.diag(np.linalg.inv(x.T @ x))),
                "That takes σ to be 1, as it was in the lesson. Estimate it from the residuals.",
            ),
            Mistake(
                lambda x, y: np.sqrt(_rss(x, y) / (len(x) - x.shape[1]) / np.sum(x**2, axis=0)),
                "One over the diagonal is not the diagonal of the inverse. Invert X'X first.",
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
                "Three quarters is a ratio of SDs, and chi-squared is about variances.",
            ),
            Mistake(
                lambda: _chance_below(0.75**2, 12 - 3),
                "The intercept costs a degree of freedom too.",
            ),
            Mistake(
                lambda: _chance_below(0.75**2, 12),
                "The errors have n dimensions, but the residuals have fewer.",
            ),
            Mistake(
                lambda: 1 - _chance_below(0.75**2, 12 - 3 - 1),
                "That is the other tail: the chance of an RSE above the mark.",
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
                "The residuals are right now. But centring estimated the intercept, and "
                "statsmodels does not know to charge a degree of freedom for it.",
            ),
            Mistake(
                lambda: _rse_of_1982(lost=0),
                "That is the root of RSS / n. Divide by the degrees of freedom.",
            ),
        ],
        takeaway="Centre everything, and still count the intercept.",
    ),
    Number(
        "matrix.sum_of_slopes",
        "sum_se",
        right=lambda: np.sqrt(_price_covariance().sum()),
        decimals=1,
        points=2,
        hints=[
            "Which vector c picks out the sum of the two slopes?",
            "The covariance matrix is `fit.cov_params()`. Mind the units, and the final root.",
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
                lambda: np.sqrt(np.array([1, -1]) @ _price_covariance() @ np.array([1, -1])),
                "That is for the difference of the slopes. The slope of `Price` brings its own "
                "minus sign, so c needs none.",
            ),
            Mistake(
                lambda: np.sqrt(_price_covariance().sum()) / 1000,
                "That is in thousands of seats, and the question asks for seats.",
            ),
        ],
        takeaway="The two estimates err in opposite directions, which steadies their sum.",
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
            Mistake("b", "Build the interval for the sum, and hold its ends against the slopes."),
            Mistake(
                "d",
                "Not significant is not the same as zero. The interval holds other values too.",
            ),
        ],
        takeaway="With the covariance matrix you can test any weighted sum of coefficients.",
    ),
]
