"""From what a class handed in to the folder of results."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from tqdm import tqdm

from ..errors import InputError
from ..grading.assignment import Assignment
from .downloads.archives import list_files
from .downloads.finding import Submission, find_submissions
from .exports.canvas import CanvasGradebook
from .exports.gradebook import grades_csv
from .exports.gradescope import results_json
from .grader import Grader, default_jobs
from .grades import Grade, by_assignment
from .limits import Limits
from .output import OutputFolder, results_in
from .pages import class_page, feedback_page
from .sandbox.bubblewrap import find_sandbox
from .store import Store


@dataclass(frozen=True)
class Options:
    """How to grade. `private` lists more files that no submission may see."""

    limits: Limits = field(default_factory=Limits)
    jobs: int | None = None
    isolated: bool = True
    data: dict[str, bytes] = field(default_factory=dict)
    private: tuple[Path, ...] = ()
    canvas: CanvasGradebook | None = None
    gradescope: bool = False


@dataclass(frozen=True)
class Report:
    """The grades, the files that hold them, and what else the teacher should hear."""

    grades: list[Grade]
    files: list[Path]
    notices: list[str]


def _find(paths: list[Path], out: Path) -> tuple[list[Submission], list[str]]:
    ours = [*results_in(out), out / "earlier"]
    submissions, other_files = find_submissions(list_files(paths, skipped=ours))
    if all(one.file.refusal for one in submissions):
        causes = [f"{one.file.label} is refused. {one.file.refusal}" for one in submissions]
        where = ", ".join(map(str, paths))
        raise InputError("\n".join(causes) or f"There is no notebook (.ipynb) in {where}.")
    return submissions, other_files


def _note_copies(grades: list[Grade]) -> None:
    """Every copy keeps its row: which one counts is for the teacher to say."""
    copies = defaultdict(list)
    for grade in grades:
        if grade.submission.late:
            grade.notes.append("Handed in late.")
        if grade.assignment:
            copies[grade.submission.student.key, grade.assignment.name].append(grade)
    for group in copies.values():
        for number, grade in enumerate(group if len(group) > 1 else [], 1):
            grade.notes.append(f"Copy {number} of {len(group)} under this name.")


def _note_strays(grades: list[Grade]) -> None:
    """Someone who lacks the assignment that most handed in may have chosen the wrong file."""
    for usual, group in by_assignment(grades)[:1]:
        present = {grade.submission.student.key for grade in group}
        for grade in grades if 2 * len(group) > len(grades) else []:
            if grade.assignment and grade.submission.student.key not in present:
                grade.notes.append(f"Handed in {grade.assignment.name!r}, not {usual.name!r}.")


def _page_names(grades: list[Grade]) -> list[str]:
    """Names that any system allows, and that differ even where case does not count."""
    names, used = [], Counter[str]()
    for grade in grades:
        student = grade.submission.student
        assignment = grade.assignment.name if grade.assignment else "ungraded"
        words = re.findall(r"\w+", f"{student.name[:40]} {student.id[:20]} {assignment[:20]}")
        used[(name := "-".join(words)).casefold()] += 1
        names.append(name if (times := used[name.casefold()]) == 1 else f"{name}.{times}")
    return names


def _write(grades: list[Grade], others: list[str], out: OutputFolder, options: Options) -> Report:
    files, notices = [], []
    for grade, name in zip(grades, _page_names(grades), strict=True):
        page = out.write(f"feedback/{name}.html", feedback_page(grade))
        grade.page = page.relative_to(out.folder).as_posix()
        if options.gradescope and len(grades) > 1:
            out.write(f"gradescope/{name}/results.json", results_json(grade))
    files.append(out.write("grades.csv", grades_csv(grades)))
    if options.gradescope and len(grades) == 1:
        files.append(out.write("results.json", results_json(grades[0])))
    elif options.gradescope:
        files.append(out.folder / "gradescope")
    if options.canvas:
        files.append(out.write("canvas.csv", options.canvas.filled(grades)))
        notices += options.canvas.notices
    files.append(out.write("index.html", class_page(grades, others, notices + out.notices)))
    notices += out.notices
    out.set_aside_stale()
    if out.set_aside:
        notices.append(f"The files that this run replaced are in {out.folder / 'earlier'}.")
    return Report(grades, files, notices)


def grade_class(
    paths: list[Path], out: Path, assignments: Mapping[str, Assignment], options: Options
) -> Report:
    """Grade all that is in `paths`, and write the results in `out`."""
    submissions, other_files = _find(paths, out)
    folder = OutputFolder(out)
    sandbox = find_sandbox([*paths, out, *options.private]) if options.isolated else None
    store = Store(folder.state / "runs", options.isolated)
    grader = Grader(assignments, sandbox, store, options.limits, options.data)
    jobs = min(options.jobs or default_jobs(options.limits), len(submissions))
    with closing(grader.grades(submissions, jobs)) as finished:
        bar = tqdm(finished, "Grading", len(submissions), unit=" notebooks", disable=None)
        by_submission = {grade.submission: grade for grade in bar}
    grades = [by_submission[submission] for submission in submissions]
    _note_copies(grades)
    _note_strays(grades)
    report = _write(grades, other_files, folder, options)
    if all(grade.score is None for grade in grades):
        report.notices.insert(0, Counter(grade.notes[0] for grade in grades).most_common(1)[0][0])
    if grader.reused:
        report.notices.append(f"Unchanged, and so not run again: {len(grader.reused)}.")
    return report
