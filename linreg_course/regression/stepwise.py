"""Choosing terms: a step at a time, or from all subsets."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .arguments import check_alpha, check_choice, counted
from .design import build_design, require_intercept
from .fit import Fit
from .formula import term_name
from .progress import progress_bar
from .report import Report, Reported, number, p_value, statistic
from .sample import read_sample
from .search import Model, Search
from .subsets import best_of_each_size, check_work

_CRITERIA = {"bic": "BIC", "aic": "AIC", "pvalue": "p-value"}


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Reported):
    """The chosen model's `fit`, and the `path` of models that the search went through."""

    fit: Fit
    path: pd.DataFrame
    method: str
    criterion: str

    @property
    def terms(self) -> list[str]:
        """The chosen terms, without the intercept."""
        return [term_name(term) for term in self.fit.design.terms if term]

    def _report(self) -> Report:
        by_p = self.criterion == "pvalue"
        values = (
            self.path["p_value"].map(p_value) if by_p else self.path[self.criterion].map(statistic)
        )
        table = [[str(self.path.index.name), "change", "RSS", _CRITERIA[self.criterion]]]
        for (i, row), value in zip(self.path.iterrows(), values, strict=True):
            table.append([str(i), row["change"], number(row["rss"]), value.replace("n/a", "")])
        note = f"{counted(len(self.terms), 'term')} chosen, on {counted(self.fit.nobs, 'row')}."
        note += " The fit's p-values take no account of the search."
        title = f"{self.method} selection by {_CRITERIA[self.criterion]}"
        return Report(title, self.fit.formula, table, [note])


def stepwise(
    formula: str,
    data: pd.DataFrame,
    direction: str = "forward",
    criterion: str = "bic",
    *,
    alpha: float = 0.05,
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
        ``"bic"``, ``"aic"``, or ``"pvalue"``: a term belongs if its F test gives p below `alpha`.
    progress
        Whether to show a count of the steps.

    Examples
    --------
    >>> lc.stepwise("Balance ~ Income + Limit + Education + Student", lc.load("credit")).terms
    ['Income', 'Limit', 'Student']
    """
    check_choice("direction", direction, ("forward", "backward", "mixed"))
    check_choice("criterion", criterion, _CRITERIA)
    check_alpha(alpha)
    sample = read_sample(formula, data)
    require_intercept(design := build_design(sample), "stepwise")
    search = Search(sample, design)
    start = Model(range(len(search.terms)) if direction == "backward" else ())
    models, p_values = [start], [np.nan]
    with progress_bar(len(search.terms), "step", progress) as advance:
        while step := _best_step(search, models, direction, criterion, alpha):
            models.append(step[0])
            p_values.append(step[1])
            advance(1)
    fit, path = search.conclude(models, models[-1])
    path.insert(5, "p_value", p_values)
    return Selection(fit, path.rename_axis("step"), direction.capitalize(), criterion)


def _best_step(
    search: Search, models: list[Model], direction: str, criterion: str, alpha: float
) -> tuple[Model, float] | None:
    """The next model, and the p-value of the term that moves; None if no move is a gain."""
    model = models[-1]
    shares = search.neighbours(model, direction)
    terms, after = list(shares), np.array(list(shares.values()))
    now, width = search.share(model), search.width(model)
    leaves = np.array([j in model for j in terms], dtype=bool)
    sizes = np.array([len(search.columns[j]) for j in terms], dtype=int)
    widths = np.where(leaves, width - sizes, width + sizes)
    smaller, larger = np.maximum(now, after), np.minimum(now, after)
    p = search.p_value(smaller, larger, sizes, np.maximum(width, widths))
    if criterion == "pvalue":  # the weakest term leaves before the strongest enters
        rank, gains = np.where(leaves, -p, p), np.where(leaves, p > alpha, p < alpha)
    else:
        rank = search.information(criterion, after, widths)
        gains = rank < search.information(criterion, now, width)
    for i in np.lexsort(np.array([terms, after, rank])):
        if gains[i] and model ^ {terms[i]} not in models:
            return model ^ {terms[i]}, float(p[i])
    return None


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
    sample = read_sample(formula, data)
    require_intercept(design := build_design(sample), "best_subset")
    check_work(design)
    search = Search(sample, design)
    models, scores = best_of_each_size(search, criterion, progress)
    fit, path = search.conclude(models, models[scores.argmin()])
    return Selection(fit, path.rename_axis("size"), "Best subset", criterion)
