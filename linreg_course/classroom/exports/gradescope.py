"""A student's results.json, as Gradescope's autograder specification describes it.

It must have a score, or tests that each have one.
"""

import json
from typing import Any

from ..totals import Line, Result


def _json(results: dict[str, Any]) -> bytes:
    formats = {"output_format": "text", "test_output_format": "text", "stdout_visibility": "hidden"}
    text = json.dumps(results | formats, indent=2, ensure_ascii=False)
    return f"{text}\n".encode(errors="replace")


def nothing_graded(cause: str) -> bytes:
    """Shown at once, so that the student can hand in again."""
    return _json({"score": 0, "output": f"Nothing was graded. {cause}", "visibility": "visible"})


def _test(line: Line) -> dict[str, Any]:
    return {
        "name": line.title,
        "score": line.points,
        "max_score": line.question.points,
        "status": "passed" if line.points == line.question.points else "failed",
        "output": "\n".join(filter(None, [line.reply, line.word.comment])),
    }


def results_json(result: Result) -> bytes:
    """One test a marked question. Private results are held back, or resubmitting would probe."""
    incidents = [one.text for grade in result.shown for one in grade.incidents]
    if result.score is None and not result.counted:
        return nothing_graded(" ".join(incidents))
    output = [f"Status: {result.status}", *incidents, result.adjustment.comment]
    output += [f"{line.title} is not marked yet." for line in result.unmarked]
    if len(result.counted) > len(result.assignments):
        output.append("Your notebooks differ. Hand in only the one that should count.")
    private = any(assignment.private for assignment in result.assignments)
    tests = [_test(line) for line in result.lines if line.points is not None]
    results: dict[str, Any] = {
        "output": "\n".join(filter(None, output)),
        "visibility": "after_published" if private else "visible",
        "tests": tests,
    }
    if result.score is not None or not tests:
        results["score"] = result.score or 0
    return _json(results)
