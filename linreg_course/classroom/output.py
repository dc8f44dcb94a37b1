"""The folder of results. Nothing here loses a file's content."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path
from uuid import uuid4

#: All that a run writes, but for its stored runs and the files that it sets aside.
RESULTS = (
    *("grades.csv", "grades.new-*.csv", "canvas.csv", "canvas.new-*.csv"),
    *("index.html", "index.new-*.html", "results.json", "results.new-*.json"),
    *("feedback/*.html", "gradescope/*/results*.json"),
)


def results_in(folder: Path) -> list[Path]:
    """The files in a folder that are named as the results of a run are."""
    return [path for pattern in RESULTS for path in folder.glob(pattern) if path.is_file()]


def write_whole(path: Path, content: bytes) -> None:
    """Renamed into place, so that an interruption leaves no half file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _numbered(path: Path, label: str) -> Iterator[Path]:
    return (path.with_stem(f"{path.stem}.{label}-{n}") for n in count(1))


class OutputFolder:
    """Moves a file that it wrote before to earlier/, and leaves alone one that someone edited."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.state = folder / ".grader"
        self.state.mkdir(parents=True, exist_ok=True)
        self._log = self.state / "written.txt"
        self._log.touch()
        self._written = set(self._log.read_text("ascii").split())
        #: What the teacher should hear about the files that were already there.
        self.notices: list[str] = []
        self.set_aside = 0
        self._current: set[Path] = set()

    def write(self, name: str, content: bytes) -> Path:
        """Write a file, and return where it went."""
        wanted = path = self.folder / name
        spare_names = _numbered(wanted, "new")
        while self._is_edited(path) and path.read_bytes() != content:
            path = next(spare_names)
        if path != wanted:
            self.notices.append(
                f"{name} has been edited, and is left as it is. The new one is {path.name}."
            )
        self._current.add(path)
        if path.exists():
            if path.read_bytes() == content:
                return path
            self._set_aside(path)
        self._remember(content)
        write_whole(path, content)
        return path

    def set_aside_stale(self) -> None:
        """What an earlier run wrote and this one did not must not be sent out by mistake."""
        for path in results_in(self.folder):
            if path not in self._current and not self._is_edited(path):
                self._set_aside(path)
                with suppress(OSError):  # the folder holds more
                    path.parent.rmdir()

    def _is_edited(self, path: Path) -> bool:
        return path.exists() and sha256(path.read_bytes()).hexdigest() not in self._written

    def _remember(self, content: bytes) -> None:
        self._written.add(digest := sha256(content).hexdigest())
        with self._log.open("a", encoding="ascii") as log:
            log.write(f"{digest}\n")

    def _set_aside(self, path: Path) -> None:
        earlier = self.folder / "earlier" / path.relative_to(self.folder)
        earlier.parent.mkdir(parents=True, exist_ok=True)
        path.rename(next(name for name in _numbered(earlier, "old") if not name.exists()))
        self.set_aside += 1
