"""What a submission can see: Python, its libraries, the data sets, and nothing else.

The view is a list of what is needed, never a parent folder, since the teacher's files may stand
beside the package or the virtual environment.
"""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ...data.bundled import MATERIAL
from ...errors import InputError
from ..limits import DISK_BYTES
from .inside import namespaces

PACKAGE = Path(__file__).resolve().parents[2]
SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/usr/share/zoneinfo", "/etc/alternatives", "/etc/ld.so.cache"),
)
ADVICE = (
    "Submissions are other people's code, so grade runs them in a sandbox, which needs Linux and "
    "bubblewrap (sudo apt install bubblewrap). On Windows, use WSL 2; on macOS, a Linux virtual "
    "machine. Ubuntu 24.04 and later also need an AppArmor profile for bwrap: see the teacher's "
    "guide. In a container that holds nothing private, as on Gradescope, pass --no-isolation."
)


def environment(home: str) -> dict[str, str]:
    """A kernel's environment variables. None is the teacher's, but for those that Python needs."""
    needed = ("LD_LIBRARY_PATH", "SYSTEMROOT", "COMSPEC")
    return {
        **{name: os.environ[name] for name in needed if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), home),
        **dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        **dict.fromkeys(("PIP_NO_INDEX", "UV_OFFLINE", "CONDA_OFFLINE"), "1"),
        "JOBLIB_MULTIPROCESSING": "0",
        "LANG": "C.UTF-8",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
        "PYTHONPATH": str(PACKAGE.parent),
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
        "USER": "student",
    }


def _visible() -> list[Path]:
    """Each path also under its real name: a uv, pyenv or conda Python is reached through links."""
    bases = {sys.base_prefix, sys.base_exec_prefix}
    wanted = [
        *map(Path, SYSTEM),
        *(Path(base, part) for base in bases for part in ("lib", "lib64", "share/zoneinfo")),
        *(Path(path) for path in sys.path if path.endswith(("site-packages", "dist-packages"))),
        Path(sys.executable).resolve(),
        Path(sys.prefix, "pyvenv.cfg"),
        PACKAGE,
        MATERIAL / "datasets",
    ]
    paths = {name for path in wanted if path.exists() for name in (path, path.resolve())}
    return sorted(path for path in paths if paths.isdisjoint(path.parents))


def _solutions(visible: Iterable[Path]) -> Iterator[Path]:
    """Those of this copy of the course, and of any other that is installed in view."""
    yield MATERIAL / "solutions"
    for folder in visible:
        for packages in ("", "python3*/*-packages/"):
            yield from folder.glob(f"{packages}{PACKAGE.name}/material/solutions")


def _masks(visible: list[Path], private: Iterable[Path]) -> Iterator[str]:
    """Cover each private path that happens to lie inside a visible folder."""
    secrets = {path.resolve() for path in [*private, *_solutions(visible)] if path.exists()}
    for folder in visible:
        real = folder.resolve()
        within = {secret for secret in secrets if real in secret.parents}
        for secret in sorted(path for path in within if within.isdisjoint(path.parents)):
            seen_as = str(folder / secret.relative_to(real))
            if secret.is_dir():
                yield from ("--tmpfs", seen_as, "--remount-ro", seen_as)
            else:
                yield from ("--ro-bind", os.devnull, seen_as)


def _bubblewrap(program: str, private: Iterable[Path], nests: bool) -> list[str]:
    command = [program, "--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000"]
    command += ["--cap-drop", "ALL", "--die-with-parent", "--new-session", "--hostname", "grader"]
    command += ["--proc", "/proc", "--dev", "/dev", "--dir", "/tmp"]
    if nests:  # this folder is the server's alone: a submission mounts its own
        command += ["--tmpfs", namespaces.HOME]
    else:
        for folder in namespaces.WRITABLE:
            command += ["--size", str(DISK_BYTES), "--tmpfs", folder]
    visible, python = _visible(), Path(sys.executable)
    for path in visible:
        command += ["--ro-bind", str(path), str(path)]
    if not any(python.is_relative_to(path) for path in visible):
        command += ["--symlink", str(python.resolve()), str(python)]
    command += _masks(visible, private)
    return [*command, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", namespaces.HOME]


@dataclass(frozen=True)
class Sandbox:
    """The start of a command line, and whether sandboxes can be nested within that one."""

    command: list[str]
    nests: bool


def _failure(command: list[str], *arguments: str) -> str | None:
    trial = subprocess.run(
        [*command, sys.executable, "-I", *arguments],
        env=environment(namespaces.HOME),
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    return trial.stderr.decode(errors="replace").strip() if trial.returncode else None


def find_sandbox(private: list[Path]) -> Sandbox:
    """A sandbox that starts on this system, and that shows none of the `private` paths."""
    if (program := shutil.which("bwrap")) is None:
        raise InputError(f"There is no bubblewrap here, and nothing was graded. {ADVICE}")
    shared = _bubblewrap(program, private, nests=True)
    if _failure(shared, namespaces.__file__) is None:
        return Sandbox(shared, nests=True)
    single = _bubblewrap(program, private, nests=False)
    if (failure := _failure(single, "-c", "")) is None:
        return Sandbox(single, nests=False)
    raise InputError(f"Bubblewrap cannot start ({failure}), and nothing was graded. {ADVICE}")
