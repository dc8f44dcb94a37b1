"""From delimited text to rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ..errors import InputError
from .files import SAMPLE_ROWS, Row


def text_rows(text: str, sep: str) -> Iterator[Row]:
    """The rows of a text, one at a time. A space stands for any run of spaces and tabs."""
    if sep == " ":
        text = "\n".join(map(str.strip, text.replace("\t", " ").splitlines()))
    lines = io.StringIO(f"{text}\n\n", newline="")
    reader, row = csv.reader(lines, delimiter=sep, skipinitialspace=True), list[str]()
    start = end = 0
    try:
        for row in reader:
            start, end = end, reader.line_num
            yield list(map(str.strip, row))
    except csv.Error:
        raise InputError(f"Look for an unclosed quote in line {end + 1}.") from None
    if row:  # the empty line that was added has become part of a cell
        raise InputError(f"Look for an unclosed quote in line {start + 1}.")


def find_separator(text: str) -> str:
    """The mark that splits the most rows alike. Commas lose a tie, since numbers hold them too."""
    start = text[: csv.field_size_limit()]

    def sample(sep: str) -> list[Row]:
        rows: list[Row] = []
        with suppress(InputError):  # under the wrong mark, quotes need not pair off
            rows.extend(islice(text_rows(start, sep), SAMPLE_ROWS))
        return [row for row in rows if row and not row[0].startswith("#")]

    def split_alike(rows: list[Row]) -> int:
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    counts = {sep: split_alike(sample(sep)) for sep in "\t;|," if sep in start}
    # Spaces are in names and in sentences too, so they must split every row, and part numbers.
    rows = sample(" ")
    numbers = [cell for row in rows for cell in row if re.fullmatch(r"-?\d[\d.e+-]*", cell)]
    if (
        len(numbers) >= len(rows) - 1 > 0
        and len(rows[0]) > 1
        and split_alike(rows[1:]) == len(rows) - 1
    ):
        counts[" "] = split_alike(rows)
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ","


def name_row_labels(rows: list[Row], text: str, sep: str) -> None:
    """R gives its column of row names no cell in the header. Give it an empty one, in place."""
    header, *body = [row for row in rows if any(row)] or [[]]
    one_longer = body and all(len(row) == len(header) + 1 and row[-1] for row in body)
    # Without quotes or tabs, the extra cell could be half of a number with a decimal comma.
    as_in_r = one_longer and (sep in "\t " or f'\n"{body[-1][0]}"{sep}' in text)
    if as_in_r and len({row[0] for row in body}) == len(body):
        header.insert(0, "")
