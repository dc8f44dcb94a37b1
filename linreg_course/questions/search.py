"""Questions on hyperparameter search."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np
from sklearn.model_selection import KFold

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number, Plot

FEATURES = ["displacement", "horsepower", "weight", "acceleration", "year"]
ALPHAS = np.logspace(-3, 2, 6)
EVERY_TENTH = np.arange(0, 392, 10)


def _folds(rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """These rows, split by the exercise's five folds."""
    folds = KFold(5, shuffle=True, random_state=0)
    return ((rows[train], rows[test]) for train, test in folds.split(rows))


def _ridge_mse(
    z: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray, alpha: float
) -> float:
    z, y = z - z[train].mean(axis=0), y - y[train].mean()
    slopes = np.linalg.solve(
        z[train].T @ z[train] + alpha * np.eye(z.shape[1]), z[train].T @ y[train]
    )
    return np.mean((y[test] - z[test] @ slopes) ** 2)


def _engel_mse(spread: str) -> float:
    """Ridge's score, when income is divided by the range or the SD of each fold, or not at all."""
    income, food = load("engel")[["income", "foodexp"]].to_numpy().T
    scores = []
    for train, test in _folds(np.arange(len(food))):
        scales = {
            "range": np.ptp(income[train]),
            "leaked range": np.ptp(income),
            "sd": income[train].std(),
            "none": 1,
        }
        scores.append(_ridge_mse(income[:, None] / scales[spread], food, train, test, 1))
    return float(np.mean(scores))


@cache
def _cars(degree: int) -> tuple[np.ndarray, np.ndarray]:
    """Every product of up to `degree` features, and mpg."""
    auto = load("auto")
    x = auto[FEATURES].to_numpy(float).T
    terms = (term for k in range(1, degree + 1) for term in combinations_with_replacement(x, k))
    return np.column_stack([np.prod(term, axis=0) for term in terms]), auto["mpg"].to_numpy()


def _car_mse(degree: int, alpha: float, train: np.ndarray, test: np.ndarray) -> float:
    x, y = _cars(degree)
    return _ridge_mse(x / x[train].std(axis=0), y, train, test, alpha)


def _score(degree: int, alpha: float, rows: np.ndarray = EVERY_TENTH) -> float:
    return float(np.mean([_car_mse(degree, alpha, *fold) for fold in _folds(rows)]))


def _winner(rows: np.ndarray = EVERY_TENTH, sign: int = 1) -> tuple[int, float]:
    scores = {(d, alpha): sign * _score(d, alpha, rows) for d in (1, 2, 3) for alpha in ALPHAS}
    return min(scores, key=scores.__getitem__)


def _winner_by_r_squared(rows: np.ndarray) -> tuple[int, float]:
    """What ``GridSearchCV`` picks when it is given no `scoring`."""
    mpg = _cars(1)[1]
    unexplained = {
        (d, alpha): sum(_car_mse(d, alpha, a, b) / mpg[b].var() for a, b in _folds(rows))
        for d, alpha in product((1, 2, 3), ALPHAS)
    }
    return min(unexplained, key=unexplained.__getitem__)


def _winner_unshuffled() -> tuple[int, float]:
    """What ``GridSearchCV`` picks when it is given ``cv=5``."""
    splits = [(EVERY_TENTH[a], EVERY_TENTH[b]) for a, b in KFold(5).split(EVERY_TENTH)]
    scores = {
        (d, alpha): sum(_car_mse(d, alpha, a, b) for a, b in splits)
        for d, alpha in product((1, 2, 3), ALPHAS)
    }
    return min(scores, key=scores.__getitem__)


@cache
def _nested(choose: Callable[[np.ndarray], tuple[int, float]] = _winner) -> float:
    scores = [_car_mse(*choose(train), train, test) for train, test in _folds(EVERY_TENTH)]
    return float(np.mean(scores))


def _cubic_curve() -> np.ndarray:
    return np.array([_score(3, alpha) for alpha in ALPHAS])


def _two_tables(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    return rng.normal([5, 50, 500], [1, 10, 100], (12, 3)), rng.normal([6, 40, 550], 8, (4, 3))


def _scaled_by(rows: np.ndarray, held_out: np.ndarray, ddof: int = 0) -> np.ndarray:
    return (held_out - rows.mean(axis=0)) / rows.std(axis=0, ddof=ddof)


QUESTIONS = [
    Number(
        "search.alphas",
        "candidates",
        right=lambda: 10 ** np.linspace(-1, 2, 7),
        relative=0.005,
        hints=[
            "Each alpha should be the same multiple of the one before.",
            "`np.logspace` takes the exponents of the two ends, and `np.geomspace` the ends.",
        ],
        mistakes=[
            Mistake(
                lambda: np.linspace(0.1, 100, 7),
                "These are equal steps, so all but one are above 10. Use equal ratios.",
            ),
            Mistake(
                lambda: np.logspace(0.1, 100, 7),
                "Print them: they are enormous. `np.logspace` takes powers of ten, not the ends.",
            ),
            Mistake(
                lambda: [0.1, 0.3, 1, 3, 10, 30, 100],
                "A good grid in practice. Here, make the six ratios exactly equal.",
            ),
            Mistake(
                lambda: np.logspace(-1, 2, 7).round(2),
                "The method is right, but two decimals are too few for the second alpha. "
                "Leave out the rounding.",
            ),
            Mistake(
                lambda: np.linspace(0, 100, 7),
                "An alpha of 0 is just OLS, and equal steps skip all the small penalties.",
            ),
        ],
        takeaway="Equal ratios give every tenfold range the same number of tries.",
    ),
    Number(
        "search.limits",
        "limits",
        right=lambda: np.log([0.1, 100]),
        decimals=2,
        hints=[
            "hyperopt draws a number evenly between the two limits, and then transforms it.",
            "The alpha that it returns is `np.exp` of that number.",
        ],
        mistakes=[
            Mistake(
                lambda: [0.1, 100],
                "SciPy's `loguniform` takes these. From hyperopt they would bring alphas with "
                "dozens of digits.",
            ),
            Mistake(lambda: [-1, 2], "Those suit `np.logspace`. hyperopt uses another base."),
        ],
        takeaway="Libraries take their limits in different forms, so print a few draws first.",
    ),
    Function(
        "search.scale",
        "scale_held_out",
        right=_scaled_by,
        inputs=_two_tables,
        hints=[
            "Nothing may be learnt from the held-out rows, not even their mean.",
            "Take each column's mean and SD (`axis=0`) from one table, and use them on the other.",
        ],
        mistakes=[
            Mistake(
                lambda training, held_out: _scaled_by(np.vstack([training, held_out]), held_out),
                "You pooled the two tables, so the held-out rows helped to set the scale.",
            ),
            Mistake(
                lambda training, held_out: _scaled_by(held_out, held_out),
                "You used the held-out rows' own means and SDs. The slopes were fitted to rows "
                "scaled by the training rows' ones.",
            ),
            Mistake(
                lambda training, held_out: _scaled_by(training, held_out, ddof=1),
                "Nearly: `StandardScaler` divides by n, not n - 1, when it takes the SD.",
            ),
            Mistake(
                lambda training, held_out: (held_out - training.mean()) / training.std(),
                "That is one mean and one SD for the whole table. Each column needs its own.",
            ),
        ],
        takeaway="The scaled held-out rows need not have mean 0, and that is as it should be.",
    ),
    Number(
        "search.leak",
        "honest_mse",
        right=lambda: _engel_mse("range"),
        decimals=0,
        points=2,
        hints=[
            "Which households did the scaler see?",
            "Put the scaler and the ridge in one `Pipeline`, and give it the unscaled incomes.",
        ],
        mistakes=[
            Mistake(
                lambda: _engel_mse("leaked range"),
                "The scaler has still seen every household. It must be refitted inside each fold.",
            ),
            Mistake(
                lambda: -_engel_mse("range"),
                "scikit-learn negates the MSE, so that higher is better. Turn it back.",
            ),
            Mistake(
                lambda: _engel_mse("sd"),
                "No leak now, but you changed the scaler, so the same alpha now shrinks by a "
                "different amount. Keep `MinMaxScaler`.",
            ),
            Mistake(
                lambda: _engel_mse("none"),
                "No leak now, but no scaler either. Keep it, and refit it inside each fold.",
            ),
        ],
        takeaway="One very rich household sets the maximum, so holding it out changes the scaling.",
    ),
    Number(
        "search.grid",
        "winner",
        right=lambda: dict(zip(["degree", "alpha"], _winner(), strict=True)),
        points=2,
        hints=[
            "Name three steps in a `Pipeline`. A key of the grid is a step, `__`, and a setting.",
            'Give `GridSearchCV` the `folds` and `scoring="neg_mean_squared_error"`, and read '
            "`best_params_`.",
        ],
        mistakes=[
            Mistake(
                lambda: dict(zip(["degree", "alpha"], _winner(sign=-1), strict=True)),
                "This has the worst cross-validated MSE, and the best training MSE. Are you "
                "scoring held-out rows, and have you allowed for the negated MSE?",
            ),
            Mistake(
                lambda: dict(zip(["degree", "alpha"], _winner(np.arange(392)), strict=True)),
                "That wins on all of `auto`. Search on the cars in `few`.",
            ),
            Mistake(
                lambda: dict(zip(["degree", "alpha"], _winner_unshuffled(), strict=True)),
                "That wins with `cv=5`, which does not shuffle the cars. Pass `cv=folds`.",
            ),
        ],
        takeaway="A model with more columns than rows can win, if its penalty is strong enough.",
    ),
    Plot(
        "search.curve",
        "curve_ax",
        log_x=True,
        right=lambda: (ALPHAS, _cubic_curve()),
        hints=[
            "`pd.DataFrame(search.cv_results_)` has a row for each candidate.",
            "Keep the rows of degree 3, and plot minus `mean_test_score` against their alphas.",
        ],
        mistakes=[
            Mistake(lambda: (ALPHAS, -_cubic_curve()), "Upside down: the scores are negated MSEs."),
            Mistake(
                lambda: (np.log10(ALPHAS), _cubic_curve()),
                'The shape is right. Plot the alphas themselves, and set `xscale="log"`.',
            ),
            Mistake(
                lambda: (ALPHAS, [_score(1, alpha) for alpha in ALPHAS]),
                "These are the scores of degree 1.",
            ),
        ],
        takeaway="It rises on both sides of its lowest point, so the alphas reach far enough.",
    ),
    Number(
        "search.nested",
        "nested_mse",
        right=_nested,
        decimals=2,
        points=2,
        hints=[
            "Each outer fold needs a whole search of its own, which never sees that fold.",
            "Hand `cross_val_score` the `GridSearchCV` object itself.",
        ],
        mistakes=[
            Mistake(
                lambda: _score(*_winner()),
                "That is the search's best score, which is optimistic. Cross-validating "
                "`best_estimator_` only repeats it: all 40 cars helped to choose it.",
            ),
            Mistake(lambda: -_nested(), "The right size, but an MSE cannot be negative."),
            Mistake(
                lambda: _nested(_winner_by_r_squared),
                "Your inner search chooses by R², the default. Give it the `scoring` too.",
            ),
            Mistake(
                lambda: _car_mse(*_winner(), EVERY_TENTH, EVERY_TENTH),
                "That is the winner's MSE on the cars that it was fitted to.",
            ),
        ],
        takeaway="It is higher than the best score, as it usually is.",
    ),
    Choice(
        "search.verdict",
        "verdict",
        right="c",
        hints=[
            "You need one more number: the cross-validated MSE of OLS, on the same folds.",
            "Which of the search's two scores can be fairly set beside it?",
        ],
        mistakes=[
            Mistake(
                "a",
                "The best score was picked for being low, and the score of OLS was not. "
                "The comparison flatters the search.",
            ),
            Mistake(
                "b",
                "That gap shows that the best score was optimistic. Whether the search helps is "
                "settled by comparing it with the baseline.",
            ),
            Mistake(
                "d",
                "OLS could not fit so many columns, but ridge can. Held-out rows will show "
                "whether it overfits.",
            ),
        ],
        takeaway="The nested score is the fair one to compare, though 40 cars leave some doubt.",
    ),
]
