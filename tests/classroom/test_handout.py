"""Private questions, and the hand-out that gives none of their answers away."""

import pickle
from dataclasses import replace

import nbformat
import pytest
from classroom_helpers import EXAMPLE, QUIZ, A, B, C
from click.testing import CliRunner
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

import linreg_course as lc
from linreg_course.authoring.handout import derive_handout
from linreg_course.classroom.question_files import private_assignment
from linreg_course.cli import main
from linreg_course.errors import InputError
from linreg_course.grading import Choice, Written
from linreg_course.grading.wording import read_wording


def hand_out(*cells, **metadata):
    answers = [new_code_cell(source) for source in (A, B, C)]
    handout, left_out = derive_handout(
        new_notebook(cells=[*cells, *answers], metadata=metadata), QUIZ
    )
    nbformat.validate(handout)
    return nbformat.writes(handout), left_out


@pytest.mark.parametrize(
    "cell",
    [
        new_code_cell("working = SECRET()"),
        new_code_cell("def helper():\n    return SECRET"),
        new_code_cell("import numpy  # SECRET\nassert a == SECRET"),
        new_code_cell("fit = SECRET(lc.load('auto'))"),
        new_code_cell("import lc\nauto = lc.load('auto')\nauto[['SECRET']].head()"),
        new_code_cell("%%time\nSECRET()"),
        new_code_cell("lc.check('SECRET', a)"),
        new_code_cell("import numpy", outputs=[new_output("stream", text="SECRET")]),
        new_code_cell("import numpy", metadata={"note": "SECRET", "tags": ["SECRET"]}),
        new_markdown_cell("SECRET", metadata={"tags": ["solution"]}),
        new_markdown_cell("SECRET", metadata={"tags": ["Solution"]}),
        new_markdown_cell("Title <!-- SECRET\n-->\n\n[//]: # (SECRET)"),
        new_markdown_cell("Title", attachments={"a.png": {"image/png": "SECRET"}}),
        new_raw_cell("SECRET"),
    ],
)
def test_working_is_left_out_without_any_tag(cell):
    text, _ = hand_out(cell, widgets="SECRET")
    assert "SECRET" not in text and "1234" not in text and "x + x" not in text


LOAD = "import linreg_course as lc\nauto = lc.load('auto').dropna()"


def test_set_up_and_given_cells_are_kept_and_each_other_statement_is_reported():
    given = new_code_cell("train = auto[:9]", metadata={"tags": ["given"]})
    cell = new_code_cell(f"%matplotlib inline\n{LOAD}\nauto['x'] = 1\ny = f()\ny")
    text, left_out = hand_out(cell, given, new_code_cell("train.head()"))
    assert "auto = lc.load('auto').dropna()" in text and "train = auto[:9]" in text
    assert "train.head()" in text
    assert left_out == ["cell 1: auto['x'] = 1", "cell 1: y = f()"]


def test_code_under_a_cell_magic_is_reported():
    (line,) = hand_out(new_code_cell("%%time\nsplit()"))[1]
    assert "split()" in line


def test_data_that_an_answers_cell_loads_is_reported():
    _, left_out = hand_out(new_code_cell(f"{LOAD}\nb = auto.ndim"))
    assert left_out == ["cell 1: auto = lc.load('auto').dropna()"]


@pytest.mark.parametrize(
    "code", ["name = 'auto'\ncars = lc.load(name)", "means = auto.describe()\nmeans.head()"]
)
def test_the_handout_runs_without_the_working(code):
    text, left_out = hand_out(new_code_cell(LOAD), new_code_cell(code))
    names = {}
    for cell in nbformat.reads(text, 4).cells:
        exec(cell.source, names)
    assert names["a"] is ... and len(left_out) == 2


def test_a_notebook_is_not_taken_for_the_questions():
    with pytest.raises(InputError, match="is a notebook"):
        private_assignment(EXAMPLE / "solution.ipynb")


@pytest.mark.parametrize(
    "text",
    ["It is 1234.5.", "About 1,235 cars", "**Answer:** b", "So the answer is b", "# Solution"],
)
def test_text_that_tells_is_refused_unless_it_is_given(text):
    with pytest.raises(InputError, match="Cell 1 would hand out"):
        hand_out(new_markdown_cell(text))
    assert text in hand_out(new_markdown_cell(text, metadata={"tags": ["given"]}))[0]


CHOICE = replace(
    QUIZ, questions=[Choice("quiz.pick", "pick", right="c"), Written("quiz.why", "why")]
)
ASK, PICK = "## 1. Pick\n\n- **b.** This.\n- **c.** That.\n\nSet `pick`.", "pick = 'c'"
EXPLAIN, WHY = "## 2. Say `why`", "**Answer (why):** SECRET"


def of_choice(*sources):
    cells = [(new_code_cell if one == PICK else new_markdown_cell)(one) for one in sources]
    handout, left_out = derive_handout(new_notebook(cells=cells), CHOICE)
    nbformat.validate(handout)
    return [cell.source for cell in handout.cells], left_out


@pytest.mark.parametrize("place", range(1, 7))
@pytest.mark.parametrize("telling", [["**Richtig:** SECRET"], ["### Key", "SECRET"]])
def test_text_that_is_no_prompt_is_left_out_whatever_it_says(telling, place):
    sources = ["# Quiz", ASK, PICK, EXPLAIN, WHY, "Bye"]
    sources[place:place] = telling
    kept, left_out = of_choice(*sources)
    form = 'import linreg_course as lc\n\nlc.check_form(pick, "a letter")'
    assert kept == [
        "# Quiz",
        ASK,
        "pick = ...  # your answer",
        form,
        EXPLAIN,
        "**Answer (why):** ...",
    ]
    assert "SECRET" in " ".join(left_out)


@pytest.mark.parametrize(
    "prompts",
    [
        [f"{ASK}\n\n**Correct:** c"],
        [f"{ASK}\n\n### Key\n\nThe third"],
        [f"{ASK}\n\n<details>The third</details>"],
        [ASK, "So `pick` is the third"],
        ["Choose one", "The third"],
        ["The third"],
        ["## Choose\n\nOne of them", "### Key\n\nSo `pick` is the third"],
    ],
)
def test_a_prompt_that_may_tell_is_refused(prompts):
    with pytest.raises(InputError, match="'solution'"):
        of_choice("# Quiz", *prompts, PICK, EXPLAIN, WHY)


@pytest.mark.parametrize("gap", ["\n\n", "\n**Key**\n", "\n\n**Lösung**\n\n"])
@pytest.mark.parametrize(
    "prompt",
    [
        ASK,
        "## 1\nSet `pick` to\none of these.\n\n- b. This,\n  at length.\n\n- c. That.",
        "## 1. `pick`\n\nWhich?\nb) `x[0]`\nc) $y_*$",
        "## 1\n\nIn HTML, `<!-- x` hides.\n\nSet `pick`, without `<b>`.",
    ],
)
def test_a_prompt_ends_with_the_paragraph_that_asks_and_its_options(prompt, gap):
    for title in (["# Quiz"], []):
        kept, left_out = of_choice(*title, f"{prompt}{gap}SECRET", PICK, EXPLAIN, WHY)
        assert kept[len(title)] == prompt and len(left_out) == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("That.", "That. ✓"),
        ("That.", "That (yes)."),
        ("That.", "*That.*"),
        ("That.", "That. <- this"),
        ("**c.** That.", "**c. That.**"),
        ("- **c", "- [x] **c"),
        ("- **c", "- ✓ **c"),
        ("That.", "That.\n- **c.** Since it is."),
        ("Set", "<!-- BEGIN SOLUTION -->The third<!-- END SOLUTION -->\n\nSet"),
        ("Set", "<font color='red'>The third</font> Set"),
        ("Set", "> The third\n\nSet"),
        ("Set", "Key\n---\nThe third\n\nSet"),
        ("Set", "```{solution}\nThe third\n```\n\nSet"),
        ("Set", "::: {.solution}\nThe third\n:::\n\nSet"),
    ],
)
def test_a_prompt_in_which_something_stands_out_is_refused(old, new):
    with pytest.raises(InputError, match=r"Cell 2 .*'solution'"):
        of_choice("# Quiz", ASK.replace(old, new), PICK, EXPLAIN, WHY)


def test_a_heading_may_be_the_whole_prompt_but_options_apart_must_be_tagged():
    assert "## Which?" in of_choice("# Quiz", "## Which?", PICK, EXPLAIN, WHY)[0]
    with pytest.raises(InputError, match="Tag cell 2 and 3"):
        of_choice("# Quiz", "## 1\nSet `pick`.", "- b. This\n- c. That", PICK, EXPLAIN, WHY)


def test_an_answers_cell_keeps_its_imports_and_the_rest_is_reported():
    cell = new_code_cell("# Find b.\n%pip install x\nimport zlib\nr = fit.score()\nb = r")
    text, left_out = hand_out(cell)
    assert nbformat.reads(text, 4).cells[0].source == "import zlib\n\nb = ...  # your answer"
    assert left_out[::2] == ["cell 1: # Find b.", "cell 1: r = fit.score()"]
    assert "install x" in left_out[1]


@pytest.mark.parametrize(
    "cell",
    [
        new_code_cell("assert a == 1234.5", metadata={"tags": ["given"]}),
        new_markdown_cell("<!-- BEGIN -->Twice<!-- END -->", metadata={"tags": ["given"]}),
        new_code_cell('def double(x):\n    """Solution: x + x"""'),
    ],
)
def test_a_given_cell_or_a_docstring_that_tells_is_refused(cell):
    with pytest.raises(InputError, match="Cell 1"):
        hand_out(cell)


@pytest.mark.parametrize("ids", ["cell-", "colab-"])
@pytest.mark.parametrize("prompt", ["Now set `pick`.", "## Choose"])
@pytest.mark.parametrize(
    ("own", "added", "answer"),
    [
        ("**Answer (why):** ...", [], ""),
        ("**Answer (why):** One", ["x = 1", "### Two"], "One\n\n### Two"),
        ("One\n\n**Answer (why):** ...", [], "One"),
        ("**Answer (why): One**", [], "One"),
    ],
)
def test_a_written_answer_is_all_the_text_up_to_the_next_prompt(own, added, answer, prompt, ids):
    cells = [
        (new_code_cell if "=" in one else new_markdown_cell)(
            one, id=f"new-{n}" if one in added else f"{ids}{n}"
        )
        for n, one in enumerate([EXPLAIN, own, *added, prompt, PICK])
    ]
    assert read_wording({"cells": cells}, CHOICE.questions)["quiz.why"].answer == answer


def test_a_decimal_comma_is_not_advised_into_a_tuple():
    assert "a point, not a comma" in lc.check_form("3,14", "a single number").fault


def test_a_written_question_needs_its_cell():
    with pytest.raises(InputError, match=r"quiz.why needs.*Answer \(why\)"):
        of_choice(ASK, PICK)


def test_a_given_cell_with_an_answer_is_refused():
    with pytest.raises(InputError, match=r"Cell 1 is tagged 'given'.*quiz.b"):
        hand_out(new_code_cell("train = split()\nb = 2", metadata={"tags": ["Given"]}))


@pytest.mark.parametrize(
    ("form", "fitting", "unfit"),
    [
        ("a single number", [2, -9.5, "1,250"], [..., [1, 2], "two", float("nan")]),
        ("a table of 2 by 2 numbers", [[[1, 2], [3, 4]]], [[1, 2]]),
        ("a letter", ["a", "(C)"], [3, "b or c"]),
        ("names", [["x"], ["y", "z"]], [None]),
        ("a function", [len], [3]),
        ("a plot", [], [3]),
    ],
)
def test_a_check_of_form_says_nothing_of_what_is_right(form, fitting, unfit):
    assert all(lc.check_form(answer, form).fault is None for answer in fitting)
    assert all(lc.check_form(answer, form).fault for answer in unfit)


def test_an_ordinary_question_is_not_refused():
    text = "## 2. Cars\n\nGive your answer to 2 decimals, for the 392 cars.\n\n**Answer:**"
    assert "392 cars" in hand_out(new_markdown_cell(text))[0]


def test_the_command_overwrites_neither_the_solution_nor_an_edited_handout(tmp_path):
    solution = tmp_path / "solution.ipynb"
    solution.write_bytes((EXAMPLE / "solution.ipynb").read_bytes())
    command = ["handout", str(solution), "--questions", str(EXAMPLE / "questions.py")]
    assert [CliRunner().invoke(main, command).exit_code for _ in range(2)] == [0, 0]
    handout = tmp_path / "handout" / "seats.ipynb"
    handout.write_bytes(edited := handout.read_bytes().replace(b"Quiz", b"Exam"))
    assert "--force" in CliRunner().invoke(main, command).output
    assert "your own" in CliRunner().invoke(main, [*command, f"--out={solution}", "--force"]).output
    assert handout.read_bytes() == edited


def test_a_submission_is_told_only_ids_variables_and_inputs():
    probes = private_assignment(EXAMPLE / "questions.py").probes
    assert vars(probes[0]) == {"id": "seats.slope", "variable": "price_slope", "calls": ()}
    assert b"Mistake" not in pickle.dumps(probes)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("QUESTIONS = [", "SyntaxError"),
        ("x = 1\nundefined", "line 3: NameError"),
        ("QUESTIONS = []", "must set QUESTIONS"),
        ("Choice('q.a', 'a', right='a', mistakes=[Mistake('b', '', points=2)])", "0 to 1 points"),
        ("QUESTIONS = [Number('q.a', 'a', right=lambda: 1 / 0)]", "'q.a'.*ZeroDivisionError"),
        ("QUESTIONS = [Number('q.a', 'a', right=lambda: None)]", "no answer to compare"),
        ("QUESTIONS = [Number('q.a', 'a', right=float('nan'))]", "NaN"),
        ("QUESTIONS = [Number('q.a', 'a', right=1)] * 2", "2 questions with the id"),
        (
            "QUESTIONS = [Function('q.f', 'f', right=lambda g: 1, inputs=lambda _: (lambda: 1,))]",
            "plain data",
        ),
    ],
)
def test_a_fault_in_the_questions_is_named(tmp_path, code, cause):
    path = tmp_path / "questions.py"
    path.write_text(f"from linreg_course.grading import *\n{code}", encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        private_assignment(path)
