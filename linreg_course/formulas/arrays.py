"""Predictors that come without a formula. A table of numbers is X already."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError, quote
from .design import Design, State, build_design
from .parsing import Factor, Formula, Term, term_name
from .rows import align, column_names, read_numbers, rows_to_fit
from .sizes import check_size


def as_predictors(x: Any) -> pd.DataFrame:
    """A table, an array or nested lists as a table. Unnamed columns are x1, x2 and so on."""
    try:
        frame = x if isinstance(x, pd.DataFrame) else pd.DataFrame(x, copy=False).infer_objects()
    except (TypeError, ValueError):
        raise InputError(
            f"X must be a table or an array with a row for each case, not {quote(x)}."
        ) from None
    if frame.columns.tolist() == list(range(frame.shape[1])):
        return frame.set_axis([f"x{j + 1}" for j in range(frame.shape[1])], axis="columns")
    return frame


def read_arrays(predictors: Any, y: Any, intercept: bool) -> Design:
    """The design of predictors and a response, which are paired by label if both have labels."""
    if not isinstance(intercept, bool | np.bool_):
        raise InputError(f"intercept must be True or False, not {intercept!r}.")
    frame = as_predictors(predictors)
    parts = predictors.values() if isinstance(predictors, dict) else [predictors]
    if hasattr(y, "iloc") and not any(hasattr(part, "iloc") for part in parts):
        frame, y = frame.set_axis(y.index) if len(y) == len(frame) else frame, y.to_numpy()
    y = align("y", y, frame)
    if isinstance(y.name, str) and y.equals(frame.get(y.name)):
        raise InputError(f"The response {y.name!r} is also a column of X. Drop it from X.")
    return table_design(frame, read_numbers("y", y), bool(intercept))


def table_design(frame: pd.DataFrame, y: np.ndarray, intercept: bool) -> Design:
    """The design that has each column as a term. Only labels need formulaic, to code them."""
    names, response = column_names(frame), "y"
    while response in names:
        response += "_"
    terms: tuple[Term, ...] = ((),) * intercept + tuple((Factor(n, (n,)),) for n in names)
    if not terms:
        raise InputError("X has no columns and there is no intercept, so there is nothing to fit.")
    if twice := [name for name, n in Counter(map(term_name, terms)).items() if n > 1]:
        raise InputError(f"Two coefficients would be called {twice[0]!r}. Rename or drop a column.")
    check_size(len(frame), len(terms))
    formula = Formula("", Factor(response, (response,)), terms)

    def complete() -> tuple[pd.DataFrame, np.ndarray]:
        return rows_to_fit(frame.assign(**{response: y}), [response, *names])

    if any(dtype.kind not in "biuf" for dtype in frame.dtypes.tolist()):
        return build_design(formula, *complete())
    x, index, used = np.ones((len(y), len(terms))), frame.index, np.ones(len(y), bool)
    x[:, intercept:] = frame.to_numpy(float)
    if not (len(y) and np.isfinite(x).all() and np.isfinite(y).all()):
        used = complete()[1]
        x, y, index = x[used], y[used], index[used]
    rows = pd.DataFrame(x[:, intercept:], index, frame.columns.astype(str), copy=False)
    columns = {term: range(j, j + 1) for j, term in enumerate(terms)}
    return Design(formula, rows, used, x, y, list(map(term_name, terms)), columns, {}, State(dict))
