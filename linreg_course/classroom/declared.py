"""Running a teacher's Python file, and checking the questions that it declares."""

import pickle
import runpy
import traceback
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..grading import Question, Written
from ..grading.assignment import Assignment
from ..questions import topic_of
from .marks import ADJUSTMENT


@contextmanager
def blaming(path: Path, start: str = "") -> Iterator[None]:
    """Report an error by its last line in this file, without a traceback."""
    try:
        yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        where = f"{path}, line {lines[-1]}" if lines else path
        raise InputError(f"{start}{where}: {type(error).__name__}: {error}") from error


def names_in(path: Path) -> dict[str, Any]:
    """What a file sets. It is not imported, which would leave the answers in a __pycache__ too."""
    with blaming(path):
        return runpy.run_path(str(path))


def _require_usable(question: Question, path: Path) -> None:
    if isinstance(question, Written):
        return
    with blaming(path, f"Question {question.id!r}: "):
        _ = question.accepted
    parts = question.expected.get("outputs", [question.expected])
    if odd := [part for part in parts if part["kind"] not in ("numbers", "words", "plot")]:
        what = odd[0].get("what", odd[0]["kind"])
        raise InputError(f"Question {question.id!r}: `right` gives no answer to compare ({what}).")
    if not question.matches(question.expected, question.expected):
        raise InputError(f"Question {question.id!r}: `right` gives NaN, which nothing can match.")
    try:
        pickle.dumps(question.calls)
    except Exception as error:
        raise InputError(
            f"Question {question.id!r}: `inputs` must return plain data, such as numbers, arrays "
            "and DataFrames, since the code in this file is kept from submissions."
        ) from error


def require_usable_mistakes(assignment: Assignment, path: Path) -> None:
    """Compute the known mistakes now. Otherwise that is put off until an answer is wrong."""
    for question in assignment.questions:
        with blaming(path, f"Question {question.id!r}: "):
            question.prepare()


def checked_assignment(questions: Any, path: Path, demand: str) -> Assignment:
    """The questions from a teacher's file, named for the start of the first one's id."""
    listed = isinstance(questions, list | tuple) and questions
    if not listed or not all(isinstance(question, Question) for question in listed):
        raise InputError(f"{path}{demand} a list of questions, such as Number(...).")
    for what in ("id", "variable"):
        value, times = Counter(getattr(one, what) for one in questions).most_common(1)[0]
        if times > 1:
            raise InputError(f"{path} has {times} questions with the {what} {value!r}.")
    for question in questions:
        if question.id.casefold() == ADJUSTMENT:
            raise InputError(f"{path}: marks.csv keeps the id {ADJUSTMENT!r} for itself.")
        _require_usable(question, path)
    return Assignment(topic_of(questions[0].id), questions, private=True)
