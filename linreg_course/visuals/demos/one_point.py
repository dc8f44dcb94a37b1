"""A point moves the line only if it has both leverage and a large residual."""

import numpy as np
from matplotlib.figure import Figure

from ...regression.influence import influence
from ...regression.ols import ols_from_arrays
from ..sliders import Control, Demo, slider

X = np.linspace(0, 10, 20)
Y = 5 + 0.5 * X + np.random.default_rng(0).normal(size=len(X))
ENDS = np.array([-1, 26])


class OnePoint(Demo):
    alt = (
        "Twenty points along a rising line, and one movable point far above the middle of them. "
        "The line fitted with that point is a little higher than the line without, and parallel."
    )
    size = (7.6, 4.0)

    def controls(self) -> dict[str, Control]:
        return {
            "x": slider("the point's x", 5, 0, 25, 0.5),
            "y": slider("the point's y", 15, 0, 22, 0.5),
        }

    def setup(self, figure: Figure) -> None:
        self.axes = figure.subplots()
        self.axes.set(xlabel="predictor, x", ylabel="response, y", xlim=ENDS, ylim=(-1, 23))
        self.axes.scatter(X, Y, color="C0")
        line = np.polyval(np.polyfit(X, Y, 1), ENDS)
        self.axes.plot(ENDS, line, ":", color="0.4", label="line without the point")

    def draw(self, x: float, y: float) -> None:
        fit = ols_from_arrays(np.append(X, x), np.append(Y, y))
        intercept, slope = fit.params
        point = influence(fit).iloc[-1]

        self.axes.plot(ENDS, intercept + slope * ENDS, color="C1", label="line with it")
        self.axes.plot(x, y, "D", color="C3", markersize=8, label="the point")
        self.axes.set_title(
            f"Leverage {point['leverage']:.2f}, studentized residual {point['studentized']:z.1f}, "
            f"Cook's distance {point['cooks_distance']:.2f}\n"
            f"Slope {slope:z.2f}, RSE {fit.rse:.2f}, R² {fit.rsquared:.2f}"
        )
