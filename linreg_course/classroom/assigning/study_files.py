"""A study and its notebook: one of the course's, or a teacher's own."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ...errors import InputError, did_you_mean, listing
from ...grading.assignment import Assignment
from ...grading.forms import form_of
from ...grading.study import Case, Study
from ...questions import studies
from ..declared import blaming, checked_assignment, names_in, require_usable_mistakes


def _outline(assignment: Assignment) -> list[tuple[object, ...]]:
    """What the one hand-out, and the one table of marks, say of each question."""
    return [(q.id, q.variable, q.points, type(q), form_of(q)) for q in assignment.questions]


@dataclass(frozen=True)
class StudyFiles:
    """An error in the study's code is reported with its line in `source`."""

    study: Study
    source: Path
    solution: Path
    #: A case to take for the sample, so that grading never runs `draw`.
    stored_case: Case | None = None

    def case(self, seed: int) -> Case:
        with blaming(self.source):
            return self.study.case(seed)

    def _assignment(self, case: Case) -> Assignment:
        with blaming(self.source):
            questions = self.study.questions_on(case)
        return checked_assignment(questions, self.source, ": `questions` must return")

    @cached_property
    def sample(self) -> Assignment:
        """The questions on case 0, which the solution answers, or else on the stored case."""
        sample = self._assignment(self.stored_case or self.case(0))
        require_usable_mistakes(sample, self.source)
        return sample

    def assignment(self, case: Case) -> Assignment:
        own = self._assignment(case)
        if _outline(own) != _outline(self.sample):
            raise InputError(
                f"{self.source}: `questions` must give every case the same questions, with the "
                f"same variables, points and forms of answer. They differ where {case.truth}."
            )
        return own


def open_study(name: str, folder: Path = Path()) -> StudyFiles:
    """By the name of one of the course's, or by the path from `folder` to a teacher's file."""
    if name in (ours := studies.study_names()):
        source = Path(studies.__file__).with_name(f"{name}.py")
        return StudyFiles(studies.study_named(name), source, studies.worked_solution(name))
    path = folder / name
    if path.suffix != ".py":
        raise InputError(
            f"There is no assignment {name!r}.{did_you_mean(name, ours)} The course has "
            f"{listing(ours)}. For one of your own, name its Python file."
        )
    if not path.is_file():
        raise InputError(f"The assignment's file, {path.resolve()}, is not there.")
    names = names_in(path)
    if not (callable(names.get("draw")) and callable(names.get("questions"))):
        raise InputError(f"{path} must define draw(rng) and questions(data, truth).")
    return StudyFiles(Study(names["draw"], names["questions"]), path, path.with_suffix(".ipynb"))
