"""The feedback page of a submission, and the teacher's page of the class."""

from collections import Counter
from dataclasses import dataclass
from statistics import median

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ..grading.assignment import Assignment
from ..grading.markup import as_html
from ..grading.question import Question
from .grades import Grade, by_assignment

MISTAKES_SHOWN = 10

_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["message"] = lambda text: Markup(as_html(text))


@dataclass(frozen=True)
class Summary:
    """How a class did on one assignment."""

    assignment: Assignment
    grades: list[Grade]

    @property
    def scores(self) -> Counter[int]:
        return Counter(grade.score or 0 for grade in self.grades)

    @property
    def median(self) -> float:
        return median(self.scores.elements())

    @property
    def questions(self) -> list[tuple[Question, Counter[str]]]:
        """Each question with a count of its outcomes, from the hardest."""
        outcomes: list[tuple[Question, Counter[str]]] = [
            (question, Counter(grade.marks[j].verdict.outcome for grade in self.grades))
            for j, question in enumerate(self.assignment.questions)
        ]
        return sorted(outcomes, key=lambda pair: pair[1]["right"])

    @property
    def mistakes(self) -> list[tuple[tuple[str, str], int]]:
        """The commonest known mistakes, each as a question and a reply, with its count."""
        marks = (mark for grade in self.grades for mark in grade.marks)
        made = ((m.question.id, m.verdict.message) for m in marks if m.verdict.outcome == "mistake")
        return Counter(made).most_common(MISTAKES_SHOWN)


def _render(template: str, **values: object) -> bytes:
    return _templates.get_template(template).render(**values).encode(errors="replace")


def feedback_page(grade: Grade) -> bytes:
    return _render("feedback.html", grade=grade)


def class_page(grades: list[Grade], other_files: list[str], notices: list[str]) -> bytes:
    summaries = [Summary(*group) for group in by_assignment(grades)]
    return _render(
        "class.html", grades=grades, summaries=summaries, other_files=other_files, notices=notices
    )
