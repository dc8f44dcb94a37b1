"""Judging a run's answers, out of the submission's reach, and saying what happened in it."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ..grading.assignment import Assignment
from ..grading.question import Question, Verdict
from .downloads.finding import Submission
from .limits import MB, Limits
from .sandbox.running import Run
from .sandbox.untrusted import is_observation

MAX_SHOWN = 20
UNREADABLE = Verdict("wrong", "The grader could not read this answer. It may be too large.")
STATUSES = {
    "timeout": "timeout",
    "hung": "timeout",
    "late": "timeout",
    "memory": "out of memory",
    "processes": "too many processes",
    "died": "kernel died",
}
#: Errors that the student may never have seen: on their machine the package, the file or the
#: network was there, or a variable was left over from a cell that has since gone.
_UNSEEN_BY_STUDENT = re.compile(
    r"raised (\w*(ModuleNotFound|Import|FileNotFound|URL|Connection|Name)Error"
    r"|InputError: There is no file)"
)


@dataclass(frozen=True)
class Mark:
    """How one question fared."""

    question: Question
    verdict: Verdict

    @property
    def points(self) -> int:
        return self.question.points * self.verdict.correct


@dataclass(frozen=True)
class Incident:
    """Something that went wrong in a cell, with the start of that cell's code."""

    text: str
    code: str = ""


@dataclass
class Grade:
    """One row of the grades. Without `marks` it has no score, and `status` says why."""

    submission: Submission
    status: str
    assignment: Assignment | None = None
    marks: list[Mark] = field(default_factory=list)
    incidents: list[Incident] = field(default_factory=list)
    #: For the teacher: why this one needs a look.
    notes: list[str] = field(default_factory=list)
    #: The feedback page, relative to the folder of results.
    page: str = ""

    @property
    def score(self) -> int | None:
        return sum(mark.points for mark in self.marks) if self.marks else None


def by_assignment(grades: list[Grade]) -> list[tuple[Assignment, list[Grade]]]:
    """Each assignment with its grades, from the one that most handed in."""
    assignments = {grade.assignment.name: grade.assignment for grade in grades if grade.assignment}
    groups = [(one, [g for g in grades if g.assignment is one]) for one in assignments.values()]
    return sorted(groups, key=lambda group: -len(group[1]))


def ungraded(submission: Submission, status: str, cause: str) -> Grade:
    return Grade(submission, status, incidents=[Incident(cause)], notes=[cause])


def _judge(question: Question, seen: Any) -> Verdict:
    if is_observation(seen, len(question.calls)):
        # Well formed is not yet harmless: numbers can overflow, and labels be too few.
        with suppress(ArithmeticError, LookupError, ValueError):
            with warnings.catch_warnings(action="ignore"):
                verdict = question.judge(seen)
            return Verdict(verdict.outcome, verdict.message[:2000])
    return UNREADABLE


def _verdict(question: Question, run: Run, private: bool) -> Verdict:
    """The last check counts. Where none was made, or it was of a blank, the variable does."""
    verdict = Verdict("blank", f"The notebook gave no answer in `{question.variable}`.")
    answers = [run.variables[question.id]] if question.id in run.variables else []
    if question.id in run.checks and not private:
        answers.insert(0, run.checks[question.id][1])
    for seen in answers:
        if (found := _judge(question, seen)).outcome != "blank":
            return found
    return verdict


def _what_happened(cause: str, detail: str, limits: Limits) -> str:
    seconds = f"{limits.cell_seconds:g} s"
    return {
        "raised": f"raised {detail}",
        "timeout": f"was interrupted after {seconds}.",
        "hung": f"was still running after {seconds}, and was left out.",
        "late": f"took the notebook past {limits.notebook_seconds:g} s. No later cell was run.",
        "memory": f"used more than {limits.memory_bytes // MB:,} MB of memory, and was left out.",
        "processes": "started too many processes, and was left out.",
        "died": "killed the kernel. Only what was answered before then counts.",
        "abandoned": "was stopped too, so no later cell was run.",
    }[cause]


def _incidents(run: Run, assignment: Assignment, limits: Limits) -> Iterator[tuple[str, Incident]]:
    """Each incident's cause and description, in the order of the notebook."""
    for step, cause, detail in run.incidents:
        where = f"Code cell {step + 1}"
        if step >= run.cells:
            where = f"Reading `{assignment.questions[step - run.cells].variable}`"
        text = f"{where} {_what_happened(cause, detail, limits)}"
        yield cause, Incident(text, run.code.get(str(step), ""))


def _why_points_were_lost(marks: list[Mark], errors: list[Incident]) -> list[str]:
    """What a teacher should see before trusting a low score."""
    if all(mark.verdict.correct for mark in marks):
        return []
    unseen = [one.text for one in errors if _UNSEEN_BY_STUDENT.search(one.text)]
    if not any(mark.points for mark in marks):
        return ["No points.", *(unseen or [one.text for one in errors])[:1]]
    return [f"An error may have cost points. {text}" for text in unseen[:1]]


def judge_run(
    submission: Submission, assignment: Assignment, run: Run, limits: Limits, claimed: set[str]
) -> Grade:
    """Grade a run. `claimed` holds the questions that the saved outputs show as correct."""
    marks = [Mark(one, _verdict(one, run, assignment.private)) for one in assignment.questions]
    incidents = list(_incidents(run, assignment, limits))
    statuses = dict.fromkeys(STATUSES[cause] for cause, _ in incidents if cause in STATUSES)
    stops = [one for cause, one in incidents if cause != "raised"][:MAX_SHOWN]
    errors = [one for cause, one in incidents if cause == "raised"][:MAX_SHOWN]
    notes = [one.text for one in stops + errors if one in stops or "MemoryError" in one.text]
    if lost := [m.question.id for m in marks if m.question.id in claimed and not m.points]:
        notes.append(f"Saved as correct, but not so when run afresh: {', '.join(lost)}.")
    notes += _why_points_were_lost(marks, errors)
    shown = [one for _, one in incidents if one in stops or one in errors]
    return Grade(submission, "; ".join(statuses) or "ok", assignment, marks, shown, notes)
