"""More rows narrow the bootstrap's histogram; more resamples only smooth it."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure

from ..sliders import Control, Demo, steps

SIZES = [10, 20, 50, 100, 200, 400]
RESAMPLES = [20, 50, 100, 200, 500, 1000, 2000]


@cache
def _sample(n: int) -> tuple[np.ndarray, np.ndarray]:
    """The first n of one long run of markets, so that a larger sample holds the smaller."""
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 300, max(SIZES))
    return x[:n], (7 + 0.045 * x + rng.normal(0, 3.4, max(SIZES)))[:n]


def _slopes(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    centred = x - x.mean(axis=-1, keepdims=True)
    return (centred * y).sum(axis=-1) / (centred**2).sum(axis=-1)


@cache
def _resampled_slopes(n: int) -> np.ndarray:
    x, y = _sample(n)
    rows = np.random.default_rng(1).integers(n, size=(max(RESAMPLES), n))
    return _slopes(x[rows], y[rows])


class Resampling(Demo):
    alt = (
        "A sample of 20 simulated markets, and a histogram of the slopes of 500 resamples of it. "
        "The histogram is centred on the sample's own slope, well below the true one."
    )

    def controls(self) -> dict[str, Control]:
        return {
            "n": steps("markets, n", 20, SIZES),
            "resamples": steps("resamples", 500, RESAMPLES),
        }

    def setup(self, figure: Figure) -> None:
        self.sample, self.histogram = figure.subplots(1, 2, width_ratios=[2, 3])
        self.sample.set(xlabel="TV budget (thousand dollars)", ylabel="sales (thousand units)")
        self.sample.set(xlim=(-5, 305), ylim=(-5, 32))
        self.histogram.set(
            xlabel="slope (units per dollar)", ylabel="count, relative to the tallest bar"
        )
        self.histogram.set(xlim=(0, 0.09), ylim=(0, 1.05))

    def draw(self, n: int, resamples: int) -> None:
        x, y = _sample(n)
        slopes = _resampled_slopes(n)[:resamples]
        edges = np.histogram_bin_edges(_resampled_slopes(n), bins=20)
        counts = np.histogram(slopes, edges)[0]

        self.sample.scatter(x, y, color="C0", s=14)
        self.sample.set_title(f"One sample of {n} markets")
        self.histogram.stairs(counts / counts.max(), edges, fill=True, color="C5")
        self.histogram.axvline(_slopes(x, y).item(), color="C1", label="this sample's slope")
        self.histogram.axvline(0.045, color="black", linestyle="--", label="true slope")
        self.histogram.set_title(f"Bootstrap standard error: {slopes.std(ddof=1):.4f}")
