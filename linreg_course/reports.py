"""How results are shown: few digits, no rounding noise, and no colours that a theme could fight."""

from dataclasses import dataclass, field
from html import escape

import numpy as np


def number(value: float, digits: int = 4) -> str:
    """A number to so many significant digits."""
    if not np.isfinite(value) or value == 0:
        return "n/a" if np.isnan(value) else f"{abs(value) if value == 0 else value:g}"
    exponent = int(f"{value:.{digits - 1}e}".split("e")[1])
    if -5 <= exponent < 9:
        return f"{value:,.{max(digits - 1 - exponent, 0)}f}"
    return f"{value:.{digits - 1}e}"


def to_precision(value: float, error: float) -> str:
    """An estimate, to the third significant digit of its standard error."""
    if not 0 < error < np.inf:
        return f"{value + 0.0:.6g}"
    decimals = 2 - int(f"{error:.2e}".split("e")[1])
    if -7 < decimals < 9:
        return f"{value:z,.{max(decimals, 0)}f}"
    value = round(float(value), decimals)
    return number(value, min(int(np.log10(max(abs(value) / error, 1))) + 3, 12))


def span(lower: float, upper: float, error: float) -> str:
    """An interval, such as "33.45 to 35.66"."""
    return f"{to_precision(lower, error)} to {to_precision(upper, error)}"


def statistic(value: float) -> str:
    """A test statistic, to two decimals."""
    return f"{value:z,.2f}" if abs(value) < 1e5 else number(value, 3)


def p_value(p: float) -> str:
    return "n/a" if np.isnan(p) else "< 0.0001" if p < 1e-4 else f"{p:.4f}"


def p_equals(p: float) -> str:
    """Such as "p = 0.0312" or "p < 0.0001"."""
    return f"p {p_value(p)}" if p < 1e-4 else f"p = {p_value(p)}"


@dataclass(frozen=True, repr=False)
class Report:
    """A title, a table whose first row and column are headings, and notes. All of it is text."""

    title: str
    subject: str = ""
    table: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    align: str = "right"

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.table, strict=True)]
        pad = str.rjust if self.align == "right" else str.ljust
        rows = [
            "  ".join([row[0].ljust(widths[0]), *map(pad, row[1:], widths[1:])]).rstrip()
            for row in self.table
        ]
        title = ": ".join(filter(None, [self.title, self.subject]))
        return "\n".join([title, *rows, *self.notes])

    def _repr_html_(self) -> str:
        def row(cells: list[str], tag: str) -> str:
            first = f'<th style="text-align: left">{escape(cells[0])}</th>'
            rest = (
                f'<{tag} style="text-align: {self.align}">{escape(c)}</{tag}>' for c in cells[1:]
            )
            return f"<tr>{first}{''.join(rest)}</tr>"

        subject = f": <code>{escape(self.subject)}</code>" if self.subject else ""
        parts = [f'<div style="margin-bottom: 0.4em"><b>{escape(self.title)}</b>{subject}</div>']
        if self.table:
            parts += [
                '<table style="margin: 0 0 0.4em; font-variant-numeric: tabular-nums">',
                f"<thead>{row(self.table[0], 'th')}</thead>",
                "<tbody>",
                *(row(cells, "td") for cells in self.table[1:]),
                "</tbody></table>",
            ]
        parts += [f"<div>{escape(note)}</div>" for note in self.notes]
        # The classes keep MathJax from reading a $ in a name as the start of a formula.
        return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *parts, "</div>"])


class Reported:
    """A result that shows its `Report` in a terminal and in a notebook."""

    def _report(self) -> Report:
        raise NotImplementedError

    def __repr__(self) -> str:
        return repr(self._report())

    def _repr_html_(self) -> str:
        return self._report()._repr_html_()
