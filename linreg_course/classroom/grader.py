"""Grading submissions in parallel."""

import os
from collections.abc import Collection, Generator, Mapping
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from queue import LifoQueue
from threading import Event

import psutil

from ..errors import InputError, listing
from ..grading.assignment import Assignment
from ..grading.notebook import Notebook, code_cells, parse_notebook
from .assigning.own_cases import ClassAssignment
from .assigning.private_file import Member
from .declared import blaming
from .downloads.finding import Submission
from .downloads.students import Roster
from .grades import Grade, judge_run, ungraded, with_others_data
from .identify import identify
from .limits import MAX_CODE_CHARACTERS, Limits
from .reading import Reading, read_notebook
from .sandbox.bubblewrap import Sandbox
from .sandbox.inside.job import Job
from .sandbox.kernels import Kernels
from .sandbox.running import run_notebook
from .store import Store


def default_jobs(limits: Limits) -> int:
    """One a core, as long as each could use all the memory that it is allowed."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().available // limits.memory_bytes))


def _cells(notebook: Notebook) -> tuple[str, ...]:
    cells = tuple(cell["source"] for cell in code_cells(notebook))
    if sum(len(source) + 100 for source in cells) > MAX_CODE_CHARACTERS:
        raise InputError(f"The code is past the limit of {MAX_CODE_CHARACTERS:,} characters.")
    return cells


@dataclass
class Grader:
    """Runs submissions on several threads, and judges them on the caller's."""

    assignments: Mapping[str, Assignment]
    #: The names of those that score. If there is none, all do.
    chosen: Collection[str]
    sandbox: Sandbox | None
    store: Store
    limits: Limits
    data: dict[str, bytes]
    roster: Roster
    reused: list[Submission] = field(default_factory=list)
    _idle: LifoQueue[Kernels] = field(default_factory=LifoQueue)
    _cancelled: Event = field(default_factory=Event)

    def grades(self, submissions: list[Submission], jobs: int) -> Generator[Grade, None, None]:
        """Each submission's grade, as it becomes ready."""
        with ExitStack() as stack:
            for _ in range(jobs):
                kernels = Kernels(self.sandbox)
                self._idle.put(stack.enter_context(closing(kernels)))
            pool = ThreadPoolExecutor(jobs)
            stack.callback(pool.shutdown, cancel_futures=True)
            stack.callback(self._cancelled.set)
            pending = {pool.submit(self._run, one) for one in submissions}
            while pending:
                # Without a timeout, a Ctrl+C that comes just as the wait begins would go unseen.
                done, pending = wait(pending, timeout=0.2, return_when=FIRST_COMPLETED)
                for future in done:
                    yield self._judge(future.result())

    def _run(self, submission: Submission) -> "Grade | _Stored":
        file = submission.file
        if file.refusal:
            return ungraded(submission, "refused", file.refusal)
        if not submission.is_work:
            return ungraded(submission, "no notebook", f"{file.parts[-1]} is not a notebook.")
        try:
            notebook = parse_notebook(file.read(), file.parts[-1])
            cells = _cells(notebook)
        except InputError as error:
            return ungraded(submission, "unreadable", str(error))
        try:
            assignment = identify(notebook, self.assignments)
        except InputError as error:
            return ungraded(submission, "unknown assignment", str(error))
        if self.chosen and assignment.name not in self.chosen:
            cause = f"The notebook is {assignment.name!r}, not {listing(self.chosen)}."
            return ungraded(submission, "other assignment", cause)
        member, files = None, {}
        if isinstance(assignment, ClassAssignment):
            try:
                member = assignment.member(submission.student, self.roster)
            except InputError as error:
                return ungraded(submission, "not on the roster", str(error))
            files = assignment.private_file.tables(assignment.name, member)
        job = Job(cells, assignment.probes, self.data | files, self.limits, next(iter(files), ""))
        reading = read_notebook(notebook, assignment)
        del notebook  # its saved outputs may be large
        key = self.store.key(submission.uploader.name, job)
        if self.store.get(key) is None:
            self._run_and_store(job, assignment, key)
        else:
            self.reused.append(submission)
        return _Stored(submission, assignment, key, reading, member)

    def _run_and_store(self, job: Job, assignment: Assignment, key: str) -> None:
        kernels = self._idle.get()
        try:
            public_name = "" if assignment.private else assignment.name
            self.store.put(key, run_notebook(job, public_name, kernels, self._cancelled))
        finally:
            self._idle.put(kernels)

    def _judge(self, result: "Grade | _Stored") -> Grade:
        if isinstance(result, Grade):
            return result
        run = self.store.get(result.key)
        if run is None:
            raise InputError("A stored run has gone from the folder of results. Grade again.")
        assignment, member = result.assignment, result.member
        if not (member and isinstance(assignment, ClassAssignment)):
            return judge_run(result.submission, assignment, run, self.limits, result.reading)
        own = assignment.own(member)
        with blaming(assignment.study.source):  # a wrong answer has the known mistakes computed
            grade = judge_run(result.submission, own, run, self.limits, result.reading)
        others = assignment.others_asked_for(member, run.asked)
        return with_others_data(grade, others) if others else grade


@dataclass(frozen=True)
class _Stored:
    """A run that waits on disk to be judged, so that memory does not grow with the class."""

    submission: Submission
    assignment: Assignment
    key: str
    reading: Reading
    member: Member | None
