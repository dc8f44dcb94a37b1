"""The best of all subsets of the terms (lesson 16).

25 terms have 33 million subsets, too many for a loop. So thousands of models go forward together,
as arrays, and each term in turn is either left out of them or taken in.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from ..errors import InputError, check_choice
from ..formulas.design import Design, read_design
from .subsets import Candidates, Model, Selection, search_order

MAX_TERMS = 25
MAX_WORK = 3e9  # multiplications: a little more than MAX_TERMS terms of one column take


def best_subset(
    formula: str, data: pd.DataFrame, criterion: str = "bic", *, progress: bool = False
) -> Selection:
    """Try every subset of up to 25 terms. The path holds the best model of each size.

    Parameters
    ----------
    formula, data
        All the candidate terms. A factor moves whole, and an interaction keeps its main effects.
    criterion
        ``"bic"`` or ``"aic"``.
    progress
        Whether to show a progress bar.

    Examples
    --------
    >>> lc.best_subset("Balance ~ Income + Limit + Education + Student", lc.load("credit")).terms
    ['Income', 'Limit', 'Student']
    """
    check_choice("criterion", criterion, ("bic", "aic"))
    design = read_design(formula, data)
    design.require_slopes("best_subset")
    _check_work(design)
    candidates = Candidates(design)
    models = _best_of_each_size(candidates, criterion, progress)
    path = candidates.path(models).rename_axis("size")
    chosen = models[path[criterion].argmin()]
    return Selection(candidates.fit(chosen), path, "Best subset", criterion)


def _best_of_each_size(candidates: Candidates, criterion: str, progress: bool) -> list[Model]:
    count = len(candidates.terms)
    best, winners = np.full(count + 1, np.inf), np.zeros(count + 1, int)
    columns = [column for term in candidates.columns for column in term]
    unexplained = candidates.triangle[:, [*columns, -1]].T[:, :, None]
    batches = _subsets(candidates, 0, np.array([0]), np.array([1]), unexplained)
    with tqdm(total=2**count, unit="model", disable=not progress) as bar:
        for models, widths, lost in batches:
            rss = np.maximum(candidates.full.ssr + lost, candidates.rounding)
            sizes, scores = np.bitwise_count(models), candidates.information(criterion, rss, widths)
            np.minimum.at(best, sizes, scores)
            leads = scores == best[sizes]
            winners[sizes[leads]] = models[leads]
            bar.update(len(models))
    return [Model(j for j in range(count) if bits >> j & 1) for bits in winners]


def _subsets(
    candidates: Candidates, j: int, models: np.ndarray, widths: np.ndarray, rest: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Extend a batch of models by leaving out, or taking in, term j and each term after it.

    A model is a whole number with a bit for each term. ``rest[column, :, model]`` is what the
    model leaves unexplained of a column. Taking in a column regresses the later ones on it.
    """
    if j == len(candidates.terms):
        yield models, widths, np.sum(rest[-1] ** 2, axis=0)
        return
    size, needs = len(candidates.columns[j]), sum(1 << i for i in candidates.needs[j])
    allowed = models & needs == needs if needs else slice(None)
    taken = rest[:, :, allowed]
    for _ in range(size):
        q = taken[0] / np.linalg.norm(taken[0], axis=0)
        taken = taken[1:] - q * np.einsum("im,cim->cm", q, taken[1:])[:, None]
    without = models, widths, rest[size:]
    halves: list[Any] = [without, (models[allowed] | 1 << j, widths[allowed] + size, taken)]
    if rest.size < 2**16:  # small batches are joined, and large ones go on alone
        halves = [[np.concatenate(pair, axis=-1) for pair in zip(*halves, strict=True)]]
    for half in halves:
        yield from _subsets(candidates, j + 1, *half)


def _check_work(design: Design) -> None:
    widths = np.array([len(design.terms[term]) for term in search_order(design)])
    k, count = widths.sum(), len(widths)
    later = k + 1 - widths.cumsum() + widths
    if count > MAX_TERMS or k * (2.0 ** np.arange(count) * widths) @ later > MAX_WORK:
        raise InputError(
            f"{count} terms in {k} columns have 2^{count} subsets, too many to try. The limit is "
            f"{MAX_TERMS} terms, or fewer if they have several columns each. "
            "Use lc.stepwise, or lc.tune_penalty with the lasso."
        )
