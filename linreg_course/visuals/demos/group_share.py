"""Grouped rows are worth fewer independent ones when both x and the errors are alike in a group."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure

from ..coverage import draw_intervals, slopes_and_margins
from ..sliders import Control, Demo, slider, steps

SAMPLES, GROUPS, SHOWN = 2000, 11, 40


@cache
def _parts(size: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """For every sample, a standard normal value for each group and another for each row."""
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=(SAMPLES, GROUPS)).repeat(size, axis=1)
    return shared, rng.normal(size=shared.shape)


def _values(share: float, size: int, seed: int) -> np.ndarray:
    """Values of variance 1, one sample to a row, with `share` of that variance between groups."""
    shared, own = _parts(size, seed)
    return np.sqrt(share) * shared + np.sqrt(1 - share) * own


class GroupShare(Demo):
    alt = (
        "On the left, errors against x, where each of two marked groups forms a clump. On the "
        "right, the usual intervals for the slope in 40 samples. About half omit the true slope."
    )
    size = (8.4, 3.9)

    def controls(self) -> dict[str, Control]:
        return {
            "error_share": slider("errors' share", 0.7, 0, 1, 0.1),
            "x_share": slider("predictor's share", 0.7, 0, 1, 0.1),
            "size": steps("rows in a group", 20, [2, 5, 10, 20, 40]),
        }

    def setup(self, figure: Figure) -> None:
        self.rows, self.intervals = figure.subplots(1, 2, width_ratios=[2, 3])
        self.rows.set(xlabel="predictor, x", ylabel="error", xlim=(-3.5, 3.5), ylim=(-3.5, 3.5))
        self.rows.axhline(0, color="grey", linewidth=1)
        self.intervals.set(xlabel=f"sample (the first {SHOWN})", ylabel="slope and usual interval")
        self.intervals.set(xlim=(-1, SHOWN), ylim=(-0.6, 2.6))
        self.intervals.axhline(1, color="black", linestyle="--", linewidth=1, label="true slope")

    def draw(self, error_share: float, x_share: float, size: int) -> None:
        x = _values(x_share, size, seed=0)
        errors = _values(error_share, size, seed=1)
        slopes, margins = slopes_and_margins(x, x + errors)
        covers = np.abs(slopes - 1) <= margins

        self.rows.plot(x[0], errors[0], ".", color="0.75")
        left, *_, right = np.argsort(_parts(size, seed=0)[0][0, ::size])
        for group, colour, marker in [(left, "C2", "o"), (right, "C3", "^")]:
            rows = slice(group * size, (group + 1) * size)
            self.rows.plot(x[0, rows], errors[0, rows], marker, color=colour)
        self.rows.set_title("One sample, with its two\noutermost groups marked")

        draw_intervals(self.intervals, slopes[:SHOWN], margins[:SHOWN], covers[:SHOWN])
        n = GROUPS * size
        effective = n / (1 + (size - 1) * x_share * error_share)
        self.intervals.set_title(
            f"{n} rows are worth about {effective:.0f} independent ones\n"
            f"The usual 95% interval covers in {covers.mean():.0%} of samples"
        )
