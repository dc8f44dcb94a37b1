"""Deriving exercises, refreshing notebooks, and nbval's hold on what is stored."""

import subprocess
import sys

import nbformat
import pytest
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from linreg_course import InputError
from linreg_course.authoring.exercises import derive_exercise
from linreg_course.authoring.timestamps import without_timestamps
from linreg_course.cli import main
from linreg_course.data.bundled import MATERIAL


@pytest.mark.parametrize(
    ("answer", "blank"),
    [
        ("work = 41\nq = work + 1", "q = ...  # your answer"),
        ("%matplotlib inline\nfig, q = 1, 2", "q = ...  # your answer"),
        ("for q in [42]:\n    pass", "q = ...  # your answer"),
        ("def q(x, k=2):\n    return 42", "def q(x, k=2):\n    return ...  # your answer"),
    ],
)
def test_an_answer_gives_way_to_a_blank(answer, blank):
    given = "squares = [q * q for q in range(3)]"
    why = new_markdown_cell("Because 42.", metadata={"tags": ["solution"]})
    solution = new_notebook(cells=[new_code_cell(given), new_code_cell(answer), why])
    assert [cell.source for cell in derive_exercise(solution, ["q"]).cells] == [given, blank]


def test_a_question_that_no_cell_answers_is_refused():
    with pytest.raises(InputError, match="No cell sets slope"):
        derive_exercise(new_notebook(cells=[new_code_cell("slop = 1")]), ["slope"])


def test_only_dates_and_times_are_hidden():
    summary = "Date: Sat, 02 Jan 2027   F: 601.6\nTime: 09:15:00   Prob: 5.08e-88  n: 2027"
    assert (
        without_timestamps(summary) == "Date: DATE   F: 601.6\nTime: TIME   Prob: 5.08e-88  n: 2027"
    )


def nbval(path):
    command = [sys.executable, "-m", "pytest", "-n0", "-pconftest", "-cpyproject.toml", str(path)]
    return subprocess.run(command, cwd=MATERIAL, capture_output=True, check=False)


def test_a_changed_number_fails_nbval_and_refresh_mends_it(tmp_path):
    path = tmp_path / "lesson.ipynb"
    code = "import time\nprint(time.strftime('%H:%M:%S'), round(2 / 3, 4))"
    nbformat.write(new_notebook(cells=[new_code_cell(code)]), path)

    def refresh(*options):
        return CliRunner().invoke(main, ["refresh", str(path), *options]).exit_code

    assert refresh() == 0
    assert nbval(path).returncode == 0
    path.write_bytes(path.read_bytes().replace(b"0.6667", b"0.6668"))
    assert b"1 failed" in nbval(path).stdout
    assert refresh("--check") == 1
    assert b"0.6668" in path.read_bytes()
    assert refresh() == 0
    assert b"0.6667" in path.read_bytes()
