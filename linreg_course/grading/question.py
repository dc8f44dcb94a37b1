"""What a question is, and how an observed answer is judged."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from math import inf
from numbers import Real
from typing import Any, Literal

from ..errors import InputError
from .observing import Calls, Observation, observe

Outcome = Literal["right", "blank", "mistake", "wrong"]

_WITHOUT_HINTS = "Read the question again, and check each step against it: data, model and units."


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that learners give, written like the question's `right`, and the reply.

    `points` is the partial credit that it earns when a class is graded.
    """

    answer: Any
    reply: str
    points: float = 0


@dataclass(frozen=True)
class Verdict:
    """How an answer fared. The message never holds the right answer."""

    outcome: Outcome
    message: str
    #: The points that a known mistake still earns.
    credit: float = field(default=0, kw_only=True)

    @property
    def correct(self) -> bool:
        return self.outcome == "right"


@dataclass(frozen=True)
class Question(ABC):
    """What every kind of question declares.

    Parameters
    ----------
    id
        ``topic.name``. Saved notebooks refer to it, so it never changes.
    variable
        The variable that holds the answer.
    right
        How the right answer is computed. Each kind says in what form.
    also_right
        Other answers that earn the points, each written like `right`.
    hints
        From a nudge to nearly the method. An answer that is wrong in no known way gets the first.
    mistakes
        The known wrong answers.
    takeaway
        A sentence for whoever gets it right.
    """

    id: str
    variable: str
    _: KW_ONLY
    right: Any
    also_right: Sequence[Any] = ()
    hints: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    takeaway: str = ""
    points: float = 1

    def __post_init__(self) -> None:
        if not self.variable.isidentifier():
            raise InputError(f"Question {self.id!r}: {self.variable!r} is not a variable's name.")
        if not (isinstance(self.points, Real) and 0 < self.points < inf):
            raise InputError(f"Question {self.id!r} must be worth more than 0 points.")
        if not all(0 <= mistake.points <= self.points for mistake in self.mistakes):
            raise InputError(f"Question {self.id!r}: a mistake earns 0 to {self.points} points.")

    @property
    def calls(self) -> Calls:
        """The arguments on which an answer that is a function is called."""
        return ()

    def realise(self, answer: Any) -> object:
        """Turn `right`, or a mistake's answer, into the value that a learner would hand in."""
        return answer() if callable(answer) else answer

    def model(self, answer: Any) -> Observation:
        """Turn `right`, or a mistake's answer, into the data that answers are compared with."""
        return observe(self.realise(answer), self.calls)

    @abstractmethod
    def matches(self, seen: Observation, model: Observation) -> bool:
        """Whether an answer is the same as a model, as far as this question cares."""

    @abstractmethod
    def fault(self, seen: Observation) -> str | None:
        """What is wrong with an answer's form, if anything."""

    def slip(self, seen: Observation) -> str | None:
        """The reply to a slip that any question can draw, if the answer looks like one."""
        return None

    def mismatch(self, seen: Observation) -> str:
        """What can be said of a well-formed answer that is wrong in no known way."""
        return "That is not the answer we were looking for."

    def unfinished(self, seen: Observation) -> str | None:
        """What an answer that matches the right one still lacks, if anything."""
        return None

    @cached_property
    def expected(self) -> Observation:
        return self.model(self.right)

    @cached_property
    def accepted(self) -> list[Observation]:
        return [self.expected, *map(self.model, self.also_right)]

    @cached_property
    def _known_mistakes(self) -> list[tuple[Observation, Mistake]]:
        return [(self.model(mistake.answer), mistake) for mistake in self.mistakes]

    def prepare(self) -> None:
        """Compute the right answer and the known mistakes now, and not when first needed."""
        _ = self.accepted, self._known_mistakes

    def judge(self, seen: Observation) -> Verdict:
        """Judge an observed answer. This half of checking sees only plain data."""
        if all(part["kind"] == "blank" for part in seen.get("outputs", [seen])):
            return Verdict("blank", f"Replace the ... in `{self.variable}` with your answer.")
        if any(self.matches(seen, model) for model in self.accepted):
            lack = self.unfinished(seen)
            return Verdict("wrong", lack) if lack else Verdict("right", self.takeaway)
        for model, mistake in self._known_mistakes:
            if self.matches(seen, model):
                return Verdict("mistake", mistake.reply, credit=mistake.points)
        if fault := self.fault(seen):
            return Verdict("wrong", fault)
        if slip := self.slip(seen):
            return Verdict("mistake", slip)
        advice = f"Hint: {self.hints[0]}" if self.hints else _WITHOUT_HINTS
        return Verdict("wrong", f"{self.mismatch(seen)} {advice}")
