"""The practice question of lesson 00."""

from ..data.bundled import load
from ..grading import Mistake, Number

QUESTIONS = [
    Number(
        "start.markets",
        "markets",
        right=lambda: len(load("ad_markets")),
        hints=["Each row of `ads` is one market.", "`len` counts the rows of a table."],
        mistakes=[
            Mistake(
                lambda: load("ad_markets").shape[1],
                "That is the number of columns. A market is a row, and `shape` is (rows, columns).",
            ),
            Mistake(
                lambda: len(load("ad_markets").head()),
                "`head` shows only the first few rows. How long is the whole table?",
            ),
        ],
        takeaway="Every exercise in the course works like this one.",
    )
]
