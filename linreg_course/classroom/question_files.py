"""The assignments that a teacher can grade: the course's own, and a file of private questions."""

import pickle
import runpy
import traceback
from collections import Counter, UserList
from functools import cached_property
from importlib.util import cache_from_source
from pathlib import Path

from ..errors import InputError
from ..grading import Question, Written
from ..grading.assignment import Assignment
from ..questions import questions_on, topic_of, topics
from .marks import ADJUSTMENT


def _failure(path: Path, error: BaseException) -> InputError:
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    where = f"{path}, line {lines[-1]}" if lines else path
    return InputError(f"{where}: {type(error).__name__}: {error}")


def _declared_questions(path: Path) -> list[Question]:
    if path.suffix.lower() == ".ipynb":
        raise InputError(f"{path} is a notebook. --questions takes the Python file of questions.")
    try:
        # Not imported, which would leave the answers in a __pycache__ too.
        questions = runpy.run_path(str(path)).get("QUESTIONS")
    except (Exception, SystemExit) as error:
        raise _failure(path, error) from error
    listed = isinstance(questions, list | tuple) and questions
    if not listed or not all(isinstance(question, Question) for question in listed):
        raise InputError(f"{path} must set QUESTIONS to a list of questions, such as Number(...).")
    return list(listed)


def _require_usable(question: Question, path: Path) -> None:
    if isinstance(question, Written):
        return
    try:
        question.prepare()
    except Exception as error:
        raise InputError(f"Question {question.id!r}: {_failure(path, error)}") from error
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


def private_assignment(path: Path) -> Assignment:
    """The questions in a teacher's file, named for the start of the first one's id."""
    questions = _declared_questions(path)
    for what in ("id", "variable"):
        value, times = Counter(getattr(one, what) for one in questions).most_common(1)[0]
        if times > 1:
            raise InputError(f"{path} has {times} questions with the {what} {value!r}.")
    for question in questions:
        if question.id.casefold() == ADJUSTMENT:
            raise InputError(f"{path}: marks.csv keeps the id {ADJUSTMENT!r} for itself.")
        _require_usable(question, path)
    return Assignment(topic_of(questions[0].id), questions, private=True)


def files_holding(path: Path) -> list[Path]:
    """A file of questions, and the copy that Python keeps if it was ever imported."""
    return [path, Path(cache_from_source(str(path)))]


class _Topic(UserList[Question]):
    """A public topic's questions, imported on first use. All the topics take a second or two."""

    def __init__(self, topic: str) -> None:
        self._topic = topic

    @cached_property
    def data(self) -> list[Question]:  # type: ignore[override]
        return questions_on(self._topic)


def all_assignments(private: Path | None = None) -> dict[str, Assignment]:
    """By name. A private assignment takes the place of a public one of its name."""
    found = [Assignment(topic, _Topic(topic)) for topic in topics()]
    found += [private_assignment(private)] if private else []
    return {assignment.name: assignment for assignment in found}
