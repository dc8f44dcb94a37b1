"""Many samples' intervals for a slope, and which of them contain the truth."""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import stdtrit


def slopes_and_margins(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sample's slope, and the half-width of its usual 95% interval. A row is a sample."""
    n = x.shape[1]
    centred = x - x.mean(axis=1, keepdims=True)
    spread = (centred**2).sum(axis=1)
    slopes = (centred * y).sum(axis=1) / spread
    rss = n * y.var(axis=1) - slopes**2 * spread
    return slopes, stdtrit(n - 2, 0.975) * np.sqrt(rss / (n - 2) / spread)


def draw_intervals(axes: Axes, slopes: np.ndarray, margins: np.ndarray, covers: np.ndarray) -> None:
    """One upright line a sample, in another colour and shape where it omits the true slope."""
    for hit, colour, marker, label in [
        (True, "C0", "o", "contains the true slope"),
        (False, "C1", "s", "does not"),
    ]:
        chosen = np.flatnonzero(covers == hit)
        low, high = slopes[chosen] - margins[chosen], slopes[chosen] + margins[chosen]
        axes.vlines(chosen, low, high, color=colour, linewidth=1)
        axes.plot(chosen, slopes[chosen], marker, color=colour, markersize=3, label=label)
