"""A row of a table in monospace type."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from ascend_sim.i18n import columns
from ascend_sim.viz.drawing.style import Picture
from ascend_sim.viz.drawing.text import MONO, Words, advance, drawable


class Column(NamedTuple):
    width: int
    right: bool = False
    gap: int = 0  # after it


def write_cells(
    picture: Picture, left: float, down: float, cells: Iterable[tuple[Words, Column]], **look: Any
) -> float:
    """Returns where the next column would begin."""
    row, pitch = [(drawable(t), c) for t, c in cells], advance("0", look["fontsize"], family=MONO)
    if all(columns(text) == len(text) for text, _ in row):  # one text is faster than several
        line = "".join((t.rjust if c.right else t.ljust)(c.width) + " " * c.gap for t, c in row)
        picture.write(left, down, line.rstrip(), **look)
        return left + len(line) * pitch
    # Spaces cannot line up Chinese, whose characters are not as wide as two others.
    for text, column in row:
        if column.right:
            picture.write(left + column.width * pitch, down, text, ha="right", **look)
        else:
            picture.write(left, down, text, **look)
        left += (column.width + column.gap) * pitch
    return left
