"""How the level, the effect and the sample size set a z test's power."""

import numpy as np
from matplotlib.figure import Figure
from scipy.special import ndtr, ndtri

from ..sliders import Control, Demo, slider, steps

SIGMA = 4


class Power(Demo):
    alt = (
        "Two bell curves for z: one for a machine on target, and one further left for a machine "
        "that is 2 grams light. With 16 bags, about half of the second lies beyond the cut-off."
    )

    def controls(self) -> dict[str, Control]:
        return {
            "level": steps("level α", 0.05, [0.001, 0.005, 0.01, 0.05, 0.1, 0.2]),
            "effect": slider("drift (g)", -2, -3, 3, 0.25),
            "n": slider("bags weighed, n", 16, 2, 100),
        }

    def setup(self, figure: Figure) -> None:
        self.axes = figure.subplots()
        self.axes.set(xlabel="z", ylabel="density", xlim=(-10, 10), ylim=(0, 0.43))

    def draw(self, level: float, effect: float, n: int) -> None:
        cutoff, shift = ndtri(1 - level / 2), effect / (SIGMA / np.sqrt(n))
        power = ndtr(-cutoff - shift) + ndtr(shift - cutoff)

        z = np.linspace(-10, 10, 801)
        null, truth = (np.exp(-((z - mean) ** 2) / 2) / np.sqrt(2 * np.pi) for mean in (0, shift))
        self.axes.plot(z, null, color="0.6", label="z if the null is true")
        self.axes.plot(z, truth, color="C0", label="z with this drift")
        rejected = list(abs(z) > cutoff)
        self.axes.fill_between(z, truth, where=rejected, color="C5", alpha=0.6, label="rejected")
        self.axes.vlines([-cutoff, cutoff], 0, 0.43, color="black", linewidth=1, label="cut-offs")
        meaning = "power" if effect else "false alarms"
        self.axes.set_title(f"The test rejects in {power:.1%} of samples ({meaning})")
