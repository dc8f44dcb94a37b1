"""grades.csv, Canvas's import, Gradescope's results and the pages."""

import json
from dataclasses import replace

import openpyxl
import pytest
from classroom_helpers import QUIZ, judged, read_csv, totalled

from linreg_course.classroom.downloads.students import Student
from linreg_course.classroom.exports.canvas import CanvasGradebook
from linreg_course.classroom.exports.grade_list import grades_csv
from linreg_course.classroom.exports.gradescope import results_json
from linreg_course.classroom.exports.moodle import MoodleWorksheet
from linreg_course.classroom.grades import ungraded
from linreg_course.classroom.output import OutputFolder
from linreg_course.classroom.pages import class_page, feedback_page, marking_page
from linreg_course.classroom.spreadsheets import as_text, from_text
from linreg_course.errors import InputError
from linreg_course.grading.wording import Wording

CORRUPT = ungraded(judged("di").submission, "unreadable", "It is damaged.")


def test_grades_csv_has_points_by_question_and_no_zero_for_the_ungraded():
    content = grades_csv(totalled(judged("Zoë", a=1234.5, b=3), CORRUPT))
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
    assert from_text(as_text(name)) == name


def test_other_names_are_left_alone():
    names = ["O'Neil", "Anne-Marie", "May", "20271234", "02_simple", "mark2", ""]
    assert list(map(as_text, names)) == names
    assert as_text("a;=1+1") == "a;'=1+1"


def test_feedback_holds_the_reply_and_never_the_answer():
    page = feedback_page(*totalled(judged("ada", a=-1234.5))).decode()
    assert "Mind the <code>sign</code>." in page
    assert "1234" not in page.replace(">-1234.5<", "", 1)  # but for the student's own
    assert "It is 1234.5." in feedback_page(*totalled(judged("ada", a=1234.5))).decode()


def test_feedback_on_a_wrong_answer_has_no_empty_phrase():
    page = feedback_page(*totalled(judged("ada", a=5, double=lambda x: x))).decode()
    assert "Not right" in page and "looking for" not in page


def test_names_and_errors_stay_text_in_pages():
    def double(x):
        raise ValueError("<script>")

    results, text = totalled(judged("<script>", a="<script>", double=double)), ["<script>"]
    overview = class_page(results, [Student("<script>")], text, text)
    for page in (feedback_page(*results), marking_page(results), overview):
        assert b"<script>" not in page and b"&lt;script&gt;" in page


def test_the_class_page_leads_with_the_hardest_question_and_counts_mistakes():
    grades = [judged(name, a=-1234.5, b=2, double=lambda x: 2 * x) for name in "xy"]
    page = class_page(totalled(*grades, judged("z", a=1234.5, b=2), CORRUPT), [], [], []).decode()
    assert page.index("quiz.a") < page.index("quiz.c") < page.index("quiz.b")
    assert '>2</td><td class="wraps">quiz.a</td><td class="wraps">Mind the' in page
    assert "It is damaged." in page


def test_the_class_page_names_the_file_of_a_score_that_needs_a_look():
    page = class_page(totalled(judged("ada")), [], [], []).decode()
    assert "ada.ipynb" in page[page.index("What needs a look") : page.index("Assignment: quiz")]


def test_the_histogram_of_a_long_quiz_has_every_score_in_few_bars():
    quiz = replace(QUIZ, questions=[replace(QUIZ.questions[1], points=100)])
    page = class_page(totalled(judged("x", quiz, b=2), judged("y", quiz)), [], [], []).decode()
    assert page.count('class="column"') == 21 and '90.0px"></div>100<' in page


def test_gradescope_gets_a_test_a_question_and_always_a_score():
    results = json.loads(results_json(*totalled(judged("ada", b=2))))
    assert (results["score"], results["visibility"]) == (2, "after_published")
    tests = [(one["score"], one["max_score"], one["status"]) for one in results["tests"]]
    assert tests == [(0, 1, "failed"), (2, 2, "passed"), (0, 4, "failed")]
    results = json.loads(results_json(*totalled(CORRUPT)))
    assert results["score"] == 0 and "It is damaged." in results["output"]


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


def reordered(tmp_path):
    lines = [";".join(row[::-1]) for row in [EXPORT[0], *EXPORT[:0:-1]]]
    (tmp_path / "export.csv").write_text("\n".join(["Week 2", *lines]), encoding="utf-8")
    return tmp_path / "export.csv"


def canvas(number):
    return Student("name", "Canvas", str(number))


def filled(path, grades, column="Week 2", exported=None):
    book = CanvasGradebook(path, column)
    content = book.filled(totalled(*grades), {} if exported is None else exported)
    assert content.startswith(b"Student" + book.separator.encode() + b"ID")
    rows = sorted(read_csv(content, book.separator), key=lambda row: row["ID"])
    return {row["ID"]: row for row in rows if row["ID"]}, " ".join(book.notices)


@pytest.mark.parametrize(
    "save",
    [
        export,
        lambda folder: export(folder, encoding="utf-8-sig", ending="\r\n"),
        lambda folder: export(folder, ";", "cp1252", "\r\n", decimal=","),
        lambda folder: export(folder, "\t", "utf-16"),
        as_workbook,
        reordered,
    ],
)
def test_canvas_gets_scaled_scores_however_excel_saved_its_export(tmp_path, save):
    grades = [judged(canvas(13), b=2), judged(canvas(11), a=1234.5)]
    rows, notices = filled(save(tmp_path), grades)
    assert [row["Week 2 (9)"] for row in rows.values()] == ["2", "", "4", "EX"]
    assert (rows["11"]["Student"], rows["11"]["SIS User ID"]) == ("Ng, Zoë", "007")
    assert rows["11"]["Essay (8)"] in ("9.50", "9,50")
    assert "out of 14" in notices


def test_canvas_is_given_no_doubtful_score(tmp_path):
    copies = [judged(canvas(11), b=2), judged(canvas(11), a=1234.5)]
    others = [judged("Bo Li", b=2), judged(canvas(14), b=2), CORRUPT]
    rows, notices = filled(export(tmp_path), copies + others)
    assert [row["Week 2 (9)"] for row in rows.values()] == ["", "", "", "EX"]
    assert "keeps EX" in notices


@pytest.mark.parametrize(
    ("shown", "wanted"),
    [(["", "", "2"], "4"), (["", "2", "4", "2"], "2"), (["", "2", "9", "2"], "2")],
)
def test_a_change_back_to_a_superseded_score_is_the_teachers(tmp_path, shown, wanted):
    """The first run exports 2, and every later one 4. Each run's export shows another cell."""
    path, exported = tmp_path / "export.csv", {}
    for run, cell in enumerate(shown):
        path.write_bytes(
            f"Student,ID,Section,Week 2 (9)\nPoints Possible,,,14\nA,1,A,{cell}".encode()
        )
        answers = {"b": 2} if run else {"a": 1234.5}
        rows, _ = filled(path, [judged(canvas(1), **answers)], exported=exported)
    assert rows["1"]["Week 2 (9)"] == wanted


def test_a_notice_tells_namesakes_apart(tmp_path):
    path = tmp_path / "export.csv"
    path.write_bytes(b"Student,ID,Section,Week 2 (9)\nBo Li,12,A,5\nBo Li,13,A,5")
    _, notices = filled(path, [judged(Student("Bo Li", "Canvas", "13"), b=2)])
    assert "Bo Li (13) keeps 5" in notices


def test_a_gradebook_knows_names_and_logins_but_takes_no_namesake(tmp_path):
    roster = CanvasGradebook(export(tmp_path)).roster
    names = ["Zoë Ng", "ZNG", "007", "Bo Li", "nobody"]
    found = [[one.id for one in roster.behind(Student(name))] for name in names]
    assert found == [["11"], ["11"], ["11"], [], []]


def test_an_id_that_excel_shortened_is_refused(tmp_path):
    (tmp_path / "export.csv").write_bytes(b"Student,ID,Section\nAda,1.2E+14,A\n")
    with pytest.raises(InputError, match="'Ada' is damaged"):
        CanvasGradebook(tmp_path / "export.csv")


@pytest.mark.parametrize(
    ("row", "cause"), [("Points Possible,,,n/a", "'n/a' is no number"), ("Pts,,,10", "no ID")]
)
def test_points_that_cannot_be_read_are_refused(tmp_path, row, cause):
    path = tmp_path / "export.csv"
    path.write_bytes(f"Student,ID,Section,Week 2 (9)\n{row}\nAda,11,A,".encode())
    with pytest.raises(InputError, match=cause):
        filled(path, [judged(canvas(11), b=2)])


def test_a_prompt_shows_its_formulas_and_runs_no_html():
    (result,) = totalled(found := judged("ada"))
    prompt = Wording(prompt=r"Find $\sigma <script>$. <script>")
    result.lines[0].marks = [(found, replace(found.marks[0], wording=prompt))]
    assert "Find <i>σ&lt;script&gt;</i>. &lt;script&gt;" in feedback_page(result).decode()


def test_moodle_gets_commas_points_and_nothing_above_its_maximum(tmp_path):
    path = tmp_path / "sheet.csv"
    path.write_bytes(b"Identifier;Grade;Maximum grade\nParticipant 5;;3,50\nParticipant 6;1,5;3,50")
    (result,) = totalled(judged(Student("Participant", "Moodle", "5"), b=2))
    result.adjustment = replace(result.adjustment, points=6)
    rows = read_csv((book := MoodleWorksheet(path)).filled([result], {}))
    assert [row["Grade"] for row in rows] == ["3.5", "1.5"] and "maximum" in book.notices[-1]
    path.write_bytes(b"ID,Bewertung,Bestwertung")
    with pytest.raises(InputError, match="language set to English"):
        MoodleWorksheet(path)


def test_without_a_column_canvas_gets_a_new_one(tmp_path):
    content = CanvasGradebook(export(tmp_path)).filled(totalled(judged(canvas(11), b=2)), {})
    assert [row["quiz"] for row in read_csv(content)] == ["", "7", "2", "", "", ""]


def test_points_that_an_export_does_not_state_are_not_made_up(tmp_path):
    (tmp_path / "export.csv").write_bytes(b"Student,ID,Section,quiz (9)\nAda,11.0,A,\n")
    book = CanvasGradebook(tmp_path / "export.csv")
    content = book.filled(totalled(judged(canvas(11), b=2)), {})
    assert [row["quiz (9)"] for row in read_csv(content)] == ["", "2"]
    assert "states no points" in book.notices[0]


def test_a_wrong_canvas_file_or_column_is_named(tmp_path):
    with pytest.raises(InputError, match=r"0 assignments called 'Week 3'.*Week 2 \(9\)"):
        CanvasGradebook(export(tmp_path), "Week 3")
    (tmp_path / "other.csv").write_bytes(b"name,mark\nada,1\n")
    with pytest.raises(InputError, match="not a Canvas gradebook"):
        CanvasGradebook(tmp_path / "other.csv")


def test_no_write_loses_an_earlier_or_an_edited_file(tmp_path):
    for content in (b"first", b"second", b"second"):
        OutputFolder(tmp_path).write("grades.csv", content)
    (tmp_path / "grades.csv").write_bytes(b"by hand")
    for content in (b"third", b"fourth"):
        OutputFolder(tmp_path).write("grades.csv", content)
    kept = {path.relative_to(tmp_path).as_posix(): path for path in tmp_path.rglob("*.csv")}
    assert {name: path.read_bytes() for name, path in kept.items()} == {
        "earlier/grades.old-1.csv": b"first",
        "earlier/grades.old-2.csv": b"by hand",
        "earlier/grades.old-3.csv": b"third",
        "grades.csv": b"fourth",
    }
