"""Writing a file whole or not at all, so that a full disk or an interruption loses nothing."""

import itertools
import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


def add_file(path: Path, content: bytes) -> bool:
    """Create `path`. Return False, changing nothing, if it exists."""
    with _staged(path, content) as staged:
        try:
            os.link(staged, path)  # unlike a rename, this fails if the name is taken
        except OSError:
            if os.path.lexists(path):
                return False
            staged.rename(path)  # memory sticks and shared folders may have no hard links
        return True


def replace_file(path: Path, content: bytes, only_if_still: bytes | None = None) -> bool:
    """Return False, changing nothing, if `path` no longer holds `only_if_still`."""
    with _staged(path, content) as staged:
        _flush(staged)
        if only_if_still is not None and path.read_bytes() != only_if_still:
            return False
        staged.replace(path)
        return True


def update_record(path: Path, content: bytes) -> None:
    """Write a file of the course's own, if it has changed, in a folder that git ignores."""
    if not path.is_file() or path.read_bytes() != content:
        add_file(path.with_name(".gitignore"), b"*\n")
        replace_file(path, content)


def displace_file(path: Path, content: bytes, aside: Callable[[int], Path]) -> Path | None:
    """Write `path`. A file that was there moves to the first free `aside(n)`, which is returned."""
    with _staged(path, content) as staged:
        _flush(staged)
        kept = first_free(aside) if os.path.lexists(path) else None
        if kept:
            path.rename(kept)
        try:
            staged.rename(path)
        except BaseException:
            if kept and not os.path.lexists(path):
                kept.rename(path)
            raise
        return kept


def first_free(numbered: Callable[[int], Path]) -> Path:
    """The first of `numbered(1)`, `numbered(2)`, ... that does not exist."""
    return next(path for path in map(numbered, itertools.count(1)) if not os.path.lexists(path))


def try_writing(folder: Path) -> None:
    with _staged(folder / "probe", b""):
        pass


@contextmanager
def _staged(path: Path, content: bytes) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    staged = path.with_name(f".ascend-sim-{secrets.token_hex(4)}.tmp")
    try:
        staged.write_bytes(content)
        yield staged
    finally:
        staged.unlink(missing_ok=True)


def _flush(path: Path) -> None:
    """Or a power cut could leave an empty file in place of the old one."""
    with path.open("rb+") as stream:
        os.fsync(stream.fileno())
