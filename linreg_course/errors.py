"""The error and the warning that users meet, their wording, and the checks of options."""

import warnings
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from math import inf
from numbers import Integral, Real
from typing import Any


class InputError(ValueError):
    """A mistake in what was passed in. The message says what, where, and what to do."""


class DataWarning(UserWarning):
    """The result is defined but doubtful, as when rows are dropped or a prediction extrapolates."""


def warn(message: str) -> None:
    """Issue a `DataWarning` that reads the same on every machine, so that nbval can compare it."""
    warnings.warn_explicit(message, DataWarning, filename="linreg_course", lineno=0)


def did_you_mean(word: object, known: Iterable[object]) -> str:
    """A sentence, led by a space, that offers the nearest known name; empty if none is near."""
    by_lower_case = {str(name).lower(): name for name in known}
    nearest = get_close_matches(str(word).lower(), by_lower_case, n=1)
    return f" Did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""


def quote(value: Any) -> str:
    """A name, label or value as a learner would type it, cut short if it is long."""
    if isinstance(value, tuple):
        return f"({', '.join(map(quote, value))})"
    text = repr(str(value)) if isinstance(value, str) else str(value)
    return text if len(text) <= 80 else f"{text[:77]}..."


def listing(values: Iterable[Any], most: int = 8) -> str:
    """The values in a phrase, such as "'a', 'b' and 3 more"."""
    values = list(values)
    words = [quote(value) for value in values[:most]]
    if len(values) > most:
        words.append(f"{len(values) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(n: int, noun: str) -> str:
    """Such as "1 row" or "1,200 rows"."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def rows_named(labels: Collection[Any]) -> str:
    """Such as "row 4" or "rows 1, 2, 3 and 9 more"."""
    return f"row{'s' * (len(labels) != 1)} {listing(labels, most=3)}"


def check_choice(name: str, value: Any, choices: Collection[str | None]) -> None:
    """Refuse an option that is none of `choices`."""
    if not isinstance(value, str | None) or value not in choices:
        raise InputError(
            f"{name} cannot be {quote(value)}.{did_you_mean(value, choices)} "
            f"The choices are {listing(choices)}."
        )


def check_count(name: str, value: Any, least: int, most: float = inf) -> None:
    """Refuse anything but a whole number from `least` to `most`."""
    if isinstance(value, bool) or not (isinstance(value, Integral) and least <= int(value) <= most):
        span = f"of at least {least}" if most == inf else f"from {least} to {most:,}"
        raise InputError(f"{name} must be a whole number {span}, not {quote(value)}.")


def check_number(name: str, value: Any, positive: bool = False) -> None:
    """Refuse anything but one finite number."""
    if not (isinstance(value, Real) and (0 if positive else -inf) < float(value) < inf):
        kind = "a positive" if positive else "a finite"
        raise InputError(f"{name} must be {kind} number, not {quote(value)}.")


def check_alpha(alpha: Any) -> None:
    """Refuse an `alpha` that is no probability, and query one that looks like a level."""
    if not (isinstance(alpha, Real) and 0 < float(alpha) < 1):
        raise InputError(
            f"alpha must lie between 0 and 1, not {quote(alpha)}. "
            "For a 95% interval, use alpha=0.05."
        )
    if float(alpha) > 0.5:
        warn(f"alpha={alpha} is very large. For a 95% interval or a 5% test, use alpha=0.05.")
