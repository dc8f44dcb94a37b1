"""From a formula's text to its terms. formulaic does the algebra of ``*``, ``:`` and ``-``."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import formulaic
from formulaic.errors import FormulaicError

from ..errors import InputError
from .functions import check_expression
from .names import ALIAS, alias, as_typed, columns_in, with_aliases, with_dot_as, with_names
from .pitfalls import check_operators, response_code

FROM_R = {
    "factor": "C(g)",
    "as.factor": "C(g)",
    "relevel": "C(g, Treatment('level'))",
    "ns": "cr(x, df=4, constraints='center')",
    "ifelse": "np.where(x > 0, a, b)",
}


class Factor(NamedTuple):
    """One ingredient of a term: a column, or the `code` for something such as ``log(x)``."""

    name: str
    columns: tuple[str, ...]
    code: str = ""

    @property
    def text(self) -> str:
        """The factor as it is typed in a formula."""
        if not self.code:
            return as_typed(self.name)
        return self.name if re.fullmatch(r"[\w.]+\(.*\)", self.code) else f"{{{self.name}}}"


#: A product of factors. The intercept is the empty product.
Term = tuple[Factor, ...]


def term_name(term: Term) -> str:
    """Such as ``Intercept``, ``TV`` or ``TV:Radio``."""
    return ":".join([factor.name for factor in term]) or "Intercept"


@dataclass(frozen=True)
class Formula:
    """A response and the terms that explain it: the intercept first, then by degree."""

    text: str
    response: Factor
    terms: tuple[Term, ...]

    @cached_property
    def factors(self) -> tuple[Factor, ...]:
        """The distinct factors of the terms."""
        return tuple(dict.fromkeys(factor for term in self.terms for factor in term))

    @property
    def predictors(self) -> list[str]:
        """The columns of the data that the terms use."""
        return list(dict.fromkeys(name for factor in self.factors for name in factor.columns))

    def keeping(self, terms: Iterable[Term]) -> "Formula":
        """The formula with the intercept and only these of its other terms."""
        wanted = set(terms)
        kept = [term for term in self.terms if term in wanted]
        right = " + ".join(":".join(factor.text for factor in term) for term in kept)
        return Formula(f"{self.response.text} ~ {right or 1}", self.response, ((), *kept))


def parse(text: str, columns: Collection[str]) -> Formula:
    """Read a formula about a table that has these columns."""
    try:
        formula = _read(text, dict.fromkeys(columns))
    except (InputError, FormulaicError, SyntaxError, RecursionError) as error:
        raise _explained(error, text, columns) from None
    response = formula.response
    for factor in formula.factors:
        if factor == response or response.columns in [(name,) for name in factor.columns]:
            raise InputError(
                f"The response {response.name!r} is also among the predictors, in "
                f"{factor.name!r}. Nothing can explain itself: remove it from the right of the ~."
            )
    return formula


def _read(text: str, columns: Collection[str]) -> Formula:
    left, tilde, right = with_aliases(" ".join(text.splitlines()), columns).partition("~")
    if not tilde:
        raise SyntaxError("It needs one ~, between the response and the predictors")
    response_columns = columns_in(left)
    others = [alias(name) for name in columns if name not in response_columns]
    response = response_code(left.strip())
    check_operators(right.strip() or "0", others, left, columns)
    expanded: Any = formulaic.Formula(with_dot_as(others, right).strip() or "0")

    def read_factor(code: str) -> Factor:
        if ALIAS.fullmatch(code):
            return Factor(columns_in(code)[0], columns_in(code))
        check_expression(code, columns, f"{left}~{right}")
        return Factor(with_names(code), columns_in(code), code)

    def read_term(term: Any) -> Term:
        return tuple(read_factor(part.expr) for part in term.factors if part.expr != "1")

    if not (terms := tuple(map(read_term, expanded))):
        raise InputError(f"The formula {text!r} has no terms. For the mean alone, end it in '~ 1'.")
    return Formula(" ".join(text.split()), read_factor(response), terms)


def _explained(error: Exception, text: str, columns: Collection[str]) -> InputError:
    """Why the formula failed. The likeliest causes are a name with spaces, and R's names."""
    for name in columns:
        unquoted = re.search(rf"(?<![\w`'\"]){re.escape(name)}(?![\w`'\"])", text)
        if unquoted and re.search(r"\w", name) and not re.fullmatch(r"[\w.]+", name.strip()):
            return InputError(f"In a formula, the name {name!r} needs backticks: `{name}`.")
    for name in re.findall(r"([\w.]+)\(", text):
        if name in FROM_R:
            return InputError(f"{name}() is R's name. Here, write it as in {FROM_R[name]}.")
    if isinstance(error, InputError):
        return error
    reason = with_names(str(getattr(error, "msg", error)).splitlines()[0]).rstrip(".")
    return InputError(
        f"The formula {text!r} cannot be read. {reason[:1].upper()}{reason[1:]}. "
        "A formula looks like 'y ~ x + log(z)'."
    )
