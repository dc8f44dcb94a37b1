"""Columns in a formula go by aliases, so that any name works and none can hide a function."""

import keyword
import re
from collections.abc import Collection

from ..errors import InputError, did_you_mean, listing

ALIAS = re.compile(r"_x([0-9a-f]*)_")
_WORD = re.compile(
    r"""`(?P<ticked>[^`]*)` | \bQ\(\s*(?P<mark>['"])(?P<quoted>.*?)(?P=mark)\s*\)
    | '(?:\\.|[^'\\])*' | "(?:\\.|[^"\\])*"           # text in quotes stays as it is
    | (?<![\w.]) (?P<word>[\w.]+) (?P<called>\s*\(|\s*=(?!=))?""",
    re.VERBOSE,
)


def alias(name: str) -> str:
    """A Python name that stands for the column."""
    return f"_x{name.encode().hex()}_"


def columns_in(code: str) -> tuple[str, ...]:
    """The columns whose aliases the code holds, each once."""
    return tuple(bytes.fromhex(digits).decode() for digits in dict.fromkeys(ALIAS.findall(code)))


def as_typed(name: str) -> str:
    """A column's name as it is typed in a formula."""
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"`{name}`"


def with_names(code: str) -> str:
    """The code with each alias turned back into its column's name."""
    return ALIAS.sub(lambda match: as_typed(*columns_in(match[0])), code)


def with_aliases(text: str, columns: Collection[str]) -> str:
    """The formula with an alias for each column, be it typed as x, as `x` or as Q('x')."""

    def replace(match: re.Match[str]) -> str:
        if name := match["ticked"] or match["quoted"]:
            if name not in columns:
                raise no_column(name, columns)
            return alias(name)
        word = match["word"] or ""
        if word in columns and not match["called"] and not re.fullmatch(r"[\d.]*", word):
            return alias(word)
        owner, dot, method = match[0].partition(".")
        if dot and owner in columns and owner != "np" and owner.isidentifier():
            return f"{alias(owner)}.{method}"
        return match[0]

    return _WORD.sub(replace, text)


def with_dot_as(others: list[str], code: str) -> str:
    """The code with the sum of the other columns in place of a dot."""
    return _WORD.sub(lambda word: f"({' + '.join(others)})" if word[0] == "." else word[0], code)


def no_column(name: str, columns: Collection[str]) -> InputError:
    return InputError(
        f"The data have no column {name!r}.{did_you_mean(name, columns)} "
        f"The columns are {listing(columns, most=20) or 'none'}."
    )
