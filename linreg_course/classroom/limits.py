"""What a submission may use."""

from dataclasses import dataclass

MB = 10**6

#: For each of the folders that a submission can write to.
DISK_BYTES = 100 * MB
#: For a notebook's code, in which each cell also counts as 100.
MAX_CODE_CHARACTERS = 5_000_000
#: For one observed answer, as JSON.
MESSAGE_BYTES = 10 * MB


@dataclass(frozen=True)
class Limits:
    """The limits on one run of one notebook."""

    cell_seconds: float = 60
    #: No cell is begun after this.
    notebook_seconds: float = 600
    memory_bytes: int = 2000 * MB
    processes: int = 64
    #: How long an interrupted cell has to stop, before its kernel is killed.
    grace_seconds: float = 5


def chosen_limits(cell_seconds: float | None, memory_mb: int | None, on_gradescope: bool) -> Limits:
    """Gradescope allows 768 MB with the grader's own, and 10 minutes with up to three attempts."""
    if on_gradescope:
        seconds = cell_seconds or 30
        return Limits(seconds, 4 * seconds, (memory_mb or 550) * MB)
    seconds = cell_seconds or 60
    return Limits(seconds, max(10 * seconds, 300), (memory_mb or 2000) * MB)
