"""A lock between processes that only saves work: without it, two would build the same thing."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_POLL_SECONDS = 0.05


@contextmanager
def locked(path: Path, patience: float) -> Iterator[None]:
    """After `patience` seconds it goes on without the lock. The system frees a dead process's."""
    deadline = time.monotonic() + patience
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT)
    try:
        while _is_taken(descriptor) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        yield
    finally:
        os.close(descriptor)
        with suppress(OSError):
            path.unlink()


def _is_taken(descriptor: int) -> bool:
    """By another process. If not, this one now has it."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # any other means that this file system has no locks
        return isinstance(error, BlockingIOError | PermissionError)
    return False
