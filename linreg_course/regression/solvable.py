"""Whether the data can settle a model's coefficients and, if not, why."""

from bisect import bisect_left
from typing import TYPE_CHECKING

import numpy as np
from numpy.linalg import norm

from ..errors import InputError, counted, listing, warn
from ..formulas.design import Design
from ..formulas.parsing import term_name
from ..formulas.sizes import widest

if TYPE_CHECKING:
    from .ols import Solution

#: Unit columns are dependent if their least singular value is below this share of the greatest.
SINGULAR = 1e-12
#: Past this, the square of a column's size, or of a slope, could overflow.
LARGEST = 1e130
EPSILON = float(np.finfo(float).eps)


def check_rows(design: Design) -> None:
    n, k = design.x.shape
    if n <= k:
        widths = {term_name(term): len(columns) for term, columns in design.terms.items()}
        raise InputError(
            f"The model has {counted(k, 'coefficient')} and only {counted(n, 'row')} to learn from."
            f"{widest(widths)} It needs at least {k + 1:,} rows: use more data or fewer terms."
        )


def check_columns(design: Design, solution: "Solution") -> None:
    """Refuse units so extreme that squares overflow, and columns that others make up."""
    sizes, y_size = np.abs(_uncentred_r(solution)).max(axis=0), np.abs(design.y).max() or 1
    with np.errstate(divide="ignore", invalid="ignore"):
        exponents = np.log(np.concatenate([sizes[sizes != 0], [y_size]]))
    if not max(np.abs(exponents).max(), np.abs(exponents - exponents[-1]).max()) < np.log(LARGEST):
        raise InputError("The numbers are too large or too small to compute with. Use other units.")
    if columns := dependent_columns(solution):
        raise InputError(_why_singular(design, columns))


def _uncentred_r(solution: "Solution") -> np.ndarray:
    """R of X as it was given, whose columns have the same lengths and angles as X's."""
    r = solution.r.copy()
    r[0] += r[0, 0] * solution.x_mean
    return r


def dependent_columns(solution: "Solution") -> list[int]:
    """The first set of columns of which one is a combination of the others; [] if none is."""
    r = _uncentred_r(solution)
    unit = r / norm(r, axis=0).clip(min=1e-300)

    def is_singular(k: int) -> bool:
        singular_values = np.linalg.svd(unit[:k, :k], compute_uv=False)
        return singular_values[-1] <= SINGULAR * singular_values[0]

    if not is_singular(len(r)):
        return []
    last = bisect_left(range(1, len(r)), True, key=is_singular)
    combination = np.linalg.svd(unit[: last + 1, : last + 1]).Vh[-1]
    return sorted({*np.flatnonzero(np.abs(combination) > 1e-7).tolist(), last})


def _why_singular(design: Design, columns: list[int]) -> str:
    *others, name = (design.names[j] for j in columns)
    values = design.x[:, columns[-1]]
    if np.ptp(values) == 0:
        advice = "Remove it."
        if ":" in name and not values[0]:
            advice = "No row has that combination: merge levels, or remove the interaction."
        return (
            f"{name!r} is {values[0] + 0:g} in every row used, "
            f"so its effect cannot be estimated. {advice}"
        )
    if others == ["Intercept"]:
        return (
            f"{name!r} varies too little beside its size to be told from a constant. "
            "Subtract a typical value from it."
        )
    advice = "Remove one of them."
    if name.startswith(("cr(", "cc(")):
        advice = "This spline includes a constant: give it the argument constraints='center'."
    elif "**" in name:
        advice = "Remove one of them, or use poly() for high powers."
    elif "Intercept" in others and np.isin(design.x[:, columns], (0, 1)).all():
        advice = "This is the dummy trap: leave one indicator out, as the reference."
    return (
        f"{name!r} is an exact linear combination of {listing(others)}, "
        f"so their effects cannot be told apart. {advice}"
    )


def rounding_in_rss(solution: "Solution", n: int) -> float:
    """The RSS that rounding could leave in a perfect fit: in storing the data, and in solving."""
    b = np.abs(solution.centred_params)
    stored = b @ norm(_uncentred_r(solution), axis=0) + abs(solution.y_mean * solution.r[0, 0])
    solved = 8 * n**0.25 * b @ norm(solution.r, axis=0)
    return float(EPSILON * (stored + solved)) ** 2


def rounding_in_q(solution: "Solution") -> float:
    """How wrong an entry of Q may be. Nearly dependent columns magnify rounding."""
    return 1e-12 + 1e-14 * np.abs(np.linalg.inv(solution.r / norm(solution.r, axis=0))).max()


def report_perfect_fit(design: Design) -> None:
    if np.ptp(design.y) == 0:
        raise InputError(
            f"The response {design.formula.response.name!r} is {design.y[0]:g} in every row used, "
            "so there is no variation to explain."
        )
    warn(
        "The fit is perfect, so the standard errors are 0 and there are no t tests. "
        "Is the response computed from the predictors?"
    )
