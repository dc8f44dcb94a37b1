"""From columns of cells to numbers, dates, truth values, labels and gaps."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from ..errors import InputError, warn
from .dates import read_dates
from .numerals import SIGNS, Convention, as_written, decimal_mark, place, shapes_of, to_numbers

#: Spellings of "missing", in lower case. The doubtful ones can also be real levels.
MISSING = {"", "n/a", "n.a.", "nan", "null", "<na>", "\\n", "?", "#n/a", "#nv", "#null!"}
MISSING |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?"}
DOUBTFUL = {"na", "none", "nil", "missing", "unknown", ".", "..", "...", "-", "--", "–", "—"}
ANY_MISSING = MISSING | DOUBTFUL


def convert(
    table: pd.DataFrame, convention: Convention, sep: str | None, missing: Collection[str] | None
) -> tuple[pd.DataFrame, str]:
    """The table with each column in its own type, and the file's decimal mark."""
    numbers, gaps = {}, set[str]()
    for name, cells in table.items():
        cells = cells[~cells.isin(missing)] if missing else cells
        if (present := _numbers_among(cells, convention)) is not None:
            numbers[name] = present
            gaps.update(cells.drop(present.index) if len(present) < len(cells) else ())
    decimal = decimal_mark(numbers, convention, sep)
    columns = {
        name: _numbers(numbers[name], decimal, missing).reindex(table.index)
        if name in numbers
        else _labels(cells, gaps, missing)
        for name, cells in table.items()
    }
    return pd.DataFrame(columns), decimal


def _numbers_among(cells: pd.Series, convention: Convention) -> pd.Series | None:
    """The numbers, if all other cells are gaps. Codes such as 007 are not numbers."""
    codes, shapes = shapes_of(cells.tolist())
    is_number = np.array([bool(convention.marks(shape)) for shape in shapes], bool)[codes]
    is_gap = np.array([shape.lower() in ANY_MISSING for shape in shapes], bool)[codes]
    if len(words := cells[~is_number & ~is_gap]):
        if 4 * len(words) < is_number.sum():
            warn(f"{place(words)} is no number, so the whole column is kept as text.")
        return None
    written = [shape for shape in shapes if shape.lower() not in ANY_MISSING]
    are_codes = all(map(str.isdigit, written)) and any(re.match(r"0\d|\d{19}", s) for s in written)
    return cells[is_number] if written and not are_codes else None


def _numbers(cells: pd.Series, decimal: str, missing: Collection[str] | None) -> pd.Series:
    values = pd.Series(to_numbers(cells.tolist(), decimal), cells.index)
    if missing is None:
        _refuse_codes_for_missing(values, cells)
    else:
        as_typed = (values * np.where(cells.str.contains("%"), 100, 1)).round(9)
        values = values[~as_typed.isin(pd.to_numeric(list(missing), errors="coerce"))]
    written = "".join(shapes := cells.loc[values.index[values != 0]].tolist())
    if len(signs := [sign for sign in SIGNS if sign in written]) > 1:
        raise InputError(f"{cells.name!r} mixes {' and '.join(signs)}. Use one unit.")
    if 0 < written.count("%") < len(shapes):
        bare = cells[~cells.str.contains("%") & (values.reindex(cells.index).abs() > 0)]
        raise InputError(f"{place(bare)} has no %, and others have. Write them all in one way.")
    return values


def _refuse_codes_for_missing(values: pd.Series, cells: pd.Series) -> None:
    """A run of nines that lies far from every other value, or alone below 0, is no measurement."""
    for code in (values.min(), values.max()):
        others = values[values != code]
        if re.fullmatch(r"99|(-|9)99+(\.9+)?", f"{code:.15g}") and len(others) > 2:
            distance, spread = (others - code).abs().min(), others.max() - others.min()
            if distance > 3 * spread or code < 0 <= others.min():
                raise InputError(
                    f'{place(cells[values == code])} looks like a code for "missing". '
                    f"If it is, pass missing=[{code:.15g}]. If it is a real value, pass missing=[]."
                )


def _labels(cells: pd.Series, gaps: set[str], missing: Collection[str] | None) -> pd.Series:
    """Text, truth values or dates. 'NA' is a gap only if the file's numbers use it for theirs."""
    codes, distinct = pd.factorize(cells)
    labels = pd.Series(distinct, dtype="str").map(as_written).str.replace("\xa0", " ")
    if missing is not None:
        absent = labels.isin(["", *missing]) | labels.str.replace(r"\.0+$", "", regex=True).isin(
            missing
        )
    else:
        absent = labels.str.lower().isin(MISSING) | labels.isin(gaps)
    doubtful = labels.str.lower().isin(DOUBTFUL)
    certain = labels[~absent & ~doubtful]
    if len(certain) and certain.str.lower().isin(["true", "false"]).all():
        labels = (certain.str.lower() == "true").reindex(labels.index)
    elif len(certain) and (dates := read_dates(certain)) is not None:
        labels = dates.reindex(labels.index)
    else:
        for label in labels[doubtful] if missing is None else ():
            _warn_of_reading(cells[cells == label], label in gaps)
        labels = labels.mask(absent)
    return labels.take(codes).set_axis(cells.index)


def _warn_of_reading(cells: pd.Series, as_gap: bool) -> None:
    if as_gap:
        advice = "missing, as it is among the numbers. If it is a level, pass missing=[]"
        warn(f"{place(cells)} is read as {advice}.")
    elif (label := cells.iloc[0]).lower() not in ("none", "nil", "unknown"):
        warn(f"{place(cells)} is read as a level. If it means missing, pass missing=[{label!r}].")
