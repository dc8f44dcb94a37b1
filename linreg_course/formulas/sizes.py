"""How large X may be."""

from ..errors import InputError

MAX_COLUMNS = 5_000
MAX_CELLS = 400_000_000


def check_size(n_rows: int, n_columns: int, cause: str = "") -> None:
    """Refuse a design past the limits. Call it before the memory is taken."""
    if n_columns > MAX_COLUMNS or n_rows * n_columns > MAX_CELLS:
        raise InputError(
            f"X would have {n_rows:,} rows and at least {n_columns:,} columns.{cause} The limits "
            f"are {MAX_COLUMNS:,} columns and {MAX_CELLS:,} numbers. "
            "Use fewer terms, levels or rows."
        )


def widest(widths: dict[str, int]) -> str:
    """A sentence, led by a space, on the term with most columns; empty if each has one."""
    name = max(widths, key=widths.__getitem__)
    return f" {name!r} alone takes {widths[name]:,}." if widths[name] > 1 else ""
