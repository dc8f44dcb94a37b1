"""Turning an answer into plain data that JSON can carry.

This half of checking runs beside the learner's code and knows no right answer. An observation is a
dict whose ``kind`` is one of:

``blank``     the answer is still ``...``
``nothing``   it is None
``numbers``   ``values`` (flat), ``shape`` (without axes of length one) and ``labels`` or None
``words``     ``values``, a list of strings, and perhaps ``labels``
``plot``      ``panels``, each with ``series`` of ``[x, y]`` points, ``labelled`` and ``log_x``
``function``  ``outputs``, one observation for each call
``error``     ``what`` was raised
``other``     ``what`` it is instead
"""

import warnings
from collections.abc import Callable, Mapping, Sequence, Set, ValuesView
from contextlib import redirect_stdout
from copy import deepcopy
from io import StringIO
from numbers import Number
from operator import length_hint
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from .panels import describe_panel, find_panels

Observation = dict[str, Any]
Calls = Sequence[tuple[Any, ...]]

MAX_VALUES = 100_000
MAX_TEXT = 200


def observe(answer: object, calls: Calls = ()) -> Observation:
    """Describe an answer. If it is a function, describe what it returns for each of `calls`."""
    if calls and callable(answer):
        return {"kind": "function", "outputs": [_call(answer, arguments) for arguments in calls]}
    try:
        return _describe(answer)
    except Exception:  # an answer can be any object at all
        return _other(answer)


def _call(function: Callable[..., object], arguments: tuple[Any, ...]) -> Observation:
    try:
        with redirect_stdout(StringIO()), warnings.catch_warnings(action="ignore"):
            return observe(function(*deepcopy(arguments)))
    except (Exception, SystemExit) as error:
        return {"kind": "error", "what": f"{type(error).__name__}: {error}"[:300]}


def _other(answer: object) -> Observation:
    what = "function" if callable(answer) else type(answer).__name__
    return {"kind": "other", "what": what}


def _describe(answer: Any) -> Observation:
    if answer is ...:
        return {"kind": "blank"}
    if answer is None:
        return {"kind": "nothing"}
    if panels := find_panels(answer):
        return {"kind": "plot", "panels": [describe_panel(axes, MAX_VALUES) for axes in panels]}
    contents, labels = _unpack(answer)
    if isinstance(contents, list | tuple) and len(contents) <= MAX_VALUES:
        contents = [np.squeeze(item)[()] for item in contents]  # as in (low, array([high]))
    if length_hint(contents) > MAX_VALUES or np.size(contents) > MAX_VALUES:
        return {"kind": "other", "what": f"collection of more than {MAX_VALUES:,} values"}

    array = np.asarray(contents, dtype=object).squeeze()
    items = [np.nan if item is pd.NA else item for item in array.ravel()]
    if any(item is ... for item in items):
        return {"kind": "blank"}
    names = [str(label)[:MAX_TEXT] for label in labels] if 0 < len(labels) == len(items) else None
    if all(map(_is_real, items)):
        values = [float(item) for item in items]
        return {"kind": "numbers", "values": values, "shape": list(array.shape), "labels": names}
    if all(isinstance(item, str) or _is_real(item) for item in items):
        words = [str(item)[:MAX_TEXT] for item in items]
        return {"kind": "words", "values": words, "labels": names}
    return _other(answer)


def _is_real(item: Any) -> bool:
    return isinstance(item, Number | np.bool_) and bool(np.isreal(item))  # type: ignore[arg-type]


def _unpack(answer: Any) -> tuple[Any, Sequence[object]]:
    """What an answer holds, and its labels if it has any."""
    if isinstance(answer, pd.DataFrame) and 1 in answer.shape:
        answer = answer.iloc[0] if len(answer) == 1 else answer.iloc[:, 0]
    if isinstance(answer, pd.Series):
        return answer, list(answer.index)
    if fields := _fields(answer):
        return list(fields.values()), list(fields)
    if isinstance(answer, Set | ValuesView | Mapping):
        return list(answer), []
    return answer, []


def _fields(answer: Any) -> Mapping[Any, Any]:
    """The named parts of a dict, a test's result, a named tuple, an interval or a namespace."""
    if isinstance(answer, Mapping):
        return answer
    if hasattr(answer, "statistic") and hasattr(answer, "pvalue"):
        return {"statistic": answer.statistic, "pvalue": answer.pvalue}
    if isinstance(answer, tuple) and hasattr(answer, "_asdict"):
        return answer._asdict()
    if isinstance(answer, pd.Interval):
        return {"lower": answer.left, "upper": answer.right}
    if isinstance(answer, SimpleNamespace):
        return vars(answer)
    return {}
