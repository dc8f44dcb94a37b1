"""The design: X and y, and what is needed to build them again for other rows."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError, quote
from .columns import IF_UNDEFINED, Levels, model_matrix, spanned
from .factors import Values, factor_values, find_levels
from .functions import Categories
from .levels import check_labels
from .parsing import Factor, Formula, Term, parse
from .rows import as_frame, check_finite, column_names, rows_to_fit

#: The means, knots and the like that each factor has learnt from the training rows.
State = defaultdict[Factor, dict[str, Any]]


@dataclass(frozen=True, eq=False)
class Design:
    """The numbers of a regression. They are its own, and the caller's table may change."""

    formula: Formula
    #: The complete rows of the columns that the formula uses, and which of the table's they are.
    rows: pd.DataFrame
    used: np.ndarray
    x: np.ndarray
    y: np.ndarray
    #: The name of each column of X, and the columns that belong to each term.
    names: list[str]
    terms: dict[Term, range]
    levels: Levels
    state: State

    @property
    def intercept(self) -> bool:
        """Whether the first column is the intercept."""
        return () in self.terms

    @property
    def roles(self) -> dict[str, str]:
        """Whether each column of the data is in the response, a quantity or only a category."""
        roles = dict.fromkeys(self.formula.response.columns, "response")
        for factor in self.formula.factors:
            for name in factor.columns:
                if roles.get(name) != "quantity":
                    roles[name] = "category" if factor in self.levels else "quantity"
        return roles

    @property
    def quantities(self) -> list[str]:
        """The numeric columns of the data that enter as numbers, and not only as categories."""
        names = [name for name, role in self.roles.items() if role == "quantity"]
        return [name for name in names if self.rows[name].dtype.kind in "iuf"]

    def x_of(self, rows: pd.DataFrame) -> np.ndarray:
        """X for other rows, with the levels, means and knots of the training rows."""
        values = _values(self.formula, rows, self.state)
        return model_matrix(self.formula.terms, values, self.levels, rows.index)[0]

    def y_of(self, rows: pd.DataFrame) -> np.ndarray:
        """The response of other rows."""
        return _response(self.formula.response, rows, self.state)

    def learnt_from(self, train: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """X and y of all rows, with means, knots and the like from the rows `train` alone."""
        if not any(self.state.values()):
            return self.x, self.y
        fold = replace(self, state=State(dict))
        for factor in (self.formula.response, *self.formula.factors):
            factor_values(factor, self.rows.iloc[train], fold.state[factor])
        return fold.x_of(self.rows), fold.y_of(self.rows)

    def require_slopes(self, function: str) -> None:
        """Refuse a formula with no intercept, or with nothing else."""
        if not self.intercept or len(self.terms) < 2:
            raise InputError(
                f"lc.{function} needs the intercept and at least one predictor, as in 'y ~ x + z'."
            )


def read_design(text: Any, data: Any) -> Design:
    """The design of a formula on a table's complete rows. Its columns may outnumber them."""
    if not isinstance(text, str):
        raise InputError(
            f"The formula comes first and is text, such as 'y ~ x', not a {type(text).__name__}. "
            "For arrays, use lc.ols_from_arrays(X, y)."
        )
    frame = as_frame(data)
    formula = parse(text, column_names(frame))
    names = list(dict.fromkeys([*formula.response.columns, *formula.predictors]))
    return build_design(formula, *rows_to_fit(frame, names))


def build_design(
    formula: Formula, rows: pd.DataFrame, used: np.ndarray, levels: Levels | None = None
) -> Design:
    """Learn each factor's means or knots, and its `levels` if they are not given. Build X and y."""
    state = State(dict)
    y, values = _response(formula.response, rows, state), _values(formula, rows, state)
    if levels is None:
        levels = {
            f: find_levels(f, v, rows) for f, v in values.items() if isinstance(v, Categories)
        }
        levels |= _truths_as_categories(formula, values, levels, rows.index)
    levels = {factor: levels[factor] for factor in values if factor in levels}
    x, names, terms = model_matrix(formula.terms, values, levels, rows.index)
    for factor in (factor for factor in levels if isinstance(values[factor], np.ndarray)):
        names = [name.replace(f"{factor.name}[T.True]", factor.name) for name in names]
    return Design(formula, rows, used, x, y.copy(), names, terms, levels, state)


def _values(formula: Formula, rows: pd.DataFrame, state: State) -> dict[Factor, Values]:
    return {factor: factor_values(factor, rows, state[factor]) for factor in formula.factors}


def _response(factor: Factor, rows: pd.DataFrame, state: State) -> np.ndarray:
    values = factor_values(factor, rows, state[factor])
    if isinstance(values, Categories) and not factor.code:
        labels = values.data.unique().tolist()
        check_labels(factor.name, values.data, labels)
        raise InputError(
            f"The response {factor.name!r} holds labels such as {quote(labels[0])}, and least "
            "squares needs numbers. For the share of one label, "
            f"write I({factor.text} == {quote(labels[0])})."
        )
    if not isinstance(values, np.ndarray):
        raise InputError(f"The response {factor.name} must be one column of numbers.")
    check_finite(factor.name, values, rows.index, IF_UNDEFINED)
    return values.astype(float, copy=False)


def _truths_as_categories(
    formula: Formula, values: dict[Factor, Values], levels: Levels, index: pd.Index
) -> Levels:
    """The true-or-false factors that must be coded as categories, and not as 0 and 1.

    In most formulas the two readings give one model. Where they do not, as in ``y ~ on - 1``, a
    lone such factor is a category, as in R. Several may be dummies that stand for one category.
    """
    truths = [f for f, v in values.items() if getattr(v, "dtype", None) == np.bool_]

    def rank_and_width(levels: Levels) -> tuple[int, int]:
        x = model_matrix(formula.terms, values, levels, index)[0]
        return np.linalg.matrix_rank(x / np.abs(x).max(axis=0).clip(min=1e-300)), x.shape[1]

    for factor in truths:
        as_category = levels | {factor: [False, True]}
        if spanned(formula.terms, as_category) == spanned(formula.terms, levels):
            continue
        rank, width = rank_and_width(as_category)
        if len(truths) == 1 and rank > rank_and_width(levels)[0]:
            return as_category
        if rank == width:
            raise InputError(
                f"{factor.name!r} is true or false, and here it gives one model as a category and "
                f"another as a number. For the category, write C({factor.text}). "
                f"For 0 and 1, write I(1 * {factor.text})."
            )
    return {}
