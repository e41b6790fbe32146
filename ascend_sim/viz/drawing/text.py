"""Text inside pictures: what the font can draw, how wide it is, and how numbers are written."""

import math
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, get_font

from ascend_sim.viz.drawing.renderer import measure

DPI = 100
SANS, MONO = "DejaVu Sans", "DejaVu Sans Mono"


@cache
def _has_glyph(character: str) -> bool:
    fonts = (get_font(findfont(FontProperties(family=[family]))) for family in (SANS, MONO))
    return all(font.get_char_index(ord(character)) for font in fonts)


@cache
def advance(character: str, points: float, bold: bool = False, family: str = SANS) -> float:
    """How far one character moves the pen, in inches."""
    font = FontProperties(family=[family], size=points, weight="bold" if bold else "normal")
    # Measured between bars, which keep a repeated letter from joining up with itself.
    with_it, without = (measure(f"|{text}" * 8 + "|", font, DPI)[0] for text in (character, ""))
    return (with_it - without) / 8 / DPI


def drawable(text: str) -> str:
    """`text` with "?" for each character that matplotlib's own font lacks, such as Chinese."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(
        c if c == "\n" else " " if c.isspace() else c if _has_glyph(c) else "?" for c in text
    )


def text_width(text: str, points: float, bold: bool = False) -> float:
    """In inches. Laying the text out would cost as much as drawing it."""
    return 1.01 * sum(advance(c, points, bold) for c in drawable(text).replace("\n", " "))


def fit(text: str, inches: float, points: float, bold: bool = False) -> str:
    """`text` on one line, cut short with an ellipsis if it is wider than `inches`."""
    text = text[:300].replace("\n", " ")
    if text_width(text, points, bold) <= inches:
        return text
    while text and text_width(text + "…", points, bold) > inches:
        text = text[: -1 - len(text) // 50]
    return text + "…"


def cut(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[: characters - 1] + "…"


def wrap(text: str, inches: float, points: float, most: int) -> list[str]:
    """Break prose into at most `most` lines, without the backquotes that mark its names."""
    lines = [""]
    for word in text.replace("`", "").split():
        longer = f"{lines[-1]} {word}".lstrip()
        if lines[-1] and len(lines) < most and text_width(longer, points) > inches:
            lines.append(word)
        else:
            lines[-1] = longer
    return [fit(line, inches, points) for line in lines]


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


def many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
