"""With an interaction, the radio budget sets the slope of sales on TV."""

import numpy as np
from matplotlib.figure import Figure

from ...data.bundled import load
from ...regression.ols import ols
from ..sliders import Control, Demo, menu, slider

MODELS = ["Sales ~ TV * Radio", "Sales ~ TV + Radio"]
NEARBY = 5


class ConditionalSlope(Demo):
    alt = (
        "Sales against TV budget, with the markets that spend about 10 thousand dollars on radio "
        "picked out and the model's line for that budget running through them. Beside it, the TV "
        "slope rises steadily with the radio budget."
    )

    def controls(self) -> dict[str, Control]:
        return {"radio": slider("radio budget", 10, 0, 50), "model": menu("model", MODELS)}

    def setup(self, figure: Figure) -> None:
        self.ads = load("ad_markets")
        self.params = {model: ols(model, self.ads).params for model in MODELS}
        self.markets, self.slopes = figure.subplots(1, 2, width_ratios=[4, 3])
        self.markets.scatter(self.ads["TV"], self.ads["Sales"], color="0.82")
        self.markets.set(xlabel="TV budget (thousand dollars)", ylabel="sales (thousand units)")
        self.markets.set(xlim=(-5, 305), ylim=(0, 30))
        self.slopes.set(xlabel="radio budget (thousand dollars)", xlim=(-2, 52))
        self.slopes.set(ylabel="TV slope\n(units per thousand dollars)", ylim=(0, 80))

    def draw(self, radio: int, model: str) -> None:
        b = self.params[model]
        change = b.get("TV:Radio", 0.0)
        intercept, slope = b["Intercept"] + b["Radio"] * radio, b["TV"] + change * radio
        near = self.ads[abs(self.ads["Radio"] - radio) <= NEARBY]
        tv_range, radio_range = np.array([0, 300]), np.array([0, 50])

        label = f"markets within {NEARBY} of this radio budget"
        self.markets.scatter(near["TV"], near["Sales"], color="C0", marker="s", label=label)
        self.markets.plot(tv_range, intercept + slope * tv_range, "C1", label="the model there")
        self.markets.set_title(f"At radio = {radio}: sales = {intercept:.1f} + {slope:.3f} × TV")
        self.slopes.plot(radio_range, 1000 * (b["TV"] + change * radio_range), color="0.3")
        self.slopes.plot(radio, 1000 * slope, "C1o", markersize=10)
        self.slopes.set_title(f"{1000 * slope:.0f} units per thousand dollars")
