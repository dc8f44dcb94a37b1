"""Starting and stopping the processes that run submissions."""

import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryDirectory
from typing import IO

import psutil

from . import inside
from .bubblewrap import Sandbox, environment
from .inside import namespaces


class Kernels:
    """Gives one worker a fresh kernel at a time.

    Where sandboxes nest, each kernel is forked from a server that has done the imports. Elsewhere
    each is a new Python.
    """

    def __init__(self, sandbox: Sandbox | None) -> None:
        self._sandbox = sandbox
        self._forks = sandbox is not None and sandbox.nests
        python = [sys.executable, "-P", "-m", inside.__name__]
        self._command = [*(sandbox.command if sandbox else []), *python]
        self._process: subprocess.Popen[bytes] | None = None
        self._resources = ExitStack()
        self._seen: set[psutil.Process] = set()
        self._font_cache = TemporaryDirectory(ignore_cleanup_errors=True)

    @contextmanager
    def fresh(self, assignment: str) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """A pipe that takes a new kernel's job, and one that brings its events."""
        (job_out, job_in), (events_out, events_in) = os.pipe(), os.pipe()
        with os.fdopen(job_in, "wb", 0) as job, os.fdopen(events_out, "rb") as events:
            try:
                if self._forks:
                    server, request = self._server(), [f"{assignment}\n".encode()]
                    with suppress(ConnectionError):  # a server that has gone sends no events
                        socket.send_fds(server, request, [job_out, events_in])
                else:
                    self._start("once", stdin=job_out, stdout=events_in)
            finally:
                os.close(job_out)
                os.close(events_in)
            try:
                yield job, events
            finally:
                if not self._forks:
                    self._stop()

    def _server(self) -> socket.socket:
        if self._process is None or self._process.poll() is not None:
            self._stop()
            self._control, theirs = socket.socketpair()
            self._resources.enter_context(self._control)
            with theirs:
                self._start("fork", stdin=theirs.fileno(), stdout=subprocess.DEVNULL)
        return self._control

    def _start(self, mode: str, stdin: int, stdout: int) -> None:
        home, variables = None, environment(namespaces.HOME)
        if self._sandbox is None:
            home = self._resources.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
            # Here matplotlib finds all the system's fonts, which is too slow to do each time.
            variables = environment(home) | {"MPLCONFIGDIR": self._font_cache.name}
        process = subprocess.Popen(
            [*self._command, mode],
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.PIPE,
            cwd=home,
            env=variables,
            start_new_session=True,  # Ctrl+C is for the grader, and must not look like a crash
        )
        self._process = self._resources.enter_context(process)

    def processes(self) -> list[psutil.Process]:
        """The kernel, and all that has been started with it or by it."""
        found = []
        if self._process is not None and self._process.returncode is None:
            with suppress(psutil.Error):
                top = psutil.Process(self._process.pid)
                found = [top, *top.children(recursive=True)]
        if self._sandbox is None:
            self._seen.update(found)
        return found

    def kill(self) -> None:
        """End all of those. A sandbox takes them with it; without one, they must be sought."""
        if self._process is None or self._process.returncode is not None:
            return
        if self._sandbox is None:
            self.processes()
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        while self._seen:
            with suppress(psutil.Error):
                self._seen.pop().kill()
        self._process.wait()

    def error_output(self) -> str:
        """Why a kernel did not start."""
        self.kill()
        if self._process is None or self._process.stderr is None:
            return ""
        return self._process.stderr.read().decode(errors="replace").strip()[-2000:]

    def _stop(self) -> None:
        self.kill()
        self._resources.close()
        self._process = None

    def close(self) -> None:
        self._stop()
        self._font_cache.cleanup()
