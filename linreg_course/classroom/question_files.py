"""The assignments that a teacher can grade: the course's own, and a file of private questions."""

from collections import UserList
from dataclasses import replace
from functools import cached_property
from importlib.util import cache_from_source
from pathlib import Path

from ..errors import InputError
from ..grading import Question
from ..grading.assignment import Assignment
from ..questions import questions_on, topics
from .assigning.own_cases import ClassAssignment
from .assigning.private_file import PrivateFile
from .assigning.study_files import open_study
from .declared import checked_assignment, names_in, require_usable_mistakes


def private_assignment(path: Path) -> Assignment:
    """From a teacher's list of questions, or from the file that `assign` wrote."""
    if path.suffix.lower() == ".ipynb":
        raise InputError(f"{path} is a notebook. --questions takes the Python file of questions.")
    names = names_in(path)
    if private_file := PrivateFile.among(names, path):
        study = open_study(private_file.study, path.resolve().parent)
        study = replace(study, stored_case=private_file.members[0].case)
        name, questions = study.sample.name, study.sample.questions
        return ClassAssignment(name, questions, True, study=study, private_file=private_file)
    if "draw" in names and "QUESTIONS" not in names:
        raise InputError(f"{path} is for assign. Pass the questions.py that assign wrote from it.")
    assignment = checked_assignment(names.get("QUESTIONS"), path, " must set QUESTIONS to")
    require_usable_mistakes(assignment, path)
    return assignment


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
