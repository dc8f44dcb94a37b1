"""Rows to predict, checked against those that the model was trained on."""

from typing import Any

import numpy as np
import pandas as pd

from ..data.dates import read_dates
from ..errors import InputError, counted, warn
from .arrays import as_predictors
from .design import Design
from .levels import is_dates
from .rows import as_frame, complete_rows, read_numbers, rows_to_fit


def read_new_rows(design: Design, new: Any) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """The new rows as a table, which of them are complete, and the X of those."""
    frame = _as_table(design, new)
    rows, complete, gaps = complete_rows(frame, design.formula.predictors)
    x = np.empty((0, len(design.names)))
    if len(rows):
        for name, dtype in rows.dtypes.items():
            if dtype != (trained := design.rows[name].dtype):
                rows[name] = _as_in_training(name, rows[name], trained)
        x = design.x_of(rows)
        _warn_of_extrapolation(design, rows)
    if gaps:
        incomplete = counted(len(frame) - len(rows), "row")
        warn(f"No prediction for {incomplete} with missing values ({gaps}).")
    return frame, complete, x


def read_response(design: Design, new: Any) -> pd.Series:
    """The response of other rows, as the formula's left side computes it."""
    rows, _ = rows_to_fit(as_frame(new), list(design.formula.response.columns))
    return pd.Series(design.y_of(rows), rows.index, copy=True)


def _as_table(design: Design, new: Any) -> pd.DataFrame:
    """Columns go by name, except that a fit to arrays also takes an array."""
    names = design.formula.predictors
    if isinstance(new, pd.Series) and (new.name in names or (names and names[0] in new.index)):
        return new.to_frame() if new.name in names else new.to_frame().T
    unnamed = isinstance(getattr(new, "columns", pd.RangeIndex(0)), pd.RangeIndex)
    if design.formula.text or isinstance(new, dict) or not unnamed:
        return as_frame(new)
    frame = as_predictors(new)
    if frame.shape[1] != len(names):
        raise InputError(
            f"The model has {counted(len(names), 'predictor')}, but the new rows have "
            f"{counted(frame.shape[1], 'column')}. Give a row for each case, as in [[1.5, 2.0]]."
        )
    return frame.set_axis(names, axis="columns")


def _as_in_training(name: str, column: pd.Series, trained: Any) -> Any:
    """Numbers and dates must be so again, and categories keep their order."""
    if trained.kind in "biuf":
        return column if column.dtype.kind in "biuf" else read_numbers(name, column)
    if isinstance(trained, pd.CategoricalDtype):
        levels = dict.fromkeys([*trained.categories, *column.unique()])
        return pd.Categorical(column.astype(object), list(levels), trained.ordered)
    if trained.kind == "M" and not is_dates(column):
        if (dates := read_dates(column.astype("str"))) is None:
            raise InputError(
                f"{name!r} must hold dates, as it did. Convert it with pd.to_datetime."
            )
        return dates
    return column.astype(object) if isinstance(trained, pd.StringDtype) else column


def _warn_of_extrapolation(design: Design, rows: pd.DataFrame) -> None:
    beyond = []
    for name in design.quantities:
        trained, values = design.rows[name].to_numpy(), rows[name].to_numpy()
        low, high = trained.min(), trained.max()
        if len(outside := values[(values < low) | (values > high)]):
            beyond.append(f"{name!r} is {outside[0]:g}, outside {low:g} to {high:g}")
    if beyond:
        warn(f"Extrapolating beyond the data that were fitted: {'; '.join(beyond[:5])}.")
