"""File names that every system accepts, and that replace nothing."""

import itertools
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def safe_stem(name: str) -> str:
    """A person's name, less what Windows forbids or a shell would take for a flag."""
    stem = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[:60].strip(" .-") or "learner"
    return f"_{stem}" if _DEVICE.match(stem) else stem


def as_text(name: str) -> str:
    """A name from the system. Where the locale could not decode it, UTF-8 or GBK may."""
    if re.search("[\udc80-\udcff]", name):
        for encoding in ("utf-8", "gb18030"):
            with suppress(UnicodeError):
                return os.fsencode(name).decode(encoding)
    return name.encode("utf-8", "backslashreplace").decode("utf-8")


def on_disk(name: str) -> str:
    """The other way: a name that the locale cannot encode is stored as UTF-8."""
    try:
        os.fsencode(name)
    except UnicodeEncodeError:
        return os.fsdecode(name.encode("utf-8"))
    return name


def first_free(numbered: Callable[[int], Path]) -> Path:
    """The first of `numbered(1)`, `numbered(2)`, ... that does not exist."""
    return next(path for path in map(numbered, itertools.count(1)) if not os.path.lexists(path))
