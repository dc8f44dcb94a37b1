"""A student's answer as a person reads it: the number, the option's text, the code or the plot."""

from base64 import b64encode
from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from ..grading import Choice
from ..grading.numbers import describe
from ..grading.observing import Observation
from ..grading.question import Question
from ..grading.typed import read_letter
from ..grading.wording import Wording, options_in

MOST_VALUES = 30
MOST_POINTS = 1000
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7")
#: A plot is drawn in a box of 300 by 180, with its ranges in the margin.
_PICTURE = """\
<svg xmlns="http://www.w3.org/2000/svg" width="390" height="225" viewBox="-75 -15 390 225" \
font-family="sans-serif" font-size="12"><rect x="-75" y="-15" width="390" height="225" \
fill="white"/><path d="M-6 -6V186H306" fill="none" stroke="gray"/>{dots}\
<text y="202">{low[0]:.4g}</text><text x="300" y="202" text-anchor="end">{high[0]:.4g}</text>\
<g text-anchor="end"><text x="-10" y="184">{low[1]:.4g}</text>\
<text x="-10" y="4">{high[1]:.4g}</text></g></svg>"""


@dataclass(frozen=True)
class Answer:
    text: str = ""
    #: A plot's points, as the address of an image.
    picture: str = ""
    is_code: bool = False

    @property
    def version(self) -> str:
        """What changes when the answer does."""
        return sha256(ascii((self.text, self.picture)).encode()).hexdigest()


def _picture(series: list[np.ndarray], log_x: bool) -> str:
    low, high = np.vstack(series).min(axis=0), np.vstack(series).max(axis=0)

    def placed(points: np.ndarray) -> np.ndarray:
        x, y = points.T
        return np.column_stack([np.log(x) if log_x and low[0] > 0 else x, y])

    start, end = placed(np.array([low, high]))
    span, dots = np.where(end > start, end - start, 1), []
    for number, points in enumerate(series):
        across, up = ((placed(points) - start) / span * [300, 180]).T
        path = "".join(f"M{x:.0f} {180 - y:.0f}h0" for x, y in zip(across, up, strict=True))
        colour = _COLOURS[number % len(_COLOURS)]
        dots.append(f'<path d="{path}" stroke="{colour}" stroke-width="5" stroke-linecap="round"/>')
    picture = _PICTURE.format(dots="".join(dots), low=low, high=high)
    return f"data:image/svg+xml;base64,{b64encode(picture.encode()).decode()}"


def _is_rule(series: list[list[float]]) -> bool:
    """A line from `axhline` or `axvline`, which runs from 0 to 1 whatever the axis shows."""
    return len(series) == 2 and (0, 1) in zip(*series, strict=True)


def _plot(seen: Observation) -> Answer:
    """The first panel that shows anything, thinned if it is crowded."""
    for panel in seen["panels"]:
        drawn = [one for one in panel["series"] if one and not _is_rule(one)]
        if count := sum(map(len, drawn)):
            step = 1 + count // MOST_POINTS
            series = [np.array(one[::step]) for one in drawn[:MOST_POINTS]]
            with np.errstate(all="ignore"):
                picture = _picture(series, bool(panel.get("log_x")))
            return Answer(f"A plot of {count:,} points", picture)
    return Answer("An empty plot")


def _values(seen: Observation) -> str:
    texts = [one if isinstance(one, str) else f"{one:.8g}" for one in seen["values"][:MOST_VALUES]]
    if len(labels := seen.get("labels") or []) == len(seen["values"]):
        texts = [f"{label[:80]}: {text}" for label, text in zip(labels, texts, strict=False)]
    return ", ".join(texts) + ", …" * (len(seen["values"]) > MOST_VALUES)


def shown(question: Question, seen: Observation, wording: Wording) -> Answer:
    """An observed answer that is well formed."""
    match seen["kind"]:
        case "function":
            return Answer(wording.answer or "A function", is_code=True)
        case "plot":
            return _plot(seen)
        case "words" if isinstance(question, Choice) and len(seen["values"]) == 1:
            letter = read_letter(seen["values"][0])
            option = options_in(wording.prompt).get(letter)
            return Answer(f"{letter}. {option}" if option else _values(seen))
        case "numbers" | "words":
            return Answer(_values(seen))
        case "nothing":
            return Answer("None")
    return Answer(describe(seen)[:200])
