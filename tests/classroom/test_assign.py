"""From a roster to a hand-out, and from each student's own answers to their marks."""

import runpy
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from classroom_helpers import EXAMPLE, needs_bubblewrap, read_csv, write, write_csv, zipped
from click.testing import CliRunner

import linreg_course as lc
from linreg_course.classroom.question_files import private_assignment
from linreg_course.cli import main
from linreg_course.grading.notebook import parse_notebook
from linreg_course.grading.wording import read_wording

SECRETS = ("ada.l", "lovelace", "00123", "matters")


@pytest.fixture(autouse=True)
def _in_a_teachers_folder(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLE.with_name("own_study"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(*arguments, fails=False):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output


def assign(roster, *options, name="cafes.py", fails=False):
    if isinstance(roster, str):
        Path("roster.csv").write_text(roster, encoding="utf-8")
    else:
        write_csv(Path("roster.csv"), roster)
    return run("assign", name, "--roster=roster.csv", "--out=week", *options, fails=fails)


def handout():
    with zipfile.ZipFile("week/handout.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def table(student_id):
    """As a student gets it, with only the zip beside the notebook."""
    shutil.copy("week/handout.zip", "handout (1).zip")
    return lc.my_data(min(handout()).partition("/")[0], student_id)


def key_of(student_id):
    return lc.ols("takings ~ .", table(student_id)).pvalues.drop("Intercept").idxmin()


def work(student_id, key):
    notebook = nbformat.reads(handout()["cafes.ipynb"].decode(), 4)
    answers = {
        'my_id = "..."': f'my_id = "{student_id}"',
        "which = ...": f'which = "{key}"',
        "its_slope = ...": f'its_slope = smf.ols("takings ~ {key}", data).fit().params["{key}"]',
    }
    for cell in notebook.cells:
        for blank, answer in answers.items():
            cell.source = cell.source.replace(blank, answer)
    return nbformat.writes(notebook).encode()


def canvas(*students):
    rows = [("    Points Possible", "", "", ""), *((*one, "A") for one in students)]
    return [dict(zip(("Student", "ID", "SIS Login ID", "Section"), r, strict=True)) for r in rows]


def moodle(*students):
    return [
        {"Identifier": f"Participant {number}", "Full name": name, "Email address": address}
        | {"Grade": "", "Maximum Grade": "4.00"}
        for name, number, address in students
    ]


def automatic_points():
    rows = read_csv(Path("out/grades.csv").read_bytes())
    return {r["student"]: [r.get("cafes.which"), r.get("cafes.slope")] for r in rows}, rows


def test_the_zip_has_one_notebook_and_a_table_each_and_names_nobody():
    assign("id,name\nAda.L,Ada Lovelace\n00123,Bo Li\n")
    files, secret = handout(), runpy.run_path("week/questions.py")["SECRET"]
    assert sorted(Path(name).suffix for name in files) == [".csv", ".csv", ".ipynb"]
    everything = (repr(list(files)) + b"".join(files.values()).decode()).casefold()
    assert [word for word in (*SECRETS, secret, "draw(") if word in everything] == []
    assert not table("ada.l").equals(table("123"))


def test_a_student_types_their_id_in_any_form_and_hears_of_a_slip():
    assign("id\nAda.L\n00123\n")
    assert table(" ADA.l ").equals(table("ada.l"))
    assert table(123).equals(table("00123"))
    for typed, message in [("ada", "no table for the id 'ada'"), ("...", "Type your id")]:
        with pytest.raises(lc.InputError, match=message):
            table(typed)

    zipped_table, folder = table("ada.l"), min(handout()).partition("/")[0]
    Path("handout (1).zip").unlink()
    with pytest.raises(lc.InputError, match=r"Put handout\.zip"):
        lc.my_data(folder, "ada.l")
    shutil.unpack_archive("week/handout.zip")
    assert lc.my_data(folder, "ada.l").equals(zipped_table)


def test_assigning_again_keeps_the_secret_and_every_table_even_if_the_study_has_changed():
    assign(canvas(("L, Ada", 11, "ada"), ("Li, Bo", 12, "bo")))
    before, secret = handout(), runpy.run_path("week/questions.py")["SECRET"]
    source = Path("cafes.py")
    source.write_text(source.read_text("utf-8").replace("900 +", "700 +"), "utf-8")
    output = assign(canvas(("New, Cy", 13, "cy"), ("L, Ada", 11, "ada.married")))
    assert "3, of whom 1 are new" in output
    assert before.items() <= handout().items()
    assert table("ada.married").equals(table("ada"))
    assert runpy.run_path("week/questions.py")["SECRET"] == secret


def test_another_class_gets_other_data():
    assign("id\nada\n")
    first = table("ada")
    shutil.rmtree("week")
    assign("id\nada\n")
    assert not table("ada").equals(first)


def test_nothing_that_was_handed_out_is_replaced_by_accident():
    assign("id\nada\n")
    before = {path: path.read_bytes() for path in Path("week").iterdir()}
    assert "another assignment" in assign("id\nada\n", name="slopes", fails=True)
    assert {path: path.read_bytes() for path in Path("week").iterdir()} == before
    Path("week/questions.py").unlink()
    assert "Put it back" in assign("id\nada\n", fails=True)
    Path("week/questions.py").write_text("QUESTIONS = []", "utf-8")
    assert "another assignment" in assign("id\nada\n", fails=True)


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("name\nAda\n", "no column 'id'"),
        ("id\n", "lists 0 students"),
        ("id,name\n,Ada\nbo,Bo\n", "no id for 'Ada'"),
        ("id,name\nada,Ada\nADA,Bo\n", "'Ada' and 'Bo' share the id"),
        ("id\n2.0271E+11\n", "cut the id"),
        ("Student,ID,Section\nPoints Possible,,\nAda,11,A\n", "no column 'SIS Login ID'"),
        (moodle(("Ada", 1, "")), "no id for 'Ada'"),
    ],
)
def test_a_roster_in_doubt_is_refused_and_nothing_is_written(roster, message):
    assert message in assign(roster, fails=True)
    assert not Path("week").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("return data, {", "return {", "must return a DataFrame and a dict"),
        ('truth["matters"]', 'truth["other"]', "cafes.py, line 24: KeyError"),
        ("decimals=1,", "decimals=1, points=data['takings'].sum(),", "the same questions"),
        ("def draw", "def make", "must define draw(rng)"),
    ],
)
def test_a_fault_in_a_teachers_study_is_named(old, new, message):
    source = Path("cafes.py")
    source.write_text(source.read_text("utf-8").replace(old, new), "utf-8")
    assert message in assign("id\nada\nbo\n", fails=True)
    assert not Path("week").exists()


def test_with_a_site_the_handout_installs_the_course_before_any_other_code():
    assign("id\nada\n", "--site=https://me.example/course/")
    cells = nbformat.reads(handout()["cafes.ipynb"].decode(), 4).cells
    first = next(cell.source for cell in cells if cell.cell_type == "code")
    assert first.endswith("-r https://me.example/course/colab/requirements.txt")
    assert "no site's address" in assign("id\nada\n", "--site=me; rm", fails=True)


@needs_bubblewrap
def test_each_notebook_meets_the_data_of_whoever_handed_it_in():
    assign(canvas(*((f"Last{n}, Zoë", 100 + n, f"z{n}") for n in range(30))), "--site=http://x")
    key = key_of("z0")
    copier, changer = [n for n in range(30) if key_of(f"z{n}") != key][:2]
    forgetful = max({*range(30)} - {copier, changer})
    notebooks = {
        0: work("Z0", key),
        copier: work("z0", key),
        changer: work(f"z{changer}", key),
        forgetful: work("...", key_of(f"z{forgetful}")),
        99: work("z0", key),
    }
    files = {f"last{n}zoe_{100 + n}_{5000 + n}_cafes.ipynb": one for n, one in notebooks.items()}
    write(Path(), {"in.zip": zipped(files)})
    said = run("grade", "in.zip", "--questions=week/questions.py", "--out=out", "--timeout=900")
    assert "Graded 4 of 5." in said and "No total yet for 4 students." in said

    points, rows = automatic_points()
    assert points == {
        "Last0, Zoë": ["1", "1"],
        f"Last{copier}, Zoë": ["0", "0"],
        f"Last{changer}, Zoë": ["0", "0"],
        f"Last{forgetful}, Zoë": ["1", "1"],
        "last99zoe": ["", ""],
    }
    asking = [row["student"] for row in rows if "for the data of 'Last0, Zoë'" in row["notes"]]
    assert asking == [f"Last{copier}, Zoë"]
    assert [row["student"] for row in rows if row["status"] == "not on the roster"] == ["last99zoe"]
    assert Path("out/marking.html").read_text("utf-8").count(f"Names <code>{key}</code>") >= 1
    assert not any(
        "Last0" in page.read_text("utf-8") for page in Path("out/feedback").glob("*[1-9]-Z*")
    )


@needs_bubblewrap
@pytest.mark.parametrize(
    ("roster", "file", "gradebook", "student"),
    [
        ("id\na@x.edu\n", "A@X.edu.ipynb", None, "a@x.edu"),
        ("id\na@x.edu\n", "lada_11_500_w.ipynb", canvas(("L, Ada", 11, "A@x.edu")), "L, Ada"),
        (
            moodle(("Ada L", 7, "a@x.edu")),
            "Ada L_8_assignsubmission_file/w.ipynb",
            moodle(("Ada L", 8, "a@x.edu")),  # each Moodle assignment numbers the class afresh
            "Ada L",
        ),
    ],
    ids=["a file's name", "Canvas", "Moodle"],
)
def test_a_download_is_linked_to_the_typed_id(roster, file, gradebook, student):
    assign(roster)
    write(Path("in"), {file: work("a@x.edu", key_of("a@x.edu"))})
    options = ["--questions=week/questions.py", "--out=out", "--timeout=900"]
    if gradebook:
        write_csv(Path("export.csv"), gradebook)
        options.append(f"--{'canvas' if 'ID' in gradebook[0] else 'moodle'}=export.csv")
    run("grade", "in", *options)
    assert automatic_points()[0] == {student: ["1", "1"]}


@needs_bubblewrap
def test_grading_draws_nothing_and_blames_a_faulty_mistake_on_the_study():
    assign("id\nada\nbo\n")
    source, key = Path("cafes.py"), key_of("bo")
    only_adas = f"{{{table('ada')['takings'].tolist()!r} == data['takings'].tolist(): 0}}[True]"
    faulty = f"[lc.grading.Mistake(lambda: {only_adas}, 'No.')]"
    text = source.read_text("utf-8").replace("misreadings(fit, matters)", faulty)
    source.write_text(text.replace("rng.choice(PREDICTORS)", "1 / 0"), "utf-8")
    write(Path(), {"bo.ipynb": work("bo", min({"seats", "hours"} - {key}))})
    command = ["grade", "bo.ipynb", "--questions=week/questions.py", "--out=out", "--timeout=900"]
    assert "cafes.py, line 36: KeyError" in run(*command, fails=True)
    assert not Path("out/grades.csv").exists()


def test_gradescopes_autograder_is_refused_the_whole_classs_answers():
    assign("id\nada\n")
    write(Path("submission"), {"cafes.ipynb": work("ada", "seats")})
    options = ["--questions=week/questions.py", "--out=out", "--gradescope", "--no-isolation"]
    assert "grade them yourself" in run("grade", "submission", *options, fails=True)


def test_an_answer_after_a_semicolon_keeps_its_prompt():
    assign("id\nada\n")
    notebook = parse_notebook(work("ada", "seats").replace(b"which = ", b"n = 1; which = "), "")
    questions = private_assignment(Path("week/questions.py")).questions
    assert read_wording(notebook, questions)["cafes.which"].title == "Which one?"
