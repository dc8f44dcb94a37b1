"""What the residuals say about each assumption (lessons 10 to 13).

A defect is named only if it is both clear (p below `LEVEL`) and large enough to matter. The first
keeps small samples quiet, and the second large ones.
"""

from collections.abc import Iterator
from itertools import accumulate, islice, repeat
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc, ndtr, stdtr

from ..errors import InputError, quote
from ..reports import p_equals
from .influence import measure_influence
from .ols import Fit, check_fit
from .vif import vif

LEVEL = 0.01
LEAST_DF = 8
HIGHEST_POWER = 6


class Finding(NamedTuple):
    flagged: bool
    evidence: str
    verdict: str
    advice: str


def _finding(large: object, evidence: str, defect: str, advice: str) -> Finding:
    if large:
        return Finding(True, evidence, defect, advice)
    return Finding(False, evidence, "no clear sign", "")


def _tested(p: float, large: object, evidence: str, defect: str, advice: str) -> Finding:
    evidence = f"{evidence} ({p_equals(p)})"
    if p < LEVEL and not large:
        return Finding(False, evidence, "only a slight departure", "")
    return _finding(p < LEVEL, evidence, defect, advice)


def _untested(reason: str) -> Finding:
    return Finding(False, reason, "not tested", "")


def assumptions(fit: Fit) -> pd.DataFrame:
    """A row for each assumption: ``flagged``, ``evidence``, ``verdict`` and ``advice``."""
    check_fit(fit, "diagnose")
    if not fit.rse:
        raise InputError("The fit is perfect, so there are no residuals to diagnose.")
    e = fit.weighted_residuals / fit.rse
    on_residuals = {
        "linearity": _curvature,
        "equal variance": _variance,
        "independence": _correlation,
        "normal errors": _shape,
    }
    too_few = _untested(f"fewer than {LEAST_DF} residual degrees of freedom")
    findings = {
        name: test(fit, e) if fit.df_resid >= LEAST_DF else too_few
        for name, test in on_residuals.items()
    }
    findings |= {"influence": _influence(fit), "collinearity": _collinearity(fit)}
    return pd.DataFrame(findings.values(), pd.Index(findings, name="assumption"))


def _standardised(values: np.ndarray) -> np.ndarray:
    centred = values - values.mean()
    reach = np.abs(centred).max()
    return centred / reach if reach > 1e-13 * np.abs(values).max() else np.zeros(len(values))


def _new_direction(fit: Fit, column: np.ndarray) -> np.ndarray | None:
    """The part of a column that the model cannot make, at length 1, if there is one."""
    column = fit.weighted(column)
    rest = column - fit.q @ (column @ fit.q)
    return rest / np.sqrt(rest @ rest) if rest @ rest > 1e-10 * (column @ column) else None


def _bends(fit: Fit) -> Iterator[tuple[str, np.ndarray]]:
    """The two lowest powers that the model lacks, of each quantity and of the fitted values.

    They depend on what the model can make, and not on how its formula is written.
    """
    variables = {}
    for name in fit.design.quantities:
        x = fit.design.rows[name].to_numpy(float)
        logged = x.min() > 0 and _new_direction(fit, _standardised(np.log(x))) is None
        variables[f"the log of {name!r}" if logged else repr(name)] = np.log(x) if logged else x
    if len(variables) != 1 or fit.df_model != 1:
        variables["the fitted values"] = fit.solution.predict(fit.design.x)
    for name, values in variables.items():
        x = _standardised(values)
        powers = accumulate(repeat(x, HIGHEST_POWER - 1), np.multiply, initial=x)
        directions = (_new_direction(fit, power) for power in islice(powers, 1, None))
        yield from islice(((name, z) for z in directions if z is not None), 2)


def _curvature(fit: Fit, e: np.ndarray) -> Finding:
    """The t test of each bend as one more column, with the larger of its classical and HC3 SEs."""
    tests: list[tuple[float, float, str]] = []
    df, room = fit.df_resid - 1, 1 - fit.leverage
    for name, z in _bends(fit):
        effect = float(z @ e)
        rest = e - z * effect
        scores = z * rest / np.maximum(room - z * z, 1e-8)
        variance = max(float(rest @ rest) / df, float(scores @ scores), 1e-20)
        tests.append((abs(effect) / variance**0.5, effect**2 / float(e @ e), name))
    if not tests:
        return _untested("the model has no slope that could bend")
    t, share, name = max(tests)
    p = min(1, len(tests) * 2 * stdtr(df, -t))
    return _tested(
        p,
        share > 0.01,
        f"a curve in {name} would remove {share:.0%} of RSS",
        "curvature",
        "Try a square, a log, a spline or an interaction.",
    )


def _spread_test(size: np.ndarray, x: np.ndarray) -> tuple[float, float]:
    """Regress the residuals' sizes on x's rows: F's p-value, and top third over bottom."""
    for row in x:
        row[:] = _standardised(row)
    slopes, _, rank, _ = np.linalg.lstsq(x @ x.T, x @ size, rcond=1e-12)
    explained, df = slopes @ x, len(size) - rank - 1
    rest = size - size.mean() - explained
    if not rank or df < 1 or size.std() < 1e-9:
        return 1.0, 1.0
    f = (explained @ explained / rank) / max(rest @ rest / df, 1e-20)
    low, high = np.quantile(explained, [1 / 3, 2 / 3])
    lower, upper = (
        (explained <= low, explained >= high)
        if low < high
        else (explained < explained.mean(), explained >= explained.mean())
    )
    return float(fdtrc(rank, df, f)), size[upper].mean() / max(size[lower].mean(), 1e-6)


def _variance(fit: Fit, e: np.ndarray) -> Finding:
    """Breusch and Pagan's idea, on absolute residuals, which one wild row sways less."""
    if not fit.df_model:
        return _untested("the model has no predictor for the spread to depend on")
    free = fit.leverage < 1
    size = np.abs(e[free]) / np.sqrt(1 - fit.leverage[free])
    fitted = _standardised(fit.solution.predict(fit.design.x)[free])
    p, ratio = min(
        _spread_test(size, np.array([fitted, fitted**2])),
        _spread_test(size, fit.design.x.T.compress(free, axis=1)),
    )
    p = min(1, 2 * p)
    robust = f"Your {fit.cov_type} errors allow for it; prediction intervals do not."
    return _tested(
        p,
        ratio > 1.25,
        f"the noisiest rows' residuals are {ratio:.1f} times the quietest rows'",
        "unequal variance",
        'Use cov_type="HC3", weights, or a log response.' if not fit.sandwich else robust,
    )


def _correlation(fit: Fit, e: np.ndarray) -> Finding:
    """The correlation of neighbouring residuals, against the little that fitting itself leaves."""
    products = e[1:] * e[:-1]
    r, expected = products.sum() / (e @ e), -np.sum(fit.q[1:] * fit.q[:-1]) / fit.df_resid
    error = max(1 / np.sqrt(fit.nobs), np.sqrt(products @ products) / (e @ e))
    p = 2 * ndtr(-abs(r - expected) / error)
    advice = 'If rows are in time order, use cov_type="HAC". If not, what are they sorted by?'
    return _tested(
        p,
        abs(r - expected) > 0.1,
        f"neighbouring rows' residuals correlate at {r:z.2f}",
        "correlated errors",
        "Your HAC errors allow for it, given enough lags." if fit.cov_type == "HAC" else advice,
    )


def _shape(fit: Fit, e: np.ndarray) -> Finding:
    """Shapiro and Wilk's test, or Jarque and Bera's past the 5,000 rows that it is made for."""
    e = e[fit.leverage < 1]
    if e.std() < 1e-9:
        return _untested("all residuals are equal")
    z = (e - e.mean()) / e.std()
    skew, kurtosis = np.mean(z * z * z), np.mean((z * z) ** 2) - 3
    if len(e) <= 5000:
        from scipy.stats import shapiro  # slow to import

        p = shapiro(e).pvalue
    else:
        p = chdtrc(2, len(e) * (skew**2 / 6 + kurtosis**2 / 24))
    defects = {"skewed": abs(skew) > 0.5, "heavy tails": kurtosis > 1, "short tails": kurtosis < -1}
    return _tested(
        p,
        any(defects.values()),
        f"skew {skew:z.1f}, excess kurtosis {kurtosis:z.1f}",
        ", ".join(defect for defect, present in defects.items() if present),
        "Distrust prediction intervals. Try a log response, or bootstrap a small sample.",
    )


def _influence(fit: Fit) -> Finding:
    """DFFITS catches what Cook's distance, an average over all coefficients, waters down."""
    rows = measure_influence(fit)
    advice = "Check that row, and report the fit with and without it."
    if len(alone := rows.index[rows["leverage"] == 1]):
        evidence = f"row {quote(alone[0])} alone sets a coefficient (leverage 1)"
        return _finding(True, evidence, "an influential point", advice)
    worst = int(rows["cooks_distance"].round(9).argmax())
    distance, shift = rows[["cooks_distance", "dffits"]].iloc[worst].abs()
    evidence = f"the largest Cook's distance is {distance:.2f}, in row {quote(rows.index[worst])}"
    if distance <= 0.5 and shift > 2:
        evidence += f", which moves its own fitted value by {shift:.1f} SEs"
    return _finding(distance > 0.5 or shift > 2, evidence, "an influential point", advice)


def _collinearity(fit: Fit) -> Finding:
    """A term of d columns is judged by the d-th root of its generalised VIF."""
    widths = [len(columns) for term, columns in fit.design.terms.items() if term]
    if len(widths) < 2:
        return _untested("the model has fewer than two terms")
    if not fit.design.intercept and fit.has_constant:
        return _untested("VIFs need an explicit intercept")
    vifs = vif(fit) ** (1 / np.array(widths))
    return _finding(
        vifs.max() > 10,
        f"the largest VIF per column is {vifs.max():,.1f}, for {vifs.round(6).idxmax()!r}",
        "collinearity",
        "Read single slopes with care; prediction is fine. Centre before squaring or multiplying.",
    )
