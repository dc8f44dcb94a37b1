"""The teacher's private file: the secret, and each student's ids, truth and table.

It holds the tables themselves, so no later change to a study or to NumPy's generators can change
the data that a student was given.
"""

import hmac
import secrets
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ...data.personal import normal_id, table_name
from ...errors import InputError
from ...grading.study import Case
from ..downloads.students import Roster, Student
from .class_list import Enrolled
from .study_files import StudyFiles

_OPENING = '''\
"""Private: whoever reads this file knows every student's answers. Keep a copy of it.

`linreg-course assign` writes it, and `linreg-course grade --questions` reads it.
"""
'''


@dataclass
class Member:
    """A student and their case. `ids` has each id that they have had, from the first."""

    student: Student
    ids: list[str]
    aliases: list[str]
    case: Case


def _member(record: dict[str, Any], tables: dict[str, str]) -> Member:
    student = Student(record["name"], record["platform"], record["number"])
    case = Case(tables[record["ids"][0]], record["truth"])
    return Member(student, record["ids"], record["aliases"], case)


@dataclass
class PrivateFile:
    #: One of the course's studies, or the path from here to a teacher's own.
    study: str
    secret: str = field(default_factory=lambda: secrets.token_hex(32))
    members: list[Member] = field(default_factory=list)

    def _digest(self, purpose: str) -> str:
        return hmac.new(self.secret.encode(), purpose.encode(), "sha256").hexdigest()

    def folder(self, assignment: str) -> str:
        """The hand-out's folder of tables, which no other class's hand-out has."""
        return f"{assignment}-data-{self._digest('folder')[:6]}"

    def tables(self, assignment: str, member: Member) -> dict[str, bytes]:
        """A student's files in the hand-out."""
        folder = self.folder(assignment)
        names = (f"{folder}/{table_name(folder, one)}" for one in member.ids)
        return dict.fromkeys(names, member.case.table.encode())

    def enrol(self, enrolled: list[Enrolled], study: StudyFiles) -> None:
        """Draw a case for each student whose id and whose platform's number are both new."""
        by_id = {one: member for member in self.members for one in member.ids}
        by_number = {member.student.key: member for member in self.members}
        for one in enrolled:
            typed = normal_id(one.id)
            member = by_id.get(typed) or by_number.get(one.student.key)
            if member is None:
                case = study.case(int(self._digest(f"case {typed}"), 16))
                self.members.append(member := Member(one.student, [], [], case))
            member.student, member.aliases = one.student, one.aliases
            member.ids += [typed] * (typed not in member.ids)
        key, times = Counter(member.student.key for member in self.members).most_common(1)[0]
        if times > 1:
            raise InputError(f"The roster gives the student {key} an id that was someone else's.")

    @cached_property
    def roster(self) -> Roster:
        roster = Roster()
        for member in self.members:
            roster.add(member.student, [*member.ids, *member.aliases])
        return roster

    def text(self) -> str:
        lines = [_OPENING, f"STUDY = {self.study!r}", f"SECRET = {self.secret!r}", "STUDENTS = ["]
        for one in self.members:
            student = one.student
            record = {"name": student.name, "ids": one.ids, "truth": one.case.truth}
            record |= {"platform": student.platform, "number": student.id, "aliases": one.aliases}
            lines.append(f"    {record!r},")
        lines += ["]", "TABLES = {"]
        lines += [f"    {one.ids[0]!r}: {one.case.table!r}," for one in self.members]
        return "\n".join([*lines, "}", ""])

    @classmethod
    def among(cls, names: dict[str, Any], path: Path) -> "PrivateFile | None":
        """From the names that a file sets, if `assign` wrote that file."""
        if not {"STUDY", "SECRET"} <= names.keys():
            return None
        members = []
        with suppress(LookupError, TypeError):
            members = [_member(one, names["TABLES"]) for one in names["STUDENTS"]]
        if not members:
            raise InputError(f"{path} is not as assign wrote it. Put your copy back.")
        return cls(names["STUDY"], names["SECRET"], members)
