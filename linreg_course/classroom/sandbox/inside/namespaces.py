"""Giving a forked process a sandbox of its own, nested in bubblewrap's.

Bubblewrap hides the teacher's machine. These namespaces part one submission from the next: each
gets its own processes, network, shared memory and writable folders, and all of them vanish with
it. Run as a script, this file says by its exit status whether the system allows that. It imports
only the standard library, so the answer is quick.
"""

import ctypes
import os
from contextlib import suppress
from pathlib import Path

NEW_USER, NEW_MOUNTS, NEW_PIDS, NEW_NETWORK, NEW_IPC = 1 << 28, 1 << 17, 1 << 29, 1 << 30, 1 << 27
NO_SUID_OR_DEVICES, NO_EXEC, BIND_RECURSIVELY = 2 | 4, 8, 4096 | 16384
CAPABILITY_VERSION = 0x20080522

#: A name under which nobody installs anything, since the mount hides all that is there.
HOME = "/linreg-course-student"
WRITABLE = (HOME, "/dev/shm", "/tmp")


def _call(name: str, *arguments: object) -> None:
    if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments) != 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")


def _mount(source: str, target: str, kind: str, flags: int, options: str = "") -> None:
    texts = map(os.fsencode, (source, target, kind))
    _call("mount", *texts, ctypes.c_ulong(flags), options.encode())


def _mount_empty_folders(size: int) -> None:
    """Python itself may be installed under /tmp, and stays there, read-only."""
    os.chdir("/tmp")  # the old /tmp stays within reach as the current folder
    for folder in WRITABLE:
        _mount("tmpfs", folder, "tmpfs", NO_SUID_OR_DEVICES, f"size={size},nr_inodes=10000")
    for kept in Path().iterdir():
        Path("/tmp", kept).mkdir()
        _mount(str(kept), f"/tmp/{kept}", "", BIND_RECURSIVELY)
    os.chdir(HOME)


def _go_on_in_a_child() -> None:
    if child := os.fork():
        while (ended := os.wait())[0] != child:  # process 1 also inherits orphans
            pass
        os._exit(ended[1] != 0)


def enter(disk_bytes: int) -> None:
    """Return in a new process that has its own namespaces and no power over them."""
    user, group = os.getuid(), os.getgid()
    _call("unshare", NEW_USER | NEW_MOUNTS | NEW_PIDS | NEW_NETWORK | NEW_IPC)
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, text in maps.items():
        Path("/proc/self", name).write_text(text, encoding="ascii")
    _mount_empty_folders(disk_bytes)
    _go_on_in_a_child()  # process 1 here: when it ends, Linux kills all the others
    os.setsid()
    with suppress(PermissionError):  # refused to root, who goes on seeing bubblewrap's /proc
        _mount("proc", "/proc", "proc", NO_SUID_OR_DEVICES | NO_EXEC)
    _go_on_in_a_child()
    # In a user namespace that maps no user, a process can neither undo a mount nor nest further.
    _call("unshare", NEW_USER)
    _call("capset", (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)())


if __name__ == "__main__":
    enter(disk_bytes=4096)
