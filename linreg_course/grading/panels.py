"""Observing a plot: the points that each of its panels shows, as a reader would take them."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from .typed import read_number

#: The formatters that write given text at the ticks, and not the ticks' own positions.
_RELABELLING = {"FixedFormatter", "FuncFormatter", "StrCategoryFormatter"}
#: How far from its tick a point may lie. A bar may stand beside it, as one of a group.
_ON_TICK, _BESIDE_TICK = 1e-9, 0.5


def find_panels(answer: Any) -> list[Any]:
    """The axes of a figure, of a collection of axes, or of whatever a plotting call returned."""
    if "matplotlib.artist" not in sys.modules:
        return []
    artist = sys.modules["matplotlib.artist"].Artist
    if isinstance(answer, Mapping):
        answer = list(answer.values())
    many = isinstance(answer, list | tuple) or getattr(answer, "dtype", None) == np.dtype(object)
    items = getattr(answer, "flat", answer) if many else [answer]
    # A seaborn grid is no artist, but has a figure.
    items = [item if isinstance(item, artist) else getattr(item, "figure", None) for item in items]
    found = [item.axes for item in items if isinstance(item, artist)]
    panels = [axes for item in found for axes in (item if isinstance(item, list) else [item])]
    return list(dict.fromkeys(panels))


def _tick_number(label: str) -> float | None:
    """The one number in a label such as "5" or "k = 5"."""
    numbers = [read_number(word) for word in label.replace("=", " ").split()]
    found = [number for number in numbers if number is not None]
    return found[0] if len(found) == 1 else None


def _categories(axis: Any) -> dict[float, float]:
    """The number written at each whole position of a categorical axis. Other axes have none."""
    formatter = axis.get_major_formatter()
    if type(formatter).__name__ not in _RELABELLING:
        return {}
    positions = axis.get_majorticklocs()
    numbers = (_tick_number(str(label)) for label in formatter.format_ticks(positions))
    return {
        float(position): number
        for position, number in zip(positions, numbers, strict=True)
        if number is not None and float(position).is_integer()
    }


def _as_ticks_say(positions: np.ndarray, categories: dict[float, float], reach: float) -> Any:
    """The numbers at these positions' ticks, if each position has a tick of its own."""
    ticks = np.round(positions)
    at_ticks = np.all(np.abs(positions - ticks) < reach) and set(ticks) <= set(categories)
    if at_ticks and len(set(ticks)) == len(set(positions)):
        return [categories[tick] for tick in ticks]
    return positions


def _finite(series: Any) -> np.ndarray:
    points: np.ndarray = np.ma.asarray(series, dtype=float).filled(np.nan).reshape(-1, 2)
    return points[np.isfinite(points).all(axis=1)]


def _edges(shape: Any) -> list[Any]:
    """The two curves of a `fill_between`. Its outline is a corner, one, a corner, and the other."""
    if not hasattr(shape, "t_direction"):
        return []
    halves = (np.split(path.vertices[:-1], 2) for path in shape.get_paths())
    return [half[1:] for pair in halves for half in pair]


def _dots_and_lines(axes: Any) -> list[np.ndarray]:
    series = [line.get_xydata() for line in axes.lines]
    series += [dots.get_offsets() for dots in axes.collections]
    series += [edge for shape in axes.collections for edge in _edges(shape)]
    across, up = _categories(axes.xaxis), _categories(axes.yaxis)
    return [
        np.column_stack([_as_ticks_say(x, across, _ON_TICK), _as_ticks_say(y, up, _ON_TICK)])
        for x, y in (_finite(one).T for one in series)
    ]


def _bars(axes: Any, bars: Any) -> np.ndarray:
    """Each bar's place and then its length, whichever way the bars run."""
    if bars.orientation == "horizontal":
        axis, points = axes.yaxis, [(bar.get_center()[1], bar.get_width()) for bar in bars]
    else:
        axis, points = axes.xaxis, [(bar.get_center()[0], bar.get_height()) for bar in bars]
    places, lengths = _finite(points).T
    return np.column_stack([_as_ticks_say(places, _categories(axis), _BESIDE_TICK), lengths])


def _spaced_by_ratios(axis: Any) -> bool:
    """Whether an axis is logarithmic, by its scale or by ticks such as 1, 10 and 100."""
    if axis.get_scale() == "log":
        return True
    categories = _categories(axis)
    if len(categories) < 3 or min(categories.values()) <= 0:
        return False
    steps = np.diff(np.log(list(categories.values()))) / np.diff(list(categories))
    return np.allclose(steps, steps[0])


def describe_panel(axes: Any, most_points: int) -> dict[str, Any]:
    """One panel of a ``plot`` observation."""
    series = _dots_and_lines(axes)
    series += [_bars(axes, bars) for bars in axes.containers if hasattr(bars, "patches")]
    x_label = axes.get_xlabel() or axes.figure.get_supxlabel()
    y_label = axes.get_ylabel() or axes.figure.get_supylabel()
    return {
        "series": [_finite(one)[:most_points].tolist() for one in series],
        "log_x": _spaced_by_ratios(axes.xaxis),
        "labelled": bool(x_label.strip() and y_label.strip()),
    }
