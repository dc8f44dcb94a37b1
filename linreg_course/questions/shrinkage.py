"""Questions on ridge and the lasso."""

from functools import cache

import numpy as np
import pandas as pd

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Names, Number, Plot

ALPHAS = [1, 10, 100, 1000, 10000]


@cache
def _tracts(scaled: bool = True) -> pd.DataFrame:
    x = load("boston").drop(columns="medv")
    return (x - x.mean()) / x.std(ddof=0) if scaled else x


@cache
def _value() -> np.ndarray:
    return load("boston")["medv"].to_numpy()


def _penalise_all(x: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    return np.linalg.solve(x.T @ x + alpha * np.eye(x.shape[1]), x.T @ y)


def _with_intercept(x: np.ndarray, y: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    return np.r_[y.mean() - x.mean(axis=0) @ slopes, slopes]


def _ridge(x: np.ndarray, y: np.ndarray, alpha: float) -> np.ndarray:
    return _with_intercept(x, y, _penalise_all(x - x.mean(axis=0), y, alpha))


def _problem(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, float]:
    x = rng.normal(3, 2, size=(rng.integers(10, 20), rng.integers(2, 5)))
    return x, 20 + x.sum(axis=1) + rng.normal(size=len(x)), rng.uniform(5, 30)


def _slope(name: str, alpha: float, scaled: bool = True) -> float:
    x = _tracts(scaled)
    return _ridge(x.to_numpy(), _value(), alpha)[1 + list(x).index(name)]


def _survivors(alpha: float, scaled: bool = True) -> list[str]:
    from sklearn.linear_model import LassoLars

    slopes = LassoLars(alpha=alpha).fit(_tracts(scaled), _value()).coef_
    return list(_tracts().columns[abs(slopes) > 1e-9])


def _lone_slopes() -> np.ndarray:
    """Each standardised predictor's slope when it is the only one."""
    return _value() @ _tracts().to_numpy() / len(_value())


QUESTIONS = [
    Number(
        "shrinkage.slope",
        "nox_slope",
        right=lambda: _slope("nox", 100),
        decimals=2,
        within=0.002,  # an SD may divide by n or by n - 1
        hints=[
            "`Ridge` does not scale for you. Put a `StandardScaler` before it.",
            "The last step of a pipeline is `pipeline[-1]`, and its slopes are in `.coef_`.",
        ],
        mistakes=[
            Mistake(
                lambda: _slope("nox", 100, scaled=False),
                "The predictors were not standardised. The values of `nox` are small, so it needs "
                "a large slope, which the penalty shrinks heavily only because of the units.",
            ),
            Mistake(lambda: _slope("nox", 0), "That is the least squares slope. Add the penalty."),
            Mistake(
                lambda: _slope("nox", 100) / _tracts(scaled=False)["nox"].std(ddof=0),
                "That is per unit of `nox`. The question asks for the slope per SD.",
            ),
            Mistake(
                lambda: _value().mean(), "That matches the intercept. The slopes are in `.coef_`."
            ),
        ],
        takeaway="It is about half of the least squares slope.",
    ),
    Plot(
        "shrinkage.path",
        "path_ax",
        log_x=True,
        right=lambda: (ALPHAS, [_slope("rad", alpha) for alpha in ALPHAS]),
        hints=[
            "Fit the model of question 1 once for each alpha, and keep the slope of `rad`.",
            "`path_ax.semilogx(alphas, slopes)` draws on a logarithmic axis.",
        ],
        mistakes=[
            Mistake(
                lambda: (ALPHAS, [_slope("rad", alpha, scaled=False) for alpha in ALPHAS]),
                "These slopes come from unscaled predictors. Standardise them first.",
            ),
            Mistake(
                lambda: (np.log10(ALPHAS), [_slope("rad", alpha) for alpha in ALPHAS]),
                "The slopes are right. Plot alpha itself, and make the axis logarithmic.",
            ),
        ],
        takeaway="Ridge shrinks the slopes as a group. One of them can pass right through zero.",
    ),
    Function(
        "shrinkage.ridge",
        "ridge_fit",
        right=_ridge,
        inputs=_problem,
        points=2,
        hints=[
            "Centre the columns and the response, and solve for the slopes alone.",
            "The fit passes through the point of means, which gives you the intercept.",
        ],
        mistakes=[
            Mistake(
                lambda x, y, alpha: _penalise_all(np.c_[np.ones(len(x)), x], y, alpha),
                "The intercept has been penalised along with the slopes. Leave it free.",
            ),
            Mistake(
                lambda x, y, alpha: _ridge(x, y, alpha * len(x)),
                "Adding n times alpha to the diagonal goes with MSE. This penalty is added to RSS.",
            ),
            Mistake(
                lambda x, y, alpha: _ridge(x, y, alpha / len(x)),
                "Your alpha is n times too weak. With RSS, the formula has no n in it.",
            ),
            Mistake(
                lambda x, y, alpha: np.r_[y.mean(), _ridge(x, y, alpha)[1:]],
                "The slopes are right. The intercept is the mean of y only if the columns have "
                "mean zero, and these do not.",
            ),
            Mistake(
                lambda x, y, alpha: _ridge(x, y, alpha)[1:],
                "The slopes are right. Now put the intercept in front of them.",
            ),
        ],
        takeaway="Centring is what keeps the intercept out of the penalty.",
    ),
    Names(
        "shrinkage.survivors",
        "survivors",
        right=lambda: _survivors(2),
        hints=[
            "Use the pipeline of question 1, with `Lasso` in place of `Ridge`.",
            "Pick out the columns where `.coef_ != 0`.",
        ],
        mistakes=[
            Mistake(
                lambda: _survivors(2, scaled=False),
                "Those survive without scaling, which favours predictors with large numbers.",
            ),
            Mistake(
                lambda: list(_tracts()),
                "That is every predictor. Did you fit ridge, or add the penalty to RSS itself?",
            ),
            Mistake(
                lambda: list(_tracts().columns.drop(_survivors(2))),
                "Those are the predictors that the lasso drops. List the ones that it keeps.",
            ),
        ],
        takeaway="The lasso sets weak slopes to exactly zero, so it also selects predictors.",
    ),
    Number(
        "shrinkage.mend",
        "matching_alpha",
        right=lambda: 300 / (2 * len(_value())),
        decimals=3,
        hints=[
            "Write down what `Lasso` minimises, and compare it with the paper's formula.",
            "Dividing a whole formula by a constant does not move its minimum.",
        ],
        mistakes=[
            Mistake(
                300, "That would suit `Ridge`, which adds its penalty to RSS. `Lasso` does not."
            ),
            Mistake(
                lambda: 300 / len(_value()),
                "That would be right if `Lasso` used the MSE. It uses half of it.",
            ),
            Mistake(
                lambda: 300 * 2 * len(_value()),
                "The factor is right, and the direction wrong. The penalty was already too strong.",
            ),
        ],
        takeaway="Before you copy an alpha, check what its penalty is added to.",
    ),
    Number(
        "shrinkage.last",
        "fatal_alpha",
        right=lambda: abs(_lone_slopes()).max(),
        decimals=2,
        within=0.007,  # an SD may divide by n or by n - 1
        points=2,
        hints=[
            "Start coordinate descent with every slope at zero. When does no step move?",
            "With the others at zero, a step soft-thresholds the slope that the column has alone.",
        ],
        mistakes=[
            Mistake(
                lambda: _lone_slopes().max(),
                "That is the largest positive slope. Soft thresholding treats negative ones alike.",
            ),
            Mistake(
                lambda: max(abs(_slope(name, 0)) for name in _tracts()),
                "That is the largest slope of the full model. With the other slopes at zero, "
                "what counts is the slope that each column has alone.",
            ),
        ],
        takeaway="No larger alpha is worth trying, so a lasso's grid can start here.",
    ),
    Choice(
        "shrinkage.wide",
        "verdict",
        right="a",
        points=2,
        hints=[
            "Fit each method to `x_train` and `y_train`, and compare their RMSEs on `x_test`.",
            "Put a `StandardScaler` before `RidgeCV` and `LassoCV`, with alphas spaced by ratios.",
        ],
        mistakes=[
            Mistake(
                "b",
                "Ridge does beat least squares here. But compare its test RMSE with the lasso's: "
                "how many of these columns really matter?",
            ),
            Mistake(
                "c",
                "With more columns than rows, least squares can fit any response perfectly. Look "
                "at its RMSE on the held-back customers.",
            ),
            Mistake(
                "d",
                "Least squares has no single solution here, but a penalised fit does. "
                "Compare the test RMSEs with the SD of the balances.",
            ),
        ],
        takeaway="When a few columns do all the work, the lasso is the penalty to try.",
    ),
]
