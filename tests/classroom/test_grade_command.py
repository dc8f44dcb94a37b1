"""The command from end to end, and what a second run does."""

import json
import signal
import subprocess
import sys
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest
from classroom_helpers import (
    EXAMPLE,
    QUIZ,
    SANDBOXED,
    A,
    B,
    grade,
    needs_bubblewrap,
    notebook,
    read_csv,
    write,
    zipped,
)
from click.testing import CliRunner

from linreg_course.classroom import grader, store
from linreg_course.classroom.limits import Limits
from linreg_course.classroom.sandbox.running import Run
from linreg_course.cli import main

COMMAND = [sys.executable, "-c", "from linreg_course.cli import main; main()"]
QUESTIONS = f"--questions={EXAMPLE / 'questions.py'}"


def test_a_canvas_download_becomes_grades_and_pages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CliRunner().invoke(main, ["handout", str(EXAMPLE / "solution.ipynb"), QUESTIONS, "--out=h"])
    solution = (EXAMPLE / "solution.ipynb").read_bytes()
    download = {
        "ada_1_1001_renamed.ipynb": solution,
        "bo_2_1002_seats.ipynb": (tmp_path / "h").read_bytes(),
        "bo_LATE_2_1003_seats.ipynb": solution,
        "cy_3_1004_seats.ipynb": solution[:500],
        "di_4_1005_other.ipynb": notebook("print(1)", assignment=None),
        "ed_5_1006_seats.pdf": b"%PDF",
        "flo_6_1007_seats.zip": zipped({"../seats.ipynb": solution}),
    }
    export = b"Student,ID,Section,Seats (5)\nPoints Possible,,,5\nAda,1,A,\nBo,2,A,\nCy,3,A,\n"
    write(tmp_path, {"all.zip": zipped(download), "export.csv": export})
    arguments = ["all.zip", "--out=out", QUESTIONS, "--canvas=export.csv", "--gradescope"]
    if not SANDBOXED:
        arguments.append("--no-isolation")
    result = CliRunner().invoke(main, ["grade", *arguments, "--jobs=1", "--timeout=900"])
    assert "Graded 2 of 6." in result.output

    out = tmp_path / "out"
    rows = read_csv((out / "grades.csv").read_bytes())
    assert [(row["student"], row["status"], row["score"]) for row in rows] == [
        ("Ada", "ok", "5"),
        ("Bo", "ok", "5"),
        ("Cy", "unreadable", ""),
        ("di", "unknown assignment", ""),
        ("ed", "no notebook", ""),
        ("flo", "refused", ""),
    ]
    assert (
        "not all.zip/bo_2_1002_seats.ipynb (0 automatic points). Handed in late."
        in rows[1]["notes"]
    )
    assert {out / row["feedback"] for row in rows} == set((out / "feedback").iterdir())
    assert len({row["feedback"] for row in rows}) == 6
    canvas = read_csv((out / "canvas.csv").read_bytes())
    assert [row["Seats (5)"] for row in canvas] == ["5", "5", "5", ""]
    assert json.loads((out / "gradescope/Ada-1-seats/results.json").read_bytes())["score"] == 5


def test_a_download_with_nothing_to_grade_is_an_error(tmp_path):
    write(tmp_path, {"bad.zip": zipped({"../a.ipynb": b""}), "empty/notes.txt": b""})
    for name, cause in [("bad.zip", "leaves its folder"), ("empty", "no notebook")]:
        result = CliRunner().invoke(main, ["grade", str(tmp_path / name), f"--out={tmp_path}/out"])
        assert result.exit_code == 1 and cause in result.output


def test_an_empty_zip_is_not_taken_for_a_damaged_notebook(tmp_path):
    write(tmp_path, {"zoe.zip": zipped({})})
    command = ["grade", str(tmp_path / "zoe.zip"), f"--out={tmp_path}/out", "--no-isolation"]
    CliRunner().invoke(main, command)
    (row,) = read_csv((tmp_path / "out/grades.csv").read_bytes())
    assert (row["student"], row["status"]) == ("zoe", "no notebook")


def test_the_wrong_weeks_notebook_is_pointed_out(tmp_path, monkeypatch):
    monkeypatch.setattr(grader, "run_notebook", lambda *_: Run())
    notebooks = {"ada": notebook(), "bo": notebook(), "cy": notebook(assignment="start")}
    grade(tmp_path, notebooks, isolated=False)
    _, bo, cy = read_csv((tmp_path / "out/grades.csv").read_bytes())
    assert cy["notes"] == "No points. Handed in 'start', not 'quiz'."
    assert bo["notes"] == "No points."


def test_a_rerun_repeats_only_what_has_changed(tmp_path, monkeypatch):
    ran = []

    def run_notebook(job, *_):
        ran.append(job.cells)
        return Run(variables={"quiz.b": QUIZ.questions[1].expected})

    def rerun(notebooks, **options):
        ran.clear()
        return grade(tmp_path, notebooks, isolated=False, **options)["ada"].score, len(ran)

    def changed(**change):
        return replace(QUIZ, questions=[replace(QUIZ.questions[1], **change), *QUIZ.questions[::2]])

    monkeypatch.setattr(grader, "run_notebook", run_notebook)
    assert rerun({"ada": notebook(B), "bo": notebook(B)}) == (2, 2)
    assert rerun({}) == (2, 0)
    assert rerun({"bo": notebook(A)}) == (2, 1)
    assert rerun({}, limits=Limits(cell_seconds=99)) == (2, 2)
    assert rerun({}, data={"x.csv": b""}) == (2, 2)
    assert rerun({}, quiz=changed()) == (2, 2)
    assert rerun({}, quiz=changed(right=lambda: 3)) == (0, 0)
    assert rerun({}, quiz=changed(variable="other"))[1] == 2
    installed = [*store.distributions(), SimpleNamespace(name="lacking", version="1")]
    monkeypatch.setattr(store, "distributions", lambda: installed)
    assert rerun({}) == (2, 2)


def test_a_rerun_leaves_no_stale_page_to_be_sent_back(tmp_path, monkeypatch):
    monkeypatch.setattr(grader, "run_notebook", lambda *_: Run())
    grade(tmp_path, dict.fromkeys(["ada", "bo"], b"damaged"), isolated=False, gradescope=True)
    out = write(tmp_path / "out", {"feedback/bo-ungraded.html": b"by hand"})
    grade(tmp_path, dict.fromkeys(["ada", "bo"], notebook()), isolated=False)
    pages = sorted(path.name for path in (out / "feedback").iterdir())
    assert pages == ["ada-quiz.html", "bo-quiz.html", "bo-ungraded.html"]
    assert (out / "earlier/feedback/ada-ungraded.old-1.html").exists()
    assert not list(out.glob("gradescope/*"))


@pytest.mark.parametrize("out", [".", "out", "bo"])
def test_results_among_the_submissions_hide_none_and_are_not_listed(tmp_path, out):
    write(tmp_path, dict.fromkeys(["ada/hw.ipynb", "bo/hw.ipynb"], notebook(assignment="exam")))
    command = ["grade", str(tmp_path), f"--out={tmp_path / out}", "--no-isolation"]
    for _ in range(2):
        output = CliRunner().invoke(main, command).output
        assert "Graded 0 of 2" in output and "name their file with --questions" in output
    assert b"Other files" not in (tmp_path / out / "index.html").read_bytes()


@needs_bubblewrap
def test_an_interrupted_run_keeps_what_it_finished(tmp_path):
    slow = notebook("import time; time.sleep(900)", assignment="start")
    write(tmp_path / "in", {"ada.ipynb": notebook(assignment="start"), "bo.ipynb": slow})
    command = [*COMMAND, "grade", "in", "--out=out", "--jobs=1", "--timeout=900"]
    runs = tmp_path / "out" / ".grader" / "runs"
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not list(runs.glob("*.json")):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert b"What was finished is kept" in process.communicate(timeout=600)[1]
    assert len(list(runs.glob("*.json"))) == 1


def test_help_imports_nothing_heavy():
    code = "import sys, linreg_course.cli; print({'numpy', 'jinja2', 'psutil'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"set()"
