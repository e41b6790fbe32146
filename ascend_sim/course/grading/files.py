"""The files in a folder or a zip, and in the zips inside it. Nothing is ever unpacked to disk."""

import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from ascend_sim.course.errors import os_reason
from ascend_sim.course.file_names import as_text, decode_name, printable
from ascend_sim.course.grading import limits
from ascend_sim.course.grading.defects import Defect, Unusable

MANIFEST = "ascend-sim-submission.json"

_CLUTTER = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
# RuntimeError is a method of compression that Python lacks.
_DAMAGE = (
    OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError
)  # fmt: skip
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # among a zip entry's flags


@dataclass(frozen=True)
class File:
    """`path` is only a label, in which a zip stands as a folder does."""

    path: PurePosixPath
    saved: datetime
    size: int
    open: Callable[[], IO[bytes]] | Unusable  # or why it cannot be opened
    on_disk: Path | None = None

    @property
    def is_notebook(self) -> bool:
        return ".ipynb" in self.path.name.lower()  # a browser may save it as .ipynb.txt

    @property
    def is_archive(self) -> bool:
        return self.path.name.lower().endswith((".zip", *_OTHER_ARCHIVES))

    def read(self, most: int, if_over: Defect = Defect.TOO_LARGE) -> bytes:
        if isinstance(self.open, Unusable):
            raise self.open
        if self.size > most:
            raise Unusable(if_over, limit=most // limits.MB)
        try:
            with self.open() as stream:
                return stream.read(self.size)
        except _DAMAGE as error:
            raise _unopened(error) from error


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def files_in(source: Path, open_zips: bool = True) -> list[File]:
    """All that `source` holds, under paths that start with its name.

    An archive is itself among them only if it holds no notebook or stays shut. It raises `Unusable`
    if the whole of `source` is refused.
    """
    try:
        top = PurePosixPath(as_text(source.name))
        found = (
            _folder_files(source, top) if source.is_dir() else [_disk_file(source.resolve(), top)]
        )
        files: list[File] = []
        for file in _Unpacker().within(found, limits.ZIP_DEPTH) if open_zips else found:
            files.append(file)
            if len(files) > limits.CLASS_FILES:
                raise Unusable(Defect.TOO_MANY_FILES, limit=limits.CLASS_FILES)
    except OSError as error:
        raise _unopened(error) from error
    folders = {folder for file in files for folder in file.path.parents}
    return [file for file in files if not _is_the_courses_own(file.path, folders)]


class _Unpacker:
    """Keeps count of the bytes, so that a small zip cannot fill the memory."""

    def __init__(self) -> None:
        self._bytes_left = limits.INNER_ZIP_BYTES

    def within(self, files: Iterable[File], depth: int) -> Iterator[File]:
        for file in files:
            try:
                members = self._members(file, depth) if file.is_archive else []
            except Unusable as problem:
                yield replace(file, open=problem)
            else:
                has_work = any(member.is_notebook or member.is_archive for member in members)
                yield from self.within(members, depth - 1) if has_work else [file]

    def _members(self, file: File, depth: int) -> list[File]:
        if file.path.suffix.lower() != ".zip":
            raise Unusable(Defect.OTHER_ARCHIVE)
        if not depth:
            raise Unusable(Defect.TOO_DEEP, limit=limits.ZIP_DEPTH)
        if not file.on_disk and file.size > self._bytes_left:
            raise Unusable(Defect.TOO_MANY_ZIPS, limit=limits.INNER_ZIP_BYTES // limits.MB)
        source = file.on_disk or file.read(limits.SUBMISSION_BYTES)
        self._bytes_left -= 0 if file.on_disk else file.size
        try:
            return list(_zip_files(source, file.path))
        except _DAMAGE as error:
            raise _unopened(error) from error


def _folder_files(root: Path, top: PurePosixPath) -> Iterator[File]:
    def unless_below_the_top(error: OSError) -> None:
        if Path(error.filename) == root:
            raise error

    for folder, below, names in os.walk(root, onerror=unless_below_the_top):
        below[:] = sorted(name for name in below if not is_clutter(name))
        for path in (Path(folder, name) for name in sorted(names) if not is_clutter(name)):
            yield _disk_file(path, top.joinpath(*map(as_text, path.relative_to(root).parts)))


def _disk_file(path: Path, label: PurePosixPath) -> File:
    status = path.lstat()
    saved = datetime.fromtimestamp(max(status.st_mtime, 86400))
    if path.is_symlink() or not path.is_file():
        return File(label, saved, 0, Unusable(Defect.LINK))
    return File(label, saved, status.st_size, lambda: path.open("rb"), path)


def _zip_files(source: Path | bytes, inside: PurePosixPath) -> Iterator[File]:
    with _zip(source) as archive:
        listed = archive.infolist()
    for info in listed:
        parts = _zip_name(info).replace("\\", "/").split("/")
        parts = [printable(part) for part in parts if part not in ("", ".", "..")]
        if parts and not info.is_dir() and not any(map(is_clutter, parts)):
            saved = datetime(1980, 1, 1)
            with suppress(ValueError):
                saved = datetime(*info.date_time)
            file = File(
                inside.joinpath(*parts), saved, info.file_size, partial(_open, source, info)
            )
            locked = info.flag_bits & _ENCRYPTED
            yield replace(file, open=Unusable(Defect.PASSWORD)) if locked else file


def _zip(source: Path | bytes) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)


def _open(source: Path | bytes, member: zipfile.ZipInfo) -> IO[bytes]:
    """The zip is opened afresh, as a class may have more of them than a process can keep open."""
    with _zip(source) as archive:
        return archive.open(member)


def _zip_name(info: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and a Chinese Windows writes GBK."""
    if not info.flag_bits & _UTF8_NAME:
        with suppress(UnicodeEncodeError):  # Python 3.12 may have found it in a Unicode field
            return decode_name(info.filename.encode("cp437"))
    return info.filename


def _is_the_courses_own(path: PurePosixPath, folders: set[PurePosixPath]) -> bool:
    """A whole work folder also holds the solutions, which must never earn the marks."""
    return any(
        folder.name in ("solutions", "ascend_sim")
        and any(folder.with_name(part) in folders for part in ("exercises", "notebooks", "docs"))
        for folder in path.parents
    )


def _unopened(error: Exception) -> Unusable:
    if isinstance(error, zipfile.BadZipFile):
        return Unusable(Defect.DAMAGED_ZIP)
    reason = os_reason(error) if isinstance(error, OSError) else error
    return Unusable(Defect.UNREADABLE, reason=reason)
