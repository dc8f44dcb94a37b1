"""An assignment: the questions of one notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from .observing import Calls
from .question import Question


@dataclass(frozen=True)
class Probe:
    """Where to find a question's answer and, if that is a function, what to call it on."""

    id: str
    variable: str
    calls: Calls


@dataclass(frozen=True)
class Assignment:
    """The questions of one notebook. Private ones are answered by variables alone."""

    name: str
    questions: Sequence[Question]
    private: bool = False

    @property
    def max_score(self) -> float:
        return round(sum(question.points for question in self.questions), 6)

    @cached_property
    def probes(self) -> tuple[Probe, ...]:
        """All of the questions that a submission's process is told."""
        return tuple(Probe(one.id, one.variable, one.calls) for one in self.questions)
