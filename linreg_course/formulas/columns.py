"""Having formulaic code the factors and multiply them into X."""

from collections.abc import Collection, Iterable, Sequence
from itertools import product
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from formulaic import ModelSpec, SimpleFormula
from formulaic.materializers import FactorValues, PandasMaterializer
from formulaic.parser import types
from formulaic.transforms.contrasts import TreatmentContrasts

from ..errors import InputError, listing
from .factors import Values
from .functions import Categories
from .levels import level_numbers
from .parsing import Factor, Term, term_name
from .rows import check_finite
from .sizes import check_size, widest

MAX_CROSSED = 8
IF_UNDEFINED = (
    "A logarithm needs values above 0, a root none below 0, a divisor cannot be 0, and a power "
    "can overflow. Change the term, or compute it as a new column and drop those rows."
)

Levels = dict[Factor, list[Any]]


class _Materializer(PandasMaterializer):
    """Gives X as floats, stored a column at a time, which is how the solver reads it."""

    @PandasMaterializer.override
    def _combine_columns(self, cols: Sequence[tuple[str, Any]], spec: Any, drop_rows: Any) -> Any:
        return np.array([np.asarray(values) for _, values in cols], float).T


def model_matrix(
    terms: Sequence[Term], values: dict[Factor, Values], levels: Levels, index: pd.Index
) -> tuple[np.ndarray, list[str], dict[Term, range]]:
    """X, the names of its columns, and which of them belong to each term."""
    width = _checked_width(terms, values, levels, len(index))
    context = {f.name: _coded(f, value, levels.get(f), index) for f, value in values.items()}
    if "Intercept" in context and () in terms:
        raise InputError("Two coefficients would be called 'Intercept'. Rename the column.")
    context.setdefault("Intercept", FactorValues(1, kind="constant"))
    formula = SimpleFormula([_looked_up(term) for term in terms], _ordering="none")
    spec = ModelSpec(formula, na_action="ignore", output="numpy")
    with np.errstate(all="ignore"):
        matrix: Any = _Materializer(pd.DataFrame(index=index), context).get_model_matrix(spec)

    x, names, columns = matrix.__wrapped__, list[str](), {}
    for term, built in zip(terms, matrix.model_spec.structure, strict=True):
        columns[term] = range(len(names), len(names) + len(built.columns))
        names += built.columns
    if len(set(names)) != width:
        raise InputError(
            f"The model needs {width} coefficients with names of their own, but has "
            f"{listing(names)}. Rename a column or a level that repeats another's name, and give "
            "a custom coding one column fewer than its factor has levels."
        )
    for name, column in zip(names, x.T, strict=True):
        check_finite(name, column, index, IF_UNDEFINED)
    return x, names, columns


def _looked_up(term: Term) -> types.Term:
    """The term, for formulaic to find its factors among those that we have checked."""
    names = [factor.name for factor in term] or ["Intercept"]
    return types.Term([types.Factor(name, eval_method="lookup") for name in names])


def _coded(factor: Factor, value: Values, levels: list[Any] | None, index: pd.Index) -> Any:
    if levels is None:
        return value
    given = value if isinstance(value, Categories) else Categories(pd.Series(value, index))
    numbers = level_numbers(factor.name, given.data, levels)
    contrasts = given.contrasts or TreatmentContrasts()

    def encoder(_: Any, reduced_rank: bool, **ignored: Any) -> Any:
        """Have formulaic code each level once, and give each row the code of its level."""
        try:
            codes = contrasts.get_coding_matrix(levels, reduced_rank)
        except (ValueError, TypeError) as error:
            raise InputError(
                f"{factor.name} cannot be coded: {str(error).rstrip('.')}. "
                f"Its levels are {listing(levels)}."
            ) from None
        columns = codes.to_numpy(float).T.take(numbers, axis=1)
        style = contrasts.get_factor_format(levels, reduced_rank)
        return FactorValues(dict(zip(codes.columns.tolist(), columns, strict=True)), format=style)

    return FactorValues(numbers, kind="categorical", spans_intercept=True, encoder=encoder)


def spanned(terms: Iterable[Term], categorical: Collection[Factor]) -> set[frozenset[Factor]]:
    """The products that the terms can make. A category brings a constant, so x:g makes x too."""
    pieces = set()
    for term in terms:
        if sum(factor in categorical for factor in term) > MAX_CROSSED:
            raise InputError(f"{term_name(term)!r} crosses more than {MAX_CROSSED} categories.")
        options = [[(factor,), ()] if factor in categorical else [(factor,)] for factor in term]
        pieces |= {frozenset(sum(choice, ())) for choice in product(*options)}
    return pieces


def _checked_width(
    terms: Sequence[Term], values: dict[Factor, Values], levels: Levels, n_rows: int
) -> int:
    """How many columns X will have. Each category takes one fewer than it has levels."""
    widths = {factor: len(v) if isinstance(v, dict) else 1 for factor, v in values.items()}
    widths |= {factor: len(levels[factor]) - 1 for factor in levels}
    width = sum(prod(map(widths.__getitem__, piece)) for piece in spanned(terms, levels))
    by_term = {term_name(term): prod(map(widths.__getitem__, term)) for term in terms}
    check_size(n_rows, width, widest(by_term))
    return width
