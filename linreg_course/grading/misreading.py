"""The mistakes of fitting the right model, and then reading the wrong cell of its table."""

from collections.abc import Callable, Sequence
from typing import Any

from .question import Mistake

_COLUMNS = {
    "params": "coefficient",
    "bse": "standard error",
    "tvalues": "t statistic",
    "pvalues": "p-value",
}
_TAKEN_FOR = {
    "params": ["bse", "tvalues"],
    "bse": ["params", "tvalues"],
    "tvalues": ["params", "bse", "pvalues"],
    "pvalues": ["params", "bse", "tvalues"],
}


def misreadings(
    fit: Callable[[], Any],
    term: str,
    column: str = "params",
    other_terms: Sequence[str] = ("Intercept",),
) -> list[Mistake]:
    """The mistakes for a question whose answer is one cell of a table of coefficients.

    Parameters
    ----------
    fit
        A function without arguments that returns the right fit, from `lc.ols` or statsmodels.
    term
        The row that the question asks for.
    column
        Its column: ``"params"``, ``"bse"``, ``"tvalues"`` or ``"pvalues"``.
    other_terms
        The rows that may be read in its place.
    """

    def cell(row: str, attribute: str) -> Callable[[], float]:
        return lambda: getattr(fit(), attribute)[row]

    wanted = _COLUMNS[column]
    wrong_rows = [
        Mistake(
            cell(other, column),
            f"That matches the {wanted} in the row `{other}`. Which row does the question ask for?",
        )
        for other in other_terms
    ]
    wrong_columns = [
        Mistake(
            cell(term, other),
            f"That matches the {_COLUMNS[other]}. The question asks for the {wanted}.",
        )
        for other in _TAKEN_FOR[column]
    ]
    return wrong_rows + wrong_columns
