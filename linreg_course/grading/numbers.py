"""Comparing observed numbers, and saying in a beginner's words how their form is off."""

from collections.abc import Sequence

import numpy as np

from .labels import arrange, claims
from .observing import Observation
from .typed import read_numbers

_AS_A_NUMBER = " Leave off the quotes and any units, and write decimals with a point, not a comma."


def describe(seen: Observation) -> str:
    """What an answer is, as in 'your answer is ...'."""
    match seen["kind"]:
        case "numbers":
            return _count(seen["shape"]) if seen["values"] else "empty"
        case "words":
            return "text"
        case "nothing":
            return "None, which is what print() and a function without `return` give"
        case "other":
            return f"{'an' if seen['what'][:1].lower() in 'aeiou' else 'a'} {seen['what']}"
        case kind:
            return f"a {kind}"


def _count(shape: list[int]) -> str:
    if len(shape) > 1:
        return f"a table of {' by '.join(map(str, shape))} numbers"
    return f"{shape[0]} numbers" if shape else "a single number"


def labelled(model: Observation, labels: Sequence[str]) -> Observation:
    """A model with the labels that its question declares."""
    fits = model["kind"] == "numbers" and len(model["values"]) == len(labels) > 0
    return {**model, "labels": list(labels)} if fits else model


def unquoted(seen: Observation, model: Observation, percent: bool) -> Observation:
    """Numbers in quotes as numbers. Any other answer stays as it is."""
    if seen["kind"] != "words" or not seen["values"]:
        return seen
    each = len(model.get("values", [])) if len(seen["values"]) == 1 else 1
    values: list[float] = []
    for text in seen["values"]:
        if (numbers := read_numbers(text, each, percent)) is None:
            return seen
        values += numbers
    shape = [len(values)] if len(values) > 1 else []
    return {"kind": "numbers", "values": values, "shape": shape, "labels": seen.get("labels")}


def _labels_of(model: Observation) -> list[str]:
    """A model's labels. A rising pair that has none is taken for an interval."""
    rising_pair = model["shape"] == [2] and model["values"][0] < model["values"][1]
    return model["labels"] or (["lower", "upper"] if rising_pair else [])


def in_order(seen: Observation, model: Observation) -> list[float] | None:
    """The answer's values in the model's order; None if its shape differs.

    Where the model is one labelled number, that label picks it out of several.
    """
    if seen["kind"] != "numbers" or model["kind"] != "numbers":
        return None
    values, labels, wanted = seen["values"], seen["labels"] or [], _labels_of(model)
    comparable = len(labels) == len(values) > 0 and len(wanted) == len(model["values"])
    if seen["shape"] == model["shape"]:
        return arrange(values, labels, wanted) if comparable else values
    if comparable and not model["shape"] and (claimed := claims(labels, wanted)):
        return [values[claimed[0]]]
    return None


def agree(seen: Observation, model: Observation, absolute: float, relative: float) -> bool:
    """Whether each number lies within the tolerance of the model's."""
    values = in_order(seen, model)
    return values is not None and np.allclose(values, model["values"], relative, absolute)


def fault_in_form(seen: Observation, model: Observation, subject: str) -> str | None:
    """Why an answer cannot be compared with the model. `subject` is such as 'Your answer is'."""
    values = in_order(seen, model)
    if values is None:
        advice = _AS_A_NUMBER if seen["kind"] == "words" else ""
        return f"{subject} {describe(seen)}, but the question asks for {describe(model)}.{advice}"
    if not np.isfinite(values).all():
        return (
            f"{subject} NaN or infinite{' in places' if seen['shape'] else ''}. Look for missing "
            "values in the data, a division by zero, or the root or log of a negative number."
        )
    return None
