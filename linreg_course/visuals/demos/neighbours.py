"""Few neighbours chase the noise, and many flatten the fit to the mean."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure

from ..sliders import Control, Demo, menu, steps

ROWS = 60
GRID = np.linspace(-1, 1, 400)
TRUTHS = {"curved": lambda x: 3 * np.sin(3 * x), "straight": lambda x: 3 * x}


@cache
def _sample(truth: str) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, ROWS)
    return x, TRUTHS[truth](x) + rng.normal(size=ROWS)


def _knn(x: np.ndarray, y: np.ndarray, new: np.ndarray, k: int) -> np.ndarray:
    return y[abs(new[:, None] - x).argsort(axis=1)[:, :k]].mean(axis=1)


class Neighbours(Demo):
    alt = (
        "Sixty points around a wavy truth. The fit with one neighbour jumps through every point, "
        "and the least squares line cuts straight across the bends."
    )

    def controls(self) -> dict[str, Control]:
        return {
            "k": steps("neighbours, k", 1, [1, 2, 3, 5, 7, 10, 15, 20, 30, 45, ROWS]),
            "truth": menu("truth", list(TRUTHS)),
        }

    def setup(self, figure: Figure) -> None:
        self.axes = figure.subplots()
        self.axes.set(xlabel="predictor", ylabel="response", xlim=(-1.02, 1.02), ylim=(-6, 6))

    def draw(self, k: int, truth: str) -> None:
        (x, y), true = _sample(truth), TRUTHS[truth](GRID)
        by_knn, by_line = _knn(x, y, GRID, k), np.polyval(np.polyfit(x, y, 1), GRID)
        training = np.mean((y - _knn(x, y, x, k)) ** 2)
        # MSE on new rows is the errors' variance plus the fit's mean squared gap from the truth.
        knn_mse, line_mse = (1 + np.mean((fit - true) ** 2) for fit in (by_knn, by_line))

        self.axes.scatter(x, y, color="C0", s=18)
        self.axes.plot(GRID, true, "k--", linewidth=1.3, label="truth")
        self.axes.plot(GRID, by_line, color="0.35", linewidth=1.3, label="least squares")
        self.axes.plot(GRID, by_knn, "C1", label="KNN")
        self.axes.set_title(
            f"k = {k}: training MSE {training:.2f}. "
            f"MSE on new rows: KNN {knn_mse:.2f}, least squares {line_mse:.2f}"
        )
