"""The learner's copy of the course. Nothing here overwrites or deletes a file."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ..data.bundled import MATERIAL
from ..errors import InputError, did_you_mean

FOLDERS = ("notebooks", "exercises", "solutions", "datasets")
FIRST_PAGE = "notebooks/00_start_here.ipynb"


def course_files() -> Iterator[Path]:
    """Every file of the course, relative to the top of a workspace."""
    for folder in FOLDERS:
        for path in sorted((MATERIAL / folder).rglob("*")):
            name = path.relative_to(MATERIAL)
            if path.is_file() and not any(part.startswith((".", "__")) for part in name.parts):
                yield name


def _copy(name: Path, workspace: Path) -> None:
    target = workspace / name
    target.parent.mkdir(parents=True, exist_ok=True)
    # Renamed into place, so that a full disk leaves no half notebook for the next start to keep.
    partial = target.with_name(f".{target.name}.partial")
    partial.write_bytes((MATERIAL / name).read_bytes())
    partial.rename(target)


def fill(workspace: Path) -> list[Path]:
    """Copy what the workspace lacks of the course, and return those files' names."""
    lacking = [name for name in course_files() if not (workspace / name).exists()]
    for name in lacking:
        _copy(name, workspace)
    return lacking


def _is_changed(name: Path, workspace: Path) -> bool:
    return (workspace / name).read_bytes() != (MATERIAL / name).read_bytes()


def reset_advice(error: InputError, name: str) -> str:
    return f"{error} For a fresh copy beside it, run: linreg-course reset {name}"


def damage(workspace: Path) -> Iterator[str]:
    """A message for each of the course's notebooks that JupyterLab will not be able to open."""
    for name in course_files():
        if name.suffix == ".ipynb" and _is_changed(name, workspace):
            from ..grading.notebook import parse_notebook  # a first start need not wait for it

            try:
                parse_notebook((workspace / name).read_bytes(), name.as_posix())
            except InputError as error:
                yield reset_advice(error, name.as_posix())


def require(workspace: Path) -> None:
    """Refuse a folder that holds no course."""
    if not any((workspace / folder).is_dir() for folder in FOLDERS):
        raise InputError(
            f"There is no course in {workspace.resolve()}. Name the folder that holds your "
            "notebooks/ and exercises/, or make one with: linreg-course start"
        )


def notebooks_named(lesson: str) -> list[Path]:
    """The notebooks meant by ``2``, ``02``, ``02_simple_regression`` or ``exercises/02``."""
    given = Path(lesson.replace("\\", "/"))
    notebooks = [name for name in course_files() if name.suffix == ".ipynb"]
    found = [
        name
        for name in notebooks
        if given.stem.zfill(2) in (name.stem, name.stem[:2], name.stem[3:])
        and given.parent.name in ("", name.parent.name)
    ]
    if not found:
        suggestion = did_you_mean(given.stem, (name.stem for name in notebooks))
        raise InputError(
            f"There is no lesson {lesson!r}.{suggestion} Give a number, such as 02, "
            "or one notebook, such as exercises/02."
        )
    return found


def reset(name: Path, workspace: Path) -> Path | None:
    """Make one file as new. If the learner had changed it, return where their copy now is."""
    target, kept = workspace / name, None
    if target.exists():
        if not _is_changed(name, workspace):
            return None
        spare_names = (target.with_stem(f"{target.stem}.old-{n}") for n in count(1))
        kept = target.rename(next(path for path in spare_names if not path.exists()))
    _copy(name, workspace)
    return kept
