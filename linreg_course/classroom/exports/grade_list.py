"""grades.csv: one row a student, with the points by question."""

from collections.abc import Iterator
from pathlib import Path

from ..downloads.students import Student
from ..marks import ADJUSTMENT
from ..spreadsheets import as_number, as_text, for_excel, from_text, read_sheet
from ..totals import Result

COLUMNS = (
    *("student", "assignment", "file", "status", "score", "max_score"),
    *("student_id", "notes", "feedback"),
)


def _row(result: Result, question_ids: list[str]) -> list[str]:
    points = {line.question.id: line.points for line in result.lines}
    return [
        as_text(result.student.name),
        as_text(result.name),
        as_text(", ".join(grade.submission.file.label for grade in result.shown)),
        result.status,
        as_number(result.score),
        as_number(result.max_score or None),
        as_text(result.student.id),
        as_text(" ".join(result.notes)),
        result.page,
        *(as_number(points.get(question_id)) for question_id in question_ids),
        as_number(result.adjustment.points),
    ]


def grades_csv(results: list[Result]) -> bytes:
    ids = list(dict.fromkeys(line.question.id for result in results for line in result.lines))
    header = [*COLUMNS, *map(as_text, ids), ADJUSTMENT]
    return for_excel([header, *(_row(result, ids) for result in results)])


def shares_in(path: Path) -> Iterator[tuple[Student, float]]:
    """Each score's share of the maximum, if release 0.1.0 wrote this grades.csv."""
    sheet = read_sheet(path, COLUMNS, (), "Delete the file, and grade again.")
    if ADJUSTMENT in sheet.header:
        return
    for row in sheet.rows.values():
        cells = dict(zip(sheet.header, map(from_text, row), strict=True))
        if cells["score"]:
            student = Student(
                cells["student"], cells["student_id"] and "Canvas", cells["student_id"]
            )
            yield student, float(cells["score"]) / float(cells["max_score"])
