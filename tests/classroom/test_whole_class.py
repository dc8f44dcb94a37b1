"""A class of 120 from the download to the files that go back, and a folder from release 0.1.0.

The platforms' files are named, and read back, by the rules in Canvas's and Moodle's source.
"""

import json
import zipfile
from pathlib import Path

import nbformat
import pytest
from classroom_helpers import needs_bubblewrap, read_csv, write, write_csv, zipped
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from linreg_course.cli import main

pytestmark = needs_bubblewrap

QUESTIONS = b"""
from linreg_course.grading import Choice, Mistake, Number, Written

QUESTIONS = [
    Number("quiz.slope", "slope", right=37.25, points=8, mistakes=[Mistake(-37.25, "Sign?", 2.5)]),
    Choice("quiz.units", "units", right="b", points=4),
    Written("quiz.why", "why", points=8, rubric="Names a confounder."),
]
"""
SOLUTION = [
    new_markdown_cell("# Quiz"),
    new_markdown_cell("## The slope\n\nSet `slope` to the rise over the run."),
    new_code_cell("slope = 149 / 4"),
    new_markdown_cell("## Units\n\n- **a.** Dollars\n- **b.** Seats a dollar\n\nSet `units`."),
    new_code_cell("units = 'b'"),
    new_markdown_cell("## Cause\n\nWhy is this no effect of the price?"),
    new_markdown_cell("**Answer (why):** Shelf space moves both."),
]
CLASS = range(120)
CORRECTED, OVERRULED, UNMARKED, LATE, ABSENT = 1, 2, 3, 118, 119


def run(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def name(n):
    """Two students share each name, and no name fits in Windows-1252."""
    return f"Işık{chr(97 + n // 26)}{chr(97 + n % 26 // 2)}"


def work(n, slope=None):
    text = Path("handout/quiz.ipynb").read_text("utf-8")
    text = text.replace("slope = ...", f"slope = {slope or [37.25, -37.25, 1][n % 3]}")
    text = text.replace("units = ...", "units = 'b'")
    return text.replace(":** ...", f":** =Essay {n}; <b>café</b>,\\n\\nand more.").encode()


def essay_points(n):
    return n % 16 / 2


def total(n):
    automatic = 8 if n == CORRECTED else [8, 2.5, 0][n % 3]
    return automatic + 4 + essay_points(n) - (n == LATE)


class Canvas:
    options = ("--canvas=export.csv", "--canvas-column=Quiz 1")
    label, column, out_of = "canvas", "Quiz 1 (77)", 10

    def file(self, n, again=False):
        late = "LATE_" if n == LATE else ""
        return f"{name(n).lower()}zoë_{late}{1000 + n}_{99_800 + n + 500 * again}_quiz.ipynb"

    def export(self):
        rows = [["    Points Possible", "", "", "10.00"]]
        rows += [[f"{name(n)}, Zoë", 1000 + n, "A", ""] for n in CLASS]
        header = ["Student", "ID", "Section", self.column]
        return [dict(zip(header, row, strict=True)) for row in rows]

    def feedback(self, member, content):
        student, upload = [int(part) for part in member.split("_") if part.isdigit()][:2]
        n = student - 1000
        assert f"_{student}_{upload}_" in self.file(n, again=n == CORRECTED)
        nbformat.validate(page := json.loads(content))
        return n, page["cells"][0]["source"]


class Moodle:
    options = ("--moodle=export.csv",)
    label, column, out_of = "moodle", "Grade", 100

    def file(self, n, again=False):
        return f"Zoë {name(n)}_{1000 + n}_assignsubmission_file/quiz.ipynb"

    def export(self):
        fixed = {"Status": "Submitted", "Grade": "", "Maximum Grade": "100.00"}
        fixed |= {"Grade can be changed": "Yes", "Last modified (grade)": "-"}
        return [
            {"Identifier": f"Participant {1000 + n}", "Full name": f"Zoë {name(n)}"} | fixed
            for n in CLASS
        ]

    def feedback(self, member, content):
        _, student, *plugin = member.partition("/")[0].split("_")
        assert plugin[:2] == ["assignsubmission", "file"]
        return int(student) - 1000, content.decode()


def mark_in_a_spreadsheet(students):
    rows = read_csv(Path("out/marks.csv").read_bytes())
    for row in rows:
        n = int(row["student_id"]) - 1000
        if n in students and row["question"] == "quiz.why":
            assert row["answer"].startswith(f"'=Essay {n};")
            row |= {"points": str(essay_points(n)).replace(".", ","), "comment": f"Für {n}; gut"}
        if (n, row["question"]) == (LATE, "adjustment"):
            row["points"] = "-1"
    rows.sort(key=lambda row: row["question"])
    write_csv(Path("out/marks.csv"), rows, ";", "cp1252")


@pytest.mark.parametrize("platform", [Canvas(), Moodle()], ids=lambda one: one.label)
def test_marking_a_class_with_a_late_and_a_corrected_upload(tmp_path, monkeypatch, platform):
    def grade(*downloads):
        options = ["--out=out", "--questions=questions.py", "--timeout=900", *platform.options]
        output = run("grade", *downloads, *options)
        return output, read_csv(Path(f"out/{platform.label}.csv").read_bytes())

    def marks(rows):
        return [float(cell) if (cell := row[platform.column]) else None for row in rows[-120:]]

    monkeypatch.chdir(write(tmp_path, {"questions.py": QUESTIONS}))
    nbformat.write(new_notebook(cells=SOLUTION), "solution.ipynb")
    run("handout", "solution.ipynb", "--questions=questions.py")
    files = {platform.file(n): work(n) for n in CLASS if n not in (LATE, ABSENT)}
    write(tmp_path, {"first.zip": zipped(files)})
    write_csv(Path("export.csv"), platform.export())
    output, rows = grade("first.zip")
    assert set(marks(rows)) == {None} and "No total yet for 118 students" in output
    assert "Names a confounder." in Path("out/marking.html").read_text("utf-8")

    mark_in_a_spreadsheet(set(CLASS) - {UNMARKED})
    _, rows = grade("first.zip")
    assert marks(rows).count(None) == 3
    rows[-120 + OVERRULED][platform.column] = "9.99"  # imported, and one is changed there
    write_csv(Path("export.csv"), rows)

    del files[platform.file(CORRECTED)]
    files[platform.file(CORRECTED, again=True)] = work(CORRECTED, slope=37.25)
    write(tmp_path, {"second.zip": zipped(files | {platform.file(LATE): work(LATE)})})
    downloads = ["first.zip", "second.zip"] if platform.label == "canvas" else ["second.zip"]
    grade(*downloads)
    mark_in_a_spreadsheet({UNMARKED, LATE})
    output, rows = grade(*downloads)

    wanted = [total(n) * platform.out_of / 20 for n in CLASS]
    wanted[OVERRULED], wanted[ABSENT] = 9.99, None
    assert marks(rows) == wanted
    assert "keeps 9.99" in output and "Handed in nothing: 1." in output
    with zipfile.ZipFile(f"out/{platform.label}-feedback.zip") as archive:
        pages = [platform.feedback(one, archive.read(one)) for one in archive.namelist()]
    assert sorted(n for n, _ in pages) == list(range(119))
    for n, page in pages:
        own = [f"<b>{total(n):g}</b> of 20", f"Für {n}; gut", f"=Essay {n}; &lt;b&gt;café"]
        shared = ["<h3>The slope</h3>", "the rise over the run", ">b. Seats a dollar<"]
        assert all(text in page for text in own + shared)
        assert "confounder" not in page and "Shelf" not in page


def test_what_release_0_1_0_made_still_opens_whole(tmp_path, monkeypatch):
    """The zip holds that release's example, hand-out and results, in which Bo has 8 of 10."""
    with zipfile.ZipFile(Path(__file__).with_name("release_0_1_0.zip")) as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    old = [path.read_bytes() for path in Path("out").rglob("*") if path.suffix in (".csv", ".html")]
    Path("export.csv").write_bytes(Path("out/canvas.csv").read_bytes())
    handout = Path("handout/seats.ipynb").read_bytes()
    solution = Path("solution.ipynb").read_bytes()
    write(Path("in"), {"bo_12_1003_seats.ipynb": solution, "cy_13_1004_seats.ipynb": handout})

    output = run("grade", "in", "--out=out", "--questions=questions.py", "--canvas=export.csv")
    assert "Li, Bo goes from 8 to 10." in output and "not as the grader left it" not in output
    scores = [row["score"] for row in read_csv(Path("out/grades.csv").read_bytes())]
    assert scores == ["0", "5", "5"]
    assert set(old) <= {path.read_bytes() for path in Path("out").rglob("*") if path.is_file()}

    run("handout", "solution.ipynb", "--questions=questions.py", "--out=new.ipynb")
    sources = [cell.source for cell in nbformat.read("new.ipynb", 4).cells]
    before = [cell.source for cell in nbformat.reads(handout.decode(), 4).cells]
    assert [source for source in sources if "check_form" not in source] == before
