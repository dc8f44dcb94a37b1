"""Move a logistic curve through the card holders and watch its log-likelihood."""

import numpy as np
from matplotlib.figure import Figure
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from ...data.bundled import load
from ..sliders import Control, Demo, slider

BALANCES = np.linspace(0, 2700, 200)


def _log_odds(balance: np.ndarray, midpoint: float, slope: float) -> np.ndarray:
    return slope * (balance - midpoint) / 100


class FitTheCurve(Demo):
    alt = (
        "The share of holders who default rises in an S as the balance grows. A first guess at a "
        "logistic curve rises too early and too gently, and its log-likelihood is far below the "
        "best."
    )
    size = (7.6, 4.0)

    def controls(self) -> dict[str, Control]:
        return {
            "midpoint": slider("midpoint (dollars)", 1500, 1000, 2600, 20),
            "slope": slider("slope per 100 dollars", 0.3, 0, 1.5, 0.05),
        }

    def log_likelihood(self, midpoint: float, slope: float) -> float:
        log_odds = _log_odds(self.balance, midpoint, slope)
        return log_expit(np.where(self.defaulted, log_odds, -log_odds)).sum()

    def setup(self, figure: Figure) -> None:
        cards = load("default")
        cards["defaulted"] = cards["default"] == "Yes"
        self.balance, self.defaulted = cards["balance"].to_numpy(), cards["defaulted"].to_numpy()
        search = minimize(lambda b: -self.log_likelihood(*b), [2000, 0.5], method="Nelder-Mead")
        self.best = -search.fun

        bands = cards.groupby(cards["balance"] // 150)[["balance", "defaulted"]].mean()
        self.axes = figure.subplots()
        self.axes.plot(self.balance, self.defaulted, "|", color="0.6", label="a holder")
        self.axes.plot(bands["balance"], bands["defaulted"], "o", label="share in each band")
        self.axes.set(xlabel="balance (dollars)", ylabel="probability of default")
        self.axes.set(xlim=(-30, 2730), ylim=(-0.05, 1.05))

    def draw(self, midpoint: float, slope: float) -> None:
        curve = expit(_log_odds(BALANCES, midpoint, slope))
        self.axes.plot(BALANCES, curve, color="C1", label="your curve")

        score = self.log_likelihood(midpoint, slope)
        gap = self.best - score
        verdict = "within 1 of the best" if gap < 1 else f"{gap:,.0f} below the best"
        expected = expit(_log_odds(self.balance, midpoint, slope)).sum()
        self.axes.set_title(
            f"Your log-likelihood is −{-score:,.0f}, which is {verdict}\n"
            f"Your curve expects {expected:,.0f} defaults, and there were {self.defaulted.sum()}"
        )
