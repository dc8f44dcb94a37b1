"""Correlated errors spoil a slope's interval when the predictor also changes slowly."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from ..coverage import draw_intervals, slopes_and_margins
from ..sliders import Control, Demo, menu, slider

SAMPLES, N, SHOWN = 4000, 100, 50
PREDICTORS = ["autocorrelated at 0.9", "a steady trend", "independent"]


def _ar1(rho: float, seed: int) -> np.ndarray:
    """Series of SD 1, one to a row."""
    series = np.random.default_rng(seed).normal(size=(N, SAMPLES))
    for t in range(1, N):
        series[t] = rho * series[t - 1] + np.sqrt(1 - rho**2) * series[t]
    return series.T


@cache
def _predictor(kind: str) -> np.ndarray:
    if kind == "a steady trend":
        return stats.zscore(np.arange(N))[None, :]
    return _ar1(0 if kind == "independent" else 0.9, seed=1)


@cache
def _study(rho: float, predictor: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first sample's errors, and each sample's slope and 95% margin. The true slope is 1."""
    x, errors = _predictor(predictor), _ar1(rho, seed=0)
    return errors[0].copy(), *slopes_and_margins(x, x + errors)


class Autocorrelation(Demo):
    alt = (
        "On the left, 100 errors that stay above or below zero for several steps at a time. On "
        "the right, 50 intervals for the slope, of which many more than one in twenty omit it."
    )

    def controls(self) -> dict[str, Control]:
        return {
            "rho": slider("errors' correlation, ρ", 0.6, -0.9, 0.9, 0.1),
            "predictor": menu("the predictor is", PREDICTORS),
        }

    def setup(self, figure: Figure) -> None:
        self.errors, self.intervals = figure.subplots(1, 2, width_ratios=[2, 3])
        self.errors.set(xlabel="time", ylabel="error", xlim=(-1, N), ylim=(-4, 4))
        self.errors.axhline(0, color="grey", linewidth=1)
        self.intervals.set(xlabel=f"sample (the first {SHOWN})", ylabel="slope and 95% interval")
        self.intervals.set(xlim=(-1, SHOWN), ylim=(-0.4, 2.4))
        self.intervals.axhline(1, color="black", linestyle="--", linewidth=1)

    def draw(self, rho: float, predictor: str) -> None:
        errors, slopes, margins = _study(round(rho, 1), predictor)
        covers = np.abs(slopes - 1) <= margins

        self.errors.plot(errors, color="C0", linewidth=1)
        self.errors.set_title("One sample's errors")
        draw_intervals(self.intervals, slopes[:SHOWN], margins[:SHOWN], covers[:SHOWN])
        self.intervals.set_title(f"Coverage in {SAMPLES:,} samples: {covers.mean():.0%}")
