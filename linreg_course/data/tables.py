"""From a learner's file to a table with named, typed columns."""

import re
from collections import Counter
from collections.abc import Collection
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import InputError, check_count
from . import delimited, files, footers, headers
from .files import MAX_COLUMNS, SAMPLE_ROWS, Row
from .numerals import OTHER_MARK, RAISED_POINT, Convention, as_written
from .values import convert


def read_table(
    path: str | Path,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    sheet: str | int | None = None,
    missing: Collection[object] | None = None,
    skip: Collection[int] = (),
    keep: Collection[int] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV or xlsx file as people save it.

    Most files need only `path`. Where one is ambiguous, the error names the option to pass.

    Parameters
    ----------
    path
        The file.
    sep, decimal, thousands
        The character between columns, before decimals, and between groups of digits.
    encoding
        Needed unless the text is UTF-8, UTF-16 or Windows-1252.
    header
        How many rows, blank ones included, lie above the column names; ``False`` for no names.
    sheet
        A sheet's name, or its position counted from 0.
    missing
        The values that mean "missing", such as ``["NA", -999]``. All other text is then a level.
    skip, keep
        Rows to leave out, and rows that are data although they look like units or totals. They
        are counted from 1, as in a spreadsheet.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "flats.csv")
    ...     _ = path.write_bytes(b"Flats let\\n\\nrent;area\\n1.510,5;81\\n620;n/a\\n")
    ...     lc.read_table(path)
         rent  area
    0  1510.5  81.0
    1   620.0   NaN
    """
    _check_options(path, sep, decimal, thousands, header)
    skip, keep = _row_numbers("skip", skip), _row_numbers("keep", keep)
    stated = None if missing is None else {str(v).removesuffix(".0") for v in _listed(missing)}
    convention = Convention(decimal or OTHER_MARK.get(thousands or "", ".,"), thousands)

    rows, sep = _read_rows(Path(path).expanduser(), encoding, sheet, sep)
    rows = [[] if number in skip else row for number, row in enumerate(rows, start=1)]
    names, body = _split_header(rows, header, convention)
    top = dict(islice(body.items(), 11))
    for number in headers.rows_of_labels(top, convention.marks, stated or (), keep):
        del body[number]
    summaries = footers.split_footer(body, convention, keep)

    table, decimal = convert(_cells(body, names, sep), convention, sep, stated)
    footers.check_summaries(_cells(summaries, names, None), table, Convention(decimal, thousands))
    if (table := table.dropna(how="all")).empty:
        raise InputError("The file has column names but no rows of data below them.")
    table = footers.drop_unlabelled_total(table, keep)
    footers.warn_of_subtotals(table.drop(index=list(keep), errors="ignore"))
    return table.set_index("").rename_axis(None) if "" in table else table.reset_index(drop=True)


def _check_options(
    path: object, sep: object, decimal: object, thousands: object, header: object
) -> None:
    if not isinstance(path, str | Path):
        raise InputError(f"read_table needs the path of a file, not a {type(path).__name__}.")
    if sep is not None and not (isinstance(sep, str) and re.fullmatch(r"[\t !#-~]", sep)):
        raise InputError(f'sep must be one character, such as ";" or "\\t", not {sep!r}.')
    if decimal not in (None, ".", ",") or (decimal and decimal == thousands):
        raise InputError(f'decimal must be "." or ",", and differ from thousands, not {decimal!r}.')
    if thousands is not None and not re.fullmatch(r"[^\w+-]?|_", str(thousands)):
        raise InputError(f'thousands must be one mark, such as "," or " ", not {thousands!r}.')
    if header is True or not (header is None or (isinstance(header, int) and header >= 0)):
        raise InputError(f"header counts the rows above the names, so it cannot be {header!r}.")


def _listed(values: Any) -> list[Any]:
    if isinstance(values, dict):
        raise InputError(f"Pass one list for the whole file, not a dict such as {values}.")
    return list(values) if pd.api.types.is_list_like(values) else [values]


def _row_numbers(option: str, numbers: Any) -> set[int]:
    for number in _listed(numbers):
        check_count(f"Each row in {option}", number, 1)
    return set(_listed(numbers))


def _read_rows(
    path: Path, encoding: str | None, sheet: str | int | None, sep: str | None
) -> tuple[list[Row], str | None]:
    """Every cell as text, and the separator, which is None for a workbook."""
    content = files.read_bytes(path)
    if content.startswith(b"PK\x03\x04"):
        columns = files.columns_of(files.sheet_rows(content, sheet))
        return [list(map(_as_text, row)) for row in zip(*columns, strict=True)], None
    text = files.decode(content, encoding)
    sep = sep or delimited.find_separator(text)
    rows = list(delimited.text_rows(text, sep))
    delimited.name_row_labels(rows, text, sep)
    return rows, sep


def _as_text(cell: Any) -> str:
    if isinstance(cell, timedelta):
        return str(pd.Timedelta(cell))
    return str(cell).replace(".", RAISED_POINT) if isinstance(cell, float) else str(cell)


def _split_header(
    rows: list[Row], header: int | None, convention: Convention
) -> tuple[dict[int, str], dict[int, Row]]:
    """The names by position, and the rows below them by number, without blanks and repeats."""
    if not any(map(any, rows[header or 0 :])):
        raise InputError(f"The file has no table{f' below row {header}' if header else ''}.")
    if (width := max(map(len, rows))) > MAX_COLUMNS:
        raise InputError(f"The table is past the limit of {MAX_COLUMNS:,} columns.")
    if header is False:
        start = 0
        top = [f"x{j + 1}" if any(any(r[j : j + 1]) for r in rows) else "" for j in range(width)]
    else:
        header = (
            headers.guess_header(rows[:SAMPLE_ROWS], convention.marks) if header is None else header
        )
        start, top = header + 1, rows[header]
    names = {j: " ".join(as_written(cell).split()) for j, cell in enumerate(top) if cell}
    for name, count in Counter(names.values()).items():
        if count > 1:
            raise InputError(f"{count} columns are named {name!r}. Give each its own name.")
    body = {i: row for i, row in enumerate(rows[start:], start + 1) if any(row) and row != top}
    if not body:
        raise InputError("The file has column names but no rows of data below them.")
    return names, body


def _cells(rows: dict[int, Row], names: dict[int, str], sep: str | None) -> pd.DataFrame:
    """The rows as a table of text. Only the first column may lack a name, and labels the rows."""
    width = max(names, default=0) + 1
    for number, row in rows.items():
        if len(row) < width and sep:  # any of its values may be the one that was left out
            raise InputError(
                f"Row {number} has {len(row)} of {width} values, starting with {row[0]!r}. Keep "
                f"the {sep!r} around a missing value, check sep=, or pass skip=[{number}]."
            )
    table = pd.DataFrame(dict(enumerate(files.columns_of(rows.values()))), list(rows), dtype=object)
    unnamed = [j for j in table if j not in names and table[j].any()]
    for j in unnamed:
        if j != unnamed[0] or j > min(names, default=-1):
            number, row = next((number, row) for number, row in rows.items() if any(row[j : j + 1]))
            raise InputError(
                f"Row {number} has {row[j]!r} in column {j + 1}, which has no name. Name the "
                "column, look for a stray separator in that row, or check header= and sep=."
            )
    table = table.reindex(columns=[*unnamed, *names], fill_value="")
    return table.rename(columns=lambda j: names.get(j, ""))
