"""Where a notebook asks each question, and where it answers it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .kinds import Written
from .notebook import Notebook
from .question import Question

MAX_CHARACTERS = 20_000
MAX_CELLS = 100
#: A hand-out's cell for a written answer.
WRITTEN_BLANK = "**Answer ({}):** ..."
HEADING = re.compile(r"^#{1,6} +(.+)", re.MULTILINE)

_WRITTEN = re.compile(r"[\s*_#]*answer *\(`?(\w+)`?\)[*_:]*\s*(?:\.\.\.|…)?", re.IGNORECASE)
_OPTION = re.compile(r"^ *(?:[-*] +)?[*(]*([a-f])[.)]\** +(.+)", re.IGNORECASE | re.MULTILINE)
_BINDING = re.compile(r"^[ \t]*(?:def +(\w+)|(\w[\w, ]*)(?::[^=\n]*)?=(?!=))", re.MULTILINE)


@dataclass(frozen=True)
class Wording:
    """A question as a notebook has it."""

    title: str = ""
    prompt: str = ""
    #: The text of a written answer, or the code of the last cell that sets the variable.
    answer: str | None = None


def names_set(code: str) -> set[str]:
    """The names that a cell assigns or defines, even if it is not valid Python."""
    found = _BINDING.findall(code[:MAX_CHARACTERS])
    return {name.strip() for pair in found for name in "".join(pair).split(",")}


def written_variable(text: str) -> str | None:
    """The variable of the written answer with which this text begins."""
    found = _WRITTEN.match(text)
    return found[1] if found else None


def options_in(prompt: str) -> dict[str, str]:
    """Each lettered option's text."""
    return {letter.lower(): text for letter, text in _OPTION.findall(prompt)}


def _is_handed_out(cell: dict[str, Any]) -> bool:
    return str(cell.get("id") or cell["metadata"].get("id")).startswith("cell-")


def _written_answer(cells: list[dict[str, Any]], place: int, has_ids: bool) -> str:
    """The text of the cell at this place, and of those which the student added below it."""
    texts = [_WRITTEN.sub("", cells[place]["source"], count=1)]
    for cell in cells[place + 1 : place + MAX_CELLS]:
        source = cell["source"]
        is_ours = _is_handed_out(cell) if has_ids else HEADING.match(source)
        if cell["cell_type"] == "code" or is_ours or written_variable(source):
            break
        texts.append(source)
    text = "\n\n".join(texts).strip()
    if len(text) > MAX_CHARACTERS:
        return f"{text[:MAX_CHARACTERS]}\n[The rest is in the notebook.]"
    return text


def read_wording(notebook: Notebook, questions: Sequence[Question]) -> dict[str, Wording]:
    """By id. A prompt runs from the last heading, or the last answer, to its own answer."""
    cells, found = notebook["cells"], dict[str, Wording]()
    title = prompt = ""
    answered, has_ids = False, any(map(_is_handed_out, cells))
    for place, cell in enumerate(cells):
        source, is_code = cell["source"], cell["cell_type"] == "code"
        variables = names_set(source) if is_code else {written_variable(source) or ""}
        here = [
            q for q in questions if q.variable in variables and isinstance(q, Written) != is_code
        ]
        for question in here:
            first = found.get(question.id, Wording(title, prompt.strip()))
            answer = source[:MAX_CHARACTERS] if is_code else _written_answer(cells, place, has_ids)
            if not is_code and first.answer and first.answer != answer:
                answer = f"{first.answer}\n\n{answer}".strip()[: 2 * MAX_CHARACTERS]
            found[question.id] = Wording(first.title, first.prompt, answer)
            answered = True
        if cell["cell_type"] == "markdown" and not here:
            if headings := list(HEADING.finditer(source)):
                title, prompt = headings[-1][1].strip()[:200], source[headings[-1].end() :]
            else:
                prompt = source if answered else f"{prompt}\n\n{source}"
            prompt, answered = prompt[:MAX_CHARACTERS], False
    return found
