"""Each student's one mark, the teacher's word on it, and the feedback."""

import base64
import html
import json
import os
import re
from dataclasses import replace
from pathlib import Path

import pytest
from classroom_helpers import (
    QUIZ,
    A,
    B,
    C,
    grade,
    judged,
    notebook,
    read_csv,
    totalled,
    write,
    write_csv,
    zipped,
)
from click.testing import CliRunner

from linreg_course.classroom import grader, store
from linreg_course.classroom.exports.canvas import CanvasGradebook
from linreg_course.classroom.grades import judge_run
from linreg_course.classroom.limits import Limits
from linreg_course.classroom.pages import feedback_page
from linreg_course.classroom.pipeline import Options, grade_class
from linreg_course.classroom.question_files import all_assignments
from linreg_course.classroom.reading import read_notebook
from linreg_course.classroom.sandbox.running import Run
from linreg_course.cli import main
from linreg_course.data.bundled import MATERIAL
from linreg_course.errors import InputError
from linreg_course.grading import Choice, Mistake, Plot, Written
from linreg_course.grading.notebook import parse_notebook
from linreg_course.grading.observing import observe
from linreg_course.grading.wording import Wording, options_in, read_wording


@pytest.fixture(autouse=True)
def _run_here(monkeypatch):
    """These notebooks are the tests' own, and a kernel for each would only cost time."""

    def run_notebook(job, *_):
        names = {}
        exec("\n".join(job.cells), names)
        found = [probe for probe in job.probes if probe.variable in names]
        return Run(variables={one.id: observe(names[one.variable], one.calls) for one in found})

    monkeypatch.setattr(grader, "run_notebook", run_notebook)
    monkeypatch.setattr(store, "_installation", str)


class Course:
    def __init__(self, folder):
        self.folder, self.out, self.marks = folder, folder / "out", folder / "out/marks.csv"

    def grade(self, notebooks=None, **options):
        grade(self.folder, notebooks or {}, isolated=False, **options)
        return {row["student"]: row for row in read_csv((self.out / "grades.csv").read_bytes())}

    def page(self):
        return html.unescape((self.out / "index.html").read_text("utf-8"))

    def rows(self):
        return read_csv(self.marks.read_bytes())

    def edited(self, who, which, **cells):
        rows = self.rows()
        (row,) = (one for one in rows if (one["student"], one["question"]) == (who, which))
        row |= cells
        return rows

    def mark(self, who, which, **cells):
        write_csv(self.marks, self.edited(who, which, **cells))


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path)
    course.grade({"Zoë": notebook(A), "Işık": notebook(A, B)})
    return course


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_the_teachers_word_survives_however_it_is_saved(course, separator, encoding):
    comment = '- "Näh", <b>;\n- 2, then'
    course.mark("Zoë", "adjustment", points="-0,5", comment="Late")
    rows = course.edited("Işık", "quiz.c", points="2,5", comment=comment)
    rows = [dict(reversed(row.items())) | {"mine": row["points"] and "seen"} for row in rows[::-1]]
    write_csv(course.marks, rows, separator, encoding)
    for _ in range(2):
        grades = course.grade()
        assert (grades["Zoë"]["score"], grades["Işık"]["score"]) == ("0.5", "5.5")
        assert grades["Işık"]["quiz.c"] == "2.5" and not grades["Işık"]["notes"]
        page = (course.out / grades["Işık"]["feedback"]).read_text("utf-8")
        assert "</b> - &#34;Näh&#34;, &lt;b&gt;;\n- 2, then" in page
        assert "has gone" not in course.page()
    assert [row["mine"] for row in course.rows()].count("seen") == 2


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"points": "two"}, "'two' is no number"),
        ({"points": "nan"}, "no number"),
        ({"points": "01. Mai"}, "no number"),
        ({"points": "2.5"}, "maximum of 2"),
        ({"points": "-1"}, "from 0"),
        ({"points": "1", "student": "Zoey"}, "'Zoey' is no student"),
        ({"points": "1", "question": "quiz.d"}, "no question"),
    ],
)
def test_a_row_that_cannot_be_meant_is_refused_and_nothing_is_lost(course, cells, cause):
    course.mark("Zoë", "quiz.b", **cells)
    before = {path: path.read_bytes() for path in course.out.glob("*.*") if path.is_file()}
    with pytest.raises(InputError, match=f"Row 7: .*{cause}"):
        course.grade()
    assert before == {path: path.read_bytes() for path in before}


def test_two_rows_that_disagree_are_refused(course):
    rows = course.edited("Zoë", "quiz.b", points="1")
    write_csv(course.marks, [*rows, rows[5] | {"points": "2"}])
    with pytest.raises(InputError, match="Row 10: An earlier row"):
        course.grade()


def test_marks_saved_as_a_workbook_are_not_passed_over(course):
    write(course.out, {"marks.xlsx": b"PK"})
    os.utime(course.marks, (0, 0))
    with pytest.raises(InputError, match="Save it as CSV"):
        course.grade()


@pytest.mark.parametrize("mangled", ["1.23457E+14", "123456789012345.0", ""])
def test_an_id_that_excel_changed_still_finds_its_student(tmp_path, mangled):
    course = Course(tmp_path)
    course.grade({"ada_123456789012345_1001_a": notebook(A), "bo_7_1002_a": notebook(A)})
    course.mark("ada", "quiz.b", points="2", student_id=mangled)
    assert [row["score"] for row in course.grade().values()] == ["3", "1"]


def test_a_changed_answer_is_pointed_out_until_the_teacher_has_looked(course):
    course.mark("Zoë", "quiz.b", points="1")
    for _ in range(2):
        zoe = course.grade({"Zoë": notebook(A, B)})["Zoë"]
        assert zoe["score"] == "2" and "changed since you marked it" in zoe["notes"]
    course.mark("Zoë", "quiz.b", note="")
    assert course.grade()["Zoë"]["notes"] == ""


def test_marks_lost_to_an_old_copy_are_named_with_the_file_that_holds_them(course):
    course.mark("Zoë", "quiz.c", points="1")
    course.mark("Işık", "quiz.c", points="1,5", comment="Kept")
    stale = course.marks.read_bytes()
    course.mark("Zoë", "quiz.b", points="2", comment="Good")
    course.mark("Zoë", "quiz.c", points="3")
    assert course.grade()["Zoë"]["score"] == "6"
    last = course.marks.read_bytes()
    course.marks.write_bytes(stale)
    assert course.grade()["Zoë"]["score"] == "2"
    assert re.findall("<p>(.*) has gone", course.page()) == [
        "Zoë: the mark '2' for quiz.b",
        "Zoë: the comment 'Good' for quiz.b",
        "Zoë: the mark '3' for quiz.c",
    ]
    assert Path(re.search(r"comments are in (.*\.csv)", course.page())[1]).read_bytes() == last
    course.grade()
    assert "has gone" not in course.page()


def test_no_points_is_not_said_of_a_student_whom_the_teacher_gave_some(course):
    assert course.grade({"bo": notebook()})["bo"]["notes"] == "No points."
    course.mark("bo", "quiz.a", points="1")
    assert course.grade()["bo"]["notes"] == ""


def test_a_student_who_was_graded_before_did_hand_in(tmp_path):
    export = write(tmp_path, {"e.csv": b"Student,ID,Section\nAda,1,A\nBo,2,A\nCy,3,A"}) / "e.csv"
    course = Course(tmp_path)
    course.grade({"Ada": notebook(A)}, gradebook=CanvasGradebook(export))
    (tmp_path / "in/Ada.ipynb").unlink()
    course.grade({"Bo": notebook(A), "Sy": notebook(A)}, gradebook=CanvasGradebook(export))
    assert re.findall("<li><bdi>(.*)</bdi>", course.page()) == ["Cy"]
    assert "not in this run: 1." in course.page() and "matches no row may be" in course.page()


def test_a_mark_waits_for_a_student_who_is_left_out_of_one_run(course):
    course.mark("Zoë", "quiz.b", points="1")
    (course.folder / "in/Zoë.ipynb").unlink()
    assert list(course.grade()) == ["Işık"]
    assert course.grade({"Zoë": notebook(A)})["Zoë"]["score"] == "2"


def test_a_mark_follows_its_student_into_a_gradebook_and_out_again(course):
    course.mark("Zoë", "quiz.b", points="1")
    export = b"Student,ID,SIS Login ID,Section\nZ. Ng,5,zo\xeb,A\n"
    book = CanvasGradebook(write(course.folder, {"export.csv": export}) / "export.csv")
    assert course.grade(gradebook=book)["Z. Ng"]["score"] == "2"
    assert "has gone" not in course.page()
    assert course.grade()["Zoë"]["score"] == "2"
    assert "has gone" not in course.page()


def test_an_edit_to_the_grades_stops_the_export(course):
    path = course.out / "grades.csv"
    path.write_bytes(edited := path.read_bytes().replace(b",ok,1,", b",ok,6,"))
    with pytest.raises(InputError, match=r"has been edited.*marks\.csv"):
        course.grade()
    assert path.read_bytes() == edited


def test_copies_in_no_order_count_once_or_wait_for_the_teacher(tmp_path):
    course = Course(tmp_path)
    copies = {"ada/hw": notebook(A), "ada/hw (1)": notebook(A, "# again")}
    grades = course.grade(copies | {"bo/hw": notebook(A), "bo/hw (1)": notebook(A, B)})
    assert [row["score"] for row in grades.values()] == ["1", ""]
    assert [row["automatic"] for row in course.rows()[4:7]] == ["1", "", "0"]
    course.mark("bo", "quiz.b", points="2")
    assert course.grade()["bo"]["score"] == "3"


def test_a_damaged_last_upload_is_not_replaced_by_an_earlier_one(tmp_path):
    uploads = {"ada_1_1001_a": notebook(A), "ada_1_1002_a": b"{", "bo_2_1003_a": b"{"}
    grades = Course(tmp_path).grade(uploads | {"bo_2_1004_a": notebook(B)})
    assert [row["score"] for row in grades.values()] == ["", "2"]


GOOD, WORSE, BLANK = notebook(A, B), notebook(A), notebook("a = ...")


@pytest.mark.parametrize(
    ("downloads", "score"),
    [
        ([{"ng_11_901_hw.ipynb": GOOD, "ng_11_902_scratch.ipynb": WORSE}], None),
        ([{"ng_11_901_hw.ipynb": GOOD, "ng_11_902_scratch.ipynb": BLANK}], 3),
        ([{"ng_11_901_hw.ipynb": GOOD, "ng_11_902_hw-1.ipynb": WORSE}], 1),
        ([{"ng_11_901_hw.ipynb": GOOD}, {"ng_11_902_final.ipynb": WORSE}], 1),
        ([{"ng_11_901_hw.ipynb": GOOD}, {"ng_11_902_hw.ipynb": BLANK}], 3),
        ([{"ng_11_901_hw.ipynb": b"{"}, {"ng_11_902_hw.ipynb": BLANK}], None),
        ([{"ng11_question_5_901_w.ipynb": GOOD, "ng11_question_6_902_w.ipynb": WORSE}], None),
        (
            [{f"ng_11_90{n}_{n}.zip": zipped({"w.ipynb": w}) for n, w in enumerate([GOOD, WORSE])}],
            None,
        ),
    ],
)
def test_only_a_later_attempt_with_answers_replaces_a_notebook(tmp_path, downloads, score):
    zips = {f"{n}.zip": zipped(files) for n, files in enumerate(downloads)}
    paths = [write(tmp_path, zips) / name for name in zips]
    options = Options(isolated=False, layout="canvas")
    (result,) = grade_class(paths, tmp_path / "out", {"quiz": QUIZ}, options).results
    assert result.score == score and result.notes


def test_a_notebook_whose_answer_raised_is_no_blank():
    run = Run(incidents=[(0, "raised", "ZeroDivisionError: by zero")], cells=1)
    reading = read_notebook(parse_notebook(notebook("a = 1 / 0"), "it"), QUIZ)
    assert not judge_run(judged("ada").submission, QUIZ, run, Limits(), reading).is_blank


def on_gradescope(folder, other):
    Course(folder).grade({"a": GOOD, "b": other}, layout="one", gradescope=True)
    return json.loads((folder / "out/results.json").read_bytes())


def test_on_gradescope_a_blank_costs_nothing_and_a_damaged_file_is_named_at_once(tmp_path):
    assert on_gradescope(tmp_path, BLANK)["score"] == 3
    results = on_gradescope(tmp_path, b"{")
    assert (results["score"], results["visibility"]) == (0, "visible")
    assert ". b.ipynb is damaged" in results["output"]


def test_on_gradescope_copies_are_named_at_once_and_give_no_answer_away(tmp_path):
    differing, agreeing = on_gradescope(tmp_path, WORSE), on_gradescope(tmp_path, notebook(B, A))
    assert differing["visibility"] == agreeing["visibility"] == "after_published"
    (shown,) = (one for one in differing["tests"] if one.get("visibility") == "visible")
    assert "Hand in only the one" in shown["output"] and shown in agreeing["tests"]


def test_only_the_chosen_assignments_score_and_they_add_up(tmp_path):
    course, start = Course(tmp_path), notebook("markets = 200", assignment="start")
    notebooks = {"ada/01_a": notebook(A, B), "ada/02_b": start, "bo/02_b": start}
    grades = course.grade(notebooks, chosen=("quiz",))
    assert (grades["ada"]["score"], grades["bo"]["score"]) == ("3", "")
    assert grades["bo"]["status"] == "other assignment"
    grades = course.grade(chosen=("quiz", "start"))
    assert [(row["score"], row["max_score"]) for row in grades.values()] == [("4", "8"), ("1", "8")]
    with pytest.raises(InputError, match="Did you mean 'simple'"):
        course.grade(chosen=("simpel",))


def test_points_may_be_fractions_and_a_mistake_may_earn_some():
    question = replace(QUIZ.questions[1], points=1.5, mistakes=[Mistake(3, "Close.", points=0.25)])
    quiz = replace(QUIZ, questions=[question])
    assert [judged("ada", quiz, b=value).score for value in (2, 3, 4)] == [1.5, 0.25, 0]


def test_the_same_code_is_noted_but_not_the_same_blanks(tmp_path):
    long = f"{C} + 0 * len('{'long enough to be no chance ' * 5}')"
    notebooks = {"ada": notebook(long), "bo": notebook(f"{long}  # mine"), "cy": notebook(long, A)}
    grades = Course(tmp_path).grade(notebooks | dict.fromkeys(["di", "ed"], notebook(A)))
    assert [name for name, row in grades.items() if "same as" in row["notes"]] == ["ada", "bo"]


def read_shipped(folder, name):
    content = (MATERIAL / folder / name).read_bytes()
    parsed = parse_notebook(content, name)
    assignment = all_assignments()[parsed["metadata"]["linreg_course"]["assignment"]]
    return assignment, read_notebook(parsed, assignment)


@pytest.mark.parametrize("name", sorted(path.name for path in MATERIAL.glob("exercises/*.ipynb")))
def test_every_public_question_has_its_wording_and_a_copied_solution_is_known(name):
    assignment, blank = read_shipped("exercises", name)
    assert read_shipped("solutions", name)[1].is_solution
    assert not blank.is_solution and not blank.likeness
    for question in assignment.questions:
        wording = blank.wording[question.id]
        assert wording.title and wording.prompt
        if isinstance(question, Choice):
            assert question.right in options_in(wording.prompt)


def test_a_written_answer_runs_on_into_the_cells_that_the_student_added():
    texts = {"cell-1": "## Why\n\nSay.", "cell-2": "**Answer (why):** ... One.", "x": "# Two"}
    cells = [{"cell_type": "markdown", "id": key, "source": text} for key, text in texts.items()]
    cells.append({"cell_type": "markdown", "id": "cell-3", "source": "Goodbye"})
    parsed = parse_notebook(json.dumps({"cells": cells}).encode(), "it")
    found = read_wording(parsed, [Written("quiz.why", "why")])
    assert found == {"quiz.why": Wording("Why", "Say.", "One.\n\n# Two")}


def test_feedback_names_the_first_error_and_not_those_that_follow():
    cells = ["fit = 1 / 0", "a = fit", "b = a"]
    raised = [
        "ZeroDivisionError: by zero",
        *(f"NameError: name '{n}' is not defined" for n in ("fit", "a")),
    ]
    run = Run(incidents=[(step, "raised", text) for step, text in enumerate(raised)], cells=3)
    reading = read_notebook(parse_notebook(notebook(*cells), "it"), QUIZ)
    found = judge_run(judged("ada").submission, QUIZ, run, Limits(), reading)
    assert found.marks[1].reply == "Code cell 1 raised ZeroDivisionError: by zero"
    assert b"NameError" not in feedback_page(*totalled(found))


def test_feedback_shows_the_students_own_plot():
    question = Plot("quiz.plot", "ax", right=lambda: ([1, 2], [3, 4]))
    drawn = question.realise(lambda: ([10, 20], [30, 77]))
    found = judged("ada", replace(QUIZ, questions=[question]), ax=drawn)
    picture = found.marks[0].answer.picture
    assert picture in feedback_page(*totalled(found)).decode()
    assert b">77<" in base64.b64decode(picture.partition(",")[2])


@pytest.mark.parametrize(
    ("files", "score"),
    [
        ({"a.pdf": b""}, 0),
        ({"a.ipynb": b"{"}, 0),
        ({"a.ipynb": notebook(assignment="simple")}, 0),
        ({"a.ipynb": notebook("markets = 200", assignment="start"), "b.ipynb": notebook()}, 1),
    ],
)
def test_gradescope_always_gets_its_results(tmp_path, monkeypatch, files, score):
    monkeypatch.chdir(write(tmp_path, {"results/results.json": b'{"score": -1}'}))
    write(tmp_path / "submission", files)
    options = ["--out=results", "--assignment=start", "--gradescope", "--no-isolation"]
    CliRunner().invoke(main, ["grade", "submission", *options])
    results = json.loads(Path("results/results.json").read_bytes())
    assert results["score"] == score and "stopped early" not in results["output"]


def test_a_name_that_the_terminal_cannot_show_does_not_raise(tmp_path, monkeypatch):
    export = b"Student,ID,Section\nAda,1,A\n"
    monkeypatch.chdir(write(tmp_path, {"Işık.ipynb": b"{", "export.csv": export}))
    command = ["grade", "Işık.ipynb", "--out=out", "--canvas=export.csv", "--no-isolation"]
    result = CliRunner(charset="cp1252").invoke(main, command)
    assert result.exit_code == 0 and "I??k, who matches nobody" in result.output
