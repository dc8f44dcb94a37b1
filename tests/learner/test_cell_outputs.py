"""What a real kernel shows for each way of writing a cell, and what is then saved."""

from copy import deepcopy
from types import SimpleNamespace

import nbformat
import pytest
from jupyter_client.manager import AsyncKernelManager
from jupyter_server.services.contents.filemanager import FileContentsManager
from nbclient import NotebookClient
from nbformat.sign import NotebookNotary
from nbformat.v4 import new_code_cell, new_notebook

from linreg_course.authoring.kernel_address import unique_address
from linreg_course.grading.notebook import saved_results
from linreg_course.learner.kernelspec import OwnKernel
from linreg_course.learner.saving import _load_jupyter_server_extension, settle
from linreg_course.visuals.outputs import WIDGET_VIEW
from linreg_course.visuals.sliders import STILL

RIGHT, WRONG = 'lc.check("simple.slope", 50.15)', 'lc.check("simple.slope", 3)'
HINT, FORM = 'lc.hint("simple.slope")', 'lc.check_form(1.5, "a single number")'
#: A cell, how each of its outputs begins, and the result that it saves.
CHECKS = [
    (RIGHT, ["✓"], True),
    (f"{RIGHT}\n{HINT}", ["✓", "Hint"], True),
    (f"{HINT}\n{RIGHT}", ["Hint", "✓"], True),
    (f"{WRONG}\n{RIGHT}", ["✗", "✓"], True),
    (f"{RIGHT}\n{WRONG}", ["✓", "✗"], False),
    (f"{RIGHT}.correct", ["✓", "True"], True),
    (f"display({RIGHT})", ["✓"], True),
    (f"reply = {RIGHT}\nreply", ["✓"], True),
    (f"reply = {WRONG}", ["✗"], False),
    ("reply", ["✗"], None),  # an old reply, shown again, must not outrank a later check
    (f"{RIGHT}\n1 / 0", ["✓", "ZeroDivisionError"], True),
    (FORM, ["Your answer can"], None),
    (f"{FORM}\nx = 1", ["Your answer can"], None),
]
DEMO, WIDGET = 'lc.demo("power")', "import ipywidgets\nipywidgets.IntSlider()"


@pytest.fixture(scope="module")
def cells():
    sources = ["import linreg_course as lc", *(source for source, *_ in CHECKS), DEMO, WIDGET]
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    manager = AsyncKernelManager(kernel_spec_manager=OwnKernel(), **unique_address())
    NotebookClient(notebook, km=manager, allow_errors=True).execute(cleanup_kc=True)
    return {cell.source: cell for cell in notebook.cells}


@pytest.mark.parametrize(("source", "beginnings", "saved"), CHECKS)
def test_a_reply_is_shown_once_wherever_it_stands(cells, source, beginnings, saved):
    shown = [output.get("ename") or output.data["text/plain"] for output in cells[source].outputs]
    for text, beginning in zip(shown, beginnings, strict=True):
        assert text.startswith(beginning)
    assert saved_results({"cells": [cells[source]]}).get("simple.slope") is saved


def test_a_demo_is_saved_as_a_still_and_its_caption(cells):
    still, caption = outputs = deepcopy(cells[DEMO].outputs)
    for output in outputs:
        assert WIDGET_VIEW in output.data
        settle(output)
    assert set(still.data) == {"image/png", "text/plain"}
    assert set(caption.data) == {"text/html"}
    assert f"{still.metadata['image/png']['alt']} {STILL}" in caption.data["text/html"]


def test_a_notebook_saved_elsewhere_opens_still_and_silent_and_stays_trusted(cells, tmp_path):
    path = tmp_path / "old.ipynb"
    nbformat.write(new_notebook(cells=[cells[DEMO], cells[RIGHT]]), path)
    notary = NotebookNotary(data_dir=str(tmp_path), db_file=":memory:")
    notary.sign(nbformat.read(path, 4))
    manager = FileContentsManager(root_dir=str(tmp_path), notary=notary)
    _load_jupyter_server_extension(SimpleNamespace(contents_manager=manager))
    opened = manager.get(path.name)["content"]
    assert all(cell.metadata.trusted for cell in opened.cells)
    for live in (WIDGET_VIEW, "alert"):
        assert live in path.read_text(encoding="utf-8")
        assert live not in str(opened)


def test_a_learners_own_widget_is_saved_as_it_is(cells):
    (output,) = deepcopy(cells[WIDGET].outputs)
    settle(output)
    assert WIDGET_VIEW in output.data
