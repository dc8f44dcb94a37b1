"""Questions on cross-validation and variable selection."""

from functools import cache

import numpy as np
import pandas as pd

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Names, Number, Plot
from ..regression.best_subset import best_subset
from ..regression.ols import ols, ols_from_arrays
from ..regression.stepwise import stepwise
from ..regression.validation import cross_validate

DEBT = "Balance ~ Income + Limit"
DEGREES = range(1, 7)


@cache
def _credit() -> pd.DataFrame:
    return load("credit").drop(columns="ID")


@cache
def _debt_mse() -> float:
    return cross_validate(DEBT, _credit(), folds=5).mse


def _unshuffled_mse() -> float:
    from sklearn.model_selection import KFold

    return cross_validate(DEBT, _credit(), folds=KFold(5)).mse


def _design(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    n = rng.integers(10, 20)
    x = np.column_stack([np.ones(n), rng.normal(size=(n, 2))])
    return x, x @ [3, 2, -1] + rng.normal(size=n)


def _inflated_mse(x: np.ndarray, y: np.ndarray, power: int) -> float:
    """The mean of the squared residuals, each divided by this power of 1 - h."""
    hat = x @ np.linalg.pinv(x)
    return np.mean((y - hat @ y) ** 2 / (1 - np.diag(hat)) ** power)


def _by_degree(criterion: str) -> tuple[range, list[float]]:
    fits = (ols(f"mpg ~ poly(horsepower, {degree})", load("auto")) for degree in DEGREES)
    return DEGREES, [getattr(fit, criterion) for fit in fits]


@cache
def _forward() -> list[str]:
    return stepwise("Balance ~ .", _credit()).terms


@cache
def _best() -> list[str]:
    return best_subset("Balance ~ .", _credit()).terms


def _by_lone_power() -> tuple[range, list[float]]:
    """BIC when each power of standardised horsepower is the only predictor."""
    auto = load("auto")
    z = (auto[["horsepower"]] - auto["horsepower"].mean()) / auto["horsepower"].std()
    return DEGREES, [ols_from_arrays(z**degree, auto["mpg"]).bic for degree in DEGREES]


@cache
def _mass() -> np.ndarray:
    return load("penguins").dropna()["body_mass_g"].to_numpy()[:60] / 1000


@cache
def _marker_mse(leaky: bool, shuffled: bool = True) -> float:
    """Five-fold error on the ten markers most correlated with mass, in all rows or in the fold."""
    mass, markers, errors = _mass(), np.random.default_rng(0).normal(size=(60, 1000)), []
    order = np.random.RandomState(0).permutation(60) if shuffled else np.arange(60)
    for test in np.array_split(order, 5):
        train = np.delete(np.arange(60), test)
        seen = np.arange(60) if leaky else train
        centred = markers[seen] - markers[seen].mean(axis=0)
        x = markers[:, np.argsort(abs(mass[seen] @ centred) / centred.std(axis=0))[-10:]]
        beta = ols_from_arrays(x[train], mass[train]).params.to_numpy()
        errors.append(np.mean((mass[test] - beta[0] - x[test] @ beta[1:]) ** 2))
    return float(np.mean(errors))


def _best_three() -> list[str]:
    formula = best_subset("Sales ~ .", load("carseats")).path.loc[3, "formula"]
    return [name for name in load("carseats").columns if name in formula.split()[2:]]


def _best_three_alone() -> list[str]:
    shops = load("carseats")
    return sorted(shops.columns.drop("Sales"), key=lambda x: ols(f"Sales ~ {x}", shops).bic)[:3]


QUESTIONS = [
    Number(
        "selection.cv",
        "debt_mse",
        right=_debt_mse,
        decimals=0,
        hints=[
            "Give the splitter to `cross_val_score` as `cv`, and average the five scores.",
            'Ask for `scoring="neg_mean_squared_error"`, and mind what "neg" means.',
        ],
        mistakes=[
            Mistake(
                lambda: -_debt_mse(),
                "A mean of squares cannot be negative. scikit-learn negates it, so negate it back.",
            ),
            Mistake(lambda: _debt_mse() ** 0.5, "That is the RMSE. The question asks for the MSE."),
            Mistake(
                _unshuffled_mse,
                "Those folds are not shuffled. Pass the `KFold` itself, not the number 5.",
            ),
            Mistake(
                lambda: np.mean(ols(DEBT, _credit()).resid ** 2),
                "That is the training MSE. Each row must be predicted by a fit that left it out.",
            ),
        ],
        takeaway="Its square root, the RMSE, is in dollars, like the balances.",
    ),
    Function(
        "selection.loo",
        "loo_mse",
        right=lambda x, y: _inflated_mse(x, y, 2),
        inputs=_design,
        points=2,
        hints=[
            "For each row, fit to all the other rows, and predict the one that you left out.",
            "With `beta` from `np.linalg.lstsq` on the other rows, square `y[i] - X[i] @ beta`.",
        ],
        mistakes=[
            Mistake(
                lambda x, y: _inflated_mse(x, y, 0),
                "That is the training MSE. Each row has helped to make its own prediction.",
            ),
            Mistake(
                lambda x, y: _inflated_mse(x, y, 1),
                "Divide each residual by 1 - h first, and square afterwards.",
            ),
            Mistake(
                lambda x, y: _inflated_mse(x, y, 2) ** 0.5,
                "That is the RMSE. Leave out the square root.",
            ),
        ],
        takeaway="It exceeds the training MSE, since no row can pull its own prediction closer.",
    ),
    Plot(
        "selection.bic_plot",
        "bic_ax",
        right=lambda: _by_degree("bic"),
        hints=[
            "Fit one model for each degree. A statsmodels fit has `.bic`.",
            "Give `sm.OLS` the columns `z**0` to `z**degree`, joined by `np.column_stack`.",
        ],
        mistakes=[
            Mistake(
                lambda: _by_degree("aic"),
                "That is AIC, whose penalty is 2 for each coefficient. BIC's is log n.",
            ),
            Mistake(
                lambda: _by_degree("ssr"),
                "That is RSS, which can only fall as the degree rises. Plot BIC.",
            ),
            Mistake(
                _by_lone_power,
                "Each of those models holds a single power. Keep the lower powers too.",
            ),
        ],
        takeaway="After the square, no power improves the fit enough to outweigh its penalty.",
    ),
    Names(
        "selection.greedy",
        "regretted",
        right=lambda: sorted(set(_forward()) - set(_best())),
        hints=[
            "`lc.stepwise` and `lc.best_subset` both use BIC unless told otherwise.",
            'Run both on "Balance ~ ." and compare their `.terms`.',
        ],
        mistakes=[
            Mistake(
                _forward, "That is all of forward selection's list. Which are not in the other?"
            ),
            Mistake(_best, "That is the best subset. What does forward selection keep besides?"),
        ],
        takeaway="Forward selection can never take back a choice that later ones make needless.",
    ),
    Choice(
        "selection.p_values",
        "claim",
        right="c",
        hints=[
            "How many of 80 useless predictors would you expect to have p below 5%?",
            "A p-value assumes that the model was fixed before these rows were seen.",
        ],
        mistakes=[
            Mistake(
                "a",
                "The search kept those predictors because their p-values were small. It would "
                "have found some in pure noise too.",
            ),
            Mistake(
                "b",
                "The overall F test allows for the predictors in the model, not for those that "
                "were tried and thrown out. After a search its p-value is too small as well.",
            ),
            Mistake(
                "d",
                "Refitting gives the same p-values, from the same rows that chose the model.",
            ),
        ],
        takeaway="Rows that chose a model cannot also test it in the ordinary way.",
    ),
    Number(
        "selection.mend",
        "honest_mse",
        right=lambda: _marker_mse(leaky=False),
        decimals=2,
        points=2,
        hints=[
            "Which step looked at the masses of birds that were later held out?",
            "Join selector and regression with `make_pipeline`, and give it all the markers.",
        ],
        mistakes=[
            Mistake(
                lambda: _marker_mse(leaky=True),
                "The markers were still chosen from all 60 birds. Selection belongs inside the "
                "folds, so the pipeline must start from all the markers.",
            ),
            Mistake(
                lambda: -_marker_mse(leaky=False),
                "The leak is mended, but this is still scikit-learn's negated score.",
            ),
            Mistake(
                lambda: _marker_mse(leaky=False) ** 0.5,
                "The leak is mended, but that is the RMSE. The question asks for the MSE.",
            ),
            Mistake(
                lambda: _marker_mse(leaky=False, shuffled=False),
                "There is no sign of a leak, but the folds or the method have changed. Pass "
                "`five_folds` as `cv`, and choose ten markers in each round.",
            ),
            Mistake(
                lambda: _mass().var(ddof=1),
                "That is the variance of the masses. Cross-validate the method itself.",
            ),
        ],
        takeaway="Honestly scored, the markers do no better than predicting the mean.",
    ),
    Names(
        "selection.budget",
        "three",
        right=_best_three,
        points=2,
        hints=[
            "The best set of three need not be the three that do best alone. Compare whole sets.",
            "The `.path` of `lc.best_subset` has a row for each size, with its `formula`.",
        ],
        mistakes=[
            Mistake(
                _best_three_alone,
                "Those are the three that predict best one at a time. A predictor that is useless "
                "alone can be valuable beside another.",
            ),
            Mistake(
                lambda: best_subset("Sales ~ .", load("carseats")).terms,
                "That is the best set of any size, and the chain will pay for only three columns. "
                "The search's `.path` holds the best set of each size.",
            ),
        ],
        takeaway="A rival's price says little alone, and a great deal beside the shop's own.",
    ),
]
