"""A gradebook that was exported from Canvas.

Canvas knows a student by the column ID, and an assignment by the number after its title. It offers
to create an assignment for a column that has no such number.
"""

import re
from pathlib import Path

from ...errors import InputError, did_you_mean
from ..downloads.students import Student, words
from ..spreadsheets import Row, as_number, csv_text, from_number, plain_id, read_sheet
from ..totals import Result
from .gradebook import Gradebook

POINTS_POSSIBLE = "Points Possible"
#: The headings that Canvas's importer looks for, which it wants spelled and ordered just so.
HEADINGS = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)
_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\(\d+\)", re.DOTALL)
_ADVICE = "It is not a Canvas gradebook as exported. In Canvas, open Grades and choose Export."


class CanvasGradebook(Gradebook):
    """`column` is the title of the assignment that the teacher chose to fill, if they did."""

    platform = "Canvas"

    def __init__(self, path: Path, column: str | None = None) -> None:
        sheet = read_sheet(path, ("ID", "Section"), HEADINGS, _ADVICE)
        super().__init__(path, sheet)
        self.separator = ";" if sheet.separator == ";" else ","
        first = [self.header.index(heading) for heading in HEADINGS if heading in self.header]
        order = first + [j for j in range(len(self.header)) if j not in first]
        for row in [self.header, *self.rows]:
            row[:] = [row[j] for j in order]
        if self.header[0] == "ID":
            raise InputError(f"{path} has no column 'Student'. {_ADVICE}")
        self.rows.sort(key=lambda row: bool(self._get(row, "ID")))  # the points come first
        place = self.header.index("ID")
        for row in self.rows:
            if row[place]:
                row[place] = plain_id(row[place])
                student = Student(", ".join(row[:place]), self.platform, row[place])
                logins = [self._get(row, one) for one in ("ID", "SIS User ID", "SIS Login ID")]
                self._enrol(row, student, logins)
            elif words(row[0]) != words(POINTS_POSSIBLE) and any(map(from_number, row)):
                raise InputError(f"In {path}, the row {row[0]!r} has numbers but no ID. {_ADVICE}")
        self._chosen = None if column is None else self._called(column)

    def _assignments(self) -> list[int]:
        return [j for j, heading in enumerate(self.header) if _ASSIGNMENT.fullmatch(heading)]

    def _title(self, column: int) -> str:
        found = _ASSIGNMENT.fullmatch(self.header[column])
        return " ".join(words(found["title"] if found else self.header[column]))

    def _titled(self, name: str) -> list[int]:
        return [j for j in self._assignments() if self._title(j).split() == words(name)]

    def _called(self, name: str) -> int:
        found = [j for j in self._assignments() if words(name) == words(self.header[j])]
        if len(found := found or self._titled(name)) != 1:
            headings = [self.header[j] for j in self._assignments()]
            raise InputError(
                f"The Canvas gradebook has {len(found)} assignments called {name!r}."
                f"{did_you_mean(name, headings)} It has: {', '.join(headings) or 'none'}."
            )
        return found[0]

    def _points_row(self) -> Row:
        for row in self.rows:
            if words(row[0]) == words(POINTS_POSSIBLE):
                row[0] = POINTS_POSSIBLE
                return row
        self.rows.insert(0, [POINTS_POSSIBLE] + [""] * (len(self.header) - 1))
        return self.rows[0]

    def _points(self, column: int) -> float | None:
        cell = self._points_row()[column]
        points = from_number(re.sub(r"[.,](?=.*[.,])", "", cell))  # as in 1,000.00
        if cell and points is None:
            raise InputError(
                f"In {self.path}, the Points Possible {cell!r} is no number. {_ADVICE}"
            )
        return points

    def _column(self, results: list[Result], is_commonest: bool) -> int | None:
        """The chosen column, or one titled as the assignment is, or else a new one."""
        if self._chosen is not None:
            return self._chosen if is_commonest else None
        name = results[0].name
        if len(titled := self._titled(name)) == 1:
            return titled[0]
        self.header.append(name)
        for row in self.rows:
            row.append("")
        self._points_row()[-1] = as_number(results[0].max_score)
        self._say(
            f"the scores are in a new column, {name!r}. To fill an assignment that you already "
            "have, name it with --canvas-column."
        )
        return len(self.header) - 1

    def _content(self) -> bytes:
        return csv_text([self.header, *self.rows], self.separator).encode()
