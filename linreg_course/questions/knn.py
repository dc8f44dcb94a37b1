"""Questions on nearest neighbours."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

import numpy as np

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Names, Number, Plot
from ..regression.ols import ols

KS = [1, 2, 5, 10, 20, 50]
MEDIA = ("TV", "Radio", "Newspaper")
ADS = ("ad_markets", "Sales")
DEBT = ("credit", "Balance", ("Income", "Limit"))


def _nearest_food(k: int) -> np.ndarray:
    engel = load("engel")
    return engel.loc[(engel["income"] - 1500).abs().nsmallest(k).index, "foodexp"].to_numpy()


def _food_by_line(income: float) -> float:
    return ols("foodexp ~ income", load("engel")).params @ [1, income]


def _scatter(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, int]:
    x = rng.uniform(0, 6, rng.integers(15, 30))
    return x, np.sin(x) + rng.normal(0, 0.3, len(x)), int(rng.integers(2, 6))


def _mse_from_ranks(x: np.ndarray, y: np.ndarray, first: int, stop: int) -> float:
    """Predict each row from its neighbours of these ranks. Rank 0 is the row itself."""
    ranked = y[abs(x[:, None] - x).argsort(axis=1)]
    return np.mean((y - ranked[:, first:stop].mean(axis=1)) ** 2)


@cache
def _fold_mse(data: str, response: str, columns: tuple[str, ...], scale: str) -> np.ndarray:
    """Each fold's MSE for k = 1, 2, and so on.

    The scales are the SDs of the "fold" or of "all" rows, the fold's "range", or "none".
    """
    table, errors = load(data), []
    x, y = table[list(columns)].to_numpy(float), table[response].to_numpy()
    for test in np.array_split(np.random.RandomState(0).permutation(len(y)), 5):
        train = np.delete(np.arange(len(y)), test)
        sds = {"fold": x[train].std(axis=0), "all": x.std(axis=0)}
        z = x / {**sds, "range": np.ptp(x[train], axis=0), "none": 1}[scale]
        order = np.linalg.norm(z[test, None] - z[train], axis=2).argsort(axis=1)[:, : max(KS)]
        predicted = y[train][order].cumsum(axis=1) / np.arange(1, max(KS) + 1)
        errors.append(np.mean((y[test, None] - predicted) ** 2, axis=0))
    return np.array(errors)


def _cv_mse(data: str, response: str, columns: tuple[str, ...], scale: str = "fold") -> np.ndarray:
    return _fold_mse(data, response, columns, scale).mean(axis=0)


def _curve(scale: str = "fold", sign: int = 1) -> tuple[Sequence[int], list[float]]:
    return KS, [sign * _cv_mse(*ADS, MEDIA[:2], scale)[k - 1] for k in KS]


def _best_media() -> list[str]:
    subsets = (subset for size in (1, 2, 3) for subset in combinations(MEDIA, size))
    return list(min(subsets, key=lambda subset: _cv_mse(*ADS, subset)[5 - 1]))


QUESTIONS = [
    Number(
        "knn.predict",
        "food",
        right=lambda: _nearest_food(4).mean(),
        decimals=1,
        hints=[
            "Sort the households by their distance in income from the new one, above or below.",
            "Average the food spending of the first four.",
        ],
        mistakes=[
            Mistake(
                lambda: _nearest_food(5).mean(),
                "That uses five neighbours, which is scikit-learn's default. Set `n_neighbors`.",
            ),
            Mistake(
                lambda: np.median(_nearest_food(4)),
                "That is the neighbours' median. Take the mean.",
            ),
            Mistake(
                lambda: _food_by_line(1500), "That is the least squares line. KNN fits no line."
            ),
            Mistake(
                lambda: load("engel").nsmallest(4, "income")["foodexp"].mean(),
                "Those are the four poorest households. A distance is an absolute difference.",
            ),
        ],
        takeaway="Only four households count in this prediction, and the other 231 are ignored.",
    ),
    Number(
        "knn.everyone",
        "rich_food",
        right=lambda: load("engel")["foodexp"].mean(),
        decimals=1,
        hints=[
            "Which households are among the neighbours now?",
            "Would the neighbours be any different for a poor household?",
        ],
        mistakes=[
            Mistake(
                lambda: _food_by_line(3000),
                "That is the least squares line. A large k does not tend to the line: KNN only "
                "ever averages.",
            ),
        ],
        takeaway="A large k tends to the mean, whatever the income.",
    ),
    Function(
        "knn.loo",
        "knn_loo",
        right=lambda x, y, k: _mse_from_ranks(x, y, 1, k + 1),
        inputs=_scatter,
        points=2,
        hints=[
            "Loop over the rows. For row `i`, `abs(x - x[i])` holds its distance from every row.",
            "Put the responses in order of that distance, with `np.argsort`. Which row always "
            "comes first?",
        ],
        mistakes=[
            Mistake(
                lambda x, y, k: _mse_from_ranks(x, y, 0, k),
                "Each row is counted among its own neighbours, so this is the training MSE.",
            ),
            Mistake(
                lambda x, y, k: _mse_from_ranks(x, y, 1, k),
                "The row itself is out, but that leaves only k - 1 neighbours.",
            ),
            Mistake(
                lambda x, y, k: _mse_from_ranks(x, y, 1, k + 1) ** 0.5,
                "That is the RMSE. Leave out the square root.",
            ),
        ],
        takeaway="To leave a row out of KNN, you need only skip it among its own neighbours.",
    ),
    Plot(
        "knn.curve",
        "k_ax",
        right=_curve,
        points=2,
        hints=[
            "For each k, cross-validate a pipeline of a scaler and a `KNeighborsRegressor`.",
            'Use `scoring="neg_mean_squared_error"`, average the five scores, and mind the sign.',
        ],
        mistakes=[
            Mistake(
                lambda: _curve("none"),
                "The budgets were not standardised, so TV's wider range dominates the distances.",
            ),
            Mistake(
                lambda: _curve("all"),
                "Very close. You scaled all the rows at once: put the scaler in the pipeline.",
            ),
            Mistake(
                lambda: _curve(sign=-1), "The plot is upside down. scikit-learn negates the MSE."
            ),
            Mistake(
                lambda: (KS, np.round(_curve()[1], 1)), "Nearly. Plot the MSEs without rounding."
            ),
            Mistake(lambda: (KS, np.sqrt(_curve()[1])), "These are RMSEs. Plot the MSEs."),
        ],
        takeaway="A small k has too much variance, and a large k too much bias.",
    ),
    Names(
        "knn.columns",
        "media",
        right=_best_media,
        hints=[
            "There are seven combinations. Cross-validate each as in question 4.",
            "Write the seven lists of names, loop over them, and keep the one with the lowest MSE.",
        ],
        mistakes=[
            Mistake(
                lambda: list(MEDIA),
                "More predictors are not always better. Each counts equally in the distance, "
                "whether or not it adds information.",
            ),
            Mistake(lambda: ["TV"], "That is the best single predictor. Does another one help it?"),
        ],
        takeaway="A predictor that adds nothing to the others still counts in KNN's distance.",
    ),
    Number(
        "knn.mend",
        "mended_rmse",
        right=lambda: _cv_mse(*DEBT)[5 - 1] ** 0.5,
        decimals=1,
        points=2,
        hints=[
            "Compare the standard deviations of the two predictors. Which one decides who is near?",
            "Standardise inside a pipeline, and keep everything else as it is.",
        ],
        mistakes=[
            Mistake(
                lambda: _cv_mse(*DEBT, "none")[5 - 1] ** 0.5,
                "Nothing has changed. Income is in thousands of dollars, and the limit in dollars.",
            ),
            Mistake(
                lambda: _cv_mse(*DEBT, "all")[5 - 1] ** 0.5,
                "You standardised all the rows at once. Put the scaler inside the pipeline.",
            ),
            Mistake(
                lambda: _cv_mse(*DEBT, "range")[5 - 1] ** 0.5,
                "Min-max scaling is a fair cure too, but here use `StandardScaler`.",
            ),
            Mistake(lambda: _cv_mse(*DEBT)[5 - 1], "That is the mean MSE. Now take its root."),
            Mistake(
                lambda: np.sqrt(_fold_mse(*DEBT, "fold")[:, 5 - 1]).mean(),
                "You averaged the five roots. Average the MSEs first, and then take the root.",
            ),
        ],
        takeaway="Scaled, KNN ties with the regression. Before, the limit picked the neighbours.",
    ),
    Choice(
        "knn.decide",
        "verdict",
        right="c",
        points=2,
        hints=[
            "Cross-validate the regression, and standardised KNN for several k, on the same folds.",
            "Count the predictors and the rows. How near can the neighbours be?",
        ],
        mistakes=[
            Mistake(
                "a",
                "With one neighbour each training row predicts itself. Measure on held-out rows.",
            ),
            Mistake(
                "b",
                "KNN needs close neighbours to do well. Does any k reach the regression's MSE?",
            ),
            Mistake(
                "d",
                "Try a k in the hundreds. KNN's predictions tend to the mean, not to the line.",
            ),
        ],
        takeaway="With several predictors and a few hundred rows, a regression often beats KNN.",
    ),
]
