"""An answer's form: all that a private hand-out says of it, and all that a student can check."""

import re
from math import prod

from ..errors import InputError
from .kinds import Choice, Function, Names, Plot
from .numbers import describe, fault_in_form, unquoted
from .observing import observe
from .question import Question

_FORMS = {Choice: "a letter", Names: "names", Function: "a function", Plot: "a plot"}
_NUMBERS = re.compile(r"a single number|(a table of (\d+ by )+)?\d+ numbers")


def form_of(question: Question) -> str:
    """Such as "a letter" or "2 numbers". How many names are right is part of the answer."""
    for kind, form in _FORMS.items():
        if isinstance(question, kind):
            return form
    return describe(question.expected)


def fault_of(answer: object, form: str) -> str | None:
    """Why an answer is not of this form, if it is not."""
    seen = observe(answer)
    if seen["kind"] == "blank":
        return "Replace the ... with your answer."
    if _NUMBERS.fullmatch(form):
        shape = [int(size) for size in re.findall(r"\d+", form)]
        model = {"kind": "numbers", "values": [0.0] * prod(shape), "shape": shape, "labels": None}
        return fault_in_form(unquoted(seen, model, percent=False), model, "Your answer is")
    match form:
        case "a letter":
            return Choice("", "answer", right="a").fault(seen)
        case "names":
            fits = seen["kind"] in ("words", "numbers")
        case "a function":
            fits = callable(answer)
        case "a plot":
            fits = seen["kind"] == "plot"
            if fits and not any(panel["labelled"] for panel in seen["panels"]):
                return "Label both axes, with `set_xlabel` and `set_ylabel`."
        case _:
            raise InputError(f"{form!r} is no form. Run this cell as it was handed out.")
    return None if fits else f"Your answer is {describe(seen)}, but the question asks for {form}."
