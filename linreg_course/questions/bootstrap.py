"""Questions on standard errors and the bootstrap."""

from functools import cache

import numpy as np
from scipy.special import stdtrit

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number, Plot
from ..regression.ols import Fit, ols


@cache
def _fit() -> Fit:
    return ols("foodexp ~ income", load("engel"))


def _t_against(null: float) -> float:
    return (_fit().params["income"] - null) / _fit().bse["income"]


def _interval(multiplier: float) -> list[float]:
    return [0.62 - multiplier * 0.29, 0.62 + multiplier * 0.29]


def _correlations(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.array([np.corrcoef(a, b)[0, 1] for a, b in zip(x, y, strict=True)])


def _sample_and_rows(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    x = rng.normal(size=rng.integers(20, 40))
    return x, x + rng.normal(size=len(x)), rng.integers(len(x), size=(100, len(x)))


def _slopes(x_rows: np.ndarray, y_rows: np.ndarray) -> np.ndarray:
    income, food = load("engel").to_numpy().T
    centred = income[x_rows] - income[x_rows].mean(axis=1, keepdims=True)
    return (centred * food[y_rows]).sum(axis=1) / (centred**2).sum(axis=1)


def _resampled_se(keep_pairs: bool) -> float:
    n = int(_fit().nobs)
    rows = np.random.default_rng(0).integers(n, size=(10_000, n))
    return _slopes(rows, rows if keep_pairs else rows[::-1]).std()


def _slopes_without_each() -> np.ndarray:
    everyone = np.arange(int(_fit().nobs))
    rows = np.array([np.delete(everyone, row) for row in everyone])
    return _slopes(rows, rows)


QUESTIONS = [
    Number(
        "bootstrap.sd_or_se",
        "mean_se",
        right=lambda: load("engel")["foodexp"].sem(),
        decimals=0,
        hints=[
            "The question is about an estimate, the mean, and not about single households.",
            "Lesson 01 gave the standard deviation of a mean of n values.",
        ],
        mistakes=[
            Mistake(
                lambda: load("engel")["foodexp"].std(),
                "That is the SD: how much households differ. How much would their mean differ?",
            ),
            Mistake(
                lambda: load("engel")["foodexp"].std() / _fit().nobs,
                "Precision grows with the square root of n, not with n.",
            ),
        ],
        takeaway="Households differ by hundreds of francs, yet their mean is known quite closely.",
    ),
    Number(
        "bootstrap.interval",
        "interval",
        right=lambda: _interval(stdtrit(8 - 2, 0.975)),
        decimals=2,
        hints=[
            "With so few rows, 2 is a poor stand-in for the t curve's cut-off.",
            "The cut-off is `stats.t.ppf(0.975, df)`. How many estimates did the line use up?",
        ],
        mistakes=[
            Mistake(
                lambda: _interval(2),
                "Plus or minus 2 SE is too narrow for 8 rows. Use the t curve.",
            ),
            Mistake(
                lambda: np.round(_interval(1.96), 2),  # unrounded, it also matches the 90% interval
                "That is the normal curve's cut-off, but sigma was estimated. Use the t curve.",
            ),
            Mistake(
                lambda: _interval(stdtrit(8, 0.975)),
                "There are fewer degrees of freedom than rows. How many did the line use up?",
            ),
            Mistake(
                lambda: _interval(stdtrit(8 - 1, 0.975)),
                "A line has two coefficients, so it uses up two degrees of freedom.",
            ),
            Mistake(
                lambda: np.round(_interval(stdtrit(8 - 2, 0.95)), 2),
                "That leaves 5% in each tail, which makes a 90% interval.",
            ),
        ],
        takeaway="The exact interval includes zero, where plus or minus 2 SE would not.",
    ),
    Number(
        "bootstrap.t_statistic",
        "t_half",
        right=lambda: _t_against(0.5),
        decimals=2,
        hints=[
            "A t statistic is the estimate's distance from the null value, in standard errors.",
            "Take the slope from `.params` and its standard error from `.bse`. The null is not 0.",
        ],
        mistakes=[
            Mistake(lambda: _t_against(0), "That is the table's t, which tests a slope of zero."),
            Mistake(lambda: -_t_against(0.5), "Check the sign: the estimate minus the null value."),
        ],
        takeaway="About one standard error away: these data have no quarrel with one half.",
    ),
    Function(
        "bootstrap.correlation",
        "correlation_se",
        right=lambda x, y, rows: _correlations(x[rows], y[rows]).std(ddof=1),
        inputs=_sample_and_rows,
        relative=0.006,  # either ddof
        points=2,
        hints=[
            "Loop over `rows`. Each `r` in it picks one resample: `x[r]` and `y[r]`.",
            "`np.corrcoef(a, b)[0, 1]` is one correlation. You want the spread of them all.",
        ],
        mistakes=[
            Mistake(
                lambda x, y, rows: _correlations(x[rows], np.tile(y, (len(rows), 1))).std(ddof=1),
                "You resampled x and left y as it was. Keep each x with its y.",
            ),
            Mistake(
                lambda x, y, rows: _correlations(x[rows], y[rows]).std(ddof=1) / np.sqrt(len(rows)),
                "Do not divide by the root of the number of resamples. Their SD is already the SE, "
                "and more resamples are not more data.",
            ),
        ],
        takeaway="The same recipe serves for statistics that have no handy formula.",
    ),
    Number(
        "bootstrap.mend",
        "slope_se",
        right=lambda: _resampled_se(keep_pairs=True),
        within=0.0035,  # 5 SDs at 2,000 resamples
        points=2,
        hints=[
            "What does `.sample` do by default about replacement? And do the two draws match?",
            "Draw whole rows once for each resample: `engel.sample(frac=1, replace=True)`.",
        ],
        mistakes=[
            Mistake(
                lambda: _resampled_se(keep_pairs=False),
                "This is the spread of slopes when income and spending are drawn apart, which is a "
                "null distribution. Keep each x with its y.",
            ),
            Mistake(
                lambda: 0.0,
                "Your slopes are all the same. Without replacement, a resample is the same "
                "households in another order.",
            ),
            Mistake(
                lambda: _fit().bse["income"],
                "That is the formula's SE. The question asks for the bootstrap's.",
            ),
        ],
        takeaway="That is more than three times what the formula says.",
    ),
    Choice(
        "bootstrap.centre",
        "centre",
        right="a",
        hints=[
            "Where is a histogram of resampled slopes centred?",
            "Would that share be any different if the slope were ten times as steep?",
        ],
        mistakes=[
            Mistake(
                "b",
                "A p-value needs slopes from a world where the null is true. Resamples come from "
                "the data as they are, and so are centred on the estimate.",
            ),
            Mistake("c", "More resamples smooth the histogram. They do not move its centre."),
            Mistake("d", "Resamples are centred on the estimate, which is not the true slope."),
        ],
        takeaway="The bootstrap distribution is not the null distribution.",
    ),
    Plot(
        "bootstrap.leave_one_out",
        "left_out_ax",
        right=lambda: (load("engel")["income"], _slopes_without_each()),
        points=2,
        hints=[
            "`engel.drop(index=row)` is the data without one household.",
            "Collect one slope for each row in a list, and scatter it against `engel['income']`.",
        ],
        mistakes=[
            Mistake(
                lambda: (load("engel").index, _slopes_without_each()),
                "The slopes are right, but the x axis shows row numbers. Use the incomes.",
            ),
            Mistake(
                lambda: (
                    load("engel")["income"],
                    np.full(int(_fit().nobs), _fit().params["income"]),
                ),
                "Every slope is the same. `drop` returns a new table: fit the line to that.",
            ),
        ],
        takeaway="One household moves the slope by over four of the formula's standard errors.",
    ),
    Choice(
        "bootstrap.report",
        "report",
        right="c",
        hints=[
            "Plot spending against income. What does the formula assume about the spread?",
            "Choose by whose assumptions hold, and not by which answer is more pleasing.",
        ],
        mistakes=[
            Mistake(
                "a",
                "The bootstrap does assume things: that the households are independent, and a fair "
                "likeness of all the others. Which of the formula's assumptions does it drop?",
            ),
            Mistake(
                "b",
                "The formula is exact only if every error has the same spread. Plot the data.",
            ),
            Mistake(
                "d", "Resampling noise is a few percent of the SE. It cannot explain this gap."
            ),
        ],
        takeaway="When the two disagree, suspect the formula's assumptions.",
    ),
]
