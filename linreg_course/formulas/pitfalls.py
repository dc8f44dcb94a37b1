"""Formulas that formulaic would read, but not as their writer meant, or not in reasonable time.

With ``@`` for ``:`` and ``**`` for ``^``, a side of a formula is Python, and is looked at as such.
"""

import ast
import re
from collections.abc import Collection

import formulaic

from ..errors import InputError
from .names import ALIAS, columns_in, no_column, with_dot_as, with_names

MAX_PRODUCTS = 10_000
_DOT = "_others_"


def response_code(left: str) -> str:
    """The left side, which must be one column or one function, written as formulaic writes it."""
    match ast.parse(left or "0", mode="eval").body:
        case (ast.Name() | ast.Call() as response) | ast.Set([response]):
            return ast.unparse(response)
    arithmetic = with_names(left.replace("^", "**"))
    advice = f" For arithmetic, write I({arithmetic})." if columns_in(left) else ""
    raise InputError(f"A formula needs one response on the left of the ~.{advice}")


def check_operators(right: str, others: list[str], left: str, columns: Collection[str]) -> None:
    """Refuse what reads as arithmetic but is not, and what multiplies out to too many terms."""
    source = with_dot_as([_DOT], right).replace("^", "**")
    nodes = [ast.parse(source.replace(":", "@"), mode="eval").body]
    for node in nodes:  # the list grows as it is read, and stops short of what functions hold
        nodes += _operands(node)
        if isinstance(node, ast.Name) and node.id != _DOT and not ALIAS.fullmatch(node.id):
            raise no_column(node.id, columns)

    def text(node: ast.AST) -> str:
        return ast.get_source_segment(source, node) or ""

    def terms(code: str) -> set[object]:
        return set(formulaic.Formula(code.replace(_DOT, " + ".join(others))))

    if _count_products(nodes, len(others)) > MAX_PRODUCTS:
        raise InputError(
            "The formula multiplies out to too many terms. For all pairs, write (a + b + c)**2."
        )
    for node in nodes:
        *before, last = _operands(node) or [node]
        if isinstance(getattr(node, "op", None), ast.BitOr):
            raise InputError("In a formula, | has no meaning. For random effects, see statsmodels.")
        if problem := _problem(node):
            arithmetic = ast.unparse(node).replace(" ** ", "**").replace(" @ ", " * ")
            raise InputError(f"In a formula, {problem} I({with_names(arithmetic)}).")
        is_minus = isinstance(getattr(node, "op", None), ast.Sub | ast.USub)
        if is_minus and not isinstance(last, ast.Constant):
            present = terms(" + ".join([left, *map(text, before)]))
            if not terms(text(last)) <= present | terms("1"):
                raise InputError(
                    f"In a formula, - removes a term, and there is no {with_names(text(last))} "
                    "before it to remove. To subtract, use I(), as in I(a - b)."
                )


def _operands(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.BinOp):
        return [node.left, node.right]
    return [node.operand] if isinstance(node, ast.UnaryOp) else []


def _problem(node: ast.expr) -> str:
    """What an operator does not do, worded to go before the arithmetic that does it."""
    match node:
        case ast.BinOp(base, ast.Pow(), power):
            code = ast.unparse(base)
            is_sum = _operands(base) and len(columns_in(code)) > 1 and re.search(r" [+*] ", code)
            if not ((is_sum or _DOT in code) and ast.unparse(power).isdigit()):
                return "** and ^ do not raise to a power. Write"
        case ast.BinOp(a, ast.Mult() | ast.MatMult(), b):
            if isinstance(a, ast.Constant) or isinstance(b, ast.Constant):
                return "* does not multiply by a number. Write"
            if isinstance(a, ast.Name | ast.Call) and ast.dump(a) == ast.dump(b):
                square = with_names(ast.unparse(a))
                return f"{square} times itself is just {square}. Write I({square}**2) or"
        case ast.BinOp(op=ast.Div()):
            return "/ does not divide. To nest b in a, write a + a:b. For a ratio, write"
        case ast.BinOp(op=ast.Add() | ast.Sub()) | ast.UnaryOp(op=ast.UAdd() | ast.USub()):
            pass
        case ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.BoolOp():
            return "terms are joined by +, -, * and : alone. For anything else, write"
    return ""


def _count_products(nodes: list[ast.expr], n_others: int) -> float:
    """At most how many terms formulaic goes through. Each node stands before its operands."""
    count: dict[ast.expr, float] = {}
    for node in reversed(nodes):
        match node:
            case ast.BinOp(a, ast.Mult(), b):
                count[node] = count[a] + count[b] + count[a] * count[b]
            case ast.BinOp(a, ast.MatMult(), b):
                count[node] = count[a] * count[b]
            case ast.BinOp(a, ast.Pow(), ast.Constant(int(power))):
                count[node] = min(count[a], MAX_PRODUCTS + 1) ** min(power, 20)
            case ast.Name(id=name) if name == _DOT:
                count[node] = n_others
            case _:
                count[node] = sum(count[operand] for operand in _operands(node)) or 1
    return count[nodes[0]]
