"""Numbers as people write them, and which decimal mark a file uses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from ..errors import InputError

SIGNS = "$€£¥₹%"
#: A decimal point under either convention. A workbook's own numbers are written with it.
RAISED_POINT = "·"
OTHER_MARK = {".": ",", ",": "."}
_TO_ASCII = str.maketrans("−–－．，", "---.,")
_TO_SHAPE = _TO_ASCII | str.maketrans("23456789", "1" * 8)


@cache
def _pattern(decimal: str, thousands: str | None) -> re.Pattern[str]:
    group = f"[{OTHER_MARK[decimal]} \xa0\u202f'’]" if thousands is None else re.escape(thousands)
    whole = rf"\d+|[1-9]\d{{0,2}}(?:(?:{group}\d\d)*{group}\d{{3}})+" if group else r"\d+"
    digits = rf"(?:{whole})(?:[{decimal}{RAISED_POINT}]\d*)?|[{decimal}]\d+"
    sign = rf"(?:\s*[{SIGNS}]\s*)?"
    size = rf"{sign}(?:(?:{digits})(?:e[+-]?\d+)?|inf|infinity){sign}"
    return re.compile(rf"{sign}[-+]?{size}|{sign}\({size}\)|{size}-", re.IGNORECASE)


@dataclass(frozen=True)
class Convention:
    """The decimal marks that a file may have, and the thousands mark if the user has named it."""

    decimals: str = ".,"
    thousands: str | None = None

    def marks(self, cell: str) -> set[str]:
        """The decimal marks under which a cell is a number: both for 1.234, neither for a word."""
        cell = cell.translate(_TO_ASCII)
        return {mark for mark in self.decimals if _pattern(mark, self.thousands).fullmatch(cell)}


def shapes_of(cells: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """Each cell's shape by number, and the shapes. 12.5 and 38.4 are both 11.1, looked at once."""
    shapes = "\0".join(cells).translate(_TO_SHAPE).split("\0")  # no cell holds a NUL
    codes, distinct = pd.factorize(np.array(shapes[: len(cells)], object))
    return codes, distinct.tolist()


def to_numbers(cells: Sequence[str], decimal: str) -> np.ndarray:
    """The values of cells that are all numbers: whole if each is written so."""
    codes, shapes = shapes_of(cells)
    text = "\0".join(cells).translate(_TO_ASCII).replace(OTHER_MARK[decimal], "")
    text = re.sub(r"[^\w.\0-]|_|-(?<![eE]-)", "", text.replace(",", ".").replace(RAISED_POINT, "."))
    whole = not any(re.search(rf"[{decimal}{RAISED_POINT}a-zA-Z%]|.{{20}}", s) for s in shapes)
    sizes = np.array(text.split("\0")[: len(cells)], object).astype(np.int64 if whole else float)
    signs = np.array([-1 if re.search(r"\(|(?<![eE])-", shape) else 1 for shape in shapes], int)
    values = sizes * signs[codes]
    return values if whole else values / np.array([100 if "%" in s else 1 for s in shapes])[codes]


def decimal_mark(columns: dict[str, pd.Series], convention: Convention, sep: str | None) -> str:
    """The file's one decimal mark, from the numbers in its columns that have only one reading."""
    proof: dict[str, list[pd.Series]] = {mark: [] for mark in convention.decimals}
    doubtful = []
    for cells in columns.values():
        codes, shapes = shapes_of(cells.tolist())
        for code, shape in enumerate(shapes):
            marks = {"."} if sep == "," and "." in shape else set()
            marks = marks & convention.marks(shape) or convention.marks(shape)
            if len(marks) == 1:
                proof[marks.pop()].append(cells[codes == code])
            elif re.search("[.,]", shape):
                doubtful.append(cells[codes == code])
    if len(proof) == 1:
        return convention.decimals
    commas, points = proof[","], proof["."]
    if commas and points:
        raise InputError(
            f"{place(commas[0])} has a decimal comma, but {place(points[0])} has a decimal point. "
            "Write the numbers in one way, or pass decimal= to leave the others as text."
        )
    at_stake = sep != ";" or any("." in cells.iloc[0] for cells in doubtful)
    if commas and at_stake and all(_is_list(c) for cells in commas for c in cells):
        raise InputError(
            f"{place(commas[0])} can be a decimal or a list of choices. "
            "Pass decimal=',' if it is a number, or decimal='.' to keep it as text."
        )
    if doubtful and not commas and not points:
        mark = "," if "," in doubtful[0].iloc[0] else "."
        raise InputError(
            f"{place(doubtful[0])} can be read in two ways. Pass decimal={mark!r} if it has "
            f"three decimals, or thousands={mark!r} if it is a whole number."
        )
    return "," if commas else "."


def _is_list(cell: str) -> bool:
    """Whether it could be the ticked boxes of a survey's question, such as 1,3."""
    found = re.fullmatch(r"([1-9]\d?),([1-9]\d?)", cell)
    return bool(found and int(found[1]) < int(found[2]) <= 20)


def as_written(cell: str) -> str:
    return re.sub(rf"(?<=\d){RAISED_POINT}(?=\d)", ".", cell)


def place(cells: pd.Series) -> str:
    """The first of these cells, and where it is."""
    return f"{as_written(cells.iloc[0])!r} in row {cells.index[0]} of {cells.name!r}"
