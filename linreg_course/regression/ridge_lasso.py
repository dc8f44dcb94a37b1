"""Ridge and the lasso, with the size of the penalty chosen by cross-validation (lesson 17).

With Z the scaled and centred predictors, ridge minimises RSS + alpha * sum(b²) and the lasso
RSS / (2n) + alpha * sum(|b|), as in scikit-learn. Neither penalises the intercept.
"""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError, check_choice, check_number, counted, warn
from ..formulas.design import Design, read_design
from ..formulas.new_rows import read_new_rows
from ..reports import Report, Reported, number
from .folds import split_rows
from .ols import solve
from .solvable import SINGULAR


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Reported):
    """The chosen `alpha`; by alpha, the cross-validated `scores` and the `path` of coefficients."""

    alpha: float
    scores: pd.Series
    path: pd.DataFrame
    penalty: str
    scaler: str
    design: Design

    @property
    def params(self) -> pd.Series:
        """The coefficients at `alpha`, fitted to all rows, in the data's units."""
        return self.path.loc[self.alpha].rename(None)

    def predict(self, new: Any) -> pd.Series:
        """Predict the response for new rows with `params`. An incomplete row gets NaN."""
        frame, rows, x = read_new_rows(self.design, new)
        fit = np.full(len(frame), np.nan)
        fit[rows] = x @ self.params.to_numpy()
        return pd.Series(fit, frame.index)

    def _report(self) -> Report:
        slopes = self.params.iloc[1:]
        notes = [
            f"Best of {counted(len(self.scores), 'alpha')}: {number(self.alpha, 3)}, with "
            f"cross-validated mean squared error {number(self.scores.min())}",
            f"{counted(len(self.design.y), 'row')}; {self.scaler} scaling; "
            f"{np.count_nonzero(slopes)} of {counted(len(slopes), 'slope')} not 0",
        ]
        return Report(self.penalty.capitalize(), self.design.formula.text, notes=notes)


class _Training:
    """Training rows after scaling and centring. `z` and `y` may be R and Q'y, which act alike."""

    def __init__(self, x: np.ndarray, y: np.ndarray, scaler: str) -> None:
        self.n, self.x_mean, self.y_mean = len(y), x.mean(axis=0)[1:], y.mean()
        if self.n > x.shape[1]:
            solution = solve(x, y)
            z, self.y = solution.r[1:, 1:], solution.qty[1:]
        else:
            z, self.y = x[:, 1:] - self.x_mean, y - self.y_mean
        span = np.ptp(x, axis=0)[1:]
        scale = span if scaler == "minmax" else np.linalg.norm(z, axis=0) / np.sqrt(self.n)
        varies = span > 1e-14 * np.abs(self.x_mean)
        self.scale = np.where(varies, scale, np.inf)  # a constant gets the slope 0
        self.z, self.y = z / self.scale, self.y * (np.ptp(y) > 0)

    def path(self, penalty: str, alphas: np.ndarray) -> np.ndarray:
        """The intercept and slopes in the data's units, a row for each alpha."""
        slopes = (_ridge if penalty == "ridge" else _lasso)(self, alphas) / self.scale
        return np.column_stack([self.y_mean - slopes @ self.x_mean, slopes]) + 0.0

    def grid(self, penalty: str) -> np.ndarray:
        """Alphas from one that hardly shrinks to one that leaves next to nothing."""
        if penalty == "lasso":
            top = np.abs(self.y @ self.z).max() / self.n or 1  # here the last slope reaches 0
            return np.geomspace(top * 1e-4, top, 100)
        d2 = np.linalg.svd(self.z, compute_uv=False) ** 2  # ridge shrinks by d² / (d² + alpha)
        return np.geomspace(d2[d2 > 1e-8 * d2[0]][-1] / 1000, d2[0] * 100, 100)


def _ridge(rows: _Training, alphas: np.ndarray) -> np.ndarray:
    """With Z = UDV', (Z'Z + alpha I)^-1 Z'y = V D / (D² + alpha) U'y: one SVD serves all alphas."""
    u, d, vt = np.linalg.svd(rows.z, full_matrices=False)
    d[d < SINGULAR * d[0]] = 0
    return (d / (d**2 + alphas[:, None]) * (rows.y @ u)) @ vt


def _lasso(rows: _Training, alphas: np.ndarray) -> np.ndarray:
    """The path is straight between the alphas where a slope enters or leaves. LARS finds those."""
    from sklearn.linear_model import lars_path_gram, lasso_path

    gram, zy = rows.z.T @ rows.z / rows.n, rows.y @ rows.z / rows.n
    top = np.abs(zy).max()
    if top <= alphas.min():
        return np.zeros((len(alphas), len(zy)))
    zy, alphas = zy / top, alphas / top  # the solver's tolerances are absolute
    with warnings.catch_warnings(action="ignore"):  # the result is checked below
        knots, _, corners = lars_path_gram(
            zy, gram, n_samples=1, method="lasso", alpha_min=alphas.min() / 2, max_iter=10 * len(zy)
        )
    corners[np.abs(corners) < 1e-13] = 0
    b = np.column_stack([np.interp(-alphas, -knots, slope) for slope in corners])
    # At the optimum, Z'e / n is alpha times the sign of each slope, and within alpha if it is 0.
    pull = (zy - b @ gram) / alphas[:, None]
    wrong = np.where(b == 0, np.abs(pull) - 1, np.abs(pull - np.sign(b))).max(axis=1)
    failed = np.flatnonzero(~(wrong < 1e-4))
    if len(failed):  # tied columns can derail LARS; coordinate descent is slower but sure
        failed = failed[np.argsort(-alphas[failed])]
        z, y = np.asfortranarray(rows.z), rows.y / top
        penalties = alphas[failed] * rows.n / len(z)
        b[failed] = lasso_path(z, y, alphas=penalties, tol=1e-8, max_iter=10**6)[1].T
    return b * top


def tune_penalty(
    formula: str,
    data: pd.DataFrame,
    penalty: str = "ridge",
    alphas: Any = None,
    scaler: str = "standard",
    folds: Any = 10,
    seed: int = 0,
    *,
    progress: bool = False,
) -> Tuning:
    """Fit ridge or the lasso for many alphas, and choose one by cross-validation.

    Parameters
    ----------
    formula, data
        As for `ols`, but there may be more columns than rows.
    penalty
        ``"ridge"`` or ``"lasso"``.
    alphas
        Positive sizes of the penalty. By default 100 log-spaced values that suit the data.
    scaler
        ``"standard"`` or ``"minmax"``. The scaling is learnt inside each fold.
    folds, seed, progress
        As for `cross_validate`.

    Examples
    --------
    >>> lc.tune_penalty("Salary ~ .", lc.load("hitters").dropna(), alphas=[0.01, 3, 1000]).alpha
    3.0
    """
    check_choice("penalty", penalty, ("ridge", "lasso"))
    check_choice("scaler", scaler, ("standard", "minmax"))
    design = read_design(formula, data)
    design.require_slopes("tune_penalty")
    splits = split_rows(design, folds, seed, progress)
    everything = _Training(design.x, design.y, scaler)
    if not everything.z.any() or np.ptp(design.y) == 0:
        raise InputError("The response, or else every predictor, is the same in all rows used.")
    alphas = everything.grid(penalty) if alphas is None else _read_alphas(alphas)
    fold_mse = []
    for train, test in splits:
        x, y = design.learnt_from(train)
        path = _Training(x[train], y[train], scaler).path(penalty, alphas)
        fold_mse.append(np.mean((y[test] - path @ x[test].T) ** 2, axis=1))
    index = pd.Index(alphas, name="alpha")
    scores = pd.Series(np.mean(fold_mse, axis=0), index, name="mse")
    best = float(alphas[scores == scores.min()].max())
    _warn_at_the_edge(best, alphas)
    table = pd.DataFrame(everything.path(penalty, alphas), index, design.names)
    return Tuning(best, scores, table, penalty, scaler, design)


def _read_alphas(alphas: Any) -> np.ndarray:
    values = np.array(alphas, dtype=object).ravel()
    for value in values if len(values) else [alphas]:
        check_number("Each of alphas", value, positive=True)
    return pd.unique(values.astype(float))


def _warn_at_the_edge(best: float, alphas: np.ndarray) -> None:
    start = f"The best alpha, {number(best, 3)}, is at the edge of the grid."
    if best == alphas.min() < alphas.max():
        warn(f"{start} Smaller alphas, or no penalty, may do better.")
    if best == alphas.max() > alphas.min():
        warn(f"{start} Larger alphas, or the mean alone, may do better.")
