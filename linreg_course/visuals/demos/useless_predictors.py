"""Useless predictors raise R² and turn up small p-values, but F is seldom fooled."""

from functools import cache

import numpy as np
from matplotlib.figure import Figure
from scipy.special import fdtri, stdtr

from ..sliders import Control, Demo, menu, slider

ROWS, MOST = 100, 80
COUNTS = np.arange(1, MOST + 1)
SAMPLES, SHOWN = 300, 12
REAL = {"none": 0, "one": 1}
LEVEL = 0.05


def _paths(real: int, rng: np.random.Generator) -> np.ndarray:
    """R², the useless predictors' least p-value and F in one sample, as each column joins.

    One QR decomposition serves every model, since each uses the first so many columns.
    """
    signal, y = rng.normal(size=(2, ROWS))
    y = y + 0.5 * real * signal
    x = np.column_stack([np.ones(ROWS), *[signal] * real, rng.normal(size=(ROWS, MOST))])
    q, r = np.linalg.qr(x)
    effects, r_inverse = q.T @ y, np.linalg.inv(r)

    p = COUNTS + real
    df = ROWS - p - 1
    tss, rss = ROWS * y.var(), y @ y - np.cumsum(effects**2)[p]
    estimates = np.cumsum(r_inverse * effects, axis=1)[real + 1 :, p]
    variances = np.cumsum(r_inverse**2, axis=1)[real + 1 :, p] * rss / df
    largest_t = np.max(abs(estimates) / np.sqrt(np.where(variances > 0, variances, 1)), axis=0)
    f = ((tss - rss) / p) / (rss / df)
    return np.array([1 - rss / tss, 2 * stdtr(df, -largest_t), f])


@cache
def _all_paths(real: int) -> np.ndarray:
    """Indexed by quantity, then sample, then number of useless predictors."""
    rng = np.random.default_rng(0)
    return np.stack([_paths(real, rng) for _ in range(SAMPLES)], axis=1)


class UselessPredictors(Demo):
    alt = (
        "Three panels follow fits to pure noise as useless predictors are added. R² climbs and the "
        "smallest p-value sinks below the 5% line, while F mostly stays below its cut-off."
    )
    size = (8.4, 3.6)

    def controls(self) -> dict[str, Control]:
        return {
            "useless": slider("useless predictors", 30, 1, MOST),
            "real": menu("real predictors", list(REAL)),
        }

    def setup(self, figure: Figure) -> None:
        self.panels = figure.subplots(1, 3)
        r2, least_p, f = self.panels
        for panel in self.panels:
            panel.set(xlabel="useless predictors", xlim=(0, MOST + 2))
        r2.set(ylabel="R²", ylim=(0, 1))
        least_p.set(ylabel="smallest useless p-value", yscale="log", ylim=(1e-4, 1.3))
        least_p.set_yticks([0.001, 0.01, 0.1, 1], ["0.001", "0.01", "0.1", "1"])
        least_p.minorticks_off()
        f.set(ylabel="overall F", ylim=(0, 6))

    def draw(self, useless: int, real: str) -> None:
        paths = _all_paths(REAL[real])[:, :, :useless]
        counts, p = COUNTS[:useless], COUNTS + REAL[real]
        for panel, path in zip(self.panels, paths, strict=True):
            panel.plot(counts, path[:SHOWN].T, color="C5", linewidth=0.6)
            median = np.median(path, axis=0)
            panel.plot(counts, median, "o-", color="C0", markevery=[-1], label="median")
        cut_off = fdtri(p, ROWS - p - 1, 1 - LEVEL)
        for panel, line in zip(self.panels[1:], [np.full(MOST, LEVEL), cut_off], strict=True):
            panel.plot(COUNTS, line, "--", color="0.35", linewidth=1.5, label="5% cut-off")

        r2, least_p, f = paths[:, :, -1]
        self.panels[0].set_title(f"Median R²: {np.median(r2):.2f}")
        self.panels[1].set_title(f"A false positive: {np.mean(least_p < LEVEL):.0%}")
        self.panels[2].set_title(f"F significant: {np.mean(f > cut_off[useless - 1]):.0%}")
