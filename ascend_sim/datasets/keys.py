"""From cells of text to int64 keys."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray


def text_ids(strings: Iterable[str]) -> NDArray[np.int64]:
    """Return one int64 per string: the 8-byte BLAKE2b of its UTF-8, read little-endian.

    A string gets the same ID on every machine and in every run, which `hash()` does not promise.
    Strings are hashed exactly as given, spaces and letter case included.
    """
    if isinstance(strings, str | bytes) or not isinstance(strings, Iterable):
        raise TypeError(
            f"strings must be a list or other iterable of str, not one {type(strings).__name__}; "
            "for a single ID write text_ids(['user_42'])"
        )
    digests = bytearray()
    for position, string in enumerate(strings):
        if not isinstance(string, str):
            raise TypeError(
                f"strings[{position}] is {string!r}, not a str; drop it or convert it with str()"
            )
        digests += blake2b(string.encode("utf-8"), digest_size=8).digest()
    return np.frombuffer(digests, dtype="<i8").astype(np.int64)
