"""Choosing terms a step at a time (lesson 16)."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.special import fdtrc
from tqdm import tqdm

from ..errors import InputError, check_alpha, check_choice
from ..formulas.design import read_design
from .subsets import CRITERIA, Candidates, Model, Selection


def stepwise(
    formula: str,
    data: pd.DataFrame,
    direction: str = "forward",
    criterion: str = "bic",
    *,
    alpha: float | None = None,
    progress: bool = False,
) -> Selection:
    """Add or remove one term at a time, until no step improves the model.

    Parameters
    ----------
    formula, data
        All the candidate terms. A factor moves whole, and an interaction keeps its main effects.
    direction
        ``"forward"`` and ``"mixed"`` start from the intercept, and ``"backward"`` from all terms.
    criterion, alpha
        ``"bic"``, ``"aic"``, or ``"pvalue"``: a term belongs if its F test gives p below `alpha`,
        which is 0.05 unless it is given.
    progress
        Whether to show a count of the steps.

    Examples
    --------
    >>> lc.stepwise("Balance ~ Income + Limit + Education + Student", lc.load("credit")).terms
    ['Income', 'Limit', 'Student']
    """
    check_choice("direction", direction, ("forward", "backward", "mixed"))
    check_choice("criterion", criterion, CRITERIA)
    if alpha is not None and criterion != "pvalue":
        raise InputError('alpha has a meaning only with criterion="pvalue".')
    check_alpha(alpha := 0.05 if alpha is None else alpha)
    design = read_design(formula, data)
    design.require_slopes("stepwise")
    candidates = Candidates(design)

    models = [Model(range(len(candidates.terms)) if direction == "backward" else ())]
    with tqdm(unit="step", disable=not progress) as bar:
        while (step := _best_step(candidates, models, direction, criterion, alpha)) is not None:
            models.append(step)
            bar.update()
    path = candidates.path(models).rename_axis("step")
    path.insert(5, "p_value", [np.nan, *(_p_value(candidates, *pair) for pair in pairwise(models))])
    return Selection(candidates.fit(models[-1]), path, direction.capitalize(), criterion)


def _best_step(
    candidates: Candidates, models: list[Model], direction: str, criterion: str, alpha: float
) -> Model | None:
    """The best model that differs from the last by one term; None if no step is a gain."""
    now, terms = models[-1], range(len(candidates.terms))
    larger = [now | {j} for j in terms if j not in now and direction != "backward"]
    smaller = [now - {j} for j in terms if j in now and direction != "forward"]
    options = [m for m in smaller + larger if candidates.keeps_main_effects(m) and m not in models]

    if criterion == "pvalue":  # the weakest term leaves before the strongest enters
        p = {model: _p_value(candidates, now, model) for model in options}
        if leaving := [model for model in options if model < now and p[model] > alpha]:
            return max(leaving, key=lambda model: p[model])
        entering = [model for model in options if model > now and p[model] < alpha]
        return min(entering, key=lambda model: (p[model], candidates.rss(model)), default=None)

    def score(model: Model) -> float:
        return candidates.information(criterion, candidates.rss(model), candidates.width(model))

    best = min([now, *options], key=score)
    return None if best == now else best


def _p_value(candidates: Candidates, one: Model, other: Model) -> float:
    """The partial F test between two models, one of which has a term more."""
    smaller, larger = one & other, one | other
    added = candidates.width(larger) - candidates.width(smaller)
    df, rss = candidates.n - candidates.width(larger), candidates.rss(larger)
    f = (max(candidates.rss(smaller) - rss, 0) / added) / (rss / df)
    return float(fdtrc(added, df, f))
