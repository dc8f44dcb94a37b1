"""What stepwise and best-subset selection share: scoring a subset of the terms, and the result."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg.lapack import dgeqrf

from ..errors import InputError, counted
from ..formulas.design import Design, build_design
from ..formulas.parsing import Term, term_name
from ..reports import Report, Reported, number, p_value, statistic
from .ols import Fit, fit_design, log_likelihood
from .solvable import rounding_in_rss

CRITERIA = {"bic": "BIC", "aic": "AIC", "pvalue": "p-value"}

#: The numbers of the terms that a model has, besides the intercept.
Model = frozenset[int]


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
        table = [[str(self.path.index.name), "change", "RSS", CRITERIA[self.criterion]]]
        for (i, row), value in zip(self.path.iterrows(), values, strict=True):
            table.append([str(i), row["change"], number(row["rss"]), value.replace("n/a", "")])
        note = f"{counted(len(self.terms), 'term')} chosen, on {counted(self.fit.nobs, 'row')}."
        note += " The fit's p-values take no account of the search."
        title = f"{self.method} selection by {CRITERIA[self.criterion]}"
        return Report(title, self.fit.formula, table, [note])


class Candidates:
    """The terms to choose from.

    The columns of the full fit's small triangle have the same lengths and angles as the centred
    columns of X and y. So a subset is fitted to the triangle, and never to the rows again.
    """

    def __init__(self, design: Design) -> None:
        _check_overlap(design)
        self.design, self.n = design, len(design.y)
        self.terms = search_order(design)
        self.columns = [design.terms[term] for term in self.terms]
        #: For each term, those that must stay with it: an interaction's main effects.
        factors = list(map(set, self.terms))
        self.needs = [{j for j, part in enumerate(factors) if part < whole} for whole in factors]
        self.full = fit_design(design)
        solution = self.full.solution
        self.triangle = np.column_stack([solution.r, solution.qty])[1:]
        self.rounding = 16 * rounding_in_rss(solution, self.n)

    def rss(self, model: Model) -> float:
        """The full model's RSS, and what the model leaves unexplained of the full one's fit."""
        columns = [column for j in sorted(model) for column in self.columns[j]]
        k = len(columns)
        lost = dgeqrf(self.triangle[:, [*columns, -1]])[0][k, k] if k < len(self.triangle) else 0
        return max(self.full.ssr + lost**2, self.rounding)  # so that perfect fits tie

    def width(self, model: Model) -> int:
        """The number of coefficients."""
        return 1 + sum(len(self.columns[j]) for j in model)

    def information(self, criterion: str, rss: Any, width: Any) -> Any:
        """AIC or BIC, as in `Fit`."""
        price = 2 if criterion == "aic" else np.log(self.n)
        return -2 * log_likelihood(rss, self.n) + price * width

    def keeps_main_effects(self, model: Model) -> bool:
        return all(self.needs[j] <= model for j in model)

    def fit(self, model: Model) -> Fit:
        """The model, on the rows that all were compared on."""
        formula = self.design.formula.keeping(self.terms[j] for j in model)
        design = self.design
        return fit_design(build_design(formula, design.rows, design.used, design.levels))

    def path(self, models: list[Model]) -> pd.DataFrame:
        """A row for each model."""
        rows = []
        for before, model in zip([None, *models], models, strict=False):
            rss, width = self.rss(model), self.width(model)
            row = {
                "change": self._change(before, model),
                "rss": rss if rss > self.rounding else 0.0,
                "rsquared_adj": 1 - (rss / (self.n - width)) / (self.full.tss / (self.n - 1)),
                "aic": self.information("aic", rss, width),
                "bic": self.information("bic", rss, width),
                "formula": self.design.formula.keeping(self.terms[j] for j in model).text,
            }
            rows.append(row)
        return pd.DataFrame(rows)

    def _change(self, old: Model | None, new: Model) -> str:
        if old is None:
            return "all terms" if new else "intercept only"
        moves = [("+", j) for j in sorted(new - old)] + [("-", j) for j in sorted(old - new)]
        return " ".join(f"{sign} {term_name(self.terms[j])}" for sign, j in moves)


def search_order(design: Design) -> list[Term]:
    """Main effects before their interactions, and wide terms early, where they cost least."""
    return sorted(filter(None, design.terms), key=lambda t: (len(t), -len(design.terms[t])))


def _check_overlap(design: Design) -> None:
    """x:g and x:h both span x, so without x the columns of each depend on the other."""
    terms = set(map(frozenset, design.terms))
    for a, b in combinations((term for term in design.terms if len(term) > 1), 2):
        common = tuple(factor for factor in a if factor in b)
        if frozenset(common) not in terms and set(a) ^ set(b) <= set(design.levels):
            raise InputError(
                f"{term_name(a)!r} and {term_name(b)!r} overlap, so neither can move alone. "
                f"Add {term_name(common)!r} to the formula."
            )
