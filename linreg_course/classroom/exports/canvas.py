"""Filling scores into a gradebook that was exported from Canvas, for importing again.

Canvas knows a student by the column ID, and an assignment by the number after its title. It offers
to create an assignment for a column that has no such number.
"""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ...data.delimited import find_separator, text_rows
from ...data.files import decode, read_bytes, sheet_rows
from ...errors import InputError, did_you_mean
from ...grading.assignment import Assignment
from ..downloads.finding import Student
from ..grades import Grade, by_assignment
from .gradebook import csv_text

POINTS_POSSIBLE = "Points Possible"
#: The headings that Canvas's importer looks for, which it wants spelled just so.
HEADINGS = ("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Section")
_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\(\d+\)", re.DOTALL)

Row = list[str]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold())


def _title(heading: str) -> list[str]:
    found = _ASSIGNMENT.fullmatch(heading)
    return _words(found["title"] if found else heading)


def _number(cell: str) -> float | None:
    """As Canvas reads one: the last point or comma is the decimal mark."""
    found = re.fullmatch(r"(\d[\d.,]*?)(?:[.,](\d+))?", cell)
    return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found else None


def _cell(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


@dataclass
class CanvasGradebook:
    """An export. `column` is the heading that the teacher chose to fill, if they did."""

    header: Row
    rows: list[Row]
    separator: str
    column: str | None = None
    notices: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path, column: str | None = None) -> "CanvasGradebook":
        content, separator = read_bytes(path), ","
        if content.startswith(b"PK"):
            table = sheet_rows(content, None)
        else:
            text = decode(content, None)
            table = list(text_rows(text, separator := find_separator(text)))
        rows = [[_cell(cell) for cell in row] for row in table if any(c != "" for c in row)]
        spelling = {heading.lower(): heading for heading in HEADINGS}
        for start, row in enumerate(rows):
            header = [spelling.get(" ".join(cell.lower().split()), cell) for cell in row]
            if header[:2] == ["Student", "ID"] or header[:3] == ["LastName", "FirstName", "ID"]:
                book = cls(header, rows[start + 1 :], ";" if separator == ";" else ",", column)
                book._check(path)
                return book
        raise InputError(
            f"{path.name} is not a Canvas gradebook, whose columns begin with Student and ID. "
            "In Canvas, open Grades and choose Export."
        )

    def _check(self, path: Path) -> None:
        while not self.header[-1]:
            self.header.pop()
        width = len(self.header)
        if "Section" not in self.header:
            raise InputError(f"{path.name} has lost its column Section, which Canvas requires.")
        for row in self.rows:
            if any(row[width:]):
                raise InputError(f"In {path.name}, {row[0]!r} has more cells than the header.")
            row[:] = (row + [""] * width)[:width]
        if self.column is not None:
            self._chosen_column(self.column)

    def _chosen_column(self, name: str) -> int:
        found = [j for j, one in enumerate(self.header) if _words(name) == _words(one)]
        found = found or [j for j in self._assignments() if _words(name) == _title(self.header[j])]
        if len(found) != 1 or found[0] not in self._assignments():
            headings = [self.header[j] for j in self._assignments()]
            raise InputError(
                f"The Canvas gradebook has {len(found)} assignments called {name!r}."
                f"{did_you_mean(name, headings)} It has: {', '.join(headings) or 'none'}."
            )
        return found[0]

    def _assignments(self) -> list[int]:
        return [j for j, heading in enumerate(self.header) if _ASSIGNMENT.fullmatch(heading)]

    def _get(self, row: Row, *headings: str) -> str:
        return " ".join(row[self.header.index(one)] for one in headings if one in self.header)

    def _points_row(self) -> Row:
        for row in self.rows:
            if _words(row[0]) == _words(POINTS_POSSIBLE):
                row[0] = POINTS_POSSIBLE
                return row
        self.rows.insert(0, [POINTS_POSSIBLE] + [""] * (len(self.header) - 1))
        return self.rows[0]

    def _column_for(self, assignment: Assignment) -> int:
        """A column titled as the assignment is, or else a new one."""
        titled = [
            j for j in self._assignments() if _title(self.header[j]) == _words(assignment.name)
        ]
        if len(titled) == 1:
            return titled[0]
        self.header.append(assignment.name)
        for row in self.rows:
            row.append("")
        self._points_row()[-1] = str(assignment.max_score)
        self.notices.append(
            f"Canvas: the scores are in a new column, {assignment.name!r}. To fill an assignment "
            "that you already have, name it with --canvas-column."
        )
        return len(self.header) - 1

    def _rows_of(self, student: Student) -> list[int]:
        if student.platform == "Canvas":
            ids = [self._get(row, "ID").removesuffix(".0") for row in self.rows]
            return [i for i, one in enumerate(ids) if one == student.id]
        name = sorted(_words(student.name))
        ways = [("Student", "LastName", "FirstName"), ("SIS Login ID",), ("SIS User ID",), ("ID",)]
        return [
            i
            for i, row in enumerate(self.rows)
            if name and any(sorted(_words(self._get(row, *way))) == name for way in ways)
        ]

    def _scale(self, ours: int, column: int) -> float:
        """The column's points for each of ours."""
        theirs, title = _number(self._points_row()[column]), self.header[column]
        if not theirs:
            self.notices.append(f"Canvas: {title!r} states no points, so scores are out of {ours}.")
        elif theirs != ours:
            self.notices.append(f"Canvas: scores are scaled to {title!r}, out of {theirs:g}.")
        return (theirs or ours) / ours

    def _fill(self, assignment: Assignment, column: int, grades: list[Grade]) -> None:
        scale = self._scale(assignment.max_score, column)
        scores: dict[int, set[float]] = defaultdict(set)
        for grade in grades:
            student = grade.submission.student
            if len(rows := self._rows_of(student)) != 1:
                matches = f"{len(rows)} students" if rows else "nobody"
                self.notices.append(f"Canvas: left out {student.name}, who matches {matches}.")
            elif grade.score is not None:
                scores[rows[0]].add(round(grade.score * scale, 2))
        for i, found in scores.items():
            self._enter(self.rows[i], column, found)

    def _enter(self, row: Row, column: int, scores: set[float]) -> None:
        listed = " and ".join(f"{score:g}" for score in sorted(scores))
        name = self._get(row, "Student", "FirstName", "LastName")
        if row[column] and _number(row[column]) not in scores:
            self.notices.append(f"Canvas: {name} keeps {row[column]}, though graded {listed} here.")
        elif not row[column] and len(scores) > 1:
            self.notices.append(f"Canvas: {name} has copies graded {listed}. Enter one yourself.")
        else:
            row[column] = row[column] or listed

    def filled(self, grades: list[Grade]) -> bytes:
        """The export with these scores. A chosen column takes the commonest assignment."""
        for rank, (assignment, group) in enumerate(by_assignment(grades)):
            if self.column is None:
                self._fill(assignment, self._column_for(assignment), group)
            elif rank == 0:
                self._fill(assignment, self._chosen_column(self.column), group)
            else:
                names = ", ".join(grade.submission.student.name for grade in group)
                self.notices.append(f"Canvas: left out {assignment.name!r}, handed in by {names}.")
        return csv_text([self.header, *self.rows], self.separator).encode()
