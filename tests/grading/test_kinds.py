"""Equivalent answers pass, and misshapen ones get a message that says what to do."""

import sys
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from linreg_course.grading import Choice, Function, Mistake, Names, Number, Plot
from linreg_course.grading.observing import observe

ONE = Number("t.one", "one", right=lambda: 2 / 3, decimals=2)
PAIR = Number("t.pair", "pair", right=lambda: {"Intercept": 1.0, "a:b": 2.0}, decimals=1)
LETTER = Choice("t.letter", "letter", right="b", mistakes=[Mistake("a", "Not a.")])
COLUMNS = Names("t.columns", "columns", right=lambda: ["tax", "rad"])
ROWS = Names("t.rows", "rows", right=lambda: [3, 137])
TOTAL = Function("t.total", "total", right=np.sum, inputs=lambda rng: (rng.normal(size=4),))
X, Y = [1, 2, 3, 4], [5, 3, 8, 9]
POINTS = Plot("t.points", "ax", right=lambda: (X, Y))


def judge(question, answer):
    return question.judge(observe(answer, question.calls))


def drawn(draw, labelled=True):
    axes = Figure().add_subplot(**({"xlabel": "x", "ylabel": "y"} if labelled else {}))
    draw(axes)
    return axes


def destructive_total(values):
    values[1:] += values[:-1].cumsum()
    return values[-1]


EQUIVALENT = {
    ONE.id: [0.67, 0.6667, np.float32(2 / 3), [0.67], np.array([[0.67]]), Fraction(2, 3)],
    f"{ONE.id} in pandas": [pd.Series({"x": 0.67}), pd.DataFrame([[0.67]]), Decimal("0.67")],
    PAIR.id: [[1, 2], (1, np.array([2.0])), {"b:a": 2, "const": 1}, pd.Series([1, 2])],
    f"{PAIR.id} in tables": [pd.DataFrame({"a:b": [2], "Intercept": [1]}), np.array([[1], [2]])],
    LETTER.id: ["b", " B ", "(b)", "b.", ["b"]],
    COLUMNS.id: [
        ["rad", "tax"],
        "rad, tax",
        {"tax", "rad"},
        pd.Index(["RAD", "tax"]),
        np.array(["rad", "tax"]),
    ],
    ROWS.id: [[137, 3], pd.Index([3, 137]), np.array([3.0, 137.0])],
    TOTAL.id: [sum, lambda values: [values.sum()], destructive_total],
    POINTS.id: [
        drawn(lambda ax: ax.scatter(X[::-1], Y[::-1])),
        drawn(lambda ax: (ax.plot(X, Y, "o"), ax.axhline(0))).figure,
        drawn(lambda ax: (ax.scatter(X[:1], Y[:1]), ax.scatter(X[1:], Y[1:]))),
        drawn(lambda ax: ax.bar(X, Y)),
        drawn(lambda ax: ax.stem(X, Y)),
        drawn(lambda ax: ax.fill_between(X, Y)),
        drawn(lambda ax: ax.fill_between(X, 0, Y)),
        drawn(lambda ax: ax.plot(X, Y)).lines[0],
        np.array([drawn(lambda ax: None), drawn(lambda ax: ax.plot(X, Y))]),
    ],
}
QUESTIONS = {q.id: q for q in (ONE, PAIR, LETTER, COLUMNS, ROWS, TOTAL, POINTS)}


@pytest.mark.parametrize("group", EQUIVALENT)
def test_equivalent_answers_pass(group):
    for answer in EQUIVALENT[group]:
        assert judge(QUESTIONS[group.split()[0]], answer).correct, answer


@pytest.mark.parametrize(
    ("question", "answer", "message"),
    [
        (ONE, ..., "Replace the ... in `one`"),
        (ONE, 0.66, "not right to 2 decimals"),
        (ONE, 0.63, "not the answer"),
        (ONE, "about 0.67", "Leave off the quotes"),
        (ONE, None, "None"),
        (ONE, np.nan, "missing values"),
        (ONE, pd.NA, "missing values"),
        (ONE, [0.67, 0.67], "2 numbers, but the question asks for a single number"),
        (ONE, pd.Series([1]).mean, "a function"),
        (ONE, np.zeros(10**6), "more than 100,000"),
        (ONE, range(10**12), "more than 100,000"),
        (PAIR, [2, 1], "wrong order"),
        (PAIR, {"Intercept": 2, "a:b": 1}, "wrong labels"),
        (PAIR, np.eye(2), "a table of 2 by 2"),
        (LETTER, "a", "Not a."),
        (LETTER, "z", "one option"),
        (LETTER, ["a", "b"], "one option"),
        (COLUMNS, ["tax"], "not the answer"),
        (COLUMNS, [], "is empty"),
        (COLUMNS, [1, 2], "names in quotes"),
        (TOTAL, lambda values: ..., "Replace the ..."),
        (TOTAL, 3.0, "no brackets"),
        (TOTAL, print, "without `return`"),
        (TOTAL, lambda: 0, "raised TypeError"),
        (TOTAL, lambda values: values[9], "raised IndexError"),
        (TOTAL, sys.exit, "raised SystemExit"),
        (TOTAL, lambda values: 1.0, "right on 0 of our 5"),
        (POINTS, drawn(lambda ax: ax.scatter(X, Y), labelled=False), "label both axes"),
        (POINTS, drawn(lambda ax: ax.scatter(Y, X)), "axes may be swapped"),
        (POINTS, drawn(lambda ax: ax.scatter(X[1:], Y[1:])), "not the points"),
        (POINTS, drawn(lambda ax: None), "Nothing is drawn"),
        (replace(POINTS, log_x=True), drawn(lambda ax: ax.plot(X, Y)), "by ratios"),
        (POINTS, Y, "asks for a plot"),
    ],
)
def test_a_wrong_answer_is_told_why(question, answer, message):
    verdict = judge(question, answer)
    assert not verdict.correct
    assert message in verdict.message


def test_tick_labels_may_be_numbers_and_not_text():
    axes = Figure().add_subplot()
    axes.plot([0, 1], [5, 6])
    axes.set_xticks([0, 1], labels=[10, 20])
    assert observe(axes)["panels"][0]["series"] == [[[10, 5], [20, 6]]]
