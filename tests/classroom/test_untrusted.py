"""Nothing that a kernel sends can crash the judging."""

import io
import json

import pytest
from classroom_helpers import QUIZ, judged, totalled
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from linreg_course.classroom.grades import UNREADABLE, judge_run
from linreg_course.classroom.limits import Limits
from linreg_course.classroom.pages import feedback_page
from linreg_course.classroom.reading import Reading
from linreg_course.classroom.sandbox import untrusted
from linreg_course.classroom.sandbox.running import Run
from linreg_course.grading import Choice, Names, Plot
from linreg_course.grading.assignment import Assignment
from linreg_course.grading.observing import observe
from linreg_course.questions import questions_on

EVERY_KIND = Assignment(
    "all",
    [
        *QUIZ.questions,
        Choice("all.choice", "choice", right="right"),
        Names("all.names", "names", right=lambda: ["one", "other"]),
        Plot("all.plot", "ax", right=lambda: ([0.25, 0.75], [1.25, 9.5])),
    ],
)

junk = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["", "\ud800", "<b>"]),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=6,
)
floats = st.lists(st.floats(), max_size=2)
panels = st.fixed_dictionaries(
    {"labelled": st.booleans(), "series": junk | st.lists(st.lists(floats, max_size=2), max_size=2)}
)
values = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["numbers", "words", "plot", "other", "error", "nothing", "new"]),
        "values": junk | floats,
        "shape": junk | st.lists(st.integers(-2, 2), max_size=2),
        "labels": junk,
        "what": junk,
        "panels": junk | st.lists(panels, max_size=2),
    },
    optional={"outputs": junk},
)
functions = st.builds(
    lambda one, n: {"kind": "function", "outputs": [one] * n}, values | junk, st.integers(0, 6)
)


def marks_for(seen):
    run = Run(variables={question.id: seen for question in EVERY_KIND.questions})
    return judge_run(judged("ada").submission, EVERY_KIND, run, Limits(), Reading())


@settings(
    derandomize=True, deadline=None, max_examples=200, suppress_health_check=[HealthCheck.too_slow]
)
@given(junk | values | functions)
def test_any_json_is_judged_and_shown(seen):
    grade = marks_for(seen)
    assert grade.score in (0, 2)  # 2 is a number that chance may hit
    assert b"<b>." not in feedback_page(*totalled(grade))


@pytest.mark.parametrize(
    "seen",
    [
        {"kind": "function", "outputs": []},
        {"kind": "numbers", "values": [], "shape": [], "labels": None},
        {"kind": "plot", "panels": [{"labelled": True, "series": [[[0.0, 0.0]]] * 6000}]},
    ],
)
def test_what_observe_cannot_make_is_not_judged(seen):
    assert {mark.verdict for mark in marks_for(seen).marks} == {UNREADABLE}


def test_all_that_observe_makes_is_accepted():
    for question in [*EVERY_KIND.questions, *questions_on("simple")]:
        for answer in (question.realise(question.right), None, ..., [], [[1, 2], [3, 4]], {}, len):
            seen = json.loads(json.dumps(observe(answer, question.calls)))
            assert untrusted.is_observation(seen, len(question.calls))


def test_reading_stops_at_a_flood_or_at_an_endless_line(monkeypatch):
    monkeypatch.setattr(untrusted, "MAX_EVENTS", 3)
    monkeypatch.setattr(untrusted, "MESSAGE_BYTES", 10)
    assert list(untrusted.read_events(io.BytesIO(b"1\n" * 9))) == [1, 1, 1, None]
    assert list(untrusted.read_events(io.BytesIO(b'1\n"' + b"x" * 99 + b'"\n'))) == [1, None]
