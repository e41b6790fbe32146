"""matplotlib's own fonts, and an installed Chinese font for the characters that they lack.

The Chinese font is looked for only when some text needs it.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from matplotlib.font_manager import (
    FontEntry,
    FontProperties,
    findfont,
    findSystemFonts,
    fontManager,
    get_font,
    weight_dict,
)
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

SANS, MONO = "DejaVu Sans", "DejaVu Sans Mono"

# The best first. Before 3.11, matplotlib sees only the first face of a .ttc file: Noto's is JP.
PREFERRED = (
    "Microsoft YaHei", "PingFang SC", "Hiragino Sans GB", "Noto Sans CJK SC", "Source Han Sans SC",
    "Source Han Sans CN", "DengXian", "Noto Sans SC", "Heiti SC", "STHeiti", "SimHei",
    "WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Noto Sans CJK JP", "Source Han Sans",
    "Droid Sans Fallback", "Arial Unicode MS", "Songti SC", "SimSun",
)  # fmt: skip
_SAMPLE = "汉语线键缓错误，。（）："  # a Japanese or a traditional font lacks some of these
_ALIAS = "ascend-sim-chinese"
_REGULAR, _BOLD = 400, 700


class _Found(NamedTuple):
    family: str
    face: FT2Font
    has_bold: bool


def chinese_font() -> str | None:
    """The family that draws Chinese in pictures, if one is installed."""
    found = _found()
    return found.family if found else None


def can_draw(character: str) -> bool:
    if _is_built_in(character):
        return True
    found = _found()
    return bool(found and found.face.get_char_index(ord(character)))


def fallback_for(text: str) -> list[str]:
    """The families to add for this text. Each one slows its layout, so most text gets none."""
    return [] if text.isascii() or all(map(_is_built_in, text)) or not _found() else [_ALIAS]


def add_fallback(text: Text) -> None:
    if (fallback := fallback_for(text.get_text())) and _ALIAS not in text.get_fontfamily():
        text.set_fontfamily([*text.get_fontfamily(), *fallback])


def lacking_bold(text: str, font: FontProperties) -> list[tuple[int, int]]:
    """The stretches that should be bold, but come from a font with only one weight."""
    found = _found() if _ALIAS in font.get_family() and font.get_weight() == "bold" else None
    if not found or found.has_bold:
        return []
    marks = "".join(" " if _is_built_in(character) else "x" for character in text)
    return [stretch.span() for stretch in re.finditer("x+", marks)]


@cache
def _is_built_in(character: str) -> bool:
    fonts = (get_font(findfont(FontProperties(family=[family]))) for family in (SANS, MONO))
    return character == "\n" or all(font.get_char_index(ord(character)) for font in fonts)


@cache
def _found() -> _Found | None:
    if os.environ.get("MPL_IGNORE_SYSTEM_FONTS"):  # matplotlib would refuse to use any
        return None
    if found := _choose(entry for entry in fontManager.ttflist if entry.name in PREFERRED):
        return found
    # matplotlib lists the fonts once and for all, and so misses one that was installed since.
    for path in sorted({*findSystemFonts()} - {entry.fname for entry in fontManager.ttflist}):
        with suppress(Exception):  # as matplotlib does with a file that it cannot read
            fontManager.addfont(path)
    return _choose(fontManager.ttflist)


def _choose(entries: Iterable[FontEntry]) -> _Found | None:
    """Lists the best under a name of ours, with a bold face, as matplotlib warns of none."""
    upright = sorted((entry for entry in entries if entry.style == "normal"), key=_rank)
    for regular in upright:
        if face := _opened(regular):
            heavy = [e for e in upright if e.name == regular.name and _weight(e) > _REGULAR]
            heavy.sort(key=lambda entry: abs(_weight(entry) - _BOLD))
            bold = next(filter(_opened, heavy), regular)
            for entry, weight in ((regular, _REGULAR), (bold, _BOLD)):
                fontManager.ttflist.append(replace(entry, name=_ALIAS, weight=weight))
            return _Found(regular.name, face, has_bold=bold is not regular)
    return None


def _rank(entry: FontEntry) -> tuple[bool, int, int, str, str]:
    """A variable font may open as its thinnest face, so any font of ordinary weight is better."""
    off = abs(_weight(entry) - _REGULAR)
    place = PREFERRED.index(entry.name) if entry.name in PREFERRED else len(PREFERRED)
    return off > 100, place, off, entry.name, entry.fname


def _weight(entry: FontEntry) -> int:
    return weight_dict[entry.weight] if isinstance(entry.weight, str) else entry.weight


def _opened(entry: FontEntry) -> FT2Font | None:
    """If it really draws Chinese. Some have outlines that FreeType cannot read, or only boxes."""
    with suppress(OSError, RuntimeError):
        index = getattr(entry, "index", 0)
        face = FT2Font(entry.fname, face_index=index) if index else FT2Font(entry.fname)
        glyphs = {face.get_char_index(ord(character)) for character in _SAMPLE}
        if len(glyphs - {0}) == len(_SAMPLE) and face.scalable:
            face.load_char(ord(_SAMPLE[0]))
            return face if face.get_path()[0].size else None
    return None
