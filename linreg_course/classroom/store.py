"""Finished runs, kept so that a rerun need not repeat them.

A run holds answers, never marks: judging is done anew each time, so a changed question takes effect
at once. Its key covers all that could change those answers.
"""

import json
import pickle
import sys
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path

from ..data.bundled import MATERIAL
from ..writing import write_whole
from .sandbox.bubblewrap import PACKAGE
from .sandbox.inside.job import Job
from .sandbox.running import Run


def _installation() -> str:
    """Every package counts: installing one that a notebook lacked changes its answers."""
    packages = sorted({f"{one.name} {one.version}" for one in distributions()})
    digest = sha256(repr([sys.version, packages]).encode())
    for path in sorted([*PACKAGE.rglob("*.py"), *(MATERIAL / "datasets").glob("*.csv")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


class Store:
    """One JSON file a run."""

    def __init__(self, folder: Path, isolated: bool) -> None:
        self._folder = folder
        self._setting = (_installation(), isolated)

    def key(self, student: str, job: Job) -> str:
        return sha256(pickle.dumps((self._setting, student, job))).hexdigest()

    def get(self, key: str) -> Run | None:
        try:
            return Run(**json.loads((self._folder / f"{key}.json").read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def put(self, key: str, run: Run) -> None:
        write_whole(self._folder / f"{key}.json", json.dumps(vars(run)).encode())
