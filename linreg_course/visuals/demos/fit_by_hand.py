"""Move a line through the markets and watch its residual sum of squares."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from ...data.bundled import load
from ..sliders import Control, Demo, slider


class FitByHand(Demo):
    alt = (
        "Sales against TV budget with a flat line through them and each market's residual drawn "
        "as a thin vertical stroke. A bar beside it shows the line's RSS, far above the least "
        "possible."
    )

    def controls(self) -> dict[str, Control]:
        return {
            "intercept": slider("intercept", 14, 0, 20, 0.1),
            "slope": slider("slope", 0, -0.02, 0.1, 0.001),
        }

    def setup(self, figure: Figure) -> None:
        ads = load("ad_markets")
        self.x, self.y = ads["TV"].to_numpy(), ads["Sales"].to_numpy()
        self.least = np.polyfit(self.x, self.y, 1, full=True)[1][0]

        self.scatter, self.meter = figure.subplots(1, 2, width_ratios=[5, 1])
        self.scatter.scatter(self.x, self.y, color="C0")
        self.scatter.set(xlabel="TV budget (thousand dollars)", ylabel="sales (thousand units)")
        self.scatter.set(xlim=(-5, 305), ylim=(0, 30))
        self.meter.set(xlim=(-1, 1), ylim=(0, 10_000), xticks=[], ylabel="RSS")

    def draw(self, intercept: float, slope: float) -> None:
        fitted = intercept + slope * self.x
        rss = np.sum((self.y - fitted) ** 2)

        ends = np.array([0, 300])
        strokes = np.stack([np.c_[self.x, self.y], np.c_[self.x, fitted]], axis=1)
        self.scatter.plot(ends, intercept + slope * ends, color="C1", label="your line")
        self.scatter.add_collection(LineCollection(list(strokes), color="0.6", linewidth=0.6))
        self.scatter.set_title(
            f"Your RSS is {rss:,.0f}, which is {rss / self.least:.2f} × the least"
        )
        self.meter.bar(0, rss, width=1, color="C1")
        self.meter.axhline(self.least, color="0.3", linestyle=":", label="least possible RSS")
