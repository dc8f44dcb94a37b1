"""Writing the results, once the teacher's marks are in them."""

import re
from collections import Counter
from pathlib import Path

from ..errors import InputError, counted
from ..writing import write_whole
from .downloads.finding import Found
from .downloads.students import Student
from .exports.grade_list import grades_csv, shares_in
from .exports.gradebook import Gradebook
from .exports.gradescope import nothing_graded, results_json
from .exports.returns import Page, canvas_zip, moodle_zip
from .marks import Marks
from .memory import Memory
from .output import OutputFolder
from .pages import class_page, feedback_page, marking_page
from .totals import Result


def _page_names(results: list[Result]) -> list[str]:
    """Names that any system allows, and that differ even where case does not count."""
    names, used = [], Counter[str]()
    for result in results:
        student, assignment = result.student, result.name or "ungraded"
        words = re.findall(r"\w+", f"{student.name[:40]} {student.id[:20]} {assignment[:20]}")
        used[(name := "-".join(words)).casefold()] += 1
        names.append(name if (times := used[name.casefold()]) == 1 else f"{name}.{times}")
    return names


class Publisher:
    """Writes one run's files, and gathers what the teacher should hear of them."""

    def __init__(
        self, results: list[Result], found: Found, out: OutputFolder, marks: Marks
    ) -> None:
        self._results, self._found, self._out, self._marks = results, found, out, marks
        self._memory = Memory(out.state / "memory.json")
        self.files: list[Path] = []
        self.notices = list(found.notices)

    def _write(self, name: str, content: bytes | None) -> None:
        if content is not None:
            self.files.append(self._out.write(name, content))

    def publish(self, gradebook: Gradebook | None, gradescope: bool) -> None:
        results, out = self._results, self._out
        marks = self._write_marks()
        last_marks = out.state / "marks.csv"
        self._name_lost_marks(last_marks)
        if gradebook:
            self._write_gradebook(gradebook)
        self._memory.save()
        pages, names = list[Page](), _page_names(results)
        for result, name in zip(results, names, strict=True):
            result.page = f"feedback/{name}.html"
            pages.append((result, page := feedback_page(result)))
            out.write(result.page, page)
        self._write("grades.csv", grades_csv(results))
        self._write("canvas-feedback.zip", canvas_zip(pages))
        roster = gradebook.roster.students if gradebook else {}
        if gradebook and gradebook.platform == "Moodle":
            enrolled = [page for page in pages if page[0].student.key in roster]
            self._write("moodle-feedback.zip", moodle_zip(enrolled))
        if gradescope:
            self._write_gradescope(names)
        self._write("marking.html", marking_page(results))
        absent = self._absent(roster)
        self.notices += out.notices
        self._write(
            "index.html", class_page(results, absent, self._found.other_files, self.notices)
        )
        out.set_aside_stale()
        write_whole(last_marks, marks)
        if absent:
            self.notices.append(f"Handed in nothing: {len(absent)}.")
        if out.set_aside:
            self.notices.append(
                f"The files that this run replaced are in {out.folder / 'earlier'}."
            )

    def _write_marks(self) -> bytes:
        """Write marks.csv, and return its content.

        An edit to grades.csv would reach no export, so none is written until it has moved.
        """
        self._marks.enter(self._results, self._memory)
        content = self._marks.content(self._results)
        self.files.append(self._out.write("marks.csv", content, is_read_back=True))
        self.notices += self._marks.notices
        if self._out.is_edited(grades := self._out.folder / "grades.csv"):
            raise InputError(
                f"{grades} has been edited, but is never read, so no other result was written. "
                "Enter your changes in marks.csv, move grades.csv elsewhere, and grade again."
            )
        if waiting := sum(bool(one.counted and one.unmarked) for one in self._results):
            self.notices.append(
                f"No total yet for {counted(waiting, 'student')}. Read marking.html, enter the "
                "missing points in marks.csv, and grade again."
            )
        return content

    def _name_lost_marks(self, last: Path) -> None:
        """Only the teacher can tell an edit from an old copy that was saved over marks.csv."""
        if gone := self._marks.gone_since(Marks(last), self._memory):
            kept = self._out.keep("marks.csv", last.read_bytes())
            advice = f"If you did not mean that, the last run's marks and comments are in {kept}."
            self.notices += [*gone, advice]

    def _absent(self, roster: dict[str, Student]) -> list[Student]:
        """Those of whom this folder has never had any work."""
        present = {result.student.key for result in self._results}
        known = {student.key for student in self._memory.students}
        if left_out := (known - present) & roster.keys():
            self.notices.append(f"Graded before, but not in this run: {len(left_out)}.")
        absent = [student for key, student in roster.items() if key not in known]
        if absent and present - roster.keys():
            self.notices.append("Work that matches no row may be from those who handed in nothing.")
        return absent

    def _unrecorded_exports(self) -> list[tuple[Student, float]]:
        """Release 0.1.0 kept no list of what it exported, but its grades say."""
        folder = self._out.folder
        if not [*folder.glob("canvas.csv"), *folder.glob("earlier/canvas.*.csv")]:
            return []
        lists = [*folder.glob("grades*.csv"), *folder.glob("earlier/grades*.csv")]
        return [one for path in lists if not self._out.is_edited(path) for one in shares_in(path)]

    def _write_gradebook(self, gradebook: Gradebook) -> None:
        content = gradebook.filled(self._results, self._memory.exported, self._unrecorded_exports())
        self._write(f"{gradebook.platform.lower()}.csv", content)
        self.notices += gradebook.notices

    def _write_gradescope(self, names: list[str]) -> None:
        results = self._results
        if len(results) == 1:
            self._write("results.json", results_json(results[0]))
        elif len({result.student for result in results}) == 1:
            cause = "These are notebooks of several assignments. Hand in only the one asked for."
            self._write("results.json", nothing_graded(cause))
        else:
            for result, name in zip(results, names, strict=True):
                self._out.write(f"gradescope/{name}/results.json", results_json(result))
            self.files.append(self._out.folder / "gradescope")
