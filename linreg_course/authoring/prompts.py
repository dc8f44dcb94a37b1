"""Which of a solution's text cells ask its questions. Any other may tell an answer."""

import re

from ..errors import InputError, listing
from ..grading import Question
from ..grading.wording import HEADING

#: Comments, in HTML and in Markdown. Whoever reads the hand-out through would not see them.
_COMMENT = re.compile(
    r"<!--.*?(?:-->|\Z)|^\[[^\]\n]*\]: *(?:#|<>) [^\n]*", re.DOTALL | re.MULTILINE
)
_FOLDED = re.compile(r"<details|<[^<>]*(?:\bhidden\b|display: *none)", re.IGNORECASE)
_NO_HEADING = 7


def without_hidden_text(text: str) -> str:
    return _COMMENT.sub("", text)


def _names(text: str, questions: list[Question]) -> bool:
    return any(re.search(rf"`{question.variable}[`(]", text) for question in questions)


def _is_only_headings(text: str) -> bool:
    return not HEADING.sub("", text).strip()


def _level(text: str) -> int:
    """That of the heading with which a cell begins. Without one, it is below any."""
    hashes = len(text.lstrip()) - len(text.lstrip().lstrip("#"))
    return hashes or _NO_HEADING


def _prompt(above: dict[int, str], questions: list[Question], settled: bool) -> int | None:
    """The one cell that names the variable; or, unless that is `settled`, the only cell."""
    texts = {number: text for number, text in above.items() if not _is_only_headings(text)}
    found = [number for number, text in above.items() if _names(text, questions)]
    is_sure = True
    if found:  # a cell above that ranks as high may be the prompt, and this one its answer
        level = _level(above[found[0]])
        found += [n for n, text in texts.items() if n < found[0] and _level(text) <= level]
    elif texts and not settled:
        found, text = list(texts), "\n".join(above.values())
        mentions = any(re.search(rf"\b{one.variable}\b", text) for one in questions)
        is_sure = mentions or _level(text) != _NO_HEADING
    if len(found) > 1 or not is_sure:
        raise InputError(
            f"Which text asks {questions[0].id}, and which tells an answer? Tag cell "
            f"{listing(sorted(found))}: 'given' to hand it out, or 'solution' to leave it out."
        )
    return found[0] if found else None


def _require_one_part(number: int, text: str) -> None:
    """A prompt may begin with headings. One further down, or a fold, begins something else."""
    body = re.sub(r"\A(\s*#.*)*", "", re.sub(r"(?s)```.*?```", "", text))
    if found := HEADING.search(body) or _FOLDED.search(body):
        raise InputError(
            f"Cell {number} would hand out a further part, from {found[0][:40]!r}. Move that to a "
            "cell tagged 'solution', or tag this cell 'given' if it gives nothing away."
        )


def choose_prompts(
    texts: dict[int, str], answers: dict[int, list[Question]], given: set[int]
) -> set[int]:
    """By number: the first cell, each answer's prompt, and a heading just above a prompt."""
    untagged = {n: text for n, text in texts.items() if n not in given and n not in answers}
    kept, previous = {1} & untagged.keys(), 1
    for number, questions in answers.items():
        above = {n: text for n, text in untagged.items() if previous < n < number}
        handed_out = {n: texts[n] for n in (kept | given) & texts.keys() if n < number}
        asked = any(_names(text, questions) for text in handed_out.values())
        tagged = any(n > previous for n in handed_out)
        prompt = None if asked and tagged else _prompt(above, questions, asked or tagged)
        if prompt is not None:
            kept.add(prompt)
            heading = above.get(prompt - 1)
            if heading and _is_only_headings(heading) and not HEADING.match(above[prompt]):
                kept.add(prompt - 1)
        previous = number
    for number in sorted(kept):
        _require_one_part(number, texts[number])
    return kept
