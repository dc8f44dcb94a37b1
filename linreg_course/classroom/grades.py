"""Judging a run's answers, out of the submission's reach, and saying what happened in it."""

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import listing
from ..grading import Written
from ..grading.assignment import Assignment
from ..grading.question import Question, Verdict
from ..grading.wording import Wording
from .answers import Answer, shown
from .downloads.finding import Submission
from .limits import MB, Limits
from .reading import Reading
from .sandbox.running import Run
from .sandbox.untrusted import is_observation

MAX_SHOWN = 20
UNREADABLE = Verdict("wrong", "The grader could not read this answer. It may be too large.")
NO_POINTS = "No points."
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
_UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")


@dataclass(frozen=True)
class Mark:
    """How one question fared."""

    question: Question
    verdict: Verdict
    answer: Answer = field(default_factory=Answer)
    wording: Wording = field(default_factory=Wording)
    #: What went wrong in the answer's cell, or in the cell that it depends on.
    error: str = ""

    @property
    def points(self) -> float | None:
        """None where a teacher marks."""
        if isinstance(self.question, Written):
            return None
        return self.question.points if self.verdict.correct else self.verdict.credit

    @property
    def reply(self) -> str:
        if self.verdict.outcome == "blank":
            return self.error or self.verdict.message
        if self.verdict.correct:
            return self.verdict.message
        # The reply for any wrong answer adds nothing to the mark beside it.
        message = self.verdict.message.replace(Question.mismatch(self.question, {}), "")
        return f"{message} {self.error}".strip()


@dataclass(frozen=True)
class Incident:
    """Something that went wrong in a cell, with the start of that cell's code."""

    text: str
    code: str = ""


@dataclass(eq=False)
class Grade:
    """How one file fared. Without `marks` it has no score, and `status` says why."""

    submission: Submission
    status: str
    assignment: Assignment | None = None
    marks: list[Mark] = field(default_factory=list)
    incidents: list[Incident] = field(default_factory=list)
    #: For the teacher: why this one needs a look.
    notes: list[str] = field(default_factory=list)
    reading: Reading = field(default_factory=Reading)

    def is_of(self, assignment: Assignment) -> bool:
        return self.assignment is not None and self.assignment.name == assignment.name

    @property
    def score(self) -> float | None:
        """The automatic points."""
        return round(sum(mark.points or 0 for mark in self.marks), 6) if self.marks else None

    @property
    def cause(self) -> str:
        """Why it has no score, with the file's name."""
        name, cause = self.submission.file.parts[-1], self.notes[0]
        return cause if cause.startswith(name) else f"{name}: {cause}"

    @property
    def is_blank(self) -> bool:
        """Whether it ran and gave no answer, though nothing kept it from giving one."""
        unanswered = (mark.verdict.outcome == "blank" and not mark.error for mark in self.marks)
        return self.status == "ok" and all(unanswered)


def ungraded(submission: Submission, status: str, cause: str) -> Grade:
    return Grade(submission, status, incidents=[Incident(cause)], notes=[cause])


def with_others_data(grade: Grade, others: list[str]) -> Grade:
    """Tell the teacher whose data a notebook asked for, and the student only that it did."""
    grade.notes.insert(0, f"Asks for the data of {listing(others, 3)}, but was run on their own.")
    grade.incidents.insert(0, Incident("The id is someone else's. We used your own data."))
    return grade


def _judge(question: Question, seen: Any) -> Verdict:
    if is_observation(seen, len(question.calls)):
        # Well formed is not yet harmless: numbers can overflow, and labels be too few.
        with suppress(ArithmeticError, LookupError, ValueError):
            with warnings.catch_warnings(action="ignore"):
                verdict = question.judge(seen)
            return replace(verdict, message=verdict.message[:2000])
        question.prepare()  # raises again, if the error was the question's and not the answer's
    return UNREADABLE


def _mark(question: Question, run: Run, private: bool, wording: Wording) -> Mark:
    """The last check counts. Where none was made, or it was of a blank, the variable does."""
    if isinstance(question, Written):
        verdict = Verdict("wrong" if wording.answer else "blank", "")
        return Mark(question, verdict, Answer(wording.answer or ""), wording)
    answers = [run.variables[question.id]] if question.id in run.variables else []
    if question.id in run.checks and not private:
        answers.insert(0, run.checks[question.id][1])
    for seen in answers:
        if (verdict := _judge(question, seen)).outcome != "blank":
            answer = Answer() if verdict is UNREADABLE else shown(question, seen, wording)
            return Mark(question, verdict, answer, wording)
    verdict = Verdict("blank", f"The notebook gave no answer in `{question.variable}`.")
    return Mark(question, verdict, wording=wording)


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


def _incidents(
    run: Run, assignment: Assignment, limits: Limits, names: list[set[str]]
) -> tuple[list[tuple[str, Incident]], dict[str, str]]:
    """Each incident's cause and description, and the incident that left each name unset.

    A NameError that only follows from an earlier incident is put down to that one.
    """
    incidents, blamed = [], dict[str, str]()
    for step, cause, detail in run.incidents:
        where = f"Code cell {step + 1}"
        if step >= run.cells:
            where = f"Reading `{assignment.questions[step - run.cells].variable}`"
        text = f"{where} {_what_happened(cause, detail, limits)}"
        if (undefined := _UNDEFINED.match(detail)) and undefined[1] in blamed:
            text = blamed[undefined[1]]
        else:
            incidents.append((cause, Incident(text, run.code.get(str(step), ""))))
        if 0 <= step < len(names):
            blamed |= dict.fromkeys(names[step], text)
    return incidents, blamed


def _why_points_were_lost(marks: list[Mark], errors: list[Incident]) -> list[str]:
    """What a teacher should see before trusting a low score."""
    marks = [mark for mark in marks if mark.points is not None]
    if all(mark.verdict.correct for mark in marks):
        return []
    unseen = [one.text for one in errors if _UNSEEN_BY_STUDENT.search(one.text)]
    if not any(mark.points for mark in marks):
        return [NO_POINTS, *(unseen or [one.text for one in errors])[:1]]
    return [f"An error may have cost points. {text}" for text in unseen[:1]]


def judge_run(
    submission: Submission, assignment: Assignment, run: Run, limits: Limits, reading: Reading
) -> Grade:
    """Grade a run of the notebook that gave this reading."""
    incidents, blamed = _incidents(run, assignment, limits, reading.names)
    marks = []
    for question in assignment.questions:
        mark = _mark(question, run, assignment.private, reading.wording.get(question.id, Wording()))
        marks.append(replace(mark, error=blamed.get(question.variable, "")))
    statuses = dict.fromkeys(STATUSES[cause] for cause, _ in incidents if cause in STATUSES)
    stops = [one for cause, one in incidents if cause != "raised"][:MAX_SHOWN]
    errors = [one for cause, one in incidents if cause == "raised"][:MAX_SHOWN]
    notes = [one.text for one in stops + errors if one in stops or "MemoryError" in one.text]
    claimed = [mark for mark in marks if mark.question.id in reading.claimed]
    if lost := [m.wording.title or m.question.id for m in claimed if not m.verdict.correct]:
        notes.append(f"Saved as correct, but not so when run afresh: {listing(lost)}.")
    notes += _why_points_were_lost(marks, errors)
    listed = [one for _, one in incidents if one in stops or one in errors]
    return Grade(submission, "; ".join(statuses) or "ok", assignment, marks, listed, notes, reading)
