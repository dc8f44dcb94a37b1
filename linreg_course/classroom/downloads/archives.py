"""The files in what a teacher downloaded. Zips are read in place, and never unpacked."""

import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from pathlib import Path, PureWindowsPath

from ...errors import InputError
from ..limits import DISK_BYTES, MB

MAX_FILE_BYTES = 200 * MB
MAX_ZIP_BYTES = 4000 * MB
MAX_ZIP_FILES = 20_000
MAX_NOTEBOOKS_IN_INNER_ZIP = 100

#: A browser or an editor may add a second ending.
NOTEBOOK = re.compile(r"\.ipynb(\.txt|\.json)?$", re.IGNORECASE)
_CLUTTER = re.compile(r"\._.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|.*Zone\.Identifier")

Source = Path | Callable[[], bytes]


@dataclass(frozen=True)
class File:
    """A file, named by its path through folders and zips. If refused, `read` raises the cause."""

    parts: tuple[str, ...]
    read: Callable[[], bytes]
    #: How many of the parts are the path that the teacher named.
    root: int = 0
    refusal: str = ""

    @property
    def named(self) -> bool:
        """Whether the teacher named this very file."""
        return self.root == len(self.parts)

    @property
    def download(self) -> tuple[str, ...]:
        """The folder or zip that the teacher named. Files named one by one are one download."""
        return () if self.named else self.parts[: self.root]

    @property
    def is_notebook(self) -> bool:
        return bool(NOTEBOOK.search(self.parts[-1]))

    @property
    def is_zip(self) -> bool:
        return self.parts[-1].lower().endswith(".zip")

    @property
    def label(self) -> str:
        return "/".join(self.parts)


def _is_clutter(part: str) -> bool:
    hidden = part.startswith(".") and not part.endswith(".ipynb")
    return hidden or bool(_CLUTTER.fullmatch(part))


def _text(name: str) -> str:
    return unicodedata.normalize("NFC", name).encode(errors="replace").decode()


def _require_size(size: int, limit: int, subject: str) -> None:
    if size > limit:
        raise InputError(f"{subject} {size // MB:,} MB, past the limit of {limit // MB:,} MB.")


def _read_file(path: Path) -> bytes:
    try:
        _require_size(path.stat().st_size, MAX_FILE_BYTES, "The file holds")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"The file cannot be read: {error.strerror}.") from error


@contextmanager
def _opened(source: Source) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(source if isinstance(source, Path) else BytesIO(source())) as archive:
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"The zip is damaged, or has a password ({error}).") from error


def _read_member(source: Source, index: int) -> bytes:
    with _opened(source) as archive:
        member = archive.infolist()[index]
        _require_size(member.file_size, MAX_FILE_BYTES, "The file holds")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(
                "The zip uses an unusual compression. Unpack it, and grade the folder."
            )
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)  # a size bounds the work even if it is a lie


def _member_parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    name = member.filename
    if not member.flag_bits & 0x800:  # macOS writes UTF-8 without saying so; Windows, a code page
        with suppress(UnicodeError):
            written = name.encode("cp437")
            name = written.decode("cp850")  # which has all of cp437's accents, and more
            name = written.decode()
    path = PureWindowsPath(_text(name))  # which takes either slash
    if path.anchor or ".." in path.parts:
        raise InputError(f"The zip holds a path that leaves its folder: {name[:200]}")
    return path.parts


def _members(outer: File, source: Source) -> list[File]:
    with _opened(source) as archive:
        members = archive.infolist()
    limit = MAX_ZIP_BYTES if isinstance(source, Path) else MAX_FILE_BYTES
    _require_size(sum(member.file_size for member in members), limit, "The zip unpacks to")
    if len(members) > MAX_ZIP_FILES:
        raise InputError(f"The zip holds more files than the limit of {MAX_ZIP_FILES:,}.")
    names = [_member_parts(member) for member in members]
    found = [
        File(outer.parts + name, partial(_read_member, source, index), outer.root)
        for index, (member, name) in enumerate(zip(members, names, strict=True))
        if name and not member.is_dir() and not any(map(_is_clutter, name))
    ]
    notebooks = sum(".ipynb" in file.parts[-1].lower() for file in found)
    if notebooks > MAX_NOTEBOOKS_IN_INNER_ZIP and not isinstance(source, Path):
        raise InputError(
            f"This zip within a zip holds more than {MAX_NOTEBOOKS_IN_INNER_ZIP} notebooks. "
            "If it is a whole class's, unpack the outer one."
        )
    return found


def _unzipped(file: File, source: Source) -> Iterator[File]:
    """The file itself, or what it holds. A class's zip may hold students' zips, but no deeper."""
    if not file.is_zip:
        yield file
        return
    try:
        members = _members(file, source)
    except InputError as error:
        yield replace(file, refusal=str(error))
        return
    for member in members or [file]:
        deeper = members and isinstance(source, Path)
        yield from _unzipped(member, member.read) if deeper else [member]


def _walk(top: Path, skipped: set[Path]) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(top):
        paths = [Path(folder, name) for name in sorted(subfolders + names) if not _is_clutter(name)]
        paths = [path for path in paths if path.is_symlink() or path.resolve() not in skipped]
        subfolders[:] = [path.name for path in paths if path.is_dir() and not path.is_symlink()]
        yield from (path for path in paths if path.name not in subfolders)


def read_data(paths: Iterable[Path]) -> dict[str, bytes]:
    """The teacher's data files, by the names under which notebooks will find them."""
    data: dict[str, bytes] = {}
    for path in paths:
        if path.name in data:
            raise InputError(f"Two data files are called {path.name}.")
        size = path.stat().st_size + sum(map(len, data.values()))
        _require_size(size, DISK_BYTES // 2, "The data files hold")
        data[path.name] = path.read_bytes()
    return data


def list_files(paths: Iterable[Path], skipped: Iterable[Path] = ()) -> Iterator[File]:
    """Every file in these files, folders and zips, once each, but for those under `skipped`."""
    seen = {path.resolve() for path in skipped}
    for top in paths:
        if top.is_file() and top.name.endswith("Zone.Identifier"):
            continue
        for path in _walk(top, seen) if top.is_dir() else [top]:
            parts = tuple(_text(part).rstrip("/\\") for part in path.parts)
            file = File(parts, partial(_read_file, path), len(top.parts))
            if not (path == top or path.is_file()) or (path != top and path.is_symlink()):
                yield replace(file, refusal="This is a link or a device, not a file.")
            elif path.resolve() not in seen:
                seen.add(path.resolve())
                yield from _unzipped(file, path)
