"""File names that every system accepts."""

import os
import re

from ascend_sim.decoding import decode_text

_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def safe_stem(name: str) -> str:
    """A person's name, less what Windows forbids or a shell would take for a flag."""
    stem = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[:60].strip(" .-") or "learner"
    return f"_{stem}" if _DEVICE.match(stem) else stem


def decode_name(name: bytes) -> str:
    """As a zip or a disk holds it."""
    # Between slashes, no name starts like a binary format or ends like UTF-8 that was cut off.
    return decode_text(b"/%s/" % name)[1:-1]


def as_text(name: str) -> str:
    """A name from the system, which holds lone surrogates if the locale could not decode it."""
    return printable(decode_name(os.fsencode(name)) if re.search("[\udc80-\udcff]", name) else name)


def printable(text: str) -> str:
    """Without lone surrogates, which names and JSON can hold and UTF-8 cannot."""
    return text.encode("utf-8", "backslashreplace").decode("utf-8")


def on_disk(name: str) -> str:
    """The other way: a name that the locale cannot encode is stored as UTF-8."""
    try:
        os.fsencode(name)
    except UnicodeEncodeError:
        return os.fsdecode(name.encode("utf-8"))
    return name
