"""The zips in which Canvas and Moodle take a whole class's feedback."""

import json
import re
import zipfile
from collections.abc import Iterable
from io import BytesIO

from ..totals import Result

Page = tuple[Result, bytes]


def _zipped(files: dict[str, bytes]) -> bytes:
    """Without dates, so that the same feedback makes the same zip."""
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in files.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _as_notebook(page: bytes) -> bytes:
    """An empty line would turn the student's own text into Markdown, and a $ into a formula."""
    body = page.decode().partition("<main>")[2].rpartition("</main>")[0].strip()
    line = "&#10;".join(body.splitlines()).replace("$", "<span>&#36;</span>")
    cell = {"cell_type": "markdown", "metadata": {}, "source": f"<div>{line}</div>"}
    return json.dumps(
        {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    ).encode()


def _is_ready(result: Result) -> bool:
    """Feedback waits for the marking, unless it only says that nothing could be graded."""
    return result.score is not None or not result.counted


def canvas_zip(pages: Iterable[Page]) -> bytes | None:
    """Canvas renames each file as the upload that it answers, so it must be of that kind."""
    files: dict[str, bytes] = {}
    for result, page in pages:
        last = max((one.submission for one in result.shown), key=lambda one: one.upload.order or 0)
        name = last.upload.return_as
        if not name or not _is_ready(result):
            continue
        uploaded = next(part for part in last.file.parts if f"_{last.upload.order}_" in part)
        if uploaded.lower().endswith(".zip"):
            files.setdefault(f"{name}_page.zip", _zipped({"feedback.html": page}))
        elif last.file.is_notebook:
            files.setdefault(f"{name}_page.ipynb", _as_notebook(page))
        else:
            files.setdefault(f"{name}_page.html", page)
    return _zipped(files) if files else None


def moodle_zip(pages: Iterable[Page]) -> bytes | None:
    """Moodle reads the id between a folder's first two underscores, and ignores the name."""
    files = {}
    for result, page in pages:
        if _is_ready(result):
            name = " ".join(re.findall(r"[^\W_]+", result.student.name)) or "Participant"
            title = "-".join(["feedback", *re.findall(r"\w+", result.name)])
            files[f"{name}_{result.student.id}_assignsubmission_file_/{title}.html"] = page
    return _zipped(files) if files else None
