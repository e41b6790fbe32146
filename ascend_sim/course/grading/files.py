"""The notebooks and .py files in a folder or a zip. Nothing is ever unpacked to disk."""

import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from ascend_sim.course.file_names import as_text, decode_name, printable
from ascend_sim.course.grading import limits
from ascend_sim.course.grading.defects import Defect, Unusable

MANIFEST = "ascend-sim-submission.json"

_CLUTTER = {"__macosx", "__pycache__", "site-packages", "node_modules"}
# RuntimeError is a method of compression that Python lacks.
_DAMAGE = (
    OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError
)  # fmt: skip
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # among a zip entry's flags


@dataclass(frozen=True)
class File:
    """`path` is only a label. A file that could not be read has a `problem` and no content."""

    path: PurePosixPath
    saved: datetime
    content: bytes = b""
    problem: Unusable | None = None


@dataclass(frozen=True)
class _Entry:
    path: PurePosixPath
    saved: datetime
    size: int
    open: Callable[[], IO[bytes]] | Defect  # or why it cannot be opened


def files_in(source: Path, open_zips: bool = True) -> list[File]:
    """`open_zips` looks inside a zip that it finds there, as a learning platform wraps one.

    It raises `Unusable` if the whole of `source` is refused.
    """
    reader = _Reader()
    try:
        if source.is_dir():
            return list(reader.read(_folder_entries(source), open_zips))
        if not source.is_file():
            raise Unusable(Defect.SPECIAL_FILE)
        if source.stat().st_size > limits.SUBMISSION_BYTES:
            raise _over(limits.SUBMISSION_BYTES)
        with zipfile.ZipFile(source) as archive:
            return list(reader.read(_zip_entries(archive, PurePosixPath()), open_zips))
    except _DAMAGE as error:
        raise _unopened(error) from error


class _Reader:
    """Keeps count of the bytes, so that a small zip cannot fill the memory."""

    def __init__(self) -> None:
        self._bytes_left = limits.SUBMISSION_BYTES

    def read(self, entries: list[_Entry], open_zips: bool) -> Iterator[File]:
        folders = {folder for entry in entries for folder in entry.path.parents}
        for entry in entries:
            if _is_the_courses_own(entry.path, folders):
                continue
            suffix = entry.path.suffix.lower()
            if suffix == ".zip" and open_zips:
                yield from self._inner_zip(self._file(entry, limits.SUBMISSION_BYTES))
            elif ".ipynb" in entry.path.name.lower():  # a browser may save it as .ipynb.txt
                yield self._file(entry, limits.NOTEBOOK_BYTES, Defect.LARGE_NOTEBOOK)
            elif suffix == ".py" or entry.path.name == MANIFEST:
                yield self._file(entry, limits.MB)
            elif suffix in (".rar", ".7z", ".gz", ".tar", ".tgz") and open_zips:
                yield File(entry.path, entry.saved, problem=Unusable(Defect.OTHER_ARCHIVE))

    def _file(self, entry: _Entry, most: int, if_over: Defect = Defect.TOO_LARGE) -> File:
        failed = partial(File, entry.path, entry.saved, b"")
        if isinstance(entry.open, Defect):
            return failed(Unusable(entry.open))
        if entry.size > most:
            return failed(_over(most, if_over))
        self._bytes_left -= entry.size
        if self._bytes_left < 0:
            raise _over(limits.SUBMISSION_BYTES)
        try:
            with entry.open() as stream:
                return File(entry.path, entry.saved, stream.read(entry.size))
        except _DAMAGE as error:
            return failed(_unopened(error))

    def _inner_zip(self, file: File) -> Iterator[File]:
        if file.problem:
            yield file
            return
        try:
            with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
                yield from self.read(_zip_entries(archive, file.path), open_zips=False)
        except _DAMAGE as error:
            yield File(file.path, file.saved, problem=_unopened(error))


def _folder_entries(root: Path) -> list[_Entry]:
    def unless_below_the_top(error: OSError) -> None:
        if Path(error.filename) == root:
            raise error

    entries: list[_Entry] = []
    for folder, below, names in os.walk(root, onerror=unless_below_the_top):
        below[:] = sorted(name for name in below if not _is_clutter(name))
        for path in (Path(folder, name) for name in sorted(names) if not _is_clutter(name)):
            status = path.lstat()
            label = PurePosixPath(as_text(path.relative_to(root).as_posix()))
            is_plain = path.is_file() and not path.is_symlink()
            saved = datetime.fromtimestamp(max(status.st_mtime, 86400))
            opener = partial(_open_file, path) if is_plain else Defect.LINK
            entries.append(_Entry(label, saved, status.st_size, opener))
        _refuse_too_many(entries)
    return entries


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _zip_entries(archive: zipfile.ZipFile, inside: PurePosixPath) -> list[_Entry]:
    entries: list[_Entry] = []
    for info in archive.infolist():
        parts = _zip_name(info).replace("\\", "/").split("/")
        parts = [printable(part) for part in parts if part not in ("", ".", "..")]
        if parts and not info.is_dir() and not any(map(_is_clutter, parts)):
            saved = datetime(1980, 1, 1)
            with suppress(ValueError):
                saved = datetime(*info.date_time)
            opener = Defect.PASSWORD if info.flag_bits & _ENCRYPTED else partial(archive.open, info)
            entries.append(_Entry(inside.joinpath(*parts), saved, info.file_size, opener))
            _refuse_too_many(entries)
    return entries


def _zip_name(info: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and a Chinese Windows writes GBK."""
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeEncodeError):  # Python 3.12 may have found it in a Unicode field
            return decode_name(info.filename.encode("cp437"))
    return info.filename


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name.lower() in _CLUTTER


def _is_the_courses_own(path: PurePosixPath, folders: set[PurePosixPath]) -> bool:
    """A whole work folder also holds the solutions, which must never earn the marks."""
    return any(
        folder.name in ("solutions", "ascend_sim")
        and any(folder.with_name(part) in folders for part in ("exercises", "notebooks", "docs"))
        for folder in path.parents
    )


def _refuse_too_many(entries: list[_Entry]) -> None:
    if len(entries) > limits.FILES:
        raise Unusable(Defect.TOO_MANY_FILES, limit=limits.FILES)


def _over(limit: int, cause: Defect = Defect.TOO_LARGE) -> Unusable:
    return Unusable(cause, limit=limit // limits.MB)


def _unopened(error: Exception) -> Unusable:
    if isinstance(error, zipfile.BadZipFile):
        return Unusable(Defect.DAMAGED_ZIP)
    return Unusable(Defect.UNREADABLE, reason=getattr(error, "strerror", None) or error)
