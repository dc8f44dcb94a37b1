"""Which of a file's first rows holds the names of the columns, and which below it hold no data."""

import re
from collections import Counter
from collections.abc import Callable, Collection

from ..errors import InputError, warn
from .files import Row, columns_of

_UNIT = re.compile(
    r"[(\[].+[)\]]|([kcmµnd]?(g|m|l|s|w|j|pa|hz|mol|wh)|lbs?|oz|ft|in|mi|ha|min|h|days?|y(ea)?rs?"
    r"|°[cf]?|deg ?[cf]?|%|ppm|mph|hp|[$€£¥]|eur|usd|gbp)\^?[23²³]?([ /].*)?",
    re.IGNORECASE,
)

IsNumber = Callable[[str], object]


def guess_header(rows: list[Row], is_number: IsNumber) -> int:
    """The first row that fills the columns that most rows fill, unless it is a note."""
    filled = [{j for j, cell in enumerate(row) if cell} for row in rows]
    plain = [cells for row, cells in zip(rows, filled, strict=True) if cells and row[0][:2] != "# "]
    wide = [cells for cells in plain if len(cells) > 1] or plain
    counts = Counter(j for cells in wide for j in cells)
    busy = sorted(j for j in counts if counts[j] > len(wide) / 2)
    needed = set(busy[1:] or busy)  # row labels need no name
    full = [i for i, cells in enumerate(filled) if cells and cells >= needed] or [0]
    header = next((i for i in full if not re.fullmatch(r"# .*|.*:", rows[i][0])), full[0])
    if header > full[0] and any(map(is_number, rows[header])):  # "# of rooms" was a name after all
        header = max(i for i in full if i < header)
    if numbers := list(filter(is_number, rows[header])):
        raise InputError(
            f"Row {header + 1} should hold a name for each column, but holds the number "
            f"{numbers[0]!r}. Pass header=, the number of rows above the names (header={header} "
            "for this row), or header=False. Otherwise name every column, or check sep=."
        )
    for i in (i for i in full if i > header + 1 and not filled[i - 1] and rows[i] != rows[header]):
        if len(_words_atop_numbers(rows[i:], is_number)) > 1:
            raise InputError(
                f"Rows {header + 1} and {i + 1} both look like column names. Keep one table in a "
                f"file, or choose with header={header} or header={i}."
            )
    return header


def rows_of_labels(
    rows: dict[int, Row], is_number: IsNumber, gaps: Collection[str], keep: Collection[int]
) -> list[int]:
    """Which of the first rows below the names hold units, or a survey's questions."""
    numbers, cells = list(rows), [[c * (c.lower() not in gaps) for c in r] for r in rows.values()]
    if len(cells) > 2 and cells[1][0].startswith('{"ImportId"'):  # as Qualtrics writes them
        warn(f"Left out rows {numbers[0]} and {numbers[1]}, which describe the questions.")
        return numbers[:2]
    if not (words := _words_atop_numbers(cells, is_number)) or numbers[0] in keep:
        return []
    if not any(map(_UNIT.fullmatch, words)):
        raise InputError(
            f"Row {numbers[0]} has words, such as {words[0]!r}, where the rows below have numbers. "
            f"If it is no data, pass skip=[{numbers[0]}], or header={numbers[0] - 1} if it holds "
            f"the names. If it is data, pass keep=[{numbers[0]}] or missing=[{words[0]!r}]."
        )
    warn(f"Left out row {numbers[0]}, which holds units, and no numbers.")
    return numbers[:1]


def _words_atop_numbers(rows: list[Row], is_number: IsNumber) -> list[str]:
    """The first row's words, if it has nothing else wherever the next rows have numbers."""
    tops = [
        top
        for top, *below in columns_of(list(filter(any, rows))[:11])
        if top and len(below) > 1 and len(list(filter(is_number, below))) > 0.7 * len(below)
    ]
    has_number = any(is_number(top) or re.search(r"^\W*\d|\s[\d.,]+$", top) for top in tops)
    return [] if has_number else tops
