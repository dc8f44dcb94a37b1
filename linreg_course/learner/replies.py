"""How a check's result, a hint and a score look in a notebook."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..grading.markup import as_html
from ..grading.notebook import METADATA_KEY
from ..grading.question import Verdict

GREEN, AMBER, GREY, BLUE = "#009E73", "#E69F00", "#999999", "#0072B2"
_HEADINGS = {
    "right": ("✓ Correct.", GREEN),
    "blank": ("Not answered yet.", GREY),
    "mistake": ("✗ Not yet.", AMBER),
    "wrong": ("✗ Not yet.", AMBER),
}


def _box(colour: str, html: str) -> str:
    """The text keeps the page's own colours, so it reads in a light theme and a dark one."""
    return f'<div style="border-left: 5px solid {colour}; padding: 0.4em 0.8em">{html}</div>'


@dataclass(frozen=True)
class Reply(Verdict):
    """The result of a check: a verdict, with the question and the points that it earned."""

    question_id: str
    points: float

    def _text(self) -> str:
        if self.correct:
            return f"{self.points} point{'s' * (self.points != 1)}. {self.message}".strip()
        if self.outcome == "mistake":
            return self.message
        offer = "For a hint" if self.outcome == "blank" else "For more help"
        return f'{self.message} {offer}, run `lc.hint("{self.question_id}")`.'

    def __repr__(self) -> str:
        return f"{_HEADINGS[self.outcome][0]} {self._text()}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        heading, colour = _HEADINGS[self.outcome]
        html = _box(colour, f"<b>{heading}</b> {as_html(self._text())}")
        record = {"question": self.question_id, "correct": self.correct}
        # A blank leaves no record, or one that came with the exercise could hide a later answer.
        metadata = {} if self.outcome == "blank" else {METADATA_KEY: record}
        return {"text/plain": repr(self), "text/html": html}, metadata


@dataclass(frozen=True)
class FormReply:
    """What is wrong with an answer's form, if anything."""

    fault: str | None

    def __repr__(self) -> str:
        return self.fault or "Your answer can be read. This does not say whether it is right."

    def _repr_html_(self) -> str:
        return _box(AMBER if self.fault else BLUE, as_html(repr(self)))


@dataclass(frozen=True)
class Hint:
    """The hints given so far, out of `total`."""

    given: tuple[str, ...]
    total: int

    def _lines(self) -> list[str]:
        return [f"Hint {n} of {self.total}: {hint}" for n, hint in enumerate(self.given, 1)]

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _repr_html_(self) -> str:
        more = ["Run this again for the next one."] * (len(self.given) < self.total)
        return _box(BLUE, "<br>".join(map(as_html, self._lines() + more)))


@dataclass(frozen=True, eq=False)
class Score:
    """Points by question."""

    table: pd.DataFrame

    @property
    def points(self) -> int:
        return int(self.table["points"].sum())

    @property
    def max_points(self) -> int:
        return int(self.table["max_points"].sum())

    def _total(self) -> str:
        if self.table.empty:
            return "No answer has been checked since the kernel started."
        return f"{self.points} of {self.max_points} points"

    def __repr__(self) -> str:
        return self._total() + ("" if self.table.empty else f"\n{self.table}")

    def _repr_html_(self) -> str:
        table = "" if self.table.empty else self.table.to_html(border=0)
        return f"<p><b>{self._total()}</b></p>{table}"
