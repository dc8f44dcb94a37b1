"""More rows close the confidence band; only less noise closes the prediction band."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy.special import stdtrit

from ...regression.ols import ols_from_arrays
from ..sliders import Control, Demo, menu, slider, steps

SIZES = [5, 10, 20, 50, 100, 200, 500, 2000]
GRID = np.linspace(0, 10, 51)
BENDS = {"straight": 0.0, "curved": 0.25}


@cache
def _draws() -> pd.DataFrame:
    """One long run of rows, so that a larger sample holds the smaller."""
    rng = np.random.default_rng(0)
    return pd.DataFrame({"x": rng.uniform(0, 10, max(SIZES)), "error": rng.normal(size=max(SIZES))})


def _true_mean(x: np.ndarray, truth: str) -> np.ndarray:
    return 5 + x + BENDS[truth] * (x - 5) ** 2


class Bands(Demo):
    alt = (
        "A line fitted to 20 simulated rows runs close to the true mean. A narrow confidence band "
        "flares at both ends, inside a much wider prediction band that holds the points."
    )
    size = (7.4, 4.2)

    def controls(self) -> dict[str, Control]:
        return {
            "n": steps("rows, n", 20, SIZES),
            "sigma": slider("noise, σ", 2, 0.5, 4, 0.5),
            "truth": menu("true mean", list(BENDS)),
        }

    def setup(self, figure: Figure) -> None:
        self.axes = figure.subplots()
        self.axes.set(xlabel="predictor, x", ylabel="response, y", xlim=(0, 10), ylim=(-6, 28))

    def draw(self, n: int, sigma: float, truth: str) -> None:
        x, errors = _draws().to_numpy()[:n].T
        y = _true_mean(x, truth) + sigma * errors
        fit = ols_from_arrays(x, y)
        line = fit.params.iloc[0] + fit.params.iloc[1] * GRID
        h = 1 / n + (GRID - x.mean()) ** 2 / (n * x.var())
        of_mean, of_row = stdtrit(n - 2, 0.975) * fit.rse * np.sqrt([h, 1 + h])

        band = self.axes.fill_between
        band(GRID, line - of_row, line + of_row, color="C1", alpha=0.15, label="prediction")
        band(GRID, line - of_mean, line + of_mean, color="C1", alpha=0.4, label="confidence")
        self.axes.plot(GRID, line, "C1", linewidth=1.5, label="our line")
        size, layer = (16, 3) if n <= 200 else (4, 0)  # a crowd would hide the narrow band
        self.axes.scatter(x, y, color="C0", s=size, zorder=layer)
        self.axes.plot(GRID, _true_mean(GRID, truth), "k--", linewidth=1.2, label="true mean")
        middle = len(GRID) // 2
        self.axes.set_title(
            f"95% intervals at x = 5: confidence ±{of_mean[middle]:.2f}, "
            f"prediction ±{of_row[middle]:.2f}"
        )
