"""Text inside pictures: what the font can draw, how wide it is, and how numbers are written."""

import math
import re
from functools import cache
from itertools import pairwise

from matplotlib.font_manager import FontProperties

from ascend_sim.i18n import Message, columns
from ascend_sim.viz.drawing.fonts import MONO as MONO
from ascend_sim.viz.drawing.fonts import SANS, can_draw, fallback_for
from ascend_sim.viz.drawing.renderer import measure

DPI = 100
Words = str | Message


@cache
def advance(character: str, points: float, bold: bool = False, family: str = SANS) -> float:
    """How far one character moves the pen, in inches."""
    families = [family, *fallback_for(character)]
    font = FontProperties(family=families, size=points, weight="bold" if bold else "normal")
    # Measured between bars, which keep a repeated letter from joining up with itself.
    with_it, without = (measure(f"|{text}" * 8 + "|", font, DPI)[0] for text in (character, ""))
    return (with_it - without) / 8 / DPI


def drawable(words: Words) -> str:
    """With a code such as U+7EFF for each character that no font has."""
    text = str(words)
    if text.isascii() and text.isprintable():
        return text
    plain = re.sub(r"[^\S\n]", " ", text)
    coded = "".join(c if can_draw(c) else f"\tU+{ord(c):04X}\t" for c in plain)
    return re.sub(r" ?\t+ ?", " ", coded.strip("\t"))


def text_width(text: Words, points: float, bold: bool = False) -> float:
    """In inches. Laying the text out would cost as much as drawing it."""
    return 1.01 * sum(advance(c, points, bold) for c in drawable(text).replace("\n", " "))


def mono_width(text: str, points: float) -> float:
    """In inches. A Chinese character is narrower than the two columns that it counts for."""
    wide = [] if text.isascii() else [c for c in text if columns(c) > 1]
    cells = (len(text) - len(wide)) * advance("0", points, family=MONO)
    return cells + sum(advance(c, points, family=MONO) for c in wide)


def fit(text: Words, inches: float, points: float, bold: bool = False) -> str:
    """`text` on one line, cut short with an ellipsis if it is wider than `inches`."""
    text = drawable(str(text)[:300]).replace("\n", " ")
    if text_width(text, points, bold) <= inches:
        return text
    while text and text_width(text + "…", points, bold) > inches:
        text = text[: -1 - len(text) // 50]
    return text + "…"


def shortened(text: str, width: int) -> str:
    """To `width` columns, of which a Chinese character takes two."""
    if columns(text) <= width:
        return text
    text = text[: width - 1]
    while columns(text) >= width:
        text = text[:-1]
    return text + "…"


def cut(text: Words, width: int) -> str:
    """As `shortened`, for a picture."""
    return shortened(drawable(text), width)


def wrap(text: str, inches: float, points: float, most: int) -> list[str]:
    """Break prose into at most `most` lines, without the backquotes that mark its names."""
    lines = [""]
    for word in drawable(text).replace("`", "").split():
        for place, piece in enumerate(_unbreakable(word)):
            longer = f"{lines[-1]}{'' if place else ' '}{piece}".lstrip()
            if lines[-1] and len(lines) < most and text_width(longer, points) > inches:
                lines.append(piece)
            else:
                lines[-1] = longer
    return [fit(line, inches, points) for line in lines]


def _unbreakable(word: str) -> list[str]:
    """Chinese has no spaces to break at. Code inside it stays whole."""
    if columns(word) == len(word):
        return [word]
    from wcwidth import iter_line_breaks

    places = (each.index for each in iter_line_breaks(word))
    breaks = [at for at in places if at < len(word) and not word[at - 1 : at + 1].isascii()]
    return [word[start:stop] for start, stop in pairwise([0, *breaks, len(word)])]


def figure(value: float) -> str:
    """Three significant digits, or all of a longer whole number."""
    if value == 0 or abs(value) >= 99.95:
        return f"{value:,.0f}"
    if abs(value) < 1e-4:
        return f"{value:.2g}"
    return f"{value:.{2 - math.floor(math.log10(abs(value) * 1.0005))}f}"


def tick(value: float, _position: object = None) -> str:
    return f"{round(value, 9) + 0:,.12g}"


def percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:,.0%}"
