"""Checking answers. `observing` turns one into plain data, and a `Question` judges that data.

The names here are all that a file of questions needs.
"""

from .kinds import Choice, Function, Names, Number, Plot, Written
from .misreading import misreadings
from .question import Mistake, Question

__all__ = [
    "Choice",
    "Function",
    "Mistake",
    "Names",
    "Number",
    "Plot",
    "Question",
    "Written",
    "misreadings",
]
