"""A factor's values on some rows, as numbers or as categories, and the levels that it has."""

from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms.contrasts import Contrasts, PolyContrasts
from formulaic.utils.cast import as_columns

from ..errors import InputError, listing
from .functions import Categories, evaluate
from .levels import check_labels, check_levels
from .parsing import Factor

#: One column of numbers or of truth values, several columns by name, or categories.
Values = np.ndarray | dict[Any, np.ndarray] | Categories


def factor_values(factor: Factor, rows: pd.DataFrame, state: dict[str, Any]) -> Values:
    """The factor on these rows. What it learns from the first rows that it sees is in `state`."""
    value = _computed(factor, rows, state) if factor.code else rows[factor.name]
    given = value if isinstance(value, Categories) else Categories(value)
    data = given.data if isinstance(given.data, pd.Series) else as_columns(given.data)
    if isinstance(data, dict) and given is not value:
        return {key: np.asarray(column, float) for key, column in data.items()}
    if np.shape(data) != (len(rows),) or getattr(data, "dtype", np.dtype(complex)).kind == "c":
        raise InputError(f"{factor.name} must give one real number or one label for each row.")
    if given is not value and data.dtype.kind in "biuf":
        numbers = data.to_numpy() if isinstance(data, pd.Series) else np.asarray(data)
        return numbers if numbers.dtype.kind == "b" else numbers.astype(float, copy=False)
    labels = data if isinstance(data, pd.Series) else pd.Series(np.asarray(data), rows.index)
    contrasts = given.contrasts() if callable(given.contrasts) else given.contrasts
    return Categories(labels, contrasts, given.levels)


def _computed(factor: Factor, rows: pd.DataFrame, state: dict[str, Any]) -> Any:
    columns = {name: rows[name] for name in factor.columns}
    try:
        return evaluate(factor.code, columns, state)
    except Exception as error:  # it comes from the user's own expression
        for name, column in columns.items():
            if isinstance(column.dtype, pd.StringDtype):  # the cause, if it holds numbers or dates
                check_labels(name, column, column.unique().tolist())
        raise InputError(f"{factor.name} cannot be computed: {error}") from None


def find_levels(factor: Factor, values: Categories, rows: pd.DataFrame) -> list[Any]:
    """The levels that occur: in the order asked for, or the column's own, or else sorted."""
    name, labels, order = factor.name, values.data, values.levels
    distinct = labels.array.unique()
    levels = distinct[distinct.argsort()].tolist()
    declared = any(rows[column].dtype == "category" for column in factor.columns)
    if not declared and not name.startswith("C("):
        _check_meaning(factor, labels, levels)
    check_levels(name, levels, len(labels))
    if hidden := [level for level in levels if str(level).startswith("__")]:
        raise InputError(f"A level cannot start with __. In {name!r}, rename {listing(hidden)}.")
    if not isinstance(values.contrasts, Contrasts | None):
        raise InputError(
            f"In {name}, the second argument must be a coding: Treatment('level') to choose "
            "the reference, Sum, Poly, Helmert, Diff or contr.custom(matrix)."
        )
    if order is not None:
        if np.ndim(order) != 1 or set(levels) - set(order):
            raise InputError(f"In {name}, levels must be a list of all of {listing(levels)}.")
        return [level for level in dict.fromkeys(order) if level in levels]
    if isinstance(values.contrasts, PolyContrasts) and isinstance(levels[0], str) and not declared:
        raise InputError(
            f"{name} needs the levels in order, and text has only the alphabet's. "
            f"Add levels={levels}, rearranged from lowest to highest."
        )
    return levels


def _check_meaning(factor: Factor, labels: pd.Series, levels: list[Any]) -> None:
    otherwise = f" If each is a category, write C({factor.text})."
    try:
        check_labels(factor.name, labels, levels, otherwise)
    except InputError:
        if not factor.code:
            raise
        raise InputError(  # the advice above is about a column, and this is none
            f"{factor.name} gives dates, numbers as text, or two spellings of a label, among "
            f"{listing(levels, most=4)}. Compute a column of numbers or labels first.{otherwise}"
        ) from None
