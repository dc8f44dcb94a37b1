"""An answer is read as its author meant it: by its labels, its text and its ticks."""

import json
from collections import namedtuple
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats

from linreg_course.classroom.sandbox.untrusted import is_observation
from linreg_course.grading import Choice, Function, Names, Number, Plot
from linreg_course.grading.observing import observe

PAIR = Number("t.pair", "pair", right=lambda: [7, 3], labels=["before|old", "after"])
INTERVAL = Number("t.interval", "interval", right=lambda: [1200, 3400])
SHARE = Number("t.share", "share", right=lambda: 0.125, decimals=3)
LOSS = Number("t.loss", "loss", right=lambda: -1250.5, decimals=1)
LETTER = Choice("t.letter", "letter", right="c")
COLUMNS = Names("t.columns", "columns", right=lambda: ["tax", "Shelf life"])
SIZES, ERRORS = [1, 10, 100], [9.5, 4.2, 6.1]
CURVE = Plot("t.curve", "ax", right=lambda: (SIZES, ERRORS))
Change = namedtuple("Change", ["after", "before"])


def judge(question, answer):
    """Judged as in a class: sent as JSON, and validated."""
    seen = json.loads(json.dumps(observe(answer, question.calls)))
    assert is_observation(seen, len(question.calls))
    return question.judge(seen)


def drawn(draw):
    axes = Figure().add_subplot()
    draw(axes)
    axes.set(xlabel="x", ylabel="y")
    return axes


@pytest.mark.parametrize(
    ("answer", "correct"),
    [
        ({"after": 3, "before": 7}, True),
        (Change(after=3, before=7), True),
        (pd.Series({"Slope after": 3, "oldSlope": 7}), True),
        ({"aft": 3, "mine": 7}, True),
        ({"after": "3", "before": 7}, True),
        ({"mine": 7, "yours": 3}, True),
        ({"low dose": 7, "high dose": 3}, True),
        (pd.Series([7, 3], index=[1, 0]), True),
        ({"after": 7, "before": 3}, False),
        (Change(after=7, before=3), False),
        ({"slope_after": 7, "mine": 3}, False),
        ({"mine": 3, "yours": 7}, False),
        ({"before": 7, "after": 3, "during": 5}, False),
    ],
)
def test_labels_outrank_order(answer, correct):
    assert judge(PAIR, answer).correct == correct


def test_an_interval_needs_no_declared_labels():
    assert judge(INTERVAL, {"ci_high": 3400, "ci_low": 1200}).correct
    assert judge(INTERVAL, pd.Interval(1200, 3400)).correct
    assert not judge(INTERVAL, {"upper": 1200, "lower": 3400}).correct


def test_a_functions_results_are_read_by_label_too():
    question = Function(
        "t.summary",
        "summary",
        right=lambda x: (x.mean(), x.std()),
        inputs=lambda rng: (rng.normal(size=5),),
        labels=["mean", "sd"],
    )
    assert judge(question, lambda x: {"sd": x.std(), "mean": x.mean()}).correct
    assert not judge(question, lambda x: {"sd": x.mean(), "mean": x.std()}).correct


def test_only_a_label_picks_one_number_out_of_a_tests_result():
    result = stats.ttest_1samp([1, 2, 4], 0)
    question = Number("t.p", "p", right=lambda: result.pvalue, decimals=3)
    assert not judge(question, result).correct
    assert judge(replace(question, labels=["pvalue"]), result).correct
    assert not judge(replace(question, labels=["statistic"]), result).correct


@pytest.mark.parametrize(
    ("question", "text"),
    [
        (SHARE, " .125 "),
        (SHARE, "12.5 %"),
        (SHARE, "1.25e-1"),
        (replace(SHARE, percent=True), "0.125%"),
        (LOSS, "\N{MINUS SIGN}1,250.5"),
        (INTERVAL, "[1,200, 3,400]"),
        (INTERVAL, "1200,3400"),
        (INTERVAL, "1200 to 3400"),
        (INTERVAL, ["1,200", 3400]),
    ],
)
def test_numbers_in_quotes_are_read(question, text):
    assert judge(question, text).correct


@pytest.mark.parametrize("text", ["0,125", "1.250,5", "12,5%", "0.125 g", "0.125 or 0.25", "nan"])
def test_text_that_could_mean_several_numbers_is_refused(text):
    assert "cannot be sure how to read" in judge(SHARE, text).message


def test_a_percent_sign_is_not_ignored():
    assert not judge(SHARE, "0.125%").correct


@pytest.mark.parametrize(
    "text",
    ["[C]", "c)", "**c**", "'c'", "Option C", "The answer is c.", "c. A slope", "c - it is a mean"],
)
def test_a_letter_is_read_however_it_is_typed(text):
    assert judge(LETTER, text).correct


@pytest.mark.parametrize("text", ["c or d", "c, a", "(c) (d)", "c/d", "c. This d. That", "cars"])
def test_text_that_is_not_one_letter_is_refused(text):
    assert "one option" in judge(LETTER, text).message


def test_an_article_is_not_the_letter_a():
    assert not judge(replace(LETTER, right="a"), "A slope is a mean").correct


@pytest.mark.parametrize(
    "answer", ["['tax', 'Shelf life']", "`tax` and `shelf life`", ["C(tax)", 'Q("Shelf life")']]
)
def test_names_are_read_in_any_quoting(answer):
    assert judge(COLUMNS, answer).correct


def test_values_in_place_of_their_names_are_pointed_out():
    assert "`.index`" in judge(COLUMNS, pd.Series({"tax": 1.5, "Shelf life": 2.5})).message


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: pd.Series(ERRORS, SIZES).plot.bar(ax=ax),
        lambda ax: pd.Series(ERRORS, SIZES).sort_values().plot.barh(ax=ax),
        lambda ax: pd.DataFrame({"test": ERRORS, "train": 1}, SIZES).plot.bar(ax=ax),
        lambda ax: ax.barh(SIZES, ERRORS),
        lambda ax: ax.plot(["1", "10", "100"], ERRORS),
        lambda ax: (ax.plot(ERRORS), ax.set_xticks([0, 1, 2], ["k=1", "k=10", "k=100"])),
        lambda ax: (ax.plot(SIZES, ERRORS), ax.set_xticks(SIZES, ["few", "some", "many"])),
    ],
)
def test_points_are_where_their_ticks_say(draw):
    assert judge(CURVE, drawn(draw)).correct


def test_ticks_that_say_otherwise_make_a_plot_wrong():
    axes = drawn(lambda ax: ax.bar(SIZES, ERRORS, tick_label=["100", "10", "1"]))
    assert not judge(CURVE, axes).correct


def test_categories_in_equal_ratios_are_a_logarithmic_axis():
    axes = drawn(lambda ax: ax.plot(["1", "10", "100"], ERRORS))
    assert judge(replace(CURVE, log_x=True), axes).correct


@pytest.mark.parametrize(
    ("question", "seen"),
    [
        (LETTER, {"kind": "words", "values": ["c"]}),
        (SHARE, {"kind": "words", "values": ["0.125"]}),
        (PAIR, {"kind": "numbers", "values": [7.0, 3.0], "shape": [2], "labels": ["0", "1"]}),
    ],
)
def test_observations_from_the_first_release_are_still_judged(question, seen):
    assert is_observation(seen, 0)
    assert question.judge(seen).correct


@pytest.mark.parametrize("fault", [{"labels": [1]}, {"labels": "a"}, {"values": ["c" * 201]}])
def test_words_that_observing_cannot_make_are_not_trusted(fault):
    assert not is_observation({"kind": "words", "values": ["c"], **fault}, 0)


def test_another_right_answer_earns_the_points():
    question = replace(SHARE, also_right=[lambda: np.pi])
    assert judge(question, 3.142).correct
    assert judge(question, 0.125).correct
