"""Which of a solution's text cells ask its questions. Any other may tell an answer."""

import re

from ..errors import InputError, listing
from ..grading import Question
from ..grading.wording import HEADING, naming, options_in
from .parts import asking_part, require_plain

_NO_HEADING = 7


def _names(text: str, questions: list[Question]) -> bool:
    return any(naming(question).search(text) for question in questions)


def _is_only_headings(text: str) -> bool:
    return not HEADING.sub("", text).strip()


def _level(text: str) -> int:
    """That of the heading with which a cell begins. Without one, it is below any."""
    hashes = len(text.lstrip()) - len(text.lstrip().lstrip("#"))
    return hashes or _NO_HEADING


def _prompt(
    above: dict[int, str], questions: list[Question], asked: bool, tagged: bool
) -> int | None:
    """The one cell that names the variable; or, unless that is already `asked`, the only cell.

    After a cell that is `tagged` as given, one that names nothing may as well be the answer.
    """
    texts = {number: text for number, text in above.items() if not _is_only_headings(text)}
    found = [number for number, text in above.items() if _names(text, questions)]
    is_sure = True
    if found:  # a cell above that ranks as high may be the prompt, and this one its answer
        level = _level(above[found[0]])
        found += [n for n, text in texts.items() if n < found[0] and _level(text) <= level]
        if not options_in(above[found[0]]):  # they may be in a cell of their own
            found += [n for n, text in texts.items() if len(options_in(text)) > 1]
    elif not asked and (texts or not tagged) and above:
        found, text = list(texts or above), "\n".join(above.values())
        mentions = any(re.search(rf"\b{one.variable}\b", text) for one in questions)
        is_sure = not tagged and (mentions or _level(text) != _NO_HEADING)
    if len(set(found)) > 1 or not is_sure:
        raise InputError(
            f"Which text asks {questions[0].id}, and which tells an answer? Tag cell "
            f"{listing(sorted(set(found)))}: 'given' to hand it out, or 'solution' to leave it out."
        )
    return found[0] if found else None


def choose_prompts(
    texts: dict[int, str], answers: dict[int, list[Question]], given: set[int]
) -> dict[int, str]:
    """What is kept, by number: the first cell, each prompt, and a heading just above one."""
    untagged = {n: text for n, text in texts.items() if n not in given and n not in answers}
    kept, previous = {1} & untagged.keys(), 1
    asks: dict[int, list[Question]] = {}
    for number, questions in answers.items():
        above = {n: text for n, text in untagged.items() if previous < n < number}
        handed_out = {n: texts[n] for n in (kept | given) & texts.keys() if n < number}
        asked = any(_names(text, questions) for text in handed_out.values())
        tagged = any(n > previous for n in handed_out)
        prompt = None if asked and tagged else _prompt(above, questions, asked, tagged)
        if prompt is not None:
            kept.add(prompt)
            asks[prompt] = questions
            heading = above.get(prompt - 1)
            if heading and _is_only_headings(heading) and not HEADING.match(above[prompt]):
                kept.add(prompt - 1)
        elif first := [n for n in sorted(kept) if _names(texts[n], questions)]:
            asks[first[0]] = asks.get(first[0], []) + questions
        previous = number
    for number in sorted(kept):
        require_plain(number, texts[number])
    return {n: asking_part(texts[n], asks[n]) if n in asks else texts[n] for n in kept}
