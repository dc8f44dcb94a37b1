"""The bootstrap: refit the model to many resamples, and see how much the estimates vary.

The work is done on Q in place of X. A resample then moves the effects Q'y by a small, well
conditioned amount, and many resamples take one matrix product.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError, warn
from .arguments import check_alpha, check_choice, check_count, random_generator
from .columns import Matrix, Vector
from .fit import Fit, check_fit
from .progress import progress_bar
from .report import Report, Reported, number, span, to_precision
from .solver import length, row_blocks

MAX_RESAMPLES = 1_000_000

#: Given a number of resamples, how far each moves the effects. Singular resamples are left out.
Resampler = Callable[[int], Matrix]


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Reported):
    """The coefficients of each resample, as the rows of `draws`."""

    fit: Fit
    method: str
    draws: pd.DataFrame
    #: The share of all resamples that could not be fitted and were drawn again.
    singular_share: float

    @property
    def bse(self) -> pd.Series:
        """Bootstrap standard errors: the standard deviation of each coefficient's draws."""
        deviations = (self.draws - self.draws.mean()).to_numpy()
        return pd.Series(length(deviations) / np.sqrt(len(deviations) - 1), self.draws.columns)

    def conf_int(self, alpha: float = 0.05) -> pd.DataFrame:
        """Percentile intervals of level 1 - `alpha`, as the columns ``lower`` and ``upper``."""
        check_alpha(alpha)
        bounds = np.quantile(self.draws, [alpha / 2, 1 - alpha / 2], axis=0)
        return pd.DataFrame(bounds.T, self.draws.columns, ["lower", "upper"])

    def _report(self) -> Report:
        table = [["", "estimate", "bootstrap std error", "95% percentile interval"]]
        rows = zip(self.fit.params, self.bse, self.conf_int().itertuples(), strict=True)
        for estimate, error, (name, lower, upper) in rows:
            cells = [to_precision(estimate, error), number(error, 3), span(lower, upper, error)]
            table.append([name, *cells])
        note = f"{len(self.draws):,} resamples of {self.fit.nobs:,} rows"
        if self.singular_share:
            note += f"; {self.singular_share:.1%} were singular and were drawn again"
        return Report(f"{self.method.capitalize()} bootstrap", self.fit.formula, table, [note])


def bootstrap(
    fit: Fit,
    n_resamples: int = 1000,
    method: str = "pairs",
    seed: int = 0,
    *,
    progress: bool = False,
) -> Bootstrap:
    """Estimate the coefficients' sampling distribution by resampling.

    Parameters
    ----------
    fit
        A fit from `ols`. Its columns stay as they are: ``center(x)`` is not learnt again.
    n_resamples
        How many resamples to fit.
    method
        ``"pairs"`` draws whole rows with replacement. ``"residual"`` keeps X and draws residuals,
        which assumes equal variance. ``"wild"`` keeps X and gives each residual a random sign.
    seed
        The same seed gives the same draws.
    progress
        Whether to show a progress bar.

    Examples
    --------
    >>> fit = lc.ols("medv ~ lstat", lc.load("boston"))
    >>> lc.bootstrap(fit).bse.round(2)["lstat"].item()
    0.05
    """
    check_fit(fit, "bootstrap")
    check_count("n_resamples", n_resamples, 2, MAX_RESAMPLES)
    check_choice("method", method, _METHODS)
    if not fit.rse:
        raise InputError("The fit is perfect, so every resample would give the same coefficients.")
    solution, (n, k) = fit.solution, fit.design.x.shape
    q, e = solution.q(), solution.weighted_residuals / fit.rse
    resample = _METHODS[method](q, e, random_generator(seed))
    batch = max(1, 2**17 // max(n, k * k))
    moves, done, tried = np.empty((n_resamples, k)), 0, 0
    with progress_bar(n_resamples, "resample", progress) as advance:
        while done < n_resamples:
            new = resample(size := min(batch, n_resamples - done))
            moves[done : done + len(new)] = new
            done, tried = done + len(new), tried + size
            advance(len(new))
            _check_singular(tried - done, tried, finished=done == n_resamples)
    if tried > done:
        warn(
            f"{1 - done / tried:.1%} of the resamples were singular, as when a rare level is left "
            "out, and were drawn again. The standard errors that concern it may be too small."
        )
    if fit.cov_type == "HAC":
        warn("The bootstrap treats the rows as independent, which the fit's HAC errors do not.")
    draws = solution.params + (fit.rse * moves) @ solution.to_params.T
    return Bootstrap(fit, method, pd.DataFrame(draws, columns=fit.design.names), 1 - done / tried)


def _check_singular(singular: int, tried: int, finished: bool) -> None:
    """Refuse past a half, as soon as chance can no longer explain it."""
    if singular - tried / 2 > (0 if finished else 2 * np.sqrt(tried)):
        raise InputError(
            "More than half of the resamples are singular: they leave out rows that a coefficient "
            "depends on. Merge rare levels, use fewer terms, "
            'or use method="residual", which keeps X.'
        )


def _pairs(q: Matrix, e: Vector, rng: np.random.Generator) -> Resampler:
    """Drawing a row c times gives it weight c, so the effects move by (Q'CQ)^-1 Q'Ce."""
    n, k = q.shape
    grams_of, scores = _gram_matrices(q), q * e[:, None]

    def resample(size: int) -> Matrix:
        counts = np.empty((size, n))
        for part in np.array_split(counts, min(size, 8)):  # small arrays stay in the cache
            drawn = rng.integers(n, size=part.shape)
            drawn += n * np.arange(len(part))[:, None]  # so that each resample has its own bins
            part[:] = np.bincount(drawn.ravel(), minlength=part.size).reshape(part.shape)
        grams = grams_of(counts)
        grams += 1e-14 * np.eye(k)  # a singular resample's inverse is then huge, not undefined
        inverses = np.linalg.inv(grams)
        sound = np.abs(np.trace(inverses, axis1=1, axis2=2)) < 1e11
        return np.einsum("bij,bj->bi", inverses, counts @ scores)[sound]

    return resample


def _gram_matrices(q: Matrix) -> Callable[[Matrix], Matrix]:
    """A function from each resample's counts to its Q'CQ.

    If the products of each pair of Q's columns take little memory, all resamples need only one
    matrix product. Otherwise each resample has its own.
    """
    n, k = q.shape
    i, j = np.triu_indices(k)
    if n * len(i) > 2**20:
        return lambda counts: np.array([_gram(q, c) for c in counts])
    products = q[:, i]
    products *= q[:, j]
    pair = np.empty((k, k), int)
    pair[i, j] = pair[j, i] = np.arange(len(i))
    return lambda counts: (counts @ products).take(pair, axis=1)


def _gram(q: Matrix, counts: Vector) -> Matrix:
    drawn, gram = np.flatnonzero(counts > 0), np.zeros((q.shape[1], q.shape[1]))
    for block in row_blocks(len(drawn), q.shape[1]):
        weighted = q.take(drawn[block], axis=0)
        weighted *= np.sqrt(counts[drawn[block], None])
        gram += weighted.T @ weighted
    return gram


def _residual(q: Matrix, e: Vector, rng: np.random.Generator) -> Resampler:
    """Errors are drawn from the residuals, centred and scaled to have the variance RSE²."""
    pool = (e - e.mean()) * np.sqrt(len(e) / (e @ e))
    return lambda size: pool[rng.integers(len(e), size=(size, len(e)))] @ q


def _wild(q: Matrix, e: Vector, rng: np.random.Generator) -> Resampler:
    """Each residual stays in its row, with a random sign. The variance tends to HC0's."""
    return lambda size: ((2.0 * rng.integers(2, size=(size, len(e)), dtype=bool) - 1) * e) @ q


_METHODS = {"pairs": _pairs, "residual": _residual, "wild": _wild}
