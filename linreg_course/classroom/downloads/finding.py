"""Which files are submissions, and whose."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from .archives import File

#: A browser or an editor may add a second ending.
_NOTEBOOK = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)
_ZIP = re.compile(r"\.zip$", re.IGNORECASE)
#: name_[LATE_]userid_fileid_title, or name_[LATE_]userid_text.html for a typed entry.
_CANVAS = re.compile(
    r"(?P<name>[^\W\d_][\w',-]*?)_(?P<late>(?:LATE|late)_)?"
    r"(?P<upload>(?P<id>\d+)_(\d{3,}_(?=.)|(text|link)\.html))"
)
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[^\W_]{5}))_\d+_.")
#: Full Name_participantid_assignsubmission_file_, as a folder or before the file's own name.
_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_")
#: As the course names its own notebooks, which says nothing of who filled one in.
_COURSE_NAME = re.compile(r"\d\d_[a-z]")
#: What a browser, a file manager or Jupyter adds to the name of a second copy.
_COPY = re.compile(r"(?: ?\(\d+\)|-\d|[ -]+copy ?\d*)+$", re.IGNORECASE)


@dataclass(frozen=True)
class Student:
    """A name and, from an export, the platform and its id for that student."""

    name: str
    platform: str = ""
    id: str = ""

    @property
    def key(self) -> tuple[str, str]:
        return (self.platform, self.id or self.name.casefold())


@dataclass(frozen=True)
class Submission:
    student: Student
    file: File
    late: bool = False
    is_notebook: bool = True


def _stem(file: File) -> str:
    name = file.parts[-1]
    return (_NOTEBOOK.sub("", name) if _NOTEBOOK.search(name) else PurePosixPath(name).stem) or name


def _is_notebook(file: File) -> bool:
    return bool(_NOTEBOOK.search(file.parts[-1]))


def _lookalikes(files: list[File]) -> set[str]:
    """Names such as hw_2_2027_ada and hw_2_2027_bo. In Canvas's, no two share both numbers."""
    parts = {part for file in files for part in file.parts if "." in part}
    uploads = {part: found["upload"] for part in parts if (found := _CANVAS.match(part))}
    times = Counter(uploads.values())
    return {part for part, upload in uploads.items() if times[upload] > 1}


def _exported(file: File, lookalikes: set[str]) -> tuple[Student, bool] | None:
    """The student that an export names, and whether it marks the file as late.

    The outermost name counts, since the student chose those within it.
    """
    for part in file.parts:
        if found := _MOODLE.match(part):
            return Student(found["name"], "Moodle", found["id"]), False
        found = _CANVAS_ANONYMOUS.match(part) or _CANVAS.match(part)
        if found and "." in part and part not in lookalikes:
            return Student(found["name"], "Canvas", found["id"]), bool(found["late"])
    return None


def _stems(files: list[File]) -> dict[File, str]:
    """Each file's stem, or its zip's if it is alone in one that stands beside loose notebooks."""
    stems = {file: _stem(file) for file in files}
    folders = {file.parts[:-1] for file in files}
    tops = Counter(file.parts[: depth + 1] for file in files for depth in range(len(file.parts)))
    for file in files:
        for depth, part in enumerate(file.parts[:-1]):
            alone = tops[file.parts[: depth + 1]] == 1
            if _ZIP.search(part) and alone and file.parts[:depth] in folders:
                stems[file] = _ZIP.sub("", part)
    return stems


def _plain_names(files: list[File]) -> dict[File, str]:
    """Each file's stem, unless the folders tell more files apart: ada/hw.ipynb, bo/hw.ipynb.

    Three or more folders of one file each win a tie. Beside ada.ipynb, ada-1.ipynb is also ada's.
    """
    stems = _stems(files)
    distinct = {_COPY.sub("", stem) for stem in stems.values() if not _COURSE_NAME.match(stem)}
    best, most = stems, max(1, len(distinct) - (len(distinct) == len(files) > 2))
    for depth in range(max((len(file.parts) for file in files), default=0) - 1):
        folders = {
            file: _ZIP.sub("", file.parts[depth]) for file in files if depth < len(file.parts) - 1
        }
        if len(set(folders.values())) > most:
            best, most = stems | folders, len(set(folders.values()))
    names = set(best.values())
    return {
        file: first if (first := _COPY.sub("", name)) in names else name
        for file, name in best.items()
    }


def find_submissions(files: Iterable[File]) -> tuple[list[Submission], list[str]]:
    """The submissions, in order of name, and the names of all the other files.

    Each notebook is one, and so is each refused zip. A student of an export who handed in neither
    gets one for their first file, so that they do not go missing from the grades.
    """
    lookalikes = _lookalikes(files := list(files))
    exported = {file: _exported(file, lookalikes) for file in files}
    chosen = [file for file in exported if _is_notebook(file) or file.refusal or file.named]
    names = _plain_names([file for file in chosen if exported[file] is None])
    submissions = {}
    for file in chosen:
        student, late = exported[file] or (Student(names[file]), False)
        submissions[file] = Submission(student, file, late)
    present = {submission.student.key for submission in submissions.values()}
    for file, owner in exported.items():
        if owner and owner[0].key not in present:
            present.add(owner[0].key)
            submissions[file] = Submission(owner[0], file, owner[1], is_notebook=False)
    others = [file.label for file in exported if file not in submissions]
    return sorted(submissions.values(), key=_order), others


def _order(submission: Submission) -> tuple[str, str, bool, str]:
    student = submission.student
    label = _NOTEBOOK.sub("", submission.file.label)  # so that hw comes before hw-1
    return student.name.casefold(), student.id, submission.late, label
