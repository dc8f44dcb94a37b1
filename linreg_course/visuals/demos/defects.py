"""Each broken assumption leaves its own mark on the residual plots."""

from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure
from scipy import stats
from statsmodels.nonparametric.smoothers_lowess import lowess

from ..sliders import Control, Demo, menu, slider, steps

SIZES = [20, 50, 100, 300]

#: What is added to the true line, from the predictor and a standard normal draw.
DEFECTS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "none": lambda x, z: z,
    "a curve": lambda x, z: z + 0.18 * (x - 5) ** 2 - 1.5,
    "growing spread": lambda x, z: z * (0.1 + 0.2 * x),
    "skewed errors": lambda x, z: stats.gamma.ppf(stats.norm.cdf(z), 1.5) - 1.5,
    "heavy tails": lambda x, z: 0.6 * z * np.abs(z),
}


def _fit(defect: str, n: int, sample: int) -> tuple[np.ndarray, np.ndarray]:
    """The fitted values, and the residuals in RSEs, of the first n rows of one long sample."""
    rng = np.random.default_rng(sample)
    x, z = rng.uniform(0, 10, max(SIZES))[:n], rng.normal(size=max(SIZES))[:n]
    y = 2 * x + DEFECTS[defect](x, z)
    fitted = np.polyval(np.polyfit(x, y, 1), x)
    return fitted, (y - fitted) / np.std(y - fitted, ddof=2)


class Defects(Demo):
    alt = (
        "Three residual plots of 100 simulated rows with no defect. The residuals form a level "
        "band, their size has no trend, and the Q-Q plot is close to a straight line."
    )
    size = (8.4, 3.5)

    def controls(self) -> dict[str, Control]:
        return {
            "defect": menu("defect", list(DEFECTS)),
            "n": steps("rows, n", 100, SIZES),
            "sample": slider("sample", 1, 1, 8),
        }

    def setup(self, figure: Figure) -> None:
        self.shape, self.spread, self.quantiles = figure.subplots(1, 3)
        self.shape.set(xlabel="fitted value", ylabel="residual / RSE", xlim=(-3, 23), ylim=(-7, 7))
        self.shape.axhline(0, color="grey", linewidth=1)
        self.spread.set(xlabel="fitted value", ylabel="√|residual / RSE|")
        self.spread.set(xlim=(-3, 23), ylim=(0, 2.7))
        self.quantiles.set(xlabel="normal quantile", ylabel="sorted residual / RSE")
        self.quantiles.set(xlim=(-3.2, 3.2), ylim=(-7, 7))
        self.quantiles.axline((0, 0), slope=1, color="grey", linewidth=1)

    def draw(self, defect: str, n: int, sample: int) -> None:
        fitted, scaled = _fit(defect, n, sample)
        breusch_pagan = stats.chi2.sf(n * np.corrcoef(fitted, scaled**2)[0, 1] ** 2, df=1)
        p_value = "< 0.001" if breusch_pagan < 0.001 else f"= {breusch_pagan:.3f}"
        skew, kurtosis = np.mean(stats.zscore(scaled)[:, None] ** [3, 4], axis=0)

        for axes, heights in [(self.shape, scaled), (self.spread, np.sqrt(np.abs(scaled)))]:
            axes.scatter(fitted, heights, color="C0", s=12)
            axes.plot(*lowess(heights, fitted, it=0).T, color="C1")
        self.shape.set_title("Residuals against fitted")
        self.spread.set_title(f"Scale-location\nBreusch-Pagan p {p_value}")
        self.quantiles.scatter(*stats.probplot(scaled, fit=False), color="C0", s=12)
        self.quantiles.set_title(f"Q-Q plot\nskew {skew:z.1f}, kurtosis {kurtosis:.1f}")
