"""Slips that any question can draw, known by what they do to the right numbers.

Such a likeness may be chance, so a reply only says what to check. A slip and its opposite share a
reply, which names no direction, so that it is no recipe for the answer.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

Change = Callable[[np.ndarray], np.ndarray]

ORDER = (
    "These may be in the wrong order, or under the wrong labels. Check each against the question."
)
AXES = "The axes may be swapped. Check which quantity the question puts on each."
_SIGN = (
    "This may be a slip of sign. Check what is subtracted from what, and whether a score that "
    "you used is negated, as scikit-learn's `neg_` scores are."
)
_UNITS = (
    "This may be a slip of units. Check what the question asks for: a share or a percentage, "
    "ones or thousands."
)
_TAIL = (
    "This may be the other side of a probability or a share. Check which side you need: `cdf` is "
    "the area to the left, and `sf` the area to the right."
)
_TWO = (
    "This may be a slip of halving or doubling. Check for one tail or both, a half-width or a "
    "whole one, and each constant in the formula."
)
_POWER = (
    "A square or a root may have been lost or gained. Check whether you need a variance or an SD, "
    "an MSE or an RMSE, R² or r."
)
_RATIO = "A ratio may be upside down. Check what is divided by what."


@dataclass(frozen=True)
class Slip:
    """What a slip does to the right numbers, how that is undone, and the reply."""

    make: Change
    undo: Change
    reply: str


def _both_ways(make: Change, undo: Change, reply: str) -> Iterator[Slip]:
    yield Slip(make, undo, reply)
    yield Slip(undo, make, reply)


def _factor(size: float, reply: str) -> Iterator[Slip]:
    return _both_ways(lambda values: values * size, lambda values: values / size, reply)


def _complement(shares: np.ndarray) -> np.ndarray:
    return np.where((shares >= 0) & (shares <= 1), 1 - shares, np.nan)


SLIPS = [
    Slip(np.negative, np.negative, _SIGN),
    Slip(_complement, _complement, _TAIL),
    *_factor(100, _UNITS),
    *_factor(1000, _UNITS),
    *_factor(2, _TWO),
    *_both_ways(np.square, np.sqrt, _POWER),
    Slip(np.reciprocal, np.reciprocal, _RATIO),
]

#: How alike two numbers must be, as a share of their size, whatever a question's own tolerance.
ALIKE = 0.03


def _alike(first: np.ndarray, second: np.ndarray) -> bool:
    return np.allclose(first, second, rtol=ALIKE, atol=1e-12)


def slip_in(
    given: np.ndarray, wanted: np.ndarray, close: Callable[[np.ndarray, np.ndarray], bool]
) -> str | None:
    """The reply to the slip that turns `wanted` into `given`, if there is one.

    `close` is the question's own tolerance. The learner may have rounded before the slip or after.
    """
    with np.errstate(all="ignore"):
        if close(np.sort(given), np.sort(wanted)):
            return ORDER
        if _alike(given, wanted):
            return None
        for slip in SLIPS:
            made, undone = slip.make(wanted), slip.undo(given)
            precise = close(given, made) or close(undone, wanted)
            if precise and _alike(given, made) and _alike(undone, wanted):
                return slip.reply
    return None


def slipped_points(points: np.ndarray) -> Iterator[tuple[np.ndarray, str]]:
    """What each slip would make of a plot's points, and its reply."""
    x, y = points.T
    yield np.column_stack([y, x]), AXES
    for slip in SLIPS:
        with np.errstate(all="ignore"):
            heights = slip.make(y)
        if np.isfinite(heights).all():
            yield np.column_stack([x, heights]), slip.reply
