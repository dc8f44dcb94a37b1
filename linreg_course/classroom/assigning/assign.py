"""Writing the class's hand-out and the teacher's private file."""

import os
import zipfile
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import nbformat

from ...authoring.cases import add_install_cell, class_handout
from ...authoring.refresh import read
from ...errors import InputError
from ...writing import write_whole
from ..declared import names_in, require_usable_mistakes
from .class_list import read_class_list
from .private_file import PrivateFile
from .study_files import open_study


@dataclass(frozen=True)
class Assigned:
    handout: Path
    private: Path
    students: int
    new: int
    #: A line for each part of a teacher's solution that is no answer, but was left out.
    left_out: list[str]


def _private_file(path: Path, handout: Path, study: str) -> PrivateFile:
    """The one that is there, or a new one if nothing has been handed out from this folder."""
    if not path.exists():
        if handout.exists():
            raise InputError(
                f"{handout} is there, but {path.name} is not. Put it back, since a new one would "
                "give everyone other data. To start again, choose another folder."
            )
        return PrivateFile(study)
    earlier = PrivateFile.among(names_in(path), path)
    if earlier is None or earlier.study != study:
        raise InputError(f"{path} belongs to another assignment. Choose another folder.")
    return earlier


def _zipped(files: dict[str, bytes]) -> bytes:
    """In order of name, since the roster's order would say whose each table is."""
    content = BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in sorted(files):
            archive.writestr(name, files[name])
    return content.getvalue()


def assign(name: str, roster: Path, out: Path, site: str | None = None) -> Assigned:
    """Give a case of the study to everyone on the roster who has none. Errors write nothing."""
    study, class_list = open_study(name), read_class_list(roster)
    if is_own := name.endswith(".py"):
        name = Path(os.path.relpath(Path(name).resolve(), out.resolve())).as_posix()
    path, handout = out / "questions.py", out / "handout.zip"
    private = _private_file(path, handout, name)
    before = len(private.members)
    private.enrol(class_list.members, study)

    title = study.sample.name
    notebook, left_out = class_handout(
        read(study.solution), study.sample, private.folder(title), class_list.asked
    )
    if site:
        add_install_cell(notebook, site)
    files = {f"{title}.ipynb": nbformat.writes(notebook).encode()}
    for member in private.members:
        # A faulty case must show now, not when the work is in.
        require_usable_mistakes(study.assignment(member.case), study.source)
        files |= private.tables(title, member)
    write_whole(path, private.text().encode())
    write_whole(handout, _zipped(files))
    students = len(private.members)
    return Assigned(handout, path, students, students - before, left_out if is_own else [])
