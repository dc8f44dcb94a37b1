"""For authors: running notebooks and storing outputs that are the same on every machine."""

from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from ..errors import InputError
from ..grading.notebook import METADATA_KEY, checked_ids, parse_notebook
from ..learner.kernelspec import OwnKernel
from ..questions import questions_on, topic_of
from ..visuals.outputs import WIDGET_VIEW
from ..writing import write_whole
from .cases import practice_case
from .exercises import NOTEBOOK_METADATA, course_exercise
from .kernel_address import unique_address
from .timestamps import without_timestamps

CELL_METADATA = ("tags", "numbers")
#: A cell with this tag is folded: on the site by the tag, and in Jupyter by its metadata.
FOLDED = "hide-input"


def read(path: Path) -> NotebookNode:
    content = path.read_bytes()
    parse_notebook(content, str(path))
    return nbformat.reads(content.decode("utf-8-sig"), as_version=4)


def run(notebook: NotebookNode, path: Path) -> NotebookNode:
    """A copy of the notebook, run in a new kernel as if it stood at `path`."""
    notebook = deepcopy(notebook)
    client = NotebookClient(
        notebook,
        km=AsyncKernelManager(kernel_spec_manager=OwnKernel(), **unique_address()),
        resources={"metadata": {"path": str(path.parent)}},
        timeout=600,
        coalesce_streams=True,
        store_widget_state=False,
        record_timing=False,
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
    )
    try:
        client.execute(cleanup_kc=True)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        raise InputError(f"{path} stopped, and was left as it was.\n{error}") from error
    return _clean(notebook)


def _clean(notebook: NotebookNode) -> NotebookNode:
    """Drop what belongs to one run or one editor. A demo keeps only its still."""
    ours = {key: value for key, value in notebook.metadata.items() if key == METADATA_KEY}
    notebook.metadata = NOTEBOOK_METADATA | ours
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata = {key: cell.metadata[key] for key in CELL_METADATA if cell.metadata.get(key)}
        if FOLDED in cell.metadata.get("tags", []):
            cell.metadata["jupyter"] = {"source_hidden": True}
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)
    return notebook


def _refreshed_study(name: str, folder: Path) -> Iterator[tuple[Path, NotebookNode]]:
    solution = read(path := folder / f"{name}_solution.ipynb")
    solution.metadata[METADATA_KEY] = {"assignment": f"{name}-0"}
    yield path, run(solution, path)
    yield folder / f"{name}_1.ipynb", run(practice_case(solution, name), path)


def refreshed(path: Path) -> Iterator[tuple[Path, NotebookNode]]:
    """A notebook as it should be stored and, after a solution, its exercise."""
    if path.resolve().parent.name == "exercises":
        path = path.resolve().parents[1] / "solutions" / path.name
    if path.resolve().parent.name == "practice":
        yield from _refreshed_study(path.stem.partition("_")[0], path.resolve().parent)
        return
    notebook = read(path)
    if path.resolve().parent.name != "solutions":
        yield path, run(notebook, path)
        return
    topics = {topic_of(question_id) for question_id in checked_ids(notebook)}
    if len(topics) != 1:
        raise InputError(f"{path} must check the questions of one topic, not of {len(topics)}.")
    notebook.metadata[METADATA_KEY] = {"assignment": (topic := topics.pop())}
    yield path, run(notebook, path)
    variables = [question.variable for question in questions_on(topic)]
    exercise = course_exercise(notebook, variables, path.name)
    path = path.resolve().parents[1] / "exercises" / path.name
    path.parent.mkdir(exist_ok=True)
    yield path, run(exercise, path)


def _text_of(notebook: NotebookNode) -> str:
    """All but the pixels and the clock, which differ between runs that agree."""
    notebook = deepcopy(notebook)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("image/png", None)
    return without_timestamps(nbformat.writes(notebook))


def is_stale(path: Path, notebook: NotebookNode) -> bool:
    """Whether the stored file says something other than the notebook."""
    return not path.exists() or _text_of(read(path)) != _text_of(notebook)


def store(path: Path, notebook: NotebookNode) -> None:
    write_whole(path, f"{nbformat.writes(notebook)}\n".encode())
