"""What must hold of every question in the course."""

import json
import re

import numpy as np
import pytest
from matplotlib.figure import Figure

import linreg_course as lc
from linreg_course.grading import Function, Number
from linreg_course.grading.observing import observe
from linreg_course.questions import questions_on, topics

each_topic = pytest.mark.parametrize("topic", topics())


def verdict(question, answer):
    """Judged after a trip through JSON, as the batch grader does."""
    seen = observe(question.realise(answer), question.calls)
    return question.judge(json.loads(json.dumps(seen)))


@each_topic
def test_questions_are_complete(topic):
    questions = questions_on(topic)
    assert len({q.id for q in questions}) == len({q.variable for q in questions}) == len(questions)
    for question in questions:
        assert re.fullmatch(rf"{topic}\.[a-z][a-z0-9_]*", question.id)
        assert len(question.hints) >= 2, question.id
        assert question.mistakes, question.id
        assert question.takeaway, question.id


@pytest.mark.parametrize("topic", sorted(set(topics()) - {"start"}))
def test_a_lesson_has_six_questions_of_mixed_kinds(topic):
    assert len(questions_on(topic)) >= 6
    assert len({type(question) for question in questions_on(topic)}) >= 3


@each_topic
def test_the_right_answer_passes_and_each_mistake_gets_its_own_reply(topic):
    for question in questions_on(topic):
        assert verdict(question, question.right).correct, question.id
        assert all(verdict(question, other).correct for other in question.also_right), question.id
        assert len({mistake.reply for mistake in question.mistakes}) == len(question.mistakes)
        for mistake in question.mistakes:
            result = verdict(question, mistake.answer)
            assert (result.outcome, result.message) == ("mistake", mistake.reply), question.id


@each_topic
def test_no_constant_passes_for_a_function(topic):
    for question in questions_on(topic):
        if isinstance(question, Function):
            first = question.expected["outputs"][0]
            constant = {"kind": "function", "outputs": [first] * len(question.calls)}
            assert not question.judge(constant).correct, question.id


@each_topic
def test_no_hint_or_reply_holds_the_answer(topic):
    for question in questions_on(topic):
        if isinstance(question, Number):
            text = " ".join([*question.hints, *(mistake.reply for mistake in question.mistakes)])
            for number in re.findall(r"-?\d+\.\d+|\d{3,}", text):
                assert not question.judge(observe(float(number))).correct, question.id


@each_topic
def test_odd_answers_get_a_message_and_no_points(topic):
    odd = [None, ..., "", "text", float("nan"), [[1, 2], [3]], {}, object(), print, 1j, lambda: 1]
    for question in questions_on(topic):
        for answer in odd:
            result = question.judge(observe(answer, question.calls))
            assert result.message, (question.id, answer)
            assert not result.correct, (question.id, answer)


@each_topic
def test_labelled_numbers_are_right_in_any_order_and_wrong_under_each_others_labels(topic):
    for question in questions_on(topic):
        if isinstance(question, Number) and len(question.expected["labels"] or []) > 1:
            labels = [names.split("|")[0] for names in question.expected["labels"]]
            values = question.expected["values"]
            backwards = dict(zip(labels[::-1], values[::-1], strict=True))
            mislabelled = dict(zip(labels[::-1], values, strict=True))
            assert question.judge(observe(backwards)).correct, question.id
            assert not question.judge(observe(mislabelled)).correct, question.id


def test_residuals_may_be_plotted_against_the_only_predictor():
    shops = lc.load("carseats")
    line = np.poly1d(np.polyfit(shops["Price"], shops["Sales"], 1))
    axes = Figure().add_subplot(xlabel="price", ylabel="residual")
    axes.scatter(shops["Price"], shops["Sales"] - line(shops["Price"]))
    assert lc.check("residuals.mend_plot", axes).correct


def test_polyfit_is_known_to_square_its_weights():
    groups = lc.load("auto").groupby("cylinders")["mpg"].agg(["mean", "size"])

    def check(weights):
        slope = np.polyfit(groups.index, groups["mean"], 1, w=weights)[0]
        return lc.check("residuals.weights", slope)

    assert check(np.sqrt(groups["size"])).correct
    assert "`np.polyfit`, it squares its `w`" in check(groups["size"]).message
