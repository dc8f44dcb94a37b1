"""The kinds of question: a number, a choice, a set of names, a function and a plot."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from .numbers import agree, describe, fault_in_form
from .observing import Calls, Observation
from .question import Question

ROUNDING_ERROR = 1e-9


@dataclass(frozen=True, kw_only=True)
class Number(Question):
    """One number or several. `right` is a function without arguments that computes them.

    If it returns a Series or dict, labelled answers may come in any order. State the precision in
    the prompt, and here as `decimals`; or as a tolerance, `within` (absolute) or `relative`, where
    the answer is random or tiny.
    """

    decimals: int | None = None
    within: float = 0.0
    relative: float = 0.0
    labels: Sequence[str] = ()
    percent: bool = False

    def _agrees(self, seen: Observation, model: Observation, slack: float = 1) -> bool:
        rounding = 0 if self.decimals is None else 0.5 * 10.0**-self.decimals
        absolute, relative = slack * (rounding + self.within), self.relative + ROUNDING_ERROR
        return agree(seen, model, absolute, relative)

    def matches(self, seen: Observation, model: Observation) -> bool:
        return self._agrees(seen, model)

    def fault(self, seen: Observation) -> str | None:
        near = self._agrees(seen, self.expected, slack=10) and agree(seen, self.expected, 0, 0.03)
        if self.decimals and near:
            return (
                f"Close, but not right to {self.decimals} decimal{'s' * (self.decimals > 1)}. "
                "If you rounded along the way, pass the unrounded result instead."
            )
        return fault_in_form(seen, self.expected, "Your answer is")


@dataclass(frozen=True, kw_only=True)
class Choice(Question):
    """One of several lettered options. `right` is its letter, and each other one is a mistake."""

    @staticmethod
    def _letter(seen: Observation) -> str | None:
        if seen["kind"] != "words" or len(seen["values"]) != 1:
            return None
        return seen["values"][0].strip(" ().").lower()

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
            return set(re.sub(r"\s", "", ",".join(seen["values"])).lower().split(","))
        return None

    def matches(self, seen: Observation, model: Observation) -> bool:
        return self._names(seen) == self._names(model)

    def fault(self, seen: Observation) -> str | None:
        if seen["kind"] == self.expected["kind"]:
            return None
        wanted = "names in quotes" if self.expected["kind"] == "words" else "row labels"
        return f"Your answer is {describe(seen)}, but the question asks for a list of {wanted}."


@dataclass(frozen=True, kw_only=True)
class Function(Question):
    """A function to write. `right` is a correct one, and so is each mistake's wrong one.

    `inputs` takes a NumPy generator and returns one tuple of arguments. The answer is called on
    five such tuples, and its results must agree with `right`'s to `within` plus `relative`.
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
        return (
            f"Your function is right on {sum(self._agreements(seen, self.expected))} of our "
            f"{len(self.calls)} test inputs. Try it on a case small enough to work by hand, and "
            "make sure that it uses its arguments and no variable from another cell."
        )


@dataclass(frozen=True, kw_only=True)
class Plot(Question):
    """Points to draw, on labelled axes. `right` is a function that returns their x and their y.

    They may be dots, the corners of a line or of a filled area, or the tops of bars; in any order,
    drawn at once or in groups, and beside other things. `log_x` asks for a logarithmic x axis.
    """

    log_x: bool = False

    def model(self, answer: Any) -> Observation:
        points = np.column_stack(answer()).astype(float).tolist()
        return {"kind": "plot", "panels": [{"series": [points]}]}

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
        return "These are not the points that the question asks for. What goes on each axis?"
