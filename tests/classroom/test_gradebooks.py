"""grades.csv, Canvas's import, Gradescope's results and the pages."""

import json

import openpyxl
import pytest
from classroom_helpers import judged, read_csv

from linreg_course.classroom.downloads.finding import Student
from linreg_course.classroom.exports.canvas import CanvasGradebook
from linreg_course.classroom.exports.gradebook import as_text, grades_csv
from linreg_course.classroom.exports.gradescope import results_json
from linreg_course.classroom.grades import ungraded
from linreg_course.classroom.output import OutputFolder
from linreg_course.classroom.pages import class_page, feedback_page
from linreg_course.errors import InputError

CORRUPT = ungraded(judged("di").submission, "unreadable", "It is damaged.")


def test_grades_csv_has_points_by_question_and_no_zero_for_the_ungraded():
    content = grades_csv([judged("Zoë", a=1234.5, b=3), CORRUPT])
    assert content.startswith(b"\xef\xbb\xbfstudent,assignment,file,status,score,max_score,")
    zoe, di = read_csv(content)
    wanted = {"student": "Zoë", "score": "1", "max_score": "7", "quiz.a": "1", "quiz.b": "0"}
    assert wanted.items() <= zoe.items()
    assert (di["status"], di["score"], di["quiz.a"]) == ("unreadable", "", "")


@pytest.mark.parametrize(
    "name",
    ["=1+1", "+a", "-a", "@a", " =a", "007", "1e5", "123456789012", "3-4", "March 1", "TRUE"],
)
def test_what_excel_would_change_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"


def test_other_names_are_left_alone():
    names = ["O'Neil", "Anne-Marie", "May", "20271234", "02_simple", "mark2", ""]
    assert list(map(as_text, names)) == names
    assert as_text("a;=1+1") == "a;'=1+1"


def test_feedback_holds_the_reply_and_never_the_answer():
    page = feedback_page(judged("ada", a=-1234.5)).decode()
    assert "Mind the <code>sign</code>." in page
    assert "1234" not in page
    assert "It is 1234.5." in feedback_page(judged("ada", a=1234.5)).decode()


def test_names_and_errors_stay_text_in_pages():
    def double(x):
        raise ValueError("<script>")

    grade = judged("<script>", double=double)
    for page in (feedback_page(grade), class_page([grade], ["<script>"], ["<script>"])):
        assert b"<script>" not in page and b"&lt;script&gt;" in page


def test_the_class_page_leads_with_the_hardest_question_and_counts_mistakes():
    grades = [judged(name, a=-1234.5, b=2, double=lambda x: 2 * x) for name in "xy"]
    page = class_page([*grades, judged("z", a=1234.5, b=2), CORRUPT], [], []).decode()
    assert page.index("quiz.a") < page.index("quiz.c") < page.index("quiz.b")
    assert '>2</td><td><code>quiz.a</code></td><td class="wraps">Mind the' in page
    assert "It is damaged." in page


def test_the_class_page_names_the_file_of_a_score_that_needs_a_look():
    page = class_page([judged("ada")], [], []).decode()
    assert "ada.ipynb" in page[page.index("What needs a look") : page.index("Assignment: quiz")]


def test_gradescope_gets_a_test_a_question_and_no_score_for_the_ungraded():
    results = json.loads(results_json(judged("ada", b=2)))
    assert (results["score"], results["visibility"]) == (2, "after_published")
    tests = [(one["score"], one["max_score"], one["status"]) for one in results["tests"]]
    assert tests == [(0, 1, "failed"), (2, 2, "passed"), (0, 4, "failed")]
    results = json.loads(results_json(CORRUPT))
    assert "score" not in results and "It is damaged." in results["output"]


EXPORT = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Essay (8)", "Week 2 (9)"],
    ["", "", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "", "10.00", "14.00"],
    ["Ng, Zoë", "11", "007", "zng", "A", "9.50", ""],
    ["Li, Bo", "12", "008", "bli", "A", "", ""],
    ["Li, Bo", "13", "009", "bli2", "A", "", ""],
    ["Roy, Di", "14", "010", "droy", "A", "", "EX"],
]


def export(tmp_path, separator=",", encoding="utf-8", ending="\n", decimal="."):
    lines = [separator.join(f'"{cell}"' for cell in row).replace(".", decimal) for row in EXPORT]
    (tmp_path / "export.csv").write_bytes(ending.join([*lines, separator * 6]).encode(encoding))
    return tmp_path / "export.csv"


def as_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in EXPORT:
        book.active.append(
            [int(cell) if cell[:1] == "1" and cell.isdigit() else cell for cell in row]
        )
    book.save(tmp_path / "export.xlsx")
    return tmp_path / "export.xlsx"


def filled(path, grades, column="Week 2"):
    book = CanvasGradebook.read(path, column)
    rows = read_csv(book.filled(grades), book.separator)
    return {row["ID"]: row for row in rows if row["ID"]}, " ".join(book.notices)


@pytest.mark.parametrize(
    "save",
    [
        export,
        lambda folder: export(folder, encoding="utf-8-sig", ending="\r\n"),
        lambda folder: export(folder, ";", "cp1252", "\r\n", decimal=","),
        lambda folder: export(folder, "\t", "utf-16"),
        as_workbook,
    ],
)
def test_canvas_gets_scaled_scores_however_excel_saved_its_export(tmp_path, save):
    grades = [judged(Student("libo", "Canvas", "13"), b=2), judged("Zoë Ng", a=1234.5)]
    rows, notices = filled(save(tmp_path), grades)
    assert [row["Week 2 (9)"] for row in rows.values()] == ["2", "", "4", "EX"]
    assert (rows["11"]["Student"], rows["11"]["SIS User ID"]) == ("Ng, Zoë", "007")
    assert rows["11"]["Essay (8)"] in ("9.50", "9,50")
    assert "out of 14" in notices


def test_canvas_is_given_no_doubtful_score(tmp_path):
    copies = [judged("zng", b=2), judged("zng", a=1234.5)]
    others = [judged("Bo Li", b=2), judged("droy", b=2), judged("nobody", b=2), CORRUPT]
    rows, notices = filled(export(tmp_path), copies + others)
    assert [row["Week 2 (9)"] for row in rows.values()] == ["", "", "", "EX"]
    for cause in ("copies graded 2 and 4", "Bo Li, who matches 2", "keeps EX", "matches nobody"):
        assert cause in notices


def test_without_a_column_canvas_gets_a_new_one(tmp_path):
    content = CanvasGradebook.read(export(tmp_path)).filled([judged("zng", b=2)])
    assert [row["quiz"] for row in read_csv(content)] == ["", "7", "2", "", "", ""]


def test_points_that_an_export_does_not_state_are_not_made_up(tmp_path):
    (tmp_path / "export.csv").write_bytes(b"Student,ID,Section,quiz (9)\nAda,11.0,A,\n")
    book = CanvasGradebook.read(tmp_path / "export.csv")
    content = book.filled([judged(Student("ada", "Canvas", "11"), b=2)])
    assert [row["quiz (9)"] for row in read_csv(content)] == ["", "2"]
    assert "states no points" in book.notices[0]


def test_a_wrong_canvas_file_or_column_is_named(tmp_path):
    with pytest.raises(InputError, match=r"0 assignments called 'Week 3'.*Week 2 \(9\)"):
        CanvasGradebook.read(export(tmp_path), "Week 3")
    (tmp_path / "other.csv").write_bytes(b"name,mark\nada,1\n")
    with pytest.raises(InputError, match="not a Canvas gradebook"):
        CanvasGradebook.read(tmp_path / "other.csv")


def test_no_write_loses_an_earlier_or_an_edited_file(tmp_path):
    for content in (b"first", b"second", b"second"):
        OutputFolder(tmp_path).write("grades.csv", content)
    (tmp_path / "grades.csv").write_bytes(b"by hand")
    for content in (b"third", b"fourth"):
        OutputFolder(tmp_path).write("grades.csv", content)
    kept = {path.relative_to(tmp_path).as_posix(): path for path in tmp_path.rglob("*.csv")}
    assert {name: path.read_bytes() for name, path in kept.items()} == {
        "earlier/grades.old-1.csv": b"first",
        "grades.csv": b"by hand",
        "earlier/grades.new-1.old-1.csv": b"third",
        "grades.new-1.csv": b"fourth",
    }
