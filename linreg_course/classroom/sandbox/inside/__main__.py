"""Paying for the imports once, and forking a fresh process for each submission.

The server never reads a job. It only hands the job's two pipes to the child, so its memory, which
later children inherit, holds nothing of any submission.
"""

import gc
import os
import socket
import sys
import traceback
from contextlib import suppress
from functools import cache
from importlib import import_module

from ....questions import questions_on
from ...limits import DISK_BYTES
from . import namespaces
from .runner import run_job
from .shell import Shell

#: Imported before any cell's clock starts.
PRELOADED = (
    "linreg_course.regression.ols",
    "matplotlib_inline.backend_inline",
    "scipy.stats",
    "sklearn.linear_model",
    "sklearn.model_selection",
    "sklearn.neighbors",
    "sklearn.pipeline",
    "statsmodels.api",
    "statsmodels.formula.api",
)


@cache
def _prepare(topic: str) -> None:
    """Compute a public topic's answers once, and not in the `check` of every submission."""
    with suppress(Exception):  # private questions have no topic here
        for question in questions_on(topic):
            question.prepare()


def main() -> None:
    """Serve jobs if the command line says ``fork``, or else run one."""
    gc.disable()
    shell = Shell.create()
    for module in PRELOADED:
        import_module(module)
    gc.freeze()  # or each child's collector would touch, and so copy, every page
    gc.enable()
    if sys.argv.pop() != "fork":
        run_job(shell)
    control = socket.socket(fileno=0)
    while (request := socket.recv_fds(control, bufsize=1024, maxfds=2))[1]:
        assignment, (job, events), *_ = request
        _prepare(assignment.decode().strip())
        if not (child := os.fork()):
            _become_kernel(job, events, shell)
        os.close(job)
        os.waitpid(child, 0)
        os.close(events)  # the grader now knows that nothing of this submission is left


def _become_kernel(job: int, events: int, shell: Shell) -> None:
    try:
        for stream, pipe in enumerate([job, events]):
            os.dup2(pipe, stream)  # which also closes the server's socket
            os.close(pipe)
        namespaces.enter(DISK_BYTES)
        run_job(shell)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()
