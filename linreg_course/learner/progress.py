"""A learner's points, read from the check results in their saved exercise notebooks."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..data.bundled import MATERIAL
from ..errors import InputError
from ..grading.notebook import METADATA_KEY, parse_notebook, saved_results
from ..questions import questions_on
from .workspace import reset_advice


@dataclass(frozen=True)
class Progress:
    """One lesson's points. They are None if its notebook cannot be read, and `problem` says why."""

    lesson: str
    points: float | None
    max_points: float
    problem: str = ""


def progress(workspace: Path) -> Iterator[Progress]:
    for original in sorted((MATERIAL / "exercises").glob("*.ipynb")):
        metadata = parse_notebook(original.read_bytes(), original.name)["metadata"]
        questions = questions_on(metadata[METADATA_KEY]["assignment"])
        possible = sum(question.points for question in questions)
        name = f"exercises/{original.name}"
        try:
            results = saved_results(parse_notebook((workspace / name).read_bytes(), name))
        except FileNotFoundError:
            problem = f"{name} is missing. To get it back, run: linreg-course start"
            yield Progress(original.stem, None, possible, problem)
        except InputError as error:
            yield Progress(original.stem, None, possible, reset_advice(error, name))
        else:
            points = sum(question.points for question in questions if results.get(question.id))
            yield Progress(original.stem, points, possible)
