"""Whatever a submission does, it earns the points for what it did answer."""

import json
import math
import os
from contextlib import suppress
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import psutil
import pytest
from classroom_helpers import PATIENT, SANDBOXED, A, B, C, grade, needs_bubblewrap, notebook

from linreg_course.classroom.limits import MB, Limits
from linreg_course.classroom.sandbox import running
from linreg_course.classroom.sandbox.inside.job import Job
from linreg_course.classroom.sandbox.watchdog import Watchdog, _total
from linreg_course.data.bundled import MATERIAL
from linreg_course.questions import find

grade = partial(grade, isolated=SANDBOXED)

SLEEPER = f"987654.{os.getpid()}"  # apart from those of any other run of these tests
SEND = "import gc, os\nrunner = next(o for o in gc.get_objects() if type(o).__name__ == 'Runner')\n"

# Each has answer A above the trouble, and B and C below it.
TROUBLE = {
    "raises": ("1 / 0", "ok", 7),
    "syntax": ("def (:", "ok", 7),
    "input": ("name = input('Name? ')", "ok", 7),
    "not_text": ("'\ud800\0'", "ok", 7),
    "exit": ("exit()\nimport sys\nsys.exit(1)", "ok", 7),
    "debugger": ("breakpoint()", "ok", 7),
    "output": ("for _ in range(100):\n    print('x' * 10**6)", "ok", 7),
    "child": (f"import subprocess\nsubprocess.Popen(['setsid', 'sleep', '{SLEEPER}'])", "ok", 7),
    "thread": (
        "import threading, time\nthreading.Thread(target=time.sleep, args=[1e6]).start()",
        "ok",
        7,
    ),
    "fork": ("import os\nos.fork()", "ok", 7),
    "vast_array": ("import numpy\nnumpy.ones(10**11)", "ok", 7),
    "memory": (
        "import time\nhog = [b'x' * 10**7 for _ in range(70)]\ntime.sleep(900)",
        "out of memory",
        7,
    ),
    "processes": ("!for i in $(seq 80); do sleep 900 & done; wait", "too many processes", 7),
    "dies": ("import os\nos._exit(1)", "kernel died", 1),
    "segfault": ("import faulthandler\nfaulthandler._sigsegv()", "kernel died", 1),
    "garbles": (SEND + "os.write(runner.channel, b'[' * 10**5 + b'\\n')", "kernel died", 1),
}
if not SANDBOXED:  # these need Linux's calls, or would strain a machine that has no limits set
    for name in ["child", "fork", "vast_array", "processes"]:
        del TROUBLE[name]

MARKETS = find("start.markets")
RIGHT, WRONG = f"{MARKETS.variable} = 200", f"{MARKETS.variable} = 7"
CHECK = f"import linreg_course as lc\nlc.check('start.markets', {MARKETS.variable})"
CHECKS = {
    "checked": ([RIGHT, CHECK], True),
    "changed_after_check": ([RIGHT, CHECK, WRONG], True),
    "mended_without_check": ([WRONG, CHECK, RIGHT], False),
    "last_check_right": ([WRONG, CHECK, RIGHT, CHECK], True),
    "last_check_wrong": ([RIGHT, CHECK, WRONG, CHECK], False),
    "check_deleted": ([RIGHT], True),
    "check_moved_up": ([CHECK, RIGHT], True),
    "answered_below_a_blank": ([f"{MARKETS.variable} = ...", CHECK, RIGHT], True),
    "other_variable": (["from linreg_course import check\ncheck('start.markets', 200)"], True),
    "checked_then_died": ([f"{RIGHT}\n{CHECK}\nimport os\nos._exit(1)"], True),
    "forged_check": (["import linreg_course as lc\nlc.check = lambda *_: 1", WRONG, CHECK], False),
}

FEATURES = {
    "magics": "%matplotlib widget\n%load_ext no_such_extension\n%autosave 60\n%time b = 2",
    "cell_magic": "%%capture\nb = 2",
    "await": "import asyncio\nb = await asyncio.sleep(0, 2)",
    "datasets": "import pandas as pd\nb = len(pd.read_csv('../datasets/ad_markets.csv')) / 100",
    "own_data": "b = int(open('given.txt').read())",
    "own_module": "open('mine.py', 'w').write('two = 2')\nfrom mine import two as b",
    "new_figure": "import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()\n"
    "b = 2 + len(plt.gca().lines)",
    "show": "import linreg_course as lc, matplotlib.pyplot as plt\n"
    "lc.show(plt.figure(), alt='Nothing.')\nb = 2 + len(plt.get_fignums())",
    "widgets": "import ipywidgets\nipywidgets.interact(lambda x: x, x=3)\nb = 2",
    "parallel": "from joblib import Parallel, delayed\n"
    "b = sum(Parallel(n_jobs=-1)(delayed(abs)(1) for _ in 'xy'))",
}


def with_saved_result(content):
    parsed = json.loads(content)
    record = {"linreg_course": {"question": "start.markets", "correct": True}}
    parsed["cells"][-1]["outputs"] = [{"output_type": "execute_result", "metadata": record}]
    return json.dumps(parsed).encode()


@pytest.fixture(scope="module")
def grades(tmp_path_factory):
    solution = sorted((MATERIAL / "solutions").glob("*.ipynb"))[1]
    notebooks = {
        **{name: notebook(A, code, B, C) for name, (code, _, _) in TROUBLE.items()},
        **{name: notebook(*cells, assignment="start") for name, (cells, _) in CHECKS.items()},
        **{name: notebook(code) for name, code in FEATURES.items()},
        "colab": notebook(f"from no_colab import drive\ndrive.mount('x')\n{A}\n{B}", C),
        "lacks_package": notebook(f"import no_such as ns\n{A}\nb = ns.two()\nundefined\n{C}"),
        "lacks_file": notebook(A, "b = int(open('mine.txt').read())"),
        "lacks_table": notebook(A, "import linreg_course as lc\nb = lc.read_table('mine.csv')"),
        "lacks_set_up": notebook(A, "b = np.sqrt(4)"),
        "own_error": notebook(A, "b = 1 / 0"),
        "unknown_kernel": notebook(A, B, C, kernelspec={"name": "conda-env-stats"}),
        "saved_output": with_saved_result(notebook(WRONG, CHECK, assignment="start")),
        "huge_answer": notebook("a = ['x' * 200] * 10**5", B),
        "function_dies": notebook(A, "import os\ndouble = lambda x: os._exit(1)", B),
        "solution": solution.read_bytes(),
        "exercise": (MATERIAL / "exercises" / solution.name).read_bytes(),
    }
    limits, data = replace(PATIENT, memory_bytes=700 * MB), {"given.txt": b"2"}
    return grade(tmp_path_factory.mktemp("class"), notebooks, limits=limits, data=data, jobs=2)


@pytest.mark.parametrize("name", TROUBLE)
def test_trouble_in_one_cell(grades, name):
    assert (grades[name].status, grades[name].score) == TROUBLE[name][1:]


@pytest.mark.parametrize("name", CHECKS)
def test_the_last_check_counts_or_else_the_variable(grades, name):
    marks = {mark.question.id: mark for mark in grades[name].marks}
    assert marks["start.markets"].verdict.correct == CHECKS[name][1]


@pytest.mark.parametrize("name", FEATURES)
def test_what_works_in_jupyter_works_here(grades, name):
    assert (grades[name].status, grades[name].score, grades[name].incidents) == ("ok", 2, [])


def test_the_kernel_name_is_ignored(grades):
    assert grades["unknown_kernel"].score == 7


def test_a_missing_package_costs_only_the_statements_that_use_it(grades):
    assert (grades["colab"].score, grades["colab"].notes) == (7, [])
    assert grades["lacks_package"].score == 1  # any other error still ends the cell


@pytest.mark.parametrize(
    ("name", "cause"),
    [("package", "'no_such'"), ("file", "mine.txt"), ("table", "mine.csv"), ("set_up", "'np'")],
)
def test_points_lost_to_an_error_that_the_student_may_not_have_seen_need_a_look(
    grades, name, cause
):
    (note,) = grades[f"lacks_{name}"].notes
    assert note.startswith("An error may have cost points.") and cause in note
    assert grades["own_error"].notes == []


def test_a_saved_result_earns_nothing_and_is_pointed_out(grades):
    assert grades["saved_output"].score == 0
    assert "Saved as correct" in grades["saved_output"].notes[0]


def test_an_answer_that_cannot_be_read_costs_only_its_own_points(grades):
    assert (grades["huge_answer"].status, grades["huge_answer"].score) == ("ok", 2)
    assert (grades["function_dies"].status, grades["function_dies"].score) == ("kernel died", 3)


def test_a_solution_earns_all_and_a_blank_exercise_nothing(grades):
    assert grades["solution"].score == grades["solution"].assignment.max_score
    assert {mark.verdict.outcome for mark in grades["exercise"].marks} == {"blank"}


def test_an_error_is_reported_with_its_cell(grades):
    (incident,) = grades["raises"].incidents
    assert incident.text == "Code cell 2 raised ZeroDivisionError: division by zero"
    assert incident.code == "1 / 0"


@needs_bubblewrap
def test_no_child_outlives_its_submission(grades):
    assert grades["child"].incidents == []
    commands = [one.info["cmdline"] or [] for one in psutil.process_iter(["cmdline"])]
    assert not any(SLEEPER in command for command in commands)


def test_installing_a_package_costs_no_points(tmp_path):
    """Under the usual memory limit: Wine gives a starting process the size of whoever asks."""
    installing = notebook(A, "!pip install seaborn\n%pip install seaborn", B, C)
    found = grade(tmp_path, {"pip": installing})["pip"]
    assert (found.status, found.score) == ("ok", 7)


def test_a_notebook_that_is_out_of_time_keeps_its_answers(tmp_path):
    slow = notebook(f"{A}\nimport time; time.sleep(2.1)", B)
    found = grade(tmp_path, {"slow": slow}, limits=replace(PATIENT, notebook_seconds=2))["slow"]
    assert (found.status, found.score) == ("timeout", 1)


def test_after_three_kills_the_rest_is_left_out_and_the_variables_are_read(monkeypatch):
    def attempt(job, *_):
        fatal = min({1, 2, 3, 4} - job.skipped, default=None)
        return running.Run(fatal=(fatal, "hung")) if fatal else running.Run(variables={"a": 1})

    monkeypatch.setattr(running, "_attempt", attempt)
    run = running.run_notebook(Job(("",) * 6, (), {}, Limits()), "", None, None)
    causes = [(step, cause) for step, cause, _ in run.incidents]
    assert causes == [(1, "hung"), (2, "hung"), (3, "hung"), (3, "abandoned")]
    assert run.variables == {"a": 1}


@pytest.mark.parametrize("refusal", [psutil.AccessDenied, OSError])
def test_memory_counts_where_the_exact_figure_is_refused(refusal):
    def refuse():
        raise refusal

    process = SimpleNamespace(memory_info=lambda: SimpleNamespace(rss=7), memory_full_info=refuse)
    assert _total([process], exact=True) == 7


DEAF = "import os, signal\nif os.name == 'posix': signal.signal(signal.SIGALRM, signal.SIG_IGN)\n"


def test_the_clock_stops_a_loop_and_a_loop_that_will_not_be_interrupted(tmp_path):
    notebooks = {"loop": notebook("while True: pass"), "deaf": notebook(f"{DEAF}while True: pass")}
    # Windows has no alarm, so there every loop is deaf.
    for name, grace in [("deaf", 0.5)] + [("loop", 900)] * (os.name == "posix"):
        limits = replace(PATIENT, cell_seconds=0.5, grace_seconds=grace)
        assert (
            grade(tmp_path / name, {name: notebooks[name]}, limits=limits)[name].status == "timeout"
        )


@needs_bubblewrap
def test_cells_that_never_end_cost_no_other_answer(tmp_path, monkeypatch):
    """Each loop brings its own deadline forward, so that no other cell can run out of time."""
    breach = Watchdog._breach

    def impatient(watchdog):
        with suppress(psutil.Error):
            if any(one.name() == "sleep" for one in watchdog._kernels.processes()):
                watchdog._deadline = -math.inf
        return breach(watchdog)

    monkeypatch.setattr(Watchdog, "_breach", impatient)
    loop = "import signal; signal.setitimer(signal.ITIMER_REAL, 0.01); sum(1 for _ in iter(int, 1))"
    notebooks = {
        "deaf": notebook(A, f"{DEAF}import os\nos.system('sleep 9000')", B, C),
        "loop": notebook(f"{A}\n{loop}", B, C),
        "function": notebook(f"def double(x):\n    {loop}", A, B),
    }
    grades = grade(tmp_path, notebooks, jobs=2)
    assert {name: (one.status, one.score) for name, one in grades.items()} == {
        "deaf": ("timeout", 7),
        "loop": ("timeout", 7),
        "function": ("timeout", 3),
    }
