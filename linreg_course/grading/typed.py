"""Reading numbers, letters and names from text, as people type them."""

import re

_MINUSES = str.maketrans(dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}", "-"))
_QUOTES = "\"'`\u2018\u2019\u201c\u201d"
_WRAPPING = f" ()[]{{}}<>*{_QUOTES}"

_WHOLE = r"[1-9]\d{0,2}(?:,\d{3})+|\d+"
_NUMBER = re.compile(rf"[+-]?(?:(?:{_WHOLE})(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?", re.IGNORECASE)

_PREAMBLE = re.compile(r"^(?:(?:the|my|answer|option|choice|letter|is)\b[\s:=]*)+", re.IGNORECASE)
#: A letter, and then the end, a mark such as ")" or ".", or a space. "A penguin" has an article.
_OPTION = re.compile(
    rf"([a-z])(?:$|[.:,)\]>*{_QUOTES}]+(?!\w\b)|\s+-|(?<![ai])\s|\s(?=because))", re.IGNORECASE
)
#: A second option, as in "b, c", "b or c" and "(b) this (c) that".
_ANOTHER_OPTION = re.compile(
    r"^(?:\W|\b(?i:or|and|maybe|[a-f])\b)*\b(?i:[a-f])\W*$"
    r"|\b(?:or|and)\s+\W?[b-e]\b"
    r"|(?:^|\s)[(\[]?[a-e][.)\]](?:\s|$)"
)

_BETWEEN_NAMES = re.compile(r"[,;&+]|\sand\s")
_FORMULA_QUOTING = re.compile(r"\b[CQ]\(([^(),]*)\)")


def _plain(text: str) -> str:
    """Text with ordinary spaces and minus signs."""
    return " ".join(text.translate(_MINUSES).split())


def read_number(text: str, percent: bool = False) -> float | None:
    """The number in such text as "-1,250.5" or "12%"; None if it is none, or is ambiguous.

    "12%" is 0.12, unless the number is wanted in `percent`.
    """
    text = _plain(text)
    digits = text.removesuffix("%").strip()
    if not _NUMBER.fullmatch(digits):
        return None
    number = float(digits.replace(",", ""))
    return number / 100 if text.endswith("%") and not percent else number


def read_numbers(text: str, count: int, percent: bool = False) -> list[float] | None:
    """The numbers in such text as "[1,250, 1,900]"; None if any of it cannot be read.

    A comma between digits marks thousands, unless only parting numbers there gives `count` of them.
    """
    text = re.sub(r"\s+%", "%", _plain(text).strip(_WRAPPING))
    parts = re.split(r"[,;]?\s+(?:(?:to|and)\s+)?|;", text)
    if len(parts) == 1 and text.count(",") + 1 == count:
        parts = text.split(",")
    numbers = [read_number(part, percent) for part in parts]
    readable = [number for number in numbers if number is not None]
    return readable if len(readable) == len(parts) else None


def read_letter(text: str) -> str:
    """The letter in such text as "(B)" or "b. Its words". Other text is only tidied."""
    text = _PREAMBLE.sub("", _plain(text).lstrip(f"-{_WRAPPING}")).lstrip(_WRAPPING) or text
    option = _OPTION.match(text)
    if option and not _ANOTHER_OPTION.search(text[option.end() :]):
        return option[1].lower()
    return text.strip(f".{_WRAPPING}").lower()


def read_names(text: str) -> list[str]:
    """The names in such text as "['tax', 'rad']" or "`tax` and C(rad)", in lower case."""
    parts = _BETWEEN_NAMES.split(_FORMULA_QUOTING.sub(r"\1", _plain(text)))
    names = [part.rstrip(f".{_WRAPPING}").lstrip(_WRAPPING).lower() for part in parts]
    return [name for name in names if name]
