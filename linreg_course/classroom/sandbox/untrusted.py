"""Reading what a kernel sends. The student's code can write anything at all there."""

import json
from collections.abc import Iterator
from math import prod
from typing import IO, Any

from ...grading.observing import MAX_TEXT, MAX_VALUES
from ..limits import MESSAGE_BYTES

MAX_EVENTS = 200_000
MAX_TOTAL_BYTES = 50 * MESSAGE_BYTES
#: A plot takes time to judge in proportion to its series.
MAX_SERIES = 5000


def read_events(pipe: IO[bytes]) -> Iterator[Any]:
    """Each line's JSON. A line that is none, or that is one too many, is the last, and is None."""
    total = 0
    for _ in range(MAX_EVENTS):
        if not (line := pipe.readline(MESSAGE_BYTES)):
            return
        if (total := total + len(line)) > MAX_TOTAL_BYTES:
            break
        try:
            yield json.loads(line)
        except (ValueError, RecursionError):
            break
    yield None


def _list_of(kind: type, items: object, most: int = MAX_VALUES) -> bool:
    return isinstance(items, list) and len(items) <= most and all(type(i) is kind for i in items)


def _are_labels(labels: object) -> bool:
    return labels is None or _list_of(str, labels)


def _is_value(seen: Any) -> bool:
    match seen:
        case {"kind": "blank" | "nothing"}:
            return True
        case {"kind": "error" | "other", "what": str()}:
            return True
        case {"kind": "words", "values": values}:
            return (
                _list_of(str, values)
                and all(len(text) <= MAX_TEXT for text in values)
                and _are_labels(seen.get("labels"))
            )
        case {"kind": "numbers", "values": values, "shape": shape, "labels": labels}:
            return (
                _list_of(float, values)
                and _list_of(int, shape, most=64)
                and prod(shape) == len(values)
                and _are_labels(labels)
            )
        case {"kind": "plot", "panels": panels}:
            return (
                _list_of(dict, panels, MAX_SERIES)
                and all(map(_is_panel, panels))
                and sum(len(panel["series"]) for panel in panels) <= MAX_SERIES
            )
    return False


def _is_panel(panel: dict[str, Any]) -> bool:
    return (
        isinstance(panel.get("labelled"), bool)
        and _list_of(list, panel.get("series"))
        and all(_list_of(float, xy) and len(xy) == 2 for one in panel["series"] for xy in one)
    )


def is_observation(seen: Any, calls: int) -> bool:
    """Whether `observe` could have made this, given that many calls."""
    match seen:
        case {"kind": "function", "outputs": list(outputs)}:
            return 0 < len(outputs) == calls and all(map(_is_value, outputs))
    return _is_value(seen) and "outputs" not in seen
