"""Assigning to a class, and grading it beside the exercises of the same lessons.

    python -m benchmarks.assignments [NAME ...]

Everyone hands in the worked solution. On the students' own tables most of its answers are wrong,
so the known mistakes are computed. For right answers, as the exercises get, the private file is
then rewritten to give everyone the solution's table. Nothing is shared between students even so.
"""

import argparse
import re
import shutil
import zipfile
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from linreg_course.authoring.refresh import read
from linreg_course.classroom.assigning.private_file import PrivateFile
from linreg_course.classroom.assigning.study_files import open_study
from linreg_course.classroom.declared import names_in
from linreg_course.data.bundled import MATERIAL
from linreg_course.questions.studies import worked_solution

from .grading import timed
from .serving import COMMAND

#: The lessons that each assignment needs.
LESSONS = {
    "slopes": [1, 2, 3, 4],
    "terms": [5, 6, 7, 8, 9],
    "assumptions": [10, 11, 12, 13, 14, 15],
    "choice": [16, 17, 20],
}
ROUNDS = 3
ROSTER = [f"student{number}" for number in range(120)]
HANDED_IN = ROSTER[:40]
FOR_PRACTICE = re.compile(r"lc\.(practice_data|check|hint|score)\(")


def _grade(folder: Path, notebook: NotebookNode, *options: str) -> float:
    (folder / "in").mkdir(exist_ok=True)
    shutil.rmtree(folder / "out", ignore_errors=True)
    for student in HANDED_IN:
        text = nbformat.writes(notebook).replace("MY_ID", student)
        (folder / "in" / f"{student}.ipynb").write_text(text, encoding="utf-8")
    return timed([COMMAND, "grade", "in", "--out=out", *options], folder)


def _solved(handout: NotebookNode, solution: NotebookNode) -> NotebookNode:
    """The solution's work, between the hand-out's request for data and its checks of form."""
    (request,) = [cell for cell in handout.cells if "lc.my_data(" in cell.source]
    request.source = request.source.replace('"..."', '"MY_ID"')
    code = [cell for cell in solution.cells if cell.cell_type == "code"]
    work = [cell for cell in code if not FOR_PRACTICE.search(cell.source)]
    checks = [cell for cell in handout.cells if "lc.check_form(" in cell.source]
    return new_notebook(cells=[request, *work, *checks], metadata=handout.metadata)


def _give_everyone_case_0(path: Path) -> None:
    private = PrivateFile.among(names_in(path), path)
    case = open_study(private.study).case(0)
    for member in private.members:
        member.case = case
    path.write_text(private.text(), encoding="utf-8")


def _time_assignment(name: str) -> tuple[float, float, float]:
    """The seconds to assign it, to grade right answers, and to grade copies."""
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "roster.csv").write_text("\n".join(["id", *ROSTER]), encoding="utf-8")
        assigning = timed([COMMAND, "assign", name, "--roster=roster.csv", "--out=."], folder)
        with zipfile.ZipFile(folder / "handout.zip") as archive:
            handout = nbformat.reads(archive.read(f"{name}.ipynb").decode(), as_version=4)
        solved = _solved(handout, read(worked_solution(name)))
        copies = _grade(folder, solved, "--questions=questions.py")
        _give_everyone_case_0(folder / "questions.py")
        return assigning, _grade(folder, solved, "--questions=questions.py"), copies


def _time_exercise(lesson: int) -> float:
    (solution,) = (MATERIAL / "solutions").glob(f"{lesson:02}_*.ipynb")
    with TemporaryDirectory() as temporary:
        return _grade(Path(temporary), read(solution))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.assignments", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(LESSONS))
    print("| assignment | `assign`, 120 | `grade`, 40 right | 40 copies | exercises | median |")
    print("| --- | --: | --: | --: | --: | --: |")
    for name in parser.parse_args().names or LESSONS:
        rounds = [
            [*_time_assignment(name), *map(_time_exercise, LESSONS[name])] for _ in range(ROUNDS)
        ]
        assigning, right, copies, *exercises = map(median, zip(*rounds, strict=True))
        own = f"{assigning:.1f} s | {right:.1f} s | {copies:.1f} s"
        others = f"{min(exercises):.1f} to {max(exercises):.1f} s | {median(exercises):.1f} s"
        print(f"| `{name}` | {own} | {others} |", flush=True)


if __name__ == "__main__":
    main()
