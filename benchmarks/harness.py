"""Timing two ways of doing the same work, and printing the result as a row of a table."""

import gc
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

Work = Callable[[], Any]
HEADER = (
    "| work | ours | peer | peer's time | ratio | target | peak MB, ours / peer |\n"
    "| --- | --: | --- | --: | --: | --: | --: |"
)
BUDGET = 0.5  # seconds of repetition for each side
ROUNDS = 5


@dataclass(frozen=True)
class Result:
    """Seconds for our side and, if there is one, for the peer. `target` is the least ratio."""

    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    target: float | None = None
    peaks: tuple[float, float] | None = None

    def __str__(self) -> str:
        cells = [self.work, _duration(self.ours), self.peer, "", "", "", ""]
        if self.theirs is not None:
            ratio = self.theirs / self.ours
            cells[3:5] = _duration(self.theirs), f"{_rounded(ratio)}x"
            if self.target:
                cells[5] = f"{self.target:g}x{' **missed**' * (ratio < self.target)}"
        if self.peaks:
            cells[6] = " / ".join(map(_rounded, self.peaks))
        return f"| {' | '.join(cells)} |"


def _rounded(value: float) -> str:
    return f"{value:,.{0 if value >= 10 else 1 if value >= 0.1 else 3}f}"


def _duration(seconds: float) -> str:
    value, unit = (seconds * 1000, "ms") if seconds < 0.9995 else (seconds, "s")
    return f"{value:.3g} {unit}"


def seconds(work: Work) -> float:
    """The time on the clock for one call."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*sides: Work, least: int = 1) -> list[float]:
    """Each side's median time. They take turns, so that a busy moment slows them alike.

    In its turn a side repeats until it has had its share of the budget, and `least` calls in all.
    """
    times: list[list[float]] = [[] for _ in sides]
    for turn in range(1, ROUNDS + 1):
        for work, taken in zip(sides, times, strict=True):
            while sum(taken) < BUDGET * turn / ROUNDS or len(taken) < min(turn, least):
                taken.append(seconds(work))
    return [median(taken) for taken in times]


def _traced(work: Work) -> tuple[Any, float]:
    """The result, and the most megabytes that Python and NumPy held for it at once."""
    gc.collect()
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def _check_agreement(ours: Any, theirs: Any, tolerance: float) -> None:
    if isinstance(ours, tuple):
        for pair in zip(ours, theirs, strict=True):
            _check_agreement(*pair, tolerance)
    elif isinstance(ours, set):
        np.testing.assert_equal(sorted(ours), sorted(theirs))
    elif isinstance(ours, pd.DataFrame) and any(dtype == "str" for dtype in ours.dtypes):
        pd.testing.assert_frame_equal(ours, theirs, check_dtype=False, rtol=tolerance)
    else:
        if isinstance(ours, pd.Series) and isinstance(theirs, pd.Series):
            theirs = theirs[ours.index]  # the peer may order the terms differently
        np.testing.assert_allclose(ours, theirs, rtol=tolerance, atol=1e-9)


def compare(
    work: str,
    ours: Work,
    peer: str,
    theirs: Work,
    target: float | None = None,
    *,
    tolerance: float = 1e-6,
    memory: bool = False,
) -> Result:
    """Require equal results from a first call of each side, and then time them.

    Tracing `memory` makes a loop in Python many times slower, so it is kept for large data.
    """
    peaks = None
    if memory:
        results, peaks = zip(_traced(ours), _traced(theirs), strict=True)
    else:
        results = ours(), theirs()
    _check_agreement(*results, tolerance)
    del results
    our_time, their_time = medians(ours, theirs)
    return Result(work, our_time, peer, their_time, target, peaks)
