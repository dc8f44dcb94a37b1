"""The table of assumptions, with the plots that let you judge it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import ndtri

from ..regression.diagnostics import assumptions
from ..regression.influence import measure_influence
from ..regression.ols import Fit
from ..reports import Report, Reported
from .display import course_style, show

MAX_POINTS = 3_000
UNSEEN = (
    "Residuals cannot show an omitted confounder, a biased sample, errors in the predictors, "
    "or dependence between rows that are not neighbours."
)


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis(Reported):
    """A `table` with a row for each assumption, and a `figure`. A notebook shows both."""

    fit: Fit
    table: pd.DataFrame

    @cached_property
    def figure(self) -> Figure:
        with course_style():
            return _plots(self.fit)

    def _report(self) -> Report:
        rows = [
            [str(row.Index), f"⚠ {row.verdict}" if row.flagged else row.verdict, row.evidence]
            for row in self.table.itertuples()
        ]
        flagged = self.table[self.table["flagged"]]
        advice = [f"For {name}: {text}" for name, text in flagged["advice"].items()]
        table = [["", "verdict", "evidence"], *rows]
        return Report("Diagnosis", self.fit.formula, table, [*advice, UNSEEN], align="left")

    def _ipython_display_(self) -> None:
        display({"text/plain": repr(self), "text/html": self._repr_html_()}, raw=True)
        found = "; ".join(self.table.loc[self.table["flagged"], "verdict"]) or "nothing"
        alt = (
            "Four plots: residuals against fitted values, in row order, against normal quantiles "
            f"and against leverage. The tests flag: {found}."
        )
        show(self.figure, alt)


def diagnose(fit: Fit) -> Diagnosis:
    """Check a fit's assumptions: the evidence on each, a verdict, what to try, and the plots.

    Returns
    -------
    Diagnosis
        Its ``.table`` has ``flagged``, ``evidence``, ``verdict`` and ``advice`` for each
        assumption, and its ``.figure`` the plots.

    Examples
    --------
    >>> table = lc.diagnose(lc.ols("mpg ~ horsepower", lc.load("auto"))).table
    >>> table.loc["linearity", "verdict"]
    'curvature'
    """
    return Diagnosis(fit, assumptions(fit))


def _worth_drawing(*measures: np.ndarray) -> np.ndarray:
    """All rows of a small fit. Of a large one, an even spread and the extremes of each measure."""
    n = len(measures[0])
    extremes = [np.argpartition(-np.abs(measure), min(100, n - 1))[:100] for measure in measures]
    return np.unique(np.concatenate([np.arange(0, n, -(-n // MAX_POINTS)), *extremes]))


def _draw_trend(axes: Axes, fitted: np.ndarray, residuals: np.ndarray) -> None:
    """Join the mean residuals of bands of fitted values, each with about as many rows."""
    count = np.clip(len(fitted) // 10, 2, 10)
    edges = np.quantile(fitted, np.linspace(0, 1, count + 1)[1:-1])
    bands = np.searchsorted(edges, fitted)  # equal values share a band
    means = pd.DataFrame({"fitted": fitted, "residual": residuals}).groupby(bands).mean()
    axes.plot(means["fitted"], means["residual"], "C1o-", markersize=3.5, label="local mean")
    axes.legend(loc="upper left", fontsize="small")


def _plots(fit: Fit) -> Figure:
    rows, e = measure_influence(fit), fit.weighted_residuals
    leverage, studentized = rows["leverage"].to_numpy(), rows["studentized"].to_numpy()
    quantiles = np.empty(len(e))
    quantiles[e.argsort()] = ndtri((np.arange(len(e)) + 0.5) / len(e))
    fitted = f"fitted {fit.design.formula.response.name}"
    residual = "residual" if fit.weights is None else "weighted residual"
    panels = [
        ("Level, and evenly wide?", fitted, fit.fittedvalues.to_numpy(), residual, e),
        ("No runs?", "position in the table", np.arange(len(e)), residual, e),
        ("Along the line?", "normal quantile", quantiles, residual, e),
        ("None far out on both axes?", "leverage", leverage, "studentized residual", studentized),
    ]
    drawn = _worth_drawing(e, leverage, rows["cooks_distance"].to_numpy())

    figure = Figure(figsize=(8.4, 5.8))
    for axes, (title, xlabel, x, ylabel, y) in zip(figure.subplots(2, 2).flat, panels, strict=True):
        axes.plot(x[drawn], y[drawn], "o", markersize=3.5, alpha=0.6, markeredgewidth=0)
        slope = fit.rse if x is quantiles else 0
        ends = np.array([x.min(), x.max()])
        axes.plot(ends, slope * ends, color="black", linewidth=1)
        axes.set(title=title, ylabel=ylabel)
        axes.locator_params(axis="x", nbins=5)  # room for labels as long as 1250000
        axes.set_xlabel(xlabel, parse_math=False)
    _draw_trend(figure.axes[0], fit.fittedvalues.to_numpy(), e)
    if len(drawn) < len(e):
        figure.suptitle(f"{len(drawn):,} of {len(e):,} rows, including the most extreme")
    return figure
