"""Plain text in columns, where a Chinese character takes two.

wcwidth is imported late, and only to wrap, so that `doctor` can print its table without it.
"""

import re
import textwrap
from unicodedata import combining, east_asian_width

_WIDTH = 100
# Unicode would allow a break inside `f[1](x)` or `%%ascendc`, but never at a word joiner.
_INSIDE_CODE, _WORD_JOINER = re.compile(r"(?<=[!-~])(?=[!-~])"), "\u2060"


def columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(each) in "WF" else not combining(each) for each in text)


def pad_right(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def pad_left(text: str, width: int) -> str:
    return " " * (width - columns(text)) + text


def fold(text: str, width: int = _WIDTH) -> str:
    """Wrap prose for a notebook, leaving its indented source lines whole."""
    lines = text.splitlines()
    return "\n".join(line if line.startswith(" ") else _filled(line, width) for line in lines)


def _filled(line: str, width: int) -> str:
    if columns(line) == len(line):
        return textwrap.fill(line, width, break_on_hyphens=False)
    from wcwidth import wrap

    lines = wrap(_INSIDE_CODE.sub(_WORD_JOINER, line), width)
    return "\n".join(lines).replace(_WORD_JOINER, "")
