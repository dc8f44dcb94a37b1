"""Adding a case for practice to a workspace."""

import json
from itertools import count
from pathlib import Path

from ..data.bundled import MATERIAL
from ..errors import check_choice
from ..grading.notebook import code_cells
from ..questions.studies import study_names, worked_solution
from ..writing import write_whole


def _case(name: str, number: int) -> bytes:
    """The course's case 1 under another number, and not yet run."""
    text = (MATERIAL / "practice" / f"{name}_1.ipynb").read_text(encoding="utf-8")
    notebook = json.loads(text.replace(f'"{name}-1', f'"{name}-{number}'))
    for cell in code_cells(notebook):
        cell["outputs"], cell["execution_count"] = [], None
    return json.dumps(notebook, indent=1).encode()


def add_case(name: str, workspace: Path) -> Path:
    """Write the next case, and the worked solution if it is not there. Nothing is overwritten."""
    check_choice("The assignment", name, study_names())
    folder = workspace / "practice"
    solution = worked_solution(name)
    if not (folder / solution.name).exists():
        write_whole(folder / solution.name, solution.read_bytes())
    number = next(n for n in count(1) if not (folder / f"{name}_{n}.ipynb").exists())
    path = folder / f"{name}_{number}.ipynb"
    write_whole(path, _case(name, number))
    return path
