"""The kinds of question: a number, a choice, a set of names, a function, a plot and prose."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .numbers import agree, describe, fault_in_form, in_order, labelled, unquoted
from .observing import Calls, Observation
from .question import Question
from .slips import ALIKE, slip_in, slipped_points
from .typed import read_letter, read_names

ROUNDING_ERROR = 1e-9


@dataclass(frozen=True, kw_only=True)
class Number(Question):
    """One number or several. `right` is a function without arguments that computes them.

    State the precision in the prompt, and here as `decimals`; or as a tolerance, `within`
    (absolute) or `relative`, where the answer is random or tiny.

    An answer's labels outrank its order. The numbers are named by the Series or dict that `right`
    returns, or by `labels`, such as ``["marginal|alone", "adjusted"]``. `percent` says that they
    are percentages, so that "12%" is 12 and not 0.12.
    """

    decimals: int | None = None
    within: float = 0.0
    relative: float = 0.0
    labels: Sequence[str] = ()
    percent: bool = False

    def model(self, answer: Any) -> Observation:
        return labelled(super().model(answer), self.labels)

    def _read(self, seen: Observation) -> Observation:
        return unquoted(seen, self.expected, self.percent)

    def _close(self, given: Any, wanted: Any, slack: float = 1) -> bool:
        rounding = 0 if self.decimals is None else 0.5 * 10.0**-self.decimals
        absolute, relative = slack * (rounding + self.within), self.relative + ROUNDING_ERROR
        return np.allclose(given, wanted, relative, absolute)

    def matches(self, seen: Observation, model: Observation) -> bool:
        given = in_order(self._read(seen), model)
        return given is not None and self._close(given, model["values"])

    def fault(self, seen: Observation) -> str | None:
        seen = self._read(seen)
        if seen["kind"] == "words":
            return (
                "Your answer is text that we cannot be sure how to read, and the question asks "
                f"for {describe(self.expected)}. Leave off the quotes and any units, and write "
                "decimals with a point, not a comma."
            )
        if fault := fault_in_form(seen, self.expected, "Your answer is"):
            return fault
        given, wanted = in_order(seen, self.expected), self.expected["values"]
        near = self._close(given, wanted, slack=10) and agree(seen, self.expected, 0, ALIKE)
        if self.decimals and near:
            return (
                f"Close, but not right to {self.decimals} decimal{'s' * (self.decimals > 1)}. "
                "If you rounded along the way, pass the unrounded result instead."
            )
        return None

    def slip(self, seen: Observation) -> str | None:
        given = in_order(self._read(seen), self.expected)
        return slip_in(np.array(given), np.array(self.expected["values"]), self._close)


@dataclass(frozen=True, kw_only=True)
class Choice(Question):
    """One of several lettered options. `right` is its letter, and each other one is a mistake."""

    @staticmethod
    def _letter(seen: Observation) -> str | None:
        if seen["kind"] != "words" or len(seen["values"]) != 1:
            return None
        return read_letter(seen["values"][0])

    def matches(self, seen: Observation, model: Observation) -> bool:
        return self._letter(seen) == self._letter(model)

    def fault(self, seen: Observation) -> str | None:
        if self._letter(seen) in list("abcdef"):
            return None
        return "Answer with the letter of one option, in quotes."


@dataclass(frozen=True, kw_only=True)
class Names(Question):
    """Column names, row labels or several letters, in any order. `right` computes them."""

    @staticmethod
    def _names(seen: Observation) -> set[str] | None:
        if seen["kind"] == "numbers":
            return {f"{value:.15g}" for value in seen["values"]}
        if seen["kind"] == "words":
            return {name for text in seen["values"] for name in read_names(text)}
        return None

    def matches(self, seen: Observation, model: Observation) -> bool:
        given, wanted = self._names(seen), self._names(model)
        if given is None or wanted is None:
            return False
        # A space may lie within a name, or between two.
        unspaced = {name.replace(" ", "") for name in wanted}
        joined = {name.replace(" ", "") for name in given}
        parted = {part for name in given for word in name.split() for part in read_names(word)}
        return unspaced in (joined, parted)

    def fault(self, seen: Observation) -> str | None:
        measured = seen["kind"] == "numbers" and not all(map(float.is_integer, seen["values"]))
        if measured and seen["labels"]:
            return "Your answer holds numbers with labels. Pass the labels alone, as with `.index`."
        if seen["kind"] == self.expected["kind"]:
            return None
        wanted = "names in quotes" if self.expected["kind"] == "words" else "row labels"
        return f"Your answer is {describe(seen)}, but the question asks for a list of {wanted}."


@dataclass(frozen=True, kw_only=True)
class Function(Question):
    """A function to write. `right` is a correct one, and so is each mistake's wrong one.

    `inputs` takes a NumPy generator and returns one tuple of arguments. The answer is called on
    five such tuples, and its results must agree with `right`'s to `within` plus `relative`.
    `labels` names the numbers in a result, as for `Number`.
    """

    inputs: Callable[[np.random.Generator], tuple[Any, ...]]
    within: float = ROUNDING_ERROR
    relative: float = 1e-6
    labels: Sequence[str] = ()

    @cached_property
    def calls(self) -> Calls:
        return [self.inputs(np.random.default_rng(seed)) for seed in range(5)]

    def realise(self, answer: Any) -> object:
        return answer

    def model(self, answer: Any) -> Observation:
        model = super().model(answer)
        if model["kind"] != "function":
            return model
        return {**model, "outputs": [labelled(one, self.labels) for one in model["outputs"]]}

    def _agreements(self, seen: Observation, model: Observation) -> list[bool]:
        pairs = zip(seen["outputs"], model["outputs"], strict=True)
        return [agree(output, wanted, self.within, self.relative) for output, wanted in pairs]

    def matches(self, seen: Observation, model: Observation) -> bool:
        return seen["kind"] == "function" and all(self._agreements(seen, model))

    def fault(self, seen: Observation) -> str | None:
        if seen["kind"] != "function":
            return (
                f"Your answer is {describe(seen)}, but the question asks for a function. "
                f"Pass `{self.variable}` itself, with no brackets after it."
            )
        for output, wanted in zip(seen["outputs"], self.expected["outputs"], strict=True):
            if output["kind"] == "error":
                return (
                    f"Your function raised {output['what']}. "
                    "To see where, call it yourself with the arguments that the question describes."
                )
            if fault := fault_in_form(output, wanted, "Your function's result is"):
                return fault
        return None

    def slip(self, seen: Observation) -> str | None:
        def close(given: np.ndarray, wanted: np.ndarray) -> bool:
            return np.allclose(given, wanted, self.relative, self.within)

        replies = {
            slip_in(np.array(in_order(output, wanted)), np.array(wanted["values"]), close)
            for output, wanted in zip(seen["outputs"], self.expected["outputs"], strict=True)
        }
        return replies.pop() if len(replies) == 1 else None

    def mismatch(self, seen: Observation) -> str:
        return (
            f"Your function is right on {sum(self._agreements(seen, self.expected))} of our "
            f"{len(self.calls)} test inputs. Try it on a case small enough to work by hand, and "
            "make sure that it uses its arguments and no variable from another cell."
        )


@dataclass(frozen=True, kw_only=True)
class Plot(Question):
    """Points to draw, on labelled axes. `right` is a function that returns their x and their y.

    They may be dots, the corners of a line or of a filled area, or the ends of bars; in any order,
    drawn at once or in groups, and beside other things. On a categorical axis they are where the
    ticks say. `log_x` asks for a logarithmic x axis.
    """

    log_x: bool = False

    def model(self, answer: Any) -> Observation:
        return self._of_points(np.column_stack(answer()))

    @staticmethod
    def _of_points(points: np.ndarray) -> Observation:
        return {"kind": "plot", "panels": [{"series": [points.astype(float).tolist()]}]}

    def realise(self, answer: Any) -> object:
        from matplotlib.figure import Figure

        axes = Figure().add_subplot(
            xlabel="x", ylabel="y", xscale="log" if self.log_x else "linear"
        )
        axes.scatter(*answer())
        return axes

    @staticmethod
    def _shows(panel: dict[str, Any], model: Observation) -> bool:
        """Whether the series that hold only wanted points, to a pixel or so, hold all of them."""
        from scipy.spatial import KDTree

        wanted = np.array(model["panels"][0]["series"][0])
        pixel = np.where(np.ptp(wanted, axis=0) > 0, np.ptp(wanted, axis=0), 1) / 500

        def among(points: Any, others: Any) -> bool:
            return bool(KDTree(others / pixel).query(points / pixel)[0].max() <= 1)

        drawn = [np.array(series) for series in panel["series"] if series]
        drawn = [series for series in drawn if among(series, wanted)]
        return bool(drawn) and among(wanted, np.vstack(drawn))

    def matches(self, seen: Observation, model: Observation) -> bool:
        return seen["kind"] == "plot" and any(self._shows(one, model) for one in seen["panels"])

    def unfinished(self, seen: Observation) -> str | None:
        panels = [
            one for one in seen["panels"] for model in self.accepted if self._shows(one, model)
        ]
        if not any(one["labelled"] for one in panels):
            return "The points are right. Now label both axes, with `set_xlabel` and `set_ylabel`."
        if self.log_x and not any(one.get("log_x") for one in panels):
            return 'The points are right. Now space the x axis by ratios: `set_xscale("log")`.'
        return None

    def fault(self, seen: Observation) -> str | None:
        if seen["kind"] != "plot":
            return (
                f"Your answer is {describe(seen)}, but the question asks for a plot. Start with "
                f"`fig, {self.variable} = plt.subplots()`, draw on it, and pass `{self.variable}`."
            )
        if not any(series for panel in seen["panels"] for series in panel["series"]):
            return "Nothing is drawn on these axes yet."
        return None

    def slip(self, seen: Observation) -> str | None:
        wanted = np.array(self.expected["panels"][0]["series"][0])
        for points, reply in slipped_points(wanted):
            if self.matches(seen, self._of_points(points)):
                return reply
        return None

    def mismatch(self, seen: Observation) -> str:
        return "These are not the points that the question asks for. What goes on each axis?"


@dataclass(frozen=True, kw_only=True)
class Written(Question):
    """An answer in words, which a teacher marks beside the `rubric`. Students never see that.

    The answer is in a text cell that begins ``**Answer (variable):**``.
    """

    right: Any = None
    rubric: str = ""

    def matches(self, seen: Observation, model: Observation) -> bool:
        return False

    def fault(self, seen: Observation) -> str | None:
        return "Your teacher marks this answer."
