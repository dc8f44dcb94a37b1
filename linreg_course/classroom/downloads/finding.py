"""Which files are submissions, and whose. The layout is decided once for each download."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from ...errors import InputError
from .archives import NOTEBOOK, File
from .folders import COPY, looks_like_one_students, plain_names
from .platforms import PLATFORMS, Upload, Uploads, own_title
from .students import Roster, Student


@dataclass(frozen=True)
class Submission:
    """A file of `student`, whom the download calls `uploader` and a gradebook may name in full."""

    student: Student
    uploader: Student
    file: File
    upload: Upload

    @property
    def is_work(self) -> bool:
        """Whether it is a notebook, or may be or hold one."""
        unnamed_kind = self.file.named and not self.file.is_zip and not self.uploader.platform
        return self.file.is_notebook or bool(self.file.refusal) or unnamed_kind


@dataclass(frozen=True)
class Found:
    """The submissions in order of name, the names of all other files, and what is in doubt."""

    submissions: list[Submission]
    other_files: list[str]
    notices: list[str]


def _students(uploads: Uploads) -> set[str]:
    return {student.key for upload in uploads.values() for student in upload.students}


def _numbered(uploads: Uploads) -> Uploads:
    """The notebooks that have a Canvas id and file number, as plain names may seem to."""
    return {file: one for file, one in uploads.items() if one.return_as and file.is_notebook}


def _reuses_a_number(uploads: Uploads) -> bool:
    """As hw_2_2027_ada and hw_2_2027_bo do, though Canvas numbers each file."""
    titles = {(one.order, own_title(file, one)) for file, one in uploads.items() if one.return_as}
    return len(titles) > len(dict(titles))


def _from_platform(files: list[File], readings: list[Uploads], roster: Roster) -> Uploads:
    """As read by the platform that explains half of the notebooks and finds the most students."""
    notebooks = {file for file in files if file.is_notebook}
    fitting = [one for one in readings if 2 * len(notebooks & one.keys()) >= len(notebooks)]
    best = max(fitting, key=lambda uploads: len(_students(uploads)), default={})
    numbered, students = _numbered(best), _students(best)
    # Names such as hw_1_20271234_ada and hw_1_20275678_bo pass for one Canvas student's.
    titles = {own_title(file, one) for file, one in numbered.items()}
    is_lone = len(students) == 1 and len(titles) > 1 and students.isdisjoint(roster.students)
    # So do ada_101_20270108_hw and bo_101_20270108_hw, though Canvas gives an id one name.
    shares_an_id = len({one.students for one in numbered.values()}) > len(_students(numbered))
    if is_lone or shares_an_id:
        raise InputError(
            f"Are {min(file.label for file in notebooks)} and the files beside it from one Canvas "
            "student, or is each another student's? Pass --layout canvas or --layout files."
        )
    return best


def _uploads(files: list[File], roster: Roster, layout: str | None) -> Uploads:
    if layout == "one":
        return dict.fromkeys(files, Upload((Student("you"),)))
    downloads: dict[tuple[str, ...], list[File]] = defaultdict(list)
    for file in files:
        downloads[file.download].append(file)
    of_all = [read(files, roster) for name, read in PLATFORMS.items() if layout in (None, name)]
    uploads, plain = Uploads(), []
    for path, download in downloads.items():
        readings = [{file: one[file] for file in download if file in one} for one in of_all]
        readings = [one for one in readings if not _reuses_a_number(one)]
        uploads |= (
            next(iter(readings), {}) if layout else _from_platform(download, readings, roster)
        )
        if rest := [file for file in download if file not in uploads]:
            plain.append((rest, len(path) or max(file.root for file in rest)))
    each = ([file for file in rest if file.is_notebook] for rest, _ in plain)
    if len(plain) > 1 and not uploads and all(map(looks_like_one_students, each)):
        plain = [(files, 0)]  # the teacher named each student's folder or zip
    for rest, root in plain:
        for file, name in plain_names(rest, root, roster, layout).items():
            uploads[file] = Upload((Student(name),))
    return {file: uploads[file] for file in files if file in uploads}


def _content(file: File) -> object:
    try:
        return file.refusal or sha256(file.read()).digest()
    except InputError:
        return file


def _distinct(submissions: list[Submission]) -> list[Submission]:
    """One student's work, each piece once. With none, a last file keeps them in the grades."""
    in_order = sorted(submissions, key=lambda one: one.upload.order or 0)
    work = [one for one in in_order if one.is_work] or in_order[-1:]
    return list({_content(one.file): one for one in work}.values()) if len(work) > 1 else work


def _doubts(submissions: list[Submission], roster: Roster) -> list[str]:
    students = {one.student.key: one.student for one in submissions}
    doubts = []
    for key, student in students.items():
        if roster.students and key not in roster.students:
            namesakes = len(roster.called(student.name))
            matches = f"{namesakes} students" if namesakes else "nobody"
            if namesakes and student.id:
                matches = f"a name there, but not with the {student.platform} id {student.id}"
            doubts.append(f"The gradebook gets no score for {student.name}, who matches {matches}.")
        first = COPY.sub("", student.name)
        if not student.id and first != student.name and first.casefold() in students:
            doubts.append(
                f"{student.name} has a row of its own, but may be a copy from {first}. If so, "
                "remove one of the two, or pass the gradebook."
            )
    return doubts


def find_submissions(files: Iterable[File], roster: Roster, layout: str | None = None) -> Found:
    """Each notebook is a submission, and so is each refused zip."""
    uploads = _uploads(files := list(files), roster, layout)
    by_student: dict[str, list[Submission]] = defaultdict(list)
    rows = roster.settle({one for upload in uploads.values() for one in upload.students})
    for file, upload in uploads.items():
        for uploader in upload.students:
            for student in rows[uploader]:
                source = uploader if student.key in roster.students else student
                by_student[student.key].append(Submission(student, source, file, upload))
    submissions = [one for group in by_student.values() for one in _distinct(group)]
    submissions.sort(key=_order)
    used = {one.file for one in submissions}
    others = [file.label for file in files if file not in used and not file.is_notebook]
    return Found(submissions, others, _doubts(submissions, roster))


def _order(submission: Submission) -> tuple[str, str, int, str]:
    student = submission.student
    label = NOTEBOOK.sub("", submission.file.label)  # so that hw comes before hw-1
    return student.name.casefold(), student.id, submission.upload.order or 0, label
