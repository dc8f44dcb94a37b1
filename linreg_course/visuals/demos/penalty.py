"""Ridge shrinks every slope, and the lasso sets them to zero one by one."""

from functools import cache

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ...data.bundled import load
from ..sliders import Control, Demo, menu, steps

ALPHAS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 50, 100, 200, 250, 300, 1000, 3000, 10000]


@cache
def _players() -> tuple[pd.DataFrame, np.ndarray]:
    """The standardised predictors and the centred salaries."""
    hitters = load("hitters").dropna()
    x = pd.get_dummies(hitters.drop(columns="Salary"), drop_first=True, dtype=float)
    salary = hitters["Salary"].to_numpy()
    return (x - x.mean()) / x.std(ddof=0), salary - salary.mean()


@cache
def _slopes(penalty: str, alpha: float) -> np.ndarray:
    from sklearn.linear_model import LassoLars, Ridge

    z, y = _players()
    return (Ridge if penalty == "ridge" else LassoLars)(alpha=alpha).fit(z.to_numpy(), y).coef_


class Penalty(Demo):
    alt = (
        "Bars for the 19 standardised slopes of salary. The least squares slopes are large and of "
        "both signs. Ridge slopes at an alpha of 10 are much smaller, for little loss of R²."
    )
    size = (8.4, 4.2)

    def controls(self) -> dict[str, Control]:
        return {"penalty": menu("penalty", ["ridge", "lasso"]), "alpha": steps("alpha", 10, ALPHAS)}

    def setup(self, figure: Figure) -> None:
        names = _players()[0].columns
        self.axes = figure.subplots()
        self.axes.bar(names, _slopes("ridge", 0), color="0.82", label="least squares")
        self.axes.axhline(0, color="black", linewidth=0.8)
        self.axes.set_xticks(range(len(names)), names, rotation=45, ha="right")
        self.axes.set(ylabel="slope (thousand dollars per SD)", ylim=(-420, 510))

    def draw(self, penalty: str, alpha: float) -> None:
        (z, y), slopes = _players(), _slopes(penalty, alpha)
        kept = abs(slopes) > 1e-9
        places, zeros = np.arange(len(slopes)), np.where(kept, np.nan, 0)

        self.axes.vlines(places, 0, slopes, color="C1", linewidth=11, label="penalised")
        self.axes.plot(places, zeros, "x", color="black", markersize=8, label="exactly zero")
        self.axes.set_title(
            f"{penalty.capitalize()}, alpha {alpha:g}: {kept.sum()} of {len(slopes)} slopes "
            f"not zero, training R² {1 - np.var(y - z @ slopes) / np.var(y):.3f}"
        )
