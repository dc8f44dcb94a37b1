"""What the grader must remember from one run to the next, in .grader/memory.json."""

import json
from collections import defaultdict
from dataclasses import astuple
from pathlib import Path

from ..errors import InputError
from ..writing import write_whole
from .downloads.students import Student
from .totals import Result


class Memory:
    """Without it, a score in a gradebook is kept and listed, as one entered by hand is."""

    def __init__(self, path: Path) -> None:
        self._path = path
        #: Everyone who has had rows in marks.csv, with the keys that their downloads gave them.
        self.students: dict[Student, set[str]] = defaultdict(set)
        #: The scores put in each cell of a gradebook, in order from the last that an export showed.
        self.exported: dict[str, list[float]] = {}
        if path.exists():
            try:
                stored = json.loads(path.read_bytes())
                self.students |= {Student(*one): set(keys) for one, keys in stored["students"]}
                self.exported |= stored["exported"]
            except (ValueError, LookupError, TypeError) as error:
                raise InputError(f"{path} is damaged. Delete it, and grade again.") from error

    def note_students(self, results: list[Result]) -> None:
        for result in results:
            self.students[result.student] |= {one.submission.uploader.key for one in result.grades}

    def save(self) -> None:
        students = [(astuple(student), sorted(keys)) for student, keys in self.students.items()]
        stored = {"students": students, "exported": self.exported}
        write_whole(self._path, json.dumps(stored).encode())
