"""Huber's loss and the absolute loss resist an outlier, but not one with enough leverage."""

from itertools import combinations

import numpy as np
from matplotlib.figure import Figure
from statsmodels.robust.robust_linear_model import RLM

from ..sliders import Control, Demo, slider

_rng = np.random.default_rng(0)
X = np.linspace(0.5, 9.5, 10) + _rng.uniform(-0.3, 0.3, 10)  # uneven, so that no two lines tie
Y = 5 + 0.5 * X + _rng.normal(0, 0.7, len(X))
ENDS = np.array([-1, 41])


def _squared(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.polyfit(x, y, 1)


def _huber(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return RLM(y, np.vander(x, 2)).fit(maxiter=200).params


def _absolute(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A best line always passes through two of the points, so try every pair."""
    pairs = (list(pair) for pair in combinations(range(len(x)), 2))
    lines = [np.polyfit(x[pair], y[pair], 1) for pair in pairs]
    return min(lines, key=lambda line: np.abs(y - np.polyval(line, x)).sum())


LOSSES = [
    ("squared", _squared, "C1", "-"),
    ("Huber", _huber, "C2", "--"),
    ("absolute", _absolute, "C4", "-."),
]


class ThreeLosses(Demo):
    alt = (
        "Ten points along a rising line, and one movable point far above their right-hand end. "
        "The least squares line tilts up towards it. The other two lines stay with the ten."
    )
    size = (7.6, 4.0)

    def controls(self) -> dict[str, Control]:
        return {
            "x": slider("the point's x", 10, 0, 40),
            "y": slider("the point's y", 22, 0, 30),
        }

    def setup(self, figure: Figure) -> None:
        self.axes = figure.subplots()
        self.axes.set(xlabel="predictor, x", ylabel="response, y", xlim=ENDS, ylim=(-1, 31))
        self.axes.scatter(X, Y, color="C0")
        self.slopes_without = {name: fit(X, Y)[0] for name, fit, *_ in LOSSES}

    def draw(self, x: float, y: float) -> None:
        moves = []
        for name, fit, colour, style in LOSSES:
            line = fit(np.append(X, x), np.append(Y, y))
            self.axes.plot(ENDS, np.polyval(line, ENDS), style, color=colour, label=f"{name} loss")
            moves.append(line[0] - self.slopes_without[name])
        self.axes.plot(x, y, "D", color="C3", markersize=8, label="the point")
        self.axes.set_title(
            f"The point moves the slope by {moves[0]:+z.2f} under the squared loss,\n"
            f"by {moves[1]:+z.2f} under Huber's, and by {moves[2]:+z.2f} under the absolute loss"
        )
