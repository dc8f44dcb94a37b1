"""marks.csv, in which the teacher has the last word. Each run reads it, and writes it anew."""

from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from ..errors import InputError, did_you_mean, listing
from .downloads.students import Student, words
from .grades import NO_POINTS
from .memory import Memory
from .spreadsheets import (
    SHORTENED,
    as_number,
    as_text,
    for_excel,
    from_number,
    from_text,
    plain_id,
    read_sheet,
)
from .totals import Line, Result, Word

ADJUSTMENT = "adjustment"
COLUMNS = (
    *("student", "student_id", "assignment", "question", "title", "answer", "automatic"),
    *("out_of", "points", "comment", "note", "version"),
)
NEEDED = ("student", "question", "points", "comment")
STALE = "The answer has changed since you marked it. Look again, and then empty this cell."
MOST_CHARACTERS = 5000
MOST_FAULTS = 20

Cells = dict[str, str]


def _answer(line: Line) -> str:
    """With each copy's file and points, if there is more than one."""
    if len(line.marks) == 1:
        return line.marks[0][1].answer.text
    return "\n".join(
        f"{grade.submission.file.label} [{as_number(mark.points) or '?'}]: {mark.answer.text}"
        for grade, mark in line.marks
    )


def _version(line: Line) -> str:
    """Led by a letter, so that no spreadsheet takes it for a number."""
    versions = sorted({mark.answer.version for _, mark in line.marks})
    return f"v{sha256(''.join(versions).encode()).hexdigest()[:8]}"


def _spellings(name: str) -> set[str]:
    """A name, also as it comes back from a file that was saved as Windows-1252."""
    narrowed = name.encode("cp1252", errors="replace").decode("cp1252")
    return {" ".join(one.casefold().split()) for one in (name, narrowed)}


class _Directory:
    """Whose row it is, whatever a spreadsheet has done to the name or to the id."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._by_name: dict[str, set[Student]] = defaultdict(set)
        self._by_id: dict[str, set[Student]] = defaultdict(set)
        for student in students:
            self._by_id[plain_id(student.id)].add(student)
            for name in _spellings(student.name):
                self._by_name[name].add(student)

    def find(self, name: str, number: str) -> set[Student]:
        named = self._by_name[" ".join(name.casefold().split())]
        if exact := {one for one in named if (one.name, one.id) == (name, number)}:
            return exact
        if not number or SHORTENED.fullmatch(number):
            return named
        numbered = self._by_id[plain_id(number)]
        return named & numbered if named else numbered


def _who(cells: Cells) -> str:
    return f"{cells['student']} {cells['student_id']}".strip()


def _typed(cells: Cells) -> dict[str, str]:
    """A row's points and comment, apart from how a spreadsheet spells them."""
    points, comment = as_number(from_number(cells["points"])), " ".join(cells["comment"].split())
    return {"mark": points, "comment": comment}


def _unknown(cells: Cells, is_shared: bool) -> InputError:
    who = _who(cells)
    advice = "Put back the name and the id"
    if "?" in who:
        advice += ", and save as CSV UTF-8, which keeps every letter"
    return InputError(
        f"{who!r} is {'several students' if is_shared else 'no student'} here. {advice}."
    )


class Marks:
    """The teacher's rows. Those that this run has no place for are kept at the end."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.notices: list[str] = []
        self._header = list(COLUMNS)
        self._rows: dict[int, Cells] = {}
        self._placed: dict[tuple[str, str, str], Cells] = {}
        self._kept: list[Cells] = []
        for other in (path.with_suffix(".xlsx"), path.with_suffix(".ods")):
            if other.exists() and path.exists() and other.stat().st_mtime > path.stat().st_mtime:
                raise InputError(
                    f"{other} is newer than {path.name}, and is not read. Save it as CSV."
                )
        if path.exists():
            self._read()

    def _read(self) -> None:
        advice = "Put the heading back. To start again, delete the file."
        sheet = read_sheet(self.path, NEEDED, COLUMNS, advice)
        header = [from_text(one) or f"column {j}" for j, one in enumerate(sheet.header, 1)]
        own = [heading for heading in header if heading not in COLUMNS]
        self._header += dict.fromkeys(own)
        for number, row in sheet.rows.items():
            cells = dict.fromkeys(COLUMNS, "") | dict(zip(header, map(from_text, row), strict=True))
            if any(cells[heading] for heading in ("points", "comment", *own)):
                self._rows[number] = cells

    def enter(self, results: list[Result], memory: Memory) -> None:
        """Give each result the teacher's words, or refuse the rows that cannot be meant."""
        memory.note_students(results)
        directory, faults = _Directory(memory.students), []
        by_key = defaultdict(list)
        for result in results:
            for key in {result.student.key, *memory.students[result.student]}:
                by_key[key].append(result)
        for number, cells in self._rows.items():
            students = directory.find(cells["student"], cells["student_id"])
            keys = [student.key for student in students]
            if by_key.keys().isdisjoint(keys):  # the row dates from a run with a gradebook
                keys = [key for student in students for key in memory.students[student]]
            own = {(one.student, one.name): one for key in keys for one in by_key.get(key, [])}
            try:
                if not students or len({student for student, _ in own}) > 1:
                    raise _unknown(cells, is_shared=bool(own))
                self._enter_row(cells, list(own.values()))
            except InputError as error:
                faults.append(f"Row {number}: {error}")
        if faults:
            advice = "Nothing was written. Mend these rows, and grade again."
            raise InputError("\n".join([f"In {self.path}:", *faults[:MOST_FAULTS], advice]))
        if names := dict.fromkeys(cells["student"] for cells in self._kept):
            self.notices.append(
                f"marks.csv has marks for work that is not in this run, of {listing(names)}. "
                "They are kept, and not used."
            )

    def gone_since(self, last: "Marks", memory: Memory) -> list[str]:
        """Each mark and comment of the `last` run that has been emptied or replaced."""
        directory = _Directory(memory.students)

        def place(cells: Cells) -> tuple[frozenset[Student], str]:
            students = directory.find(cells["student"], cells["student_id"])
            return frozenset(students), cells["question"].casefold()

        now = {(place(row), *one) for row in self._rows.values() for one in _typed(row).items()}
        return [
            f"{_who(row)}: the {what} {text[:60]!r} for {row['question']} has gone or changed."
            for row in last._rows.values()
            for what, text in _typed(row).items()
            if text and (place(row), what, text) not in now
        ]

    def _enter_row(self, cells: Cells, results: list[Result]) -> None:
        question, points = cells["question"].casefold(), from_number(cells["points"])
        if cells["points"] and points is None:
            raise InputError(f"{cells['points']!r} is no number. Write one such as 2, 1.5 or 1,5.")
        meant = set(cells["assignment"].casefold().split(" + ")) - {""}
        ours = [r for r in results if not meant or meant & set(r.name.casefold().split(" + "))]
        places: list[tuple[Result, Line | None]] = []
        for result in results:
            places += [
                (result, one) for one in result.lines if one.question.id.casefold() == question
            ]
        if question == ADJUSTMENT:
            places = [(result, None) for result in ours]
        if ours and ours[0].lines and not places:
            ids = [ADJUSTMENT, *(line.question.id for line in ours[0].lines)]
            raise InputError(f"There is no question {question!r}.{did_you_mean(question, ids)}")
        if len(places) > 1:
            raise InputError("Which assignment is this for? Name one in the column 'assignment'.")
        if places:
            self._place(cells, points, *places[0])
        else:
            self._kept.append(cells)

    def _place(self, cells: Cells, points: float | None, result: Result, line: Line | None) -> None:
        question = line.question.id if line else ADJUSTMENT
        most = line.question.points if line else result.max_score
        least = 0 if line else -most
        if points is not None and not least <= points <= most:
            raise InputError(
                f"{cells['student']} has {cells['points']} for {question}, which takes from "
                f"{as_number(least)} to a maximum of {as_number(most)}."
            )
        first = self._placed.setdefault((result.student.key, result.name, question), cells)
        if (from_number(first["points"]), first["comment"]) != (points, cells["comment"]):
            raise InputError(f"An earlier row also marks {question} for {cells['student']}.")
        if points and points > 0 and NO_POINTS in result.notes:
            result.notes.remove(NO_POINTS)
        if line is None:
            result.adjustment = Word(points, cells["comment"])
            return
        changed = cells["version"].casefold() not in ("", _version(line))
        unconfirmed = words(cells["note"]) == words(STALE)
        is_marked = bool(cells["points"] or cells["comment"])
        line.word = Word(points, cells["comment"], is_marked and (changed or unconfirmed))
        if line.word.is_stale:
            note = f"The answer to {line.title!r} has changed since you marked it."
            result.notes.append(note)
            self.notices.append(f"{_who(cells)}: {note} Your mark stands until you change it.")

    def _row(self, result: Result, line: Line | None) -> Cells:
        question = line.question.id if line else ADJUSTMENT
        cells = self._placed.get((result.student.key, result.name, question), {}) | {
            "student": result.student.name,
            "student_id": result.student.id,
            "assignment": result.name,
            "question": question,
        }
        if line is None:
            return cells
        own_note = "" if words(cells.get("note", "")) == words(STALE) else cells.get("note", "")
        return cells | {
            "title": line.title,
            "answer": _answer(line)[:MOST_CHARACTERS],
            "automatic": as_number(line.automatic),
            "out_of": as_number(line.question.points),
            "note": STALE if line.word.is_stale else own_note,
            "version": _version(line),
        }

    def content(self, results: list[Result]) -> bytes:
        """Points stay as they were typed, since the teacher's spreadsheet reads them so."""
        rows = [self._row(result, line) for result in results for line in [*result.lines, None]]
        table = [list(map(as_text, self._header))]
        for cells in rows + self._kept:
            numbers = {h: cells.get(h, "") for h in ("automatic", "out_of", "points")}
            numbers = {h: cell for h, cell in numbers.items() if from_number(cell) is not None}
            table.append([numbers.get(h) or as_text(cells.get(h, "")) for h in self._header])
        return for_excel(table)
