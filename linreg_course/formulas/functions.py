"""The functions that a formula may use, and the computing of a factor with them.

Each one works a row at a time, or remembers what it learnt from the training rows. So a new row is
treated just as those were, whatever other rows come with it.
"""

import ast
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms import TRANSFORMS, stateful_transform
from formulaic.utils.stateful_transforms import stateful_eval

from ..errors import InputError, did_you_mean
from .names import ALIAS, alias, no_column, with_names
from .sizes import check_size


@dataclass(frozen=True)
class Categories:
    """What ``C()`` returns: values to be taken as levels, and how to code them."""

    data: Any
    contrasts: Any = None
    levels: Any = None


def _poly(x: Any, degree: int = 1, raw: bool = False, _state: Any = None) -> Any:
    if not _state:
        if not 1 <= degree < len(np.unique(x)):
            raise ValueError("the degree must be from 1 to one less than the distinct values.")
        _state["unit"] = 1.0 if raw else 2.0 ** np.frexp(np.ptp(x))[1]  # against overflow
    return TRANSFORMS["poly"](x / _state["unit"], degree, raw, _state=_state)


def _basis(function: Callable[..., Any], **defaults: Any) -> Callable[..., Any]:
    """A function of several columns, which checks how many are asked for before it makes them."""

    @stateful_transform
    def checked(x: Any, *args: Any, _state: Any = None, **options: Any) -> Any:
        asked: list[Any] = [*args[:3], *(options.get(name) for name in ("degree", "df", "knots"))]
        check_size(len(x), max(n if isinstance(n, int) else np.size(n) for n in asked))
        return function(x, *args, **(defaults | options), _state=_state)

    return checked


_BORROWED = "I center scale standardize contr Treatment Sum Poly Helmert Diff"
_ELEMENTWISE = "log log2 log10 log1p exp exp2 sqrt abs sin cos round"
FUNCTIONS = {
    **{name: TRANSFORMS[name] for name in _BORROWED.split()},
    **{name: getattr(np, name) for name in _ELEMENTWISE.split()},
    **{name: _basis(TRANSFORMS[name]) for name in ("cr", "cc")},
    **{kind.__name__: kind for kind in (bool, int, float, str, list, range)},
    "bs": _basis(TRANSFORMS["bs"], extrapolation="extend"),
    "poly": _basis(_poly),
    "exp10": lambda x: 10.0**x,
    "C": Categories,
    "np": np,
}
#: What may follow a dot, besides NumPy's universal functions and the codings in ``contr``.
ATTRIBUTES = {
    *("where", "clip", "round", "abs", "pi", "e", "array", "astype", "isin", "between"),
    *("dt", "year", "quarter", "month", "day", "dayofweek", "hour", "days"),
    *("weekday", "dayofyear", "day_name", "month_name", "minute", "total_seconds"),
    *("str", "lower", "upper", "strip", "startswith", "endswith", "contains"),
    *("replace", "slice", "len"),
}


def check_expression(code: str, columns: Collection[str], formula: str) -> None:
    """Refuse a factor's code unless it keeps to the columns and the allowed functions."""
    for node in ast.walk(ast.parse(code, mode="eval")):
        match node:
            case ast.Call(ast.Name(name)) if name not in FUNCTIONS:
                raise InputError(
                    f"A formula has no function {name!r}.{did_you_mean(name, FUNCTIONS)} "
                    "Use one of NumPy's, as in np.tanh(x), or compute a new column first."
                )
            case ast.Name(name) if not (ALIAS.fullmatch(name) or name in FUNCTIONS):
                raise no_column(name, columns)
            case ast.BinOp(op=ast.BitXor()):
                meant = with_names(formula.replace("^", "**"))
                raise InputError(f"In Python, ^ does not raise to a power. Write {meant}.")
            case ast.Attribute(ast.Name(name)) if not (ALIAS.fullmatch(name) or name in FUNCTIONS):
                raise InputError(
                    f"{ast.unparse(node)} is neither a column nor one of a formula's functions."
                    f"{did_you_mean(ast.unparse(node), columns)}"
                )
            case ast.Call(function, arguments) if len(arguments) > _most_arguments(function):
                raise InputError(f"{with_names(ast.unparse(node))} has too many arguments.")
            case ast.BoolOp() | ast.Not() | ast.In() | ast.NotIn() | ast.Compare(ops=[_, _, *_]):
                raise InputError(
                    f"In {with_names(code)}, join conditions as in (x > 2) & (x < 5), with | for "
                    "or and ~ for not. For a choice of labels, write g.isin(['a', 'b'])."
                )
            case ast.Attribute() | ast.Subscript() | ast.MatMult() if not _is_row_wise(node):
                raise InputError(
                    f"{with_names(code)} is not among what a formula can compute. If it depends "
                    "on the other rows, it would mean something else on new data. Use center(), "
                    "scale() or poly(), which remember the training rows, or compute a new "
                    "column first."
                )
    if not ALIAS.search(code):
        raise InputError(f"{code} uses no column of the data. Names of columns take no quotes.")


def _most_arguments(function: ast.expr) -> float:
    """NumPy would take one more for the place to put its result, and so ignore it."""
    found = getattr(np, ast.unparse(function).removeprefix("np."), None)
    return found.nin if isinstance(found, np.ufunc) else np.inf


def _is_row_wise(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(ast.Name("contr")):
            return True
        case ast.Attribute(ast.Name("np"), name) if isinstance(getattr(np, name, None), np.ufunc):
            return getattr(np, name).signature is None
    return isinstance(node, ast.Attribute) and node.attr in ATTRIBUTES


def evaluate(code: str, columns: dict[str, pd.Series], state: dict[str, Any]) -> Any:
    """Have formulaic compute a factor. Means and knots go into `state`, or come from it."""
    scope = FUNCTIONS | {"_counted": _counted}
    for name, column in columns.items():
        if column.dtype.kind in "iu":  # integers wrap in powers, but levels keep their names
            column = column.astype(np.int64 if code.startswith("C(") else float)
        elif isinstance(column.dtype, pd.StringDtype):  # text has no order and no arithmetic
            column = column.astype("category")
        scope[alias(name)] = column
    code = _counting_truths(code) if "+" in code or "-" in code else code
    with np.errstate(all="ignore"):
        return stateful_eval(code, scope, None, state, None)


def _counted(value: Any) -> Any:
    return value.astype(float) if getattr(value, "dtype", None) == np.bool_ else value


def _counting_truths(code: str) -> str:
    """The code with True as 1 in sums and differences. To NumPy, True + True is True."""
    tree = ast.parse(code, mode="eval")
    for node in ast.walk(tree):
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            node.left = ast.Call(ast.Name("_counted"), [node.left], [])
        elif isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            node.operand = ast.Call(ast.Name("_counted"), [node.operand], [])
    return ast.unparse(tree)
