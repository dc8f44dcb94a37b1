"""Which part of a text cell asks. It is told by the text's structure, whatever its words."""

import re
import unicodedata

from ..errors import InputError
from ..grading import Question
from ..grading.wording import naming

#: Code, in a fence or in backticks. A fence that begins with a brace is a directive.
_CODE = r"(?<!`)(?P<fence>```+)(?![`{])[\s\S]*?(?P=fence)|`[^`\n]+`"
_LITERAL = re.compile(rf"{_CODE}|\$\$[^$]+\$\$|\$[^\s$][^$\n]*(?<!\s)\$")
#: Comments, in HTML and in Markdown. Whoever reads the hand-out through would not see them.
_CODE_OR_COMMENT = re.compile(
    rf"(?P<code>{_CODE})|<!--[\s\S]*?(?:-->|\Z)|^\[[^\]\n]*\]: *(?:#|<>) .*", re.MULTILINE
)
_OPENING_HEADINGS = re.compile(r"(?:\s*#.*)*\s*")
_SET_APART = re.compile(
    r"^ *(?:#{1,6} |>|:::|```+\{|[-=*_]{3,} *$).*"  # a heading, quotation, directive or rule
    r"|<(?!(?:img|br|sub|sup)\b)[a-z][\w-]*(?:\s[^<>]*)?>|<[^<>]*(?:\bhidden\b|display: *none)"
    r"|\[x\]",
    re.IGNORECASE | re.MULTILINE,
)
#: A lettered line, with the indented lines below it.
_OPTION = re.compile(
    r"^(?P<before>[^a-z0-9\n]*)(?P<letter>[a-f])(?P<after>[.)][*_]*)(?![a-z0-9])"
    r"(?P<text>.*(?:\n +(?![^a-z0-9\n]*[a-f][.)])\S.*)*)",
    re.IGNORECASE | re.MULTILINE,
)
#: The rest of a paragraph, which a line that begins with markup ends, and options just after it.
_TO_THE_END = re.compile(
    rf"""[^\n]*(?:\n *(?![a-f][.)] )(?:[^\W_]|[`$("]).*)*(?:\s*{_OPTION.pattern})*""", _OPTION.flags
)
_MARK = re.compile(r"\*+|\b_|_\b|~~|<[-=]|[←⇐√]|[)\]](?=\W*$)")


def without_comments(text: str) -> str:
    return _CODE_OR_COMMENT.sub(lambda found: found["code"] or "", text)


def refuse_inner_comments(number: int, text: str) -> None:
    """A comment with text after it may mark that text as the solution."""
    for found in _CODE_OR_COMMENT.finditer(text):
        if not found["code"] and without_comments(text[found.end() :]).strip():
            raise InputError(
                f"Cell {number} goes on after the comment {found[0][:40]!r}. Delete the comment, "
                "and move any answer to a cell tagged 'solution'."
            )


def _look(option: re.Match[str]) -> tuple[tuple[str, str], set[str]]:
    """An option without its words: its bullet, emphasis, symbols and closing bracket."""
    symbols = {one for one in option["text"] if unicodedata.category(one) == "So"}
    bullet = option["before"].lstrip(), option["after"]
    return bullet, symbols | set(_MARK.findall(option["text"]))


def _odd_part(text: str) -> str | None:
    text = _LITERAL.sub("…", _OPENING_HEADINGS.sub("", text, count=1))
    if found := _SET_APART.search(text):
        return f"a further part, from {found[0][:40]!r}"
    options = list(_OPTION.finditer(text))
    letters = {option["letter"].lower() for option in options}
    if len(letters) < len(options) or any(_look(one) != _look(options[0]) for one in options):
        return "an option that is repeated, or is marked or formatted unlike the others"
    return None


def require_plain(number: int, text: str) -> None:
    """A prompt may begin with headings. Whatever else stands out may be its answer."""
    if part := _odd_part(text):
        raise InputError(
            f"Cell {number} would hand out {part}. Move any answer to a cell tagged 'solution', "
            "or tag this cell 'given' if it gives nothing away."
        )


def asking_part(text: str, questions: list[Question]) -> str:
    """Up to the paragraph that first names each variable; if none does, the first paragraph."""
    body = len(text) - len(_OPENING_HEADINGS.sub("", text, count=1))
    named = [found.start() for one in questions if (found := naming(one).search(text, body))]
    rest = _TO_THE_END.match(text, max(named, default=body))
    return text[: rest.end()] if rest else text
