"""The grading worksheet of a Moodle assignment.

Moodle knows a student by the number in Identifier. It skips, without a word, a grade that is above
the maximum.
"""

import re
from pathlib import Path

from ...errors import InputError
from ..downloads.students import Student
from ..spreadsheets import as_number, csv_text, from_number, read_sheet
from ..totals import Result
from .gradebook import Gradebook

NEEDED = ("Identifier", "Grade", "Maximum Grade")
HEADINGS = (
    *("Identifier", "Full name", "Email address", "ID number", "Username", "Group"),
    *("Grade", "Last modified (grade)", "Maximum Grade"),
)
_ADVICE = (
    "With Moodle's language set to English, choose Download grading worksheet in an assignment "
    "that is graded in points."
)


class MoodleWorksheet(Gradebook):
    platform = "Moodle"

    def __init__(self, path: Path) -> None:
        super().__init__(path, read_sheet(path, NEEDED, HEADINGS, _ADVICE))
        for row in self.rows:
            identifier = self._get(row, "Identifier")
            name = self._get(row, "Full name") or identifier  # which blind marking leaves out
            student = Student(name, self.platform, re.sub(r"^\D+", "", identifier))
            address = self._get(row, "Email address")
            logins = [self._get(row, "ID number"), self._get(row, "Username")]
            aliases = [address, address.partition("@")[0], *logins]
            self._enrol(row, student, aliases, self._get(row, "Group"))
        maxima = {from_number(self._get(row, "Maximum Grade")) or 0 for row in self.rows}
        if len(maxima) != 1 or 0 in maxima:
            raise InputError(f"{path} has no one number as its Maximum Grade. {_ADVICE}")
        self._maximum = maxima.pop()

    def _column(self, results: list[Result], is_commonest: bool) -> int | None:
        return self.header.index("Grade") if is_commonest else None

    def _points(self, column: int) -> float:
        return self._maximum

    def _title(self, column: int) -> str:
        return "grade"

    def _cell(self, score: float, student: Student) -> str:
        if score > self._maximum:
            self._say(f"{self._name(student)} gets the maximum, since Moodle would skip {score:g}.")
        return as_number(min(score, self._maximum))

    def _content(self) -> bytes:
        """With commas, and decimal points as in English, however the worksheet was saved."""
        for row in self.rows:
            for place in map(self.header.index, ("Grade", "Maximum Grade")):
                if from_number(row[place]) is not None:
                    row[place] = row[place].replace(",", ".")
        return csv_text([self.header, *self.rows]).encode()
