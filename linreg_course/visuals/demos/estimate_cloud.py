"""Correlated predictors stretch the cloud of estimates: each slope blurs, but not their sum."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure

from ..sliders import Control, Demo, steps

CORRELATIONS = [0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99]
SIZES = [50, 100, 200, 500]
SAMPLES = 500


@cache
def _draws(n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Two columns of mean 0 and SD 1 that are exactly uncorrelated, and each sample's errors."""
    rng = np.random.default_rng(0)
    first, second = rng.normal(size=(2, n))
    first = (first - first.mean()) / first.std()
    second = second - second.mean() - np.mean(first * second) * first
    return first, second / second.std(), rng.normal(size=(n, SAMPLES))


class EstimateCloud(Demo):
    alt = (
        "On the left, two predictors with a correlation of 0.98. On the right, their estimated "
        "slopes in 500 samples form a thin, falling cloud: when one is too high, the other is low."
    )
    size = (8.4, 4.2)

    def controls(self) -> dict[str, Control]:
        return {
            "r": steps("correlation", 0.98, CORRELATIONS),
            "n": steps("rows, n", 50, SIZES),
        }

    def setup(self, figure: Figure) -> None:
        self.predictors, self.cloud = figure.subplots(1, 2)
        self.predictors.set(xlabel="first predictor", ylabel="second predictor")
        self.predictors.set(xlim=(-4.2, 4.2), ylim=(-4.2, 4.2))
        self.cloud.set(xlabel="first slope", ylabel="second slope")
        self.cloud.set(xlim=(-2.5, 4.5), ylim=(-2.5, 4.5))
        self.cloud.axhline(0, color="0.7", linewidth=1)
        self.cloud.axvline(0, color="0.7", linewidth=1)

    def draw(self, r: float, n: int) -> None:
        first, other, errors = _draws(n)
        x = np.column_stack([first, r * first + np.sqrt(1 - r**2) * other])
        slopes = 1 + np.linalg.solve(x.T @ x, x.T @ errors)

        self.predictors.scatter(*x.T, color="C0", s=12)
        self.predictors.set_title(f"Correlation {r:g}, VIF {1 / (1 - r**2):.1f}")
        self.cloud.scatter(*slopes, color="C5", s=8, label="one sample's slopes")
        self.cloud.plot(1, 1, "X", color="black", markersize=8, label="the true slopes")
        self.cloud.set_title(
            f"SE of one slope {slopes[0].std():.2f}, of the sum {slopes.sum(axis=0).std():.2f}"
        )
