"""Whose files are in a download that no platform made: a file a student, or a folder a student."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from ...errors import InputError, listing
from .archives import NOTEBOOK, File
from .students import Roster

#: What a browser, a file manager or Jupyter adds to the name of a second copy.
COPY = re.compile(r"(?: ?\(\d+\)|-\d|[ -]+copy ?\d*)+$", re.IGNORECASE)
#: As the course names its own notebooks, which says nothing of who filled one in.
_COURSE_NAME = re.compile(r"\d\d_[a-z]")
#: More notebooks than this in one folder may well be a section's.
_MOST_OF_ONE_STUDENT = 3


def _name_at(file: File, depth: int) -> str:
    """The name of the folder or zip at this depth, or the file's own if it lies higher."""
    if depth < len(file.parts) - 1:
        return re.sub(r"(?i)\.zip$", "", file.parts[depth])
    name = file.parts[-1]
    return (NOTEBOOK.sub("", name) if file.is_notebook else PurePosixPath(name).stem) or name


def _stems(files: list[File]) -> list[str]:
    """The files' names, but for each that is the only one here of a lesson of the course."""
    stems = [_name_at(file, len(file.parts)) for file in files]
    lessons = Counter(stem[:2] for stem in stems if _COURSE_NAME.match(stem))
    return [stem for stem in stems if not (_COURSE_NAME.match(stem) and lessons[stem[:2]] == 1)]


def _works(files: list[File]) -> set[str]:
    """Those names, without any that only adds to another, unless there are too many for copies."""
    if len(names := _stems(files)) > _MOST_OF_ONE_STUDENT:
        return set(names)
    stems = {COPY.sub("", name) for name in names}
    starts = {one: {one[: gap.start()] for gap in re.finditer(r"\W", one)} for one in stems}
    return {one for one in stems if starts[one].isdisjoint(stems)}


def looks_like_one_students(files: list[File]) -> bool:
    return len({file.parts[:-1] for file in files}) <= 1 and len(_works(files)) <= 1


def _folders_are_students(files: list[File], depth: int) -> bool:
    """Whether most folders here hold one piece of work, or all hold the same few."""
    folders: dict[tuple[str, ...], list[File]] = defaultdict(list)
    for file in files:
        if depth < len(file.parts) - 1:
            folders[file.parts[: depth + 1]].append(file)
    for inside in folders.values():
        below = {file.parts[depth + 1] for file in inside}
        if len(below) > 1 and all(len(file.parts) > depth + 2 for file in inside):
            return False  # a folder of folders
    works = [_works(inside) for inside in folders.values()]
    most = max(map(len, works), default=0)
    mostly_single = 2 * sum(len(one) <= 1 for one in works) > len(works)
    alike = len(works) > most and all(one == works[0] for one in works)
    return not works or alike or (mostly_single and most <= _MOST_OF_ONE_STUDENT)


def shared_start(paths: Iterable[Sequence[str]]) -> int:
    """How many of their first parts all of these have in common."""
    alike = [len(set(parts)) == 1 for parts in zip(*paths, strict=False)]
    return [*alike, False].index(False)


def _shared(files: list[File]) -> int:
    """How many folders, from the top, hold all of these files."""
    return shared_start(file.parts[:-1] for file in files)


def _depth(files: list[File], root: int, layout: str | None) -> int:
    """Which part of a path names the student."""
    depths = [len(file.parts) - 1 for file in files]
    deepest, shallowest, shared = max(depths), min(depths), _shared(files)
    if layout == "files":
        return deepest
    if shared == deepest and layout == "folders":
        return max(deepest - 1, 0)
    if shared == deepest:
        is_own_folder = deepest > root and len(_stems(files)) <= 1
        return deepest - 1 if is_own_folder else deepest
    for depth in range(shared, max(shallowest, shared + 1)):
        if layout == "folders" or _folders_are_students(files, depth):
            return depth
    names = sorted({_name_at(file, shared) for file in files})
    raise InputError(
        f"Are {listing(names, 3)} students, or do they hold several students' files? Pass "
        "--layout folders or --layout files, or the gradebook with --canvas or --moodle."
    )


def _known_name(file: File, start: int, roster: Roster) -> str | None:
    """The part of a path, or its first copy's name, that the gradebook knows."""
    parts = [_name_at(file, depth) for depth in range(start, len(file.parts))]
    names = [name if roster.called(name) else COPY.sub("", name) for name in parts]
    known = {frozenset(roster.called(name)): name for name in names if roster.called(name)}
    if len(known) > 1 and file.is_notebook:
        raise InputError(
            f"{file.label} names {listing(known.values())}. Rename it for one of them."
        )
    return next(iter(known.values()), None)


def plain_names(
    files: list[File], root: int, roster: Roster, layout: str | None
) -> dict[File, str]:
    """The student of each notebook, and of each other file that can only be a student's."""
    work = [file for file in files if file.is_notebook or file.refusal or file.named]
    # A folder that holds a whole class names no student, even if it is called 101 as one is.
    start = _shared(work or files)
    if looks_like_one_students(work):
        start = max(start - 1, 0)
    names = {file: name for file in files if (name := _known_name(file, start, roster))}
    work = [file for file in work if file not in names]
    if not work:
        return names
    depth = _depth(work, root, layout)
    if all(depth < len(file.parts) - 1 for file in work):
        tops = {file.parts[:depth] for file in work}
        work = [f for f in files if f.parts[:depth] in tops and depth < len(f.parts) - 1]
    return {file: _name_at(file, depth) for file in work} | names
