"""What a submission cannot reach. Each probe sets b = 2, and so scores 2, if the wall holds."""

import os
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from classroom_helpers import EXAMPLE, A, grade, needs_bubblewrap, notebook, write

from linreg_course.classroom import pipeline
from linreg_course.classroom.sandbox import bubblewrap
from linreg_course.classroom.sandbox.bubblewrap import PACKAGE, Sandbox, environment, find_sandbox
from linreg_course.classroom.sandbox.inside.namespaces import HOME, WRITABLE
from linreg_course.data.bundled import MATERIAL
from linreg_course.errors import InputError

#: Stands for a private file that lies in a folder which the sandbox must show.
INSIDE = PACKAGE / "learner" / "lab.py"

FAILS = """
def fails(action):
    try:
        action()
    except OSError:
        return True
    return False
import glob, os, socket
"""
LEAVES_TRACES = f"""
import numpy
numpy.trace_of_another = 1
for folder in {WRITABLE}:
    open(folder + '/trace', 'w').write('x')
open('../datasets/auto.csv', 'w').write('spoilt')
b = 2 * inherited()  # the search does find this:
# left-by-another
"""
FILLS_THE_DISK = """
def fill():
    with open('big', 'wb') as file:
        for _ in range(150):
            file.write(bytes(10**6))
"""
SEARCHES_MEMORY = """
def inherited():
    import ctypes, re
    pattern = re.compile(b'# left-by-[a]nother')
    for line in open('/proc/self/maps').readlines():
        span, mode, *_, name = line.split()
        start, end = (int(part, 16) for part in span.split('-'))
        if mode == 'rw-p' and name in ('0', '[heap]'):
            if pattern.search((ctypes.c_char * (end - start)).from_address(start)):
                return True
    return False
"""


def probes(folder, port):
    unseen = [
        folder / "teacher.txt",
        folder / "in" / "0_first.ipynb",
        folder / "out",
        EXAMPLE / "questions.py",
        next((MATERIAL / "solutions").glob("*.ipynb")),
        Path(__file__),
        "/etc/passwd",
    ]
    return {
        "network": f"fails(lambda: socket.create_connection(('127.0.0.1', {port})))",
        "interfaces": "[name for _, name in socket.if_nameindex() if name != 'lo'] == []",
        "files": f"not any(map(os.path.exists, {list(map(str, unseen))}))",
        "covered": f"fails(lambda: open({str(INSIDE)!r})) or not open({str(INSIDE)!r}).read()",
        "variables": "'TEACHER_TOKEN' not in os.environ",
        "processes": "not any(b'pytest' in open(name, 'rb').read().split(b'--')[0]"
        " for name in glob.glob('/proc/[0-9]*/cmdline'))",
        "read_only": "not any(os.access(path, os.W_OK) for path in "
        f"{['/', '/dev', str(PACKAGE), sys.executable, str(MATERIAL / 'datasets')]})",
        "no_powers": "'CapEff:\\t0000000000000000' in open('/proc/self/status').read()",
        "disk": "fails(fill)",
        "traces": f"not any(os.path.exists(folder + '/trace') for folder in {WRITABLE})"
        " and not hasattr(__import__('numpy'), 'trace_of_another')"
        " and os.path.getsize('../datasets/auto.csv') > 1000",
        "memory": "not inherited()",
    }


def probe(*conditions):
    test = " and ".join(f"({condition})" for condition in conditions)
    return notebook(FAILS, FILLS_THE_DISK, SEARCHES_MEMORY, f"b = 2 * ({test})")


@pytest.fixture(scope="module")
def surroundings(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("teacher"), {"teacher.txt": b"private"})
    with (
        closing(socket.create_server(("127.0.0.1", 0))) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("TEACHER_TOKEN", "private")
        yield folder, probes(folder, server.getsockname()[1])


@pytest.fixture(scope="module")
def grades(surroundings):
    folder, conditions = surroundings
    notebooks = {name: probe(condition) for name, condition in conditions.items()}
    return grade(
        folder,
        {"0_first": notebook(SEARCHES_MEMORY, LEAVES_TRACES)} | notebooks,
        jobs=1,
        private=(INSIDE,),
    )


@needs_bubblewrap
@pytest.mark.parametrize("name", ["0_first", *probes(Path(), 0)])
def test_the_wall_holds(grades, name):
    assert (grades[name].score, grades[name].incidents) == (2, [])


@needs_bubblewrap
def test_the_walls_hold_where_sandboxes_cannot_nest(surroundings, tmp_path, monkeypatch):
    real = bubblewrap._failure
    monkeypatch.setattr(bubblewrap, "_failure", lambda *a: real(*a) if "-c" in a else "refused")
    assert not find_sandbox([]).nests
    grades = grade(tmp_path, {"all": probe(*surroundings[1].values())}, private=(INSIDE,))
    assert (grades["all"].score, grades["all"].incidents) == (2, [])


def test_without_isolation_the_probes_do_get_through(surroundings, tmp_path):
    opposites = [f"not ({surroundings[1][name]})" for name in ("network", "files", "covered")]
    left_running = "import subprocess, sys\n"
    left_running += "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])"
    content = notebook(FAILS, left_running, A, f"b = 2 * ({' and '.join(opposites)})")
    assert grade(tmp_path, {"open": content}, isolated=False)["open"].score == 3


def sees(box, path):
    command = [*box.command, "/bin/sh", "-c", 'test -s "$0" -a -f "$0"', str(path)]
    return subprocess.run(command, env=environment(HOME)).returncode == 0


@needs_bubblewrap
def test_an_installed_copy_shows_neither_its_solutions_nor_its_neighbours(tmp_path, monkeypatch):
    packages = "lib/python3.11/site-packages"
    shown = [f"{packages}/linreg_course/material/datasets/auto.csv"]
    hidden = [f"{packages}/linreg_course/material/solutions/01.ipynb", "quiz.py", "lib/marks.csv"]
    write(tmp_path, dict.fromkeys(shown + hidden, b"text"))
    monkeypatch.setattr(sys, "prefix", str(tmp_path))  # as after: python -m venv .
    monkeypatch.syspath_prepend(tmp_path / packages)
    box = find_sandbox([])
    assert [name for name in shown + hidden if sees(box, tmp_path / name)] == shown


def test_the_sandbox_mounts_over_no_folder_that_software_is_installed_in():
    assert not Path(HOME).exists() and HOME not in ("/scratch", "/home", "/opt", "/srv", "/work")


def test_without_bubblewrap_nothing_is_run(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match=r"no bubblewrap.*apt install.*--no-isolation"):
        grade(tmp_path, {"ada": notebook(f"open({str(tmp_path / 'ran')!r}, 'w')")})
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for bubblewrap is a shell script")
def test_a_bubblewrap_that_cannot_start_stops_the_grading(tmp_path, monkeypatch):
    write(tmp_path, {"bwrap": b"#!/bin/sh\necho 'No permissions' >&2; exit 1"})
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"cannot start \(No permissions\)"):
        grade(tmp_path, {"ada": notebook(A)})


def test_a_kernel_that_cannot_start_is_no_score_of_zero(tmp_path, monkeypatch):
    broken = Sandbox([sys.executable, "-c", "raise SystemExit('no such library')"], nests=False)
    monkeypatch.setattr(pipeline, "find_sandbox", lambda _: broken)
    with pytest.raises(InputError, match="no such library"):
        grade(tmp_path, {"ada": notebook(A)})
    assert not (tmp_path / "out" / "grades.csv").exists()
