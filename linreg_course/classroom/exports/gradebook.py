"""grades.csv: one row a submission, with its points by question."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO

from ..grades import Grade

COLUMNS = (
    *("student", "assignment", "file", "status", "score", "max_score"),
    *("student_id", "notes", "feedback"),
)

_MONTH = (
    "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|o?t?e?m?ber)?"
)
#: What Excel would turn into a formula, another number, a date or a truth value.
_NOT_KEPT_AS_TEXT = re.compile(
    rf"(?![1-9]\d{{0,10}}$)(\s*[-=+@].*|[\d\s.,:/%-]+(e\d+)?|true|false"
    rf"|{_MONTH}[\s/-]*\d+|\d+[\s/-]*{_MONTH})",
    re.IGNORECASE | re.DOTALL,
)


def as_text(value: str) -> str:
    """An apostrophe keeps a cell as text, also where Excel splits it at a semicolon or a tab."""
    value = re.sub(r"""([;\t\r\n][\s"]*)(?=[-=+@])""", r"\1'", value)
    return f"'{value}" if _NOT_KEPT_AS_TEXT.fullmatch(value) else value


def csv_text(rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    text = StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def _row(grade: Grade, question_ids: list[str]) -> list[object]:
    student, assignment = grade.submission.student, grade.assignment
    points = {mark.question.id: mark.points for mark in grade.marks}
    cells = [
        student.name,
        assignment.name if assignment else None,
        grade.submission.file.label,
        grade.status,
        grade.score,
        assignment.max_score if assignment else None,
        student.id,
        " ".join(grade.notes),
        grade.page,
        *map(points.get, question_ids),
    ]
    return [as_text(cell) if isinstance(cell, str) else cell for cell in cells]


def grades_csv(grades: list[Grade]) -> bytes:
    """With a byte-order mark, without which Excel garbles accents."""
    ids = list(dict.fromkeys(mark.question.id for grade in grades for mark in grade.marks))
    rows = [_row(grade, ids) for grade in grades]
    return csv_text([[*COLUMNS, *map(as_text, ids)], *rows]).encode("utf-8-sig", errors="replace")
