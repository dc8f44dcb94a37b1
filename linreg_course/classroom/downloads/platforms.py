"""How each platform names the files in a download.

Each reader is given all the downloads, and returns the uploads that it recognises there. A file's
outermost name counts, since the student chose those within it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import product

import yaml

from ...data.files import decode
from ...errors import InputError
from .archives import File
from .folders import COPY, shared_start
from .students import Roster, Student


@dataclass(frozen=True)
class Upload:
    """Who handed a file in. Of a student's uploads, the one with the highest `order` is last."""

    students: tuple[Student, ...]
    order: int | None = None
    late: bool = False
    #: How a file's name must begin for Canvas to return it to this upload.
    return_as: str = ""


Uploads = dict[File, Upload]

_CANVAS = r"(?P<late>(?:LATE|late)_)?(?P<id>[1-9]\d*)_(?:(?P<file>[1-9]\d{2,})_.|(text|link)\.html)"
#: Whatever follows the first id and file number is the student's own choice, and names nobody.
_BEFORE_IDS = r"(?!_\d+_\d{3,}_)"
#: A group's name may end in a number, and a file's may begin with one.
_CANVAS_READINGS = [
    re.compile(rf"(?P<name>(?:{_BEFORE_IDS}.)*?)_{_CANVAS}"),
    re.compile(rf"(?P<name>(?:{_BEFORE_IDS}.)*?_\d+)_{_CANVAS}"),
]
_CANVAS_QUIZ = re.compile(
    rf"(?P<name>(?:{_BEFORE_IDS}[\w-])*?)(?P<id>\d+)_question_\d+_(?P<file>\d+)_."
)
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[^\W_]{5}))_(?P<file>\d+)_.")
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_")
_BLACKBOARD = re.compile(r"(?P<head>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<rest>.*)")
_BLACKBOARD_RECEIPT = re.compile(r"[^:\n]+: *(?P<name>.+) \((?P<id>[^()\n]+)\)")
_BRIGHTSPACE = re.compile(r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>[^-]*\d{4} [^-]+?)( - |$)")


def _names(files: list[File]) -> Iterator[tuple[File, tuple[str, ...]]]:
    """Each file's path within its download. One that may be a class's has no student's name."""
    notebooks = Counter(file.download for file in files if file.is_notebook)
    for file in files:
        own = file.parts[file.root - 1 : file.root]
        counts = file.named or notebooks[file.download] <= 1 or _MOODLE.match("".join(own))
        yield file, (own if counts else ()) + file.parts[file.root :]


def _matches(pattern: re.Pattern[str], files: list[File]) -> dict[File, re.Match[str]]:
    first = {
        file: next(filter(None, map(pattern.match, path)), None) for file, path in _names(files)
    }
    return {file: found for file, found in first.items() if found}


def _canvas_quiz(found: re.Match[str], roster: Roster) -> Upload:
    """Nothing parts the id from the name, which may itself end in digits."""
    digits, student = found["id"], Student(found["name"] or found["id"], "Canvas", found["id"])
    for end in range(1, len(digits)):
        known = roster.students.get(f"Canvas {digits[end:]}")
        if student.key not in roster.students and known and digits[:end] in known.name:
            student = known
    return Upload((student,), int(found["file"]))


def _canvas_upload(name: str, roster: Roster) -> Upload | None:
    anonymous = _CANVAS_ANONYMOUS.match(name)
    if not anonymous and (quiz := _CANVAS_QUIZ.match(name)):
        return _canvas_quiz(quiz, roster)
    readings = [found for one in _CANVAS_READINGS if (found := one.match(name))]
    known = [found for found in readings if f"Canvas {found['id']}" in roster.students]
    if len({found["id"] for found in known}) > 1:
        raise InputError(
            f"{name} could be from the Canvas id {known[0]['id']} or {known[1]['id']}. Unpack the "
            "download, and take the number that is no id out of that file's name."
        )
    if len(readings) > 1 and len(readings[0]["id"]) < 3:  # more likely a team's number than an id
        readings.reverse()
    found = anonymous or next(iter(known or readings), None)
    # Canvas writes names in lower case, which tells a student's zip from one such as STAT_1_2027_A.
    if found is None or (name.lower().endswith(".zip") and found["name"][:1].isupper()):
        return None
    # Canvas takes the first two numbers in a returned file's name for the student and the upload.
    owner = found["name"] if anonymous else f"feedback_{found['id']}"
    student = Student(found["name"] or found["id"], "Canvas", found["id"])
    if not found["file"]:
        return Upload((student,), late=bool(found["late"]))
    return Upload((student,), int(found["file"]), bool(found["late"]), f"{owner}_{found['file']}")


def own_title(file: File, upload: Upload) -> str:
    """What the student called an upload that is in a Canvas download."""
    title = file.label.partition(f"{upload.students[0].id}_{upload.order}_")[2]
    return COPY.sub("", title.partition(".")[0])


def _canvas(files: list[File], roster: Roster) -> Uploads:
    uploads = Uploads()
    for file, path in _names(files):
        for name in path:
            if "." in name and (upload := _canvas_upload(name, roster)):
                uploads[file] = upload
                break
    return uploads


def _moodle(files: list[File], _: Roster) -> Uploads:
    return {
        file: Upload((Student(found["name"], "Moodle", found["id"] or ""),))
        for file, found in _matches(_MOODLE, files).items()
    }


def _blackboard_login(head: str, titles: list[list[str]], roster: Roster) -> str:
    """What follows the shortest title. A longer end of the name wins if the gradebook knows it."""
    parts = head.split("_")
    start = min(len(title) for title in titles if parts[:-1][: len(title)] == title)
    logins = ["_".join(parts[at:]) for at in range(1, start + 1)]
    return next(filter(roster.called, logins), "_".join(parts[start:]))


def _blackboard(files: list[File], roster: Roster) -> Uploads:
    """A name is the title, the login and the time. The receipt beside it has the full name."""
    matches = _matches(_BLACKBOARD, files)
    starts = defaultdict(list)
    for file, found in matches.items():
        starts[file.download].append(found["head"].split("_")[:-1])
    titles = [one[0][: shared_start(one)] for one in starts.values()]
    students = {}
    for head in {found["head"] for found in matches.values()}:
        login = _blackboard_login(head, titles, roster)
        students[head] = Student(login, "Blackboard", login)
    for file, found in matches.items():
        if found["rest"] == ".txt":
            with suppress(InputError):
                receipt = _BLACKBOARD_RECEIPT.match(decode(file.read(), None))
                if receipt and found["head"].endswith(f"_{receipt['id']}"):
                    students[found["head"]] = Student(receipt["name"], "Blackboard", receipt["id"])
    return {
        file: Upload((students[found["head"]],), int(found["time"].replace("-", "")))
        for file, found in matches.items()
    }


def _brightspace_time(text: str) -> int | None:
    """From such text as "Mar 9, 2027 905 PM". A time in another language gives no order."""
    text = re.sub(r"_?(\d\d)( [AP]M)?$", r":\1\2", text.replace(",", ""))
    for day, hour in product(("%b %d", "%B %d", "%d %b", "%d %B"), ("%I:%M %p", "%H:%M")):
        with suppress(ValueError):
            return int(datetime.strptime(text, f"{day} %Y {hour}").strftime("%Y%m%d%H%M"))
    return None


def _brightspace(files: list[File], _: Roster) -> Uploads:
    uploads = {}
    for file, found in _matches(_BRIGHTSPACE, files).items():
        student = Student(found["name"], "Brightspace", found["id"])
        uploads[file] = Upload((student,), _brightspace_time(found["time"]))
    return uploads


def _gradescope_folders(listing: File) -> dict[str, list[tuple[str, str, str]]]:
    """The name, student number and address of those who handed in each folder."""
    try:
        # This loader makes only text, lists and dicts, so an id keeps its leading zeros.
        entries = yaml.load(listing.read(), yaml.BaseLoader)
        return {
            folder: [
                (one[":name"].strip(), one.get(":sid", "").strip(), one.get(":email", "").strip())
                for one in entry[":submitters"]
            ]
            for folder, entry in entries.items()
            if entry.get(":submitters")
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        raise InputError(f"{listing.label} is damaged. Export the submissions again.") from error


def _gradescope(files: list[File], _: Roster) -> Uploads:
    """A file at the top lists who handed in each folder. One further in is a student's own."""
    handed_in: dict[File, tuple[list[tuple[str, str, str]], int | None]] = {}
    for listing in filter(_is_listing, files):
        top, depth = listing.parts[:-1], len(listing.parts) - 1
        beside = [file for file in files if file.parts[:depth] == top and file != listing]
        if any(file.parts[depth].startswith("submission_") for file in beside):
            folders = _gradescope_folders(listing)
            # The listing itself keeps in the grades a submitter whose folder is missing.
            handed_in[listing] = [one for people in folders.values() for one in people], None
            for file in beside:
                if (folder := file.parts[depth]) in folders:
                    handed_in[file] = folders[folder], int(re.sub(r"\D", "", folder) or 0)
    everyone = {one for people, _order in handed_in.values() for one in people}
    holders = Counter(sid for sid, _who in {(sid, email or name) for name, sid, email in everyone})
    students = {  # a number that several people have, such as N/A, is nobody's
        (name, sid, email): Student(name, "Gradescope", sid if sid and holders[sid] == 1 else email)
        for name, sid, email in everyone
    }
    return {
        file: Upload(tuple(students[one] for one in people), order)
        for file, (people, order) in handed_in.items()
    }


def _is_listing(file: File) -> bool:
    within_submission = any(re.fullmatch(r"submission_\d+", part) for part in file.parts)
    return file.parts[-1] == "submission_metadata.yml" and not within_submission


#: From the most distinctive names to the least.
PLATFORMS: dict[str, Callable[[list[File], Roster], Uploads]] = {
    "gradescope": _gradescope,
    "moodle": _moodle,
    "blackboard": _blackboard,
    "brightspace": _brightspace,
    "canvas": _canvas,
}
