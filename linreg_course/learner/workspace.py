"""The learner's copy of the course. Nothing here loses what a learner wrote."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from ..data.bundled import MATERIAL
from ..errors import InputError, did_you_mean
from ..writing import write_whole

DEFAULT = "my-course"
FOLDERS = ("notebooks", "exercises", "solutions", "datasets")
RENEWED = ("notebooks", "solutions", "datasets")
FIRST_PAGE = "notebooks/00_start_here.ipynb"

#: Holds the learner's copies of the files that were renewed.
OLD = "old"

#: Holds each file's digest as it was copied, which tells the course's changes from the learner's.
RECORD = ".linreg-course.json"


def course_files() -> Iterator[Path]:
    """Every file of the course, relative to the top of a workspace."""
    for folder in FOLDERS:
        for path in sorted((MATERIAL / folder).rglob("*")):
            name = path.relative_to(MATERIAL)
            stray = any(part.startswith((".", "__")) or part == DEFAULT for part in name.parts)
            if path.is_file() and not stray:
                yield name


def _digest(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


def _is_changed(name: Path, workspace: Path) -> bool:
    return (workspace / name).read_bytes() != (MATERIAL / name).read_bytes()


def _recorded(workspace: Path) -> dict[str, str]:
    try:
        return dict(json.loads((workspace / RECORD).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _unrecorded(workspace: Path, names: Iterable[Path]) -> list[Path]:
    """The files that are not known to have begun as copies of this edition's."""
    recorded = _recorded(workspace)
    return [name for name in names if recorded.get(name.as_posix()) != _digest(MATERIAL / name)]


def _record(workspace: Path, names: Iterable[Path]) -> None:
    """Note which of these files are now the same as the course's."""
    same = [name for name in _unrecorded(workspace, names) if not _is_changed(name, workspace)]
    if same:
        record = _recorded(workspace) | {name.as_posix(): _digest(MATERIAL / name) for name in same}
        with suppress(OSError):  # without the record, an update merely keeps more old copies
            write_whole(workspace / RECORD, json.dumps(record, indent=1).encode())


def _copy(name: Path, workspace: Path) -> None:
    try:
        write_whole(workspace / name, (MATERIAL / name).read_bytes())
    except PermissionError:  # on Windows, if another start is writing or reading the same file
        if not (workspace / name).exists():
            raise


def fill(workspace: Path) -> list[Path]:
    """Copy what the workspace lacks of the course, and return those files' names."""
    copied = []
    for name in course_files():
        if not (workspace / name).exists():
            _copy(name, workspace)
            copied.append(name)
    _record(workspace, course_files())
    return copied


def revised(workspace: Path) -> list[Path]:
    """In a filled workspace, the files that may come from another edition, and hold no points."""
    names = (name for name in course_files() if name.parts[0] in RENEWED)
    return [name for name in _unrecorded(workspace, names) if _is_changed(name, workspace)]


def _keep(name: Path, workspace: Path) -> Path:
    """Move a file among the old copies, unless the same is there, and return its name there."""
    mine = workspace / name
    spare_names = (OLD / name.with_stem(f"{name.stem}.old-{n}") for n in count(1))
    kept = next(
        spare
        for spare in spare_names
        if not (workspace / spare).exists() or _digest(workspace / spare) == _digest(mine)
    )
    (workspace / kept).parent.mkdir(parents=True, exist_ok=True)
    mine.replace(workspace / kept)
    return kept


def reset(name: Path, workspace: Path) -> Path | None:
    """Make one file as new. If the learner may have changed it, return where their copy now is."""
    target, kept = workspace / name, None
    untouched = (_digest(MATERIAL / name), _recorded(workspace).get(name.as_posix()))
    if target.exists() and _digest(target) not in untouched:
        kept = _keep(name, workspace)
    target.unlink(missing_ok=True)
    _copy(name, workspace)
    _record(workspace, [name])
    return kept


def reset_advice(problem: str | InputError, name: str) -> str:
    return f"{problem} For a fresh copy, run: linreg-course reset {name}"


def _has_cells(notebook: Path) -> bool:
    """Not by `parse_notebook`, whose package would keep every start waiting for pandas."""
    try:
        return all("source" in cell for cell in json.loads(notebook.read_bytes())["cells"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return False


def damage(workspace: Path) -> Iterator[str]:
    """A message for each of the course's notebooks that JupyterLab will not be able to open."""
    for name in course_files():
        if name.suffix == ".ipynb" and not _has_cells(workspace / name):
            yield reset_advice(f"{name.as_posix()} is damaged.", name.as_posix())


def notebooks_named(lesson: str) -> list[Path]:
    """The notebooks meant by ``2``, ``02``, ``02_simple_regression`` or ``exercises/02``.

    Exercises hold the learner's points, so they are meant only when their folder is named.
    """
    given = Path(lesson.replace("\\", "/"))
    folders = [given.parent.name] if given.parent.name else ["notebooks", "solutions"]
    notebooks = [name for name in course_files() if name.suffix == ".ipynb"]
    found = [
        name
        for name in notebooks
        if given.stem.zfill(2) in (name.stem, name.stem[:2], name.stem[3:])
        and name.parent.name in folders
    ]
    if not found:
        suggestion = did_you_mean(given.stem, (name.stem for name in notebooks))
        raise InputError(
            f"There is no lesson {lesson!r}.{suggestion} Give a number, such as 02, "
            "or one notebook, such as exercises/02."
        )
    return found
