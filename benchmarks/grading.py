"""`linreg-course grade`, in its sandbox, beside `nbgrader autograde` on the same class.

    python benchmarks/grading.py [SUBMISSIONS] [--memory]

Each runs as a teacher would run it, with its defaults, and the two must give the same scores.
"""

import argparse
import csv
import os
import random
import subprocess
import sys
import time
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import nbformat
import psutil
from nbformat import NotebookNode

from linreg_course.authoring.exercises import derive_exercise
from linreg_course.data.bundled import MATERIAL
from linreg_course.grading.notebook import checked_ids
from linreg_course.questions import find, questions_on

SOLUTION, TOPIC = "02_simple_regression.ipynb", "simple"
SCRIPTS = Path(sys.executable).parent
GRADE = [str(SCRIPTS / "linreg-course"), "grade", "submitted", "--out", "grades"]


class Timings(NamedTuple):
    """Seconds on the clock."""

    ours: float
    nbgrader: float


def _source() -> NotebookNode:
    """The solution, with each check made a test that both graders can score."""
    notebook = nbformat.read(MATERIAL / "solutions" / SOLUTION, as_version=4)
    notebook.cells = [c for c in notebook.cells if "solution" not in c.metadata.get("tags", [])]
    for cell in notebook.cells:
        for question in map(find, checked_ids({"cells": [cell]})):
            cell.source = f'assert lc.check("{question.id}", {question.variable}).correct'
            cell.metadata.nbgrader = {
                "grade": True,
                "grade_id": question.id.replace(".", "_"),
                "locked": True,
                "points": question.points,
                "schema_version": 3,
                "solution": False,
            }
    return notebook


def _write(notebook: NotebookNode, folder: Path) -> None:
    (folder / TOPIC).mkdir(parents=True)
    nbformat.write(notebook, folder / TOPIC / SOLUTION)


def _make_class(folder: Path, size: int) -> None:
    """Each student leaves about one question in five blank."""
    source, chance = _source(), random.Random(0)
    blank = derive_exercise(source, [question.variable for question in questions_on(TOPIC)])
    _write(source, folder / "source")
    for student in range(size):
        notebook = deepcopy(source)
        pairs = zip(source.cells, blank.cells, strict=True)
        notebook.cells = [pair[chance.random() < 0.2] for pair in pairs]
        _write(notebook, folder / "submitted" / f"student{student}")


def timed(command: list[str], folder: Path) -> float:
    """The seconds that a command takes in a folder. It must succeed."""
    path = os.pathsep.join([str(SCRIPTS), os.environ["PATH"]])  # for nbgrader's kernel
    start = time.perf_counter()
    run = subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True)
    if run.returncode:
        raise RuntimeError(run.stderr.decode(errors="replace"))
    return time.perf_counter() - start


def _scores(path: Path, student: str) -> dict[str, float]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[student]: float(row["score"]) for row in csv.DictReader(file)}


def time_grading(submissions: int = 40) -> Timings:
    """How long each grader takes over a class of this size."""
    nbgrader = str(SCRIPTS / "nbgrader")
    with TemporaryDirectory() as name:
        _make_class(folder := Path(name), submissions)
        timed([nbgrader, "generate_assignment", TOPIC], folder)
        timings = Timings(timed(GRADE, folder), timed([nbgrader, "autograde", TOPIC], folder))
        timed([nbgrader, "export"], folder)
        ours = _scores(folder / "grades" / "grades.csv", "student")
        theirs = _scores(folder / "grades.csv", "student_id")
    if ours != theirs:
        raise RuntimeError(f"The scores differ: {ours} and {theirs}")
    return timings


def _memory_of(process: psutil.Process) -> int:
    """Bytes, with a shared page divided among the processes that share it."""
    total = 0
    for one in [process, *process.children(recursive=True)]:
        with suppress(psutil.Error):
            total += one.memory_full_info().pss
    return total


def peak_memory(submissions: int) -> int:
    """The most bytes that the grader and all its kernels held at once."""
    with TemporaryDirectory() as name:
        _make_class(Path(name), submissions)
        peak, process = 0, psutil.Popen(GRADE, cwd=name, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, _memory_of(process))
            time.sleep(0.2)
    if process.returncode:
        raise RuntimeError("Grading failed.")
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the grader beside nbgrader.")
    parser.add_argument("submissions", nargs="?", type=int, default=40)
    parser.add_argument("--memory", action="store_true", help="instead, compare a tenfold class")
    options = parser.parse_args()
    if options.memory:
        for size in (options.submissions, 10 * options.submissions):
            print(f"{size} submissions: {peak_memory(size) / 1e6:.0f} MB at the peak")
    else:
        ours, theirs = time_grading(options.submissions)
        print(f"grade {ours:.1f} s, nbgrader {theirs:.1f} s: {theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
