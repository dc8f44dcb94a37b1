"""The folder of results. Nothing here loses a file's content."""

from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from ..writing import write_whole

#: All that a run writes, but for its stored runs and the files that it sets aside.
RESULTS = (
    *("grades.csv", "marks.csv", "index.html", "marking.html", "feedback/*.html"),
    *("canvas.csv", "canvas-feedback.zip", "moodle.csv", "moodle-feedback.zip"),
    *("results.json", "gradescope/*/results*.json"),
    *("*.new-*.csv", "*.new-*.html", "*.new-*.json"),  # from release 0.1.0
)


def results_in(folder: Path) -> list[Path]:
    """The files in a folder that are named as the results of a run are."""
    return [path for pattern in RESULTS for path in folder.glob(pattern) if path.is_file()]


class OutputFolder:
    """Moves each file that it replaces to earlier/, and knows which of them it wrote."""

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

    def write(self, name: str, content: bytes, is_read_back: bool = False) -> Path:
        """Write a file, and return its path."""
        path = self.folder / name
        self._current.add(path)
        self._remember(content)
        if path.exists():
            if path.read_bytes() == content:
                return path
            is_news = self.is_edited(path) and not is_read_back
            kept = self._set_aside(path)
            if is_news:
                self.notices.append(f"{name} was not as the grader left it, and is now {kept}.")
        write_whole(path, content)
        return path

    def set_aside_stale(self) -> None:
        """What an earlier run wrote and this one did not must not be sent out by mistake."""
        for path in results_in(self.folder):
            if path not in self._current and not self.is_edited(path):
                self._set_aside(path)
                path.unlink()
                with suppress(OSError):  # the folder holds more
                    path.parent.rmdir()

    def is_edited(self, path: Path) -> bool:
        return path.exists() and sha256(path.read_bytes()).hexdigest() not in self._written

    def _remember(self, content: bytes) -> None:
        if (digest := sha256(content).hexdigest()) not in self._written:
            self._written.add(digest)
            with self._log.open("a", encoding="ascii") as log:
                log.write(f"{digest}\n")

    def _set_aside(self, path: Path) -> Path:
        """As a copy, so that marks.csv is never missing, wherever a run is interrupted."""
        return self.keep(path.relative_to(self.folder), path.read_bytes())

    def keep(self, name: Path | str, content: bytes) -> Path:
        """Put a version of a file in earlier/, and return its path there."""
        earlier = self.folder / "earlier" / name
        earlier.parent.mkdir(parents=True, exist_ok=True)
        names = (earlier.with_stem(f"{earlier.stem}.old-{n}") for n in count(1))
        self.set_aside += 1
        kept = next(name for name in names if not name.exists())
        write_whole(kept, content)
        return kept
