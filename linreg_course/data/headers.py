"""Which of a file's first rows holds the names of the columns, and which below it hold no data."""

import re
from collections import Counter
from collections.abc import Callable, Collection

from ..errors import InputError, warn
from .files import Row, columns_of
from .values import ANY_MISSING

_UNIT = re.compile(
    r"units?:?|[(\[].+[)\]]|([kcmµnd]?(g|m|l|s|w|j|pa|hz|mol|wh)|lbs?|oz|ft|in|mi|ha|min|h|days?|y(ea)?rs?"
    r"|°[cf]?|deg ?[cf]?|%|ppm|mph|hp|[$€£¥]|eur|usd|gbp)\^?[23²³]?([ /].*)?",
    re.IGNORECASE,
)

IsNumber = Callable[[str], object]


def guess_header(rows: list[Row], is_number: IsNumber) -> int:
    """The first row that fills the columns that most rows fill, unless it is a note."""
    filled = [{j for j, cell in enumerate(row) if cell} for row in rows]
    plain = [cells for row, cells in zip(rows, filled, strict=True) if cells and row[0][:1] != "#"]
    wide = [cells for cells in plain if len(cells) > 1] or plain
    counts = Counter(j for cells in wide for j in cells)
    busy = sorted(j for j in counts if counts[j] > len(wide) / 2)
    needed = set(busy[1:] or busy)  # row labels need no name
    full = [i for i, cells in enumerate(filled) if cells and cells >= needed] or [0]
    header = next((i for i in full if not _is_note(rows[i:], is_number)), full[0])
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


def _is_note(rows: list[Row], is_number: IsNumber) -> bool:
    """Whether the first row starts like a note, and more notes or other names come next."""
    first, second = (row[0] if any(row) else "#" for row in [*rows, []][:2])
    if not re.fullmatch("#.*|.*:", first):
        return False
    return bool(
        re.fullmatch(r"#(?! ?\d).*|.*:", second) or _words_atop_numbers(rows[1:], is_number)
    )


def rows_of_labels(
    rows: dict[int, Row], is_number: IsNumber, gaps: Collection[str], keep: Collection[int]
) -> list[int]:
    """Which of the first rows below the names hold units, or a survey's questions."""
    numbers, cells = list(rows), [["" if c in gaps else c for c in r] for r in rows.values()]
    if len(cells) > 2 and cells[1][0].startswith('{"ImportId"'):  # as Qualtrics writes them
        warn(f"Left out rows {numbers[0]} and {numbers[1]}, which describe the questions.")
        return numbers[:2]
    if not (words := _words_atop_numbers(cells, is_number)) or numbers[0] in keep:
        return []
    distinct = {cell for cell in cells[0] if cell.lower() not in ANY_MISSING}
    if 2 * len(list(filter(_UNIT.fullmatch, distinct))) <= len(distinct):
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
        if top.lower() not in ANY_MISSING and len(list(filter(is_number, below))) > 0.7 * len(below)
    ]
    has_number = any(is_number(top) or re.search(r"^\W*\d|\s[\d.,]+$", top) for top in tops)
    return [] if has_number else tops
