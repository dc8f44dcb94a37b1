"""Slips that recur get a reply of their own, and any other wrong answer gets a hint."""

import re
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.formula.api as smf
from matplotlib.figure import Figure

import linreg_course as lc
from linreg_course.grading import Function, Mistake, Number, Plot, misreadings
from linreg_course.grading.observing import observe
from linreg_course.grading.slips import SLIPS

CHANCE = Number("t.chance", "chance", right=lambda: 0.1372, decimals=3, hints=["First.", "Next."])
MEAN = Function("t.mean", "mean", right=np.mean, inputs=lambda rng: (rng.uniform(size=9),))
X, Y = np.array([1, 2, 3]), np.array([0.1, 0.7, 0.3])
POINTS = Plot("t.points", "ax", right=lambda: (X, Y))


def judge(question, answer):
    return question.judge(observe(answer, question.calls))


def scatter(x, y):
    axes = Figure().add_subplot(xlabel="x", ylabel="y")
    axes.scatter(x, y)
    return axes


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (np.negative, "sign"),
        (lambda value: 1 - value, "`cdf`"),
        (lambda value: 100 * value, "units"),
        (lambda value: value / 1000, "units"),
        (lambda value: value / 2, "halving or doubling"),
        (lambda value: 2 * value, "halving or doubling"),
        (np.square, "square or a root"),
        (np.sqrt, "square or a root"),
        (np.reciprocal, "upside down"),
    ],
)
def test_a_slip_is_known_in_a_number_a_function_and_a_plot(slip, words):
    verdicts = [
        judge(CHANCE, slip(0.1372)),
        judge(MEAN, lambda values: slip(values.mean())),
        judge(POINTS, scatter(X, slip(Y))),
    ]
    for verdict in verdicts:
        assert verdict.outcome == "mistake"
        assert words in verdict.message


@pytest.mark.parametrize("answer", [13.7, 13.72, 0.863, 0.069])
def test_a_slip_is_known_after_rounding(answer):
    assert judge(CHANCE, answer).outcome == "mistake"


@pytest.mark.parametrize("answer", [0, 0.0004, 0.85, 1e300])
def test_a_loose_likeness_is_no_slip(answer):
    assert judge(CHANCE, answer).outcome == "wrong"


def test_a_slips_reply_is_hedged_and_holds_no_number():
    for slip in SLIPS:
        assert " may " in slip.reply
        assert not re.search(r"\d", slip.reply)


def test_a_questions_own_reply_comes_first():
    question = replace(CHANCE, mistakes=[Mistake(lambda: -0.1372, "Ours.")])
    assert judge(question, -0.137).message == "Ours."


def test_an_unknown_answer_gets_the_first_hint_or_else_advice():
    assert judge(CHANCE, 42).message.endswith("Hint: First.")
    assert "Read the question again" in judge(replace(CHANCE, hints=()), 42).message
    assert "Hint: First." in judge(replace(MEAN, hints=["First."]), np.max).message
    assert "Hint: First." in judge(replace(POINTS, hints=["First."]), scatter(X, X)).message


@pytest.mark.parametrize("fitter", [lc.ols, lambda *model: smf.ols(*model).fit()])
def test_the_wrong_cell_of_the_right_table_is_named(fitter):
    fit = fitter("Sales ~ Age", lc.load("carseats").head(40))
    mistakes = misreadings(lambda: fit, "Age", "pvalues")
    question = Number("t.p", "p", right=lambda: fit.pvalues["Age"], decimals=4, mistakes=mistakes)
    assert "t statistic" in judge(question, fit.tvalues["Age"]).message
    assert "`Intercept`" in judge(question, fit.pvalues["Intercept"]).message
