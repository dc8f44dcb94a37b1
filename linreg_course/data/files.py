"""From a file to its text or a sheet's rows, within stated limits."""

import io
import unicodedata
import zipfile
from collections.abc import Iterable
from contextlib import closing
from itertools import zip_longest
from pathlib import Path
from typing import Any

from bs4 import UnicodeDammit

from ..errors import InputError, did_you_mean

MAX_BYTES = 500_000_000
MAX_UNPACKED_BYTES = 200_000_000
MAX_CELLS = 5_000_000  # in a sheet, where one far-off cell makes a vast rectangle
MAX_COLUMNS = 16_384
SAMPLE_ROWS = 200

Row = list  # of cells, without the spaces around them; "" if empty


def read_bytes(path: Path) -> bytes:
    """The content of a file that exists and is within the limit."""
    if not path.is_file():
        hint = did_you_mean(path.name, (other.name for other in path.parent.glob("*")))
        raise InputError(f"There is no file {path.name!r} in {path.parent.resolve()}.{hint}")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is past the limit of {MAX_BYTES // 10**6} MB. Save a part.")
    content = path.read_bytes()
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(
            f"{path.name} is an old .xls workbook, or has a password. Save it as plain xlsx or CSV."
        )
    return content


def decode(content: bytes, encoding: str | None) -> str:
    """The text of a file."""
    wanted = [encoding.lower()] if encoding else ["utf-8", "windows-1252"]
    decoded = UnicodeDammit(content, user_encodings=wanted)  # a byte-order mark, then these in turn
    text, used = decoded.unicode_markup or "", decoded.original_encoding
    if used not in (*wanted, decoded.detector.sniffed_encoding) or "\0" in text:
        raise InputError(
            f"The file is not text in {encoding or 'a usual encoding'}. Save it as CSV (UTF-8) or "
            'xlsx, or name its encoding, as in encoding="cp1250".'
        )
    return unicodedata.normalize("NFC", text)  # macOS may write an accent as its own character


def columns_of(rows: Iterable[Row]) -> list[tuple]:
    """Rows of any lengths as columns of cells."""
    return list(zip_longest(*rows, fillvalue=""))


def sheet_rows(content: bytes, sheet: str | int | None) -> list[Row]:
    """The rows of the chosen sheet, or of the only visible one that holds more than notes."""
    import openpyxl  # slow to import, and most files are text

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = f"{MAX_UNPACKED_BYTES // 10**6} MB"
                raise InputError(f"The workbook unpacks past the limit of {limit}. Save it as CSV.")
        with closing(openpyxl.load_workbook(io.BytesIO(content), True, data_only=True)) as book:
            rows, width = list[Row](), 1
            for row in _choose_sheet(book.worksheets, sheet).values:
                if (width := max(width, len(row))) * len(rows) > MAX_CELLS:
                    raise InputError(f"The sheet is past the limit of {MAX_CELLS:,} cells.")
                rows.append(
                    [c.strip() if isinstance(c, str) else "" if c is None else c for c in row]
                )
            return rows
    except InputError:
        raise
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError, ValueError) as error:
        raise InputError(
            "The file is damaged, or is an archive but no xlsx workbook. Save it as xlsx or CSV."
        ) from error


def _choose_sheet(sheets: list, wanted: str | int | None) -> Any:
    for sheet in sheets:
        sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    if wanted is None:
        found = [s for s in sheets if s.sheet_state == "visible" and any(map(any, s.values))]
        found = [s for s in found if any(map(_is_data, s.values))] or found
    else:
        found = [s for number, s in enumerate(sheets) if wanted in (number, s.title)]
    if len(found) == 1 or (wanted is None and not found):
        return (found or sheets)[0]
    titles = [sheet.title for sheet in found or sheets]
    raise InputError(f"The workbook has the sheets {titles}. Choose one: sheet={titles[0]!r}.")


def _is_data(row: tuple) -> bool:
    """A line of notes is one cell of text."""
    cells = [cell for cell in row if cell is not None]
    return len(cells) > 1 or any(not isinstance(cell, str) for cell in cells)
