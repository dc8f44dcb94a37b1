"""Questions on hypothesis testing."""

from functools import cache

import numpy as np
from scipy.special import ndtr, ndtri, stdtr

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number, Plot

BOLTS, SHORTFALL, SIGMA = 25, 49.64 - 50, 0.8
Z = SHORTFALL / (SIGMA / np.sqrt(BOLTS))


def _t(x: np.ndarray, mu0: float, ddof: int = 1) -> float:
    return (x.mean() - mu0) / (x.std(ddof=ddof) / np.sqrt(len(x)))


def _cars() -> np.ndarray:
    return load("auto").query("year == 79")["mpg"].to_numpy()


def _cars_tail() -> float:
    return stdtr(len(_cars()) - 1, -abs(_t(_cars(), 23)))


def _power_curve(
    level: float = 0.05,
    both_tails: bool = True,
    centre: float | None = None,
    drift_in_sds: float = 0.2 / SIGMA,
) -> tuple[np.ndarray, np.ndarray]:
    n = np.arange(10, 201, 10)
    cutoff = ndtri(1 - level / 2)
    shift = drift_in_sds * np.sqrt(n) if centre is None else np.full(len(n), centre)
    return n, ndtr(shift - cutoff) + both_tails * ndtr(-cutoff - shift)


@cache
def _share_of_shuffles_as_extreme() -> float:
    adelie = load("penguins").dropna().query("species == 'Adelie' and island != 'Dream'")
    flipper, biscoe = adelie["flipper_length_mm"].to_numpy(), adelie["island"] == "Biscoe"
    contrast = np.where(biscoe, 1 / biscoe.sum(), -1 / (~biscoe).sum())
    shuffles = np.random.default_rng(0).permuted(np.tile(flipper, (40_000, 1)), axis=1)
    return float(np.mean(abs(shuffles @ contrast) >= abs(flipper @ contrast) - 1e-9))


QUESTIONS = [
    Number(
        "testing.z_statistic",
        "z",
        right=lambda: Z,
        decimals=2,
        hints=[
            "z is the sample mean's distance from the target, in standard deviations of a mean.",
            "The mean of n bolts has standard deviation `sigma / np.sqrt(n)`.",
        ],
        mistakes=[
            Mistake(
                lambda: SHORTFALL / SIGMA,
                "You divided by the spread of single bolts. A mean of 25 varies less than that.",
            ),
            Mistake(lambda: -Z, "Check the sign: z is the sample mean minus the target."),
            Mistake(
                lambda: SHORTFALL / (SIGMA / BOLTS),
                "A mean's spread shrinks with the square root of n, not with n.",
            ),
            Mistake(
                lambda: 2 * ndtr(-abs(Z)), "That matches the p-value. Give the statistic itself."
            ),
        ],
        takeaway="A shortfall that is ordinary for one bolt is unusual for the mean of 25.",
    ),
    Number(
        "testing.two_sided",
        "p_bolts",
        right=lambda: 2 * ndtr(-abs(Z)),
        decimals=4,
        labels=["pvalue|p"],
        hints=[
            "Which curve does z follow when sigma is known, and how many of its tails count here?",
            "`stats.norm.sf(a)` is the area to the right of a. Start from `abs(z)`.",
        ],
        mistakes=[
            Mistake(
                lambda: ndtr(-abs(Z)),
                "That is one tail. Long bolts are as bad as short ones, so both tails count.",
            ),
            Mistake(
                lambda: 2 * stdtr(BOLTS - 1, -abs(Z)),
                "You used the t curve. Sigma is known here, so the statistic is z at any n.",
            ),
            Mistake(
                lambda: 2 * ndtr(abs(Z)),
                "A probability cannot exceed 1. You doubled the large side; take `abs(z)` first.",
            ),
            Mistake(lambda: Z, "That is the z statistic. Turn it into a p-value."),
        ],
        takeaway="At the 5% level, the lathe is stopped.",
    ),
    Choice(
        "testing.meaning",
        "meaning",
        right="c",
        hints=[
            "A p-value is computed by assuming that something is true. What?",
            "Look for the statement that starts from the null and ends with the data.",
        ],
        mistakes=[
            Mistake(
                "a",
                "That is the probability of the null given the data. The p-value assumes the null, "
                "so it cannot say how likely the null is.",
            ),
            Mistake(
                "b",
                "The chance of rejecting again is the power, which depends on the true effect.",
            ),
            Mistake(
                "d",
                "A p-value does not measure size. With enough bolts, a tiny drift gets a tiny p.",
            ),
        ],
        takeaway="A p-value assumes the null, and says how unusual the data would then be.",
    ),
    Choice(
        "testing.normality",
        "normality",
        right="b",
        hints=[
            "Recall the six histograms in the lesson, and what set the top row apart.",
            "The central limit theorem is needed only when the data themselves are not normal.",
        ],
        mistakes=[
            Mistake(
                "a",
                "That rule of thumb is for data that are not normal. What is known about the "
                "mean of data that are?",
            ),
            Mistake(
                "c",
                "The t curve is for an estimated sigma, not for a small n. Sigma is known here.",
            ),
            Mistake(
                "d",
                "The central limit theorem promises nothing about three values. The mean of three "
                "waiting times is far from normal. What is different about the bolts?",
            ),
        ],
        takeaway="The mean of normal data is exactly normal, however few they are.",
    ),
    Function(
        "testing.one_sided_t",
        "p_greater",
        right=lambda x, mu0: stdtr(len(x) - 1, -_t(x, mu0)),
        inputs=lambda rng: (rng.normal(10, 2, rng.integers(5, 15)), rng.uniform(9, 11)),
        labels=["pvalue|p"],
        hints=[
            "Compute t as in the lesson. Which values of t are evidence of a mean above `mu0`?",
            "Only the right tail counts, even when t is negative, so there is no `abs` and no 2.",
            "The area to the right of t is `stats.t.sf(t, df)`.",
        ],
        mistakes=[
            Mistake(
                lambda x, mu0: stdtr(len(x) - 1, -abs(_t(x, mu0))),
                "With `abs`, the data choose the side. A mean below `mu0` is no evidence for this "
                "alternative, and should give a p-value above one half.",
            ),
            Mistake(
                lambda x, mu0: 2 * stdtr(len(x) - 1, -abs(_t(x, mu0))),
                "That is the two-sided p-value. This alternative has one side.",
            ),
            Mistake(
                lambda x, mu0: stdtr(len(x) - 1, -_t(x, mu0, ddof=0)),
                "NumPy's `std` divides by n unless you pass `ddof=1`.",
            ),
            Mistake(
                lambda x, mu0: ndtr(-_t(x, mu0)),
                "You used the normal curve, but sigma is estimated from the sample.",
            ),
            Mistake(
                lambda x, mu0: stdtr(len(x), -_t(x, mu0)),
                "Estimating the mean uses up a degree of freedom, so there are fewer than n.",
            ),
            Mistake(
                lambda x, mu0: stdtr(len(x) - 1, _t(x, mu0)),
                "That is the left tail, which tests for a mean below `mu0`.",
            ),
            Mistake(
                lambda x, mu0: stdtr(len(x) - 1, -_t(x, 250)),
                "Did you keep the lesson's 250? The null value here is the argument `mu0`.",
            ),
            Mistake(
                lambda x, mu0: stdtr(15, -_t(x, mu0)),
                "`df=15` was for the lesson's 16 bags. Work out the df from `len(x)`.",
            ),
            Mistake(_t, "That is the t statistic. Turn it into a p-value."),
        ],
        takeaway="This test never rejects for a mean below `mu0`, however far below it is.",
    ),
    Number(
        "testing.mend",
        "p_mended",
        right=lambda: 2 * _cars_tail(),
        decimals=3,
        points=2,
        labels=["pvalue|p"],
        hints=[
            "Ask two things: was sigma known, and when was the direction chosen?",
            "It needs a two-sided t test, with `ddof=1` if you work by hand.",
        ],
        mistakes=[
            Mistake(
                _cars_tail,
                "The t curve is right. But the side was still chosen after a look at the data.",
            ),
            Mistake(
                lambda: 2 * ndtr(-_t(_cars(), 23)),
                "Two sides are right. But sigma was estimated, so the normal curve is too narrow.",
            ),
            Mistake(lambda: ndtr(-_t(_cars(), 23)), "That is the flawed p-value itself."),
            Mistake(lambda: _t(_cars(), 23), "That is the t statistic. Turn it into a p-value."),
        ],
        takeaway="Both slips made the evidence look stronger than it is.",
    ),
    Plot(
        "testing.power_curve",
        "power_ax",
        right=_power_curve,
        points=2,
        hints=[
            "Power is the chance that z lands beyond either cut-off.",
            "With `cut = stats.norm.ppf(0.975)`, the right tail is "
            "`stats.norm.sf(cut, loc=shift)`. Add the left one.",
        ],
        mistakes=[
            Mistake(
                lambda: (_power_curve()[0], 1 - _power_curve()[1]),
                "This curve falls with n: it is the chance of a type II error. Power is 1 minus "
                "that chance.",
            ),
            Mistake(
                lambda: _power_curve(level=0.1),
                "Your cut-offs leave 5% in each tail. A two-sided test splits 5% between them.",
            ),
            Mistake(
                lambda: _power_curve(level=0.1, both_tails=False),
                "That is the power of a one-sided test. This one splits its 5% between two tails.",
            ),
            Mistake(
                lambda: (_power_curve()[0], 100 * _power_curve()[1]),
                "The shape is right, but these are percentages. Plot the power as a share.",
            ),
            Mistake(
                lambda: _power_curve(drift_in_sds=2 / 4),
                "That is the power for the lesson's bags, with their drift of 2 and sigma of 4. "
                "The lathe's are 0.2 and 0.8.",
            ),
            Mistake(
                lambda: _power_curve(both_tails=False),
                "Nearly. With few bolts z sometimes lands beyond the other cut-off; add that tail.",
            ),
            Mistake(
                lambda: (_power_curve()[0], _power_curve()[1] - _power_curve(both_tails=False)[1]),
                "That is only the tail on the far side from z's centre. Add the other tail.",
            ),
            Mistake(
                lambda: (_power_curve()[0][:-1], _power_curve()[1][:-1]),
                "Only n = 200 is missing. `range` and `np.arange` stop before their end value.",
            ),
            Mistake(
                lambda: _power_curve(centre=0.2),
                "Your curve is flat. `loc` is the centre of z, which grows with n, and not the "
                "drift in millimetres.",
            ),
        ],
        takeaway="Read off the n that gives 80% power before you collect any data.",
    ),
    Number(
        "testing.permutation",
        "p_islands",
        right=_share_of_shuffles_as_extreme,
        # Over 4 SDs at 20,000 shuffles, even for SciPy's noisier way of doubling one tail.
        within=0.013,
        points=2,
        labels=["pvalue|p"],
        hints=[
            "Pool the two islands' flippers, shuffle, and deal groups of the original sizes.",
            "Count the shuffles whose gap is at least as large as the real one, ignoring signs.",
        ],
        mistakes=[
            Mistake(
                lambda: _share_of_shuffles_as_extreme() / 2,
                "That is about one tail's share. Nobody said beforehand which island would lead.",
            ),
            Mistake(
                lambda: 1 - _share_of_shuffles_as_extreme() / 2,
                "Nearly every shuffle counted as extreme. Your real gap is negative, so compare "
                "sizes, with `abs` on both sides.",
            ),
            Mistake(
                lambda: 1.0,
                "Every shuffle counted as extreme. Is `abs` on both sides of your comparison?",
            ),
        ],
        takeaway="Shuffles are random, so this check accepts any value near ours, and cannot see "
        "every slip. For comparison, we split each shuffle into groups of 44 and 47.",
    ),
    Choice(
        "testing.conclusion",
        "conclusion",
        right="d",
        hints=[
            "Suppose that the true gap were 2 mm. Would this test be sure to find it?",
            "Failing to find an effect and finding that there is none are different things.",
        ],
        mistakes=[
            Mistake(
                "a",
                '"Not significant" is not "no effect". A test of so few birds would usually '
                "overlook a real gap of 2 mm.",
            ),
            Mistake(
                "b",
                "The level was fixed at 1% beforehand. If you raise it after seeing the data, "
                "false alarms are no longer held to 1%.",
            ),
            Mistake(
                "c",
                "A p-value is not the null's probability, and 1 - p is not the alternative's.",
            ),
        ],
        takeaway="An honest report can say that the data do not settle the matter.",
    ),
]
