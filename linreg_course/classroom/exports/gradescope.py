"""A submission's results.json, as Gradescope's autograder specification describes it."""

import json
from typing import Any

from ..grades import Grade


def results_json(grade: Grade) -> bytes:
    """One test a question. Private results are held back, or resubmitting would probe them."""
    private = grade.assignment is not None and grade.assignment.private
    results: dict[str, Any] = {} if grade.score is None else {"score": grade.score}
    results |= {
        "output": "\n".join([f"Status: {grade.status}", *(one.text for one in grade.incidents)]),
        "output_format": "text",
        "test_output_format": "text",
        "visibility": "after_published" if private else "visible",
        "stdout_visibility": "hidden",
        "tests": [
            {
                "name": mark.question.id,
                "score": mark.points,
                "max_score": mark.question.points,
                "status": "passed" if mark.verdict.correct else "failed",
                "output": mark.verdict.message,
            }
            for mark in grade.marks
        ],
    }
    text = json.dumps(results, indent=2, ensure_ascii=False)
    return f"{text}\n".encode(errors="replace")
