"""A student's results.json, as Gradescope's autograder specification describes it.

It must have a score, or tests that each have one.
"""

import json
from typing import Any

from ...errors import listing
from ..totals import Line, Result


def _json(results: dict[str, Any]) -> bytes:
    formats = {"output_format": "text", "test_output_format": "text", "stdout_visibility": "hidden"}
    text = json.dumps(results | formats, indent=2, ensure_ascii=False)
    return f"{text}\n".encode(errors="replace")


def nothing_graded(cause: str) -> bytes:
    """Shown at once, so that the student can hand in again."""
    return _json({"score": 0, "output": f"Nothing was graded. {cause}", "visibility": "visible"})


def _test(line: Line) -> dict[str, Any]:
    passed = line.points == line.question.points
    reply = "\n".join(filter(None, [line.reply, line.word.comment]))
    return {
        "name": line.title,
        "score": line.points,
        "max_score": line.question.points,
        "status": "passed" if passed else "failed",
        "output": reply or ("" if passed else "This answer does not earn full points."),
    }


def _about_copies(result: Result) -> str:
    """The same whether or not their scores agree, which would give a private answer away."""
    names = listing(grade.submission.file.parts[-1] for grade in result.copies)
    causes = [grade.cause for grade in result.copies if not grade.marks]
    return " ".join([f"You handed in {names}.", *causes, "Hand in only the one that should count."])


def results_json(result: Result) -> bytes:
    """One test a marked question. Private results are held back, or resubmitting would probe."""
    incidents = [one.text for grade in result.shown for one in grade.incidents]
    if result.score is None and not result.counted:
        return nothing_graded(" ".join(incidents))
    if result.score is None and not all(grade.marks for grade in result.copies):
        return nothing_graded(_about_copies(result))
    output = [f"Status: {result.status}", *incidents, result.adjustment.comment]
    output += [f"{line.title} is not marked yet." for line in result.unmarked]
    private = any(assignment.private for assignment in result.assignments)
    tests = [_test(line) for line in result.lines if line.points is not None]
    if result.copies:
        output.append(advice := _about_copies(result))
        shown_at_once = {"name": "Your files", "output": advice, "visibility": "visible"}
        tests.append(shown_at_once | {"score": 0, "max_score": 0})
    results: dict[str, Any] = {
        "output": "\n".join(filter(None, output)),
        "visibility": "after_published" if private else "visible",
        "tests": tests,
    }
    if result.score is not None or result.unmarked == result.lines:
        results["score"] = result.score or 0
    return _json(results)
