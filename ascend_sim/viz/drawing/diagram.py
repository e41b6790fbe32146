"""Boxes and arrows for diagrams."""

from typing import Any

from matplotlib.patches import FancyArrowPatch, FancyBboxPatch

from ascend_sim.display.palette import INK
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.style import FONT_POINTS, Picture
from ascend_sim.viz.drawing.text import Words

_MEMORY = "#FBF6D9"
_MEMORY_EDGE = "#B8A63A"
Point = tuple[float, float]


class Diagram:
    """A picture with one bare panel, measured in inches from its top left corner."""

    def __init__(self, height: float) -> None:
        self.picture = Picture(height)
        self.axes = self.picture.panel(0, 0, style.WIDTH_INCHES, height)
        style.blank(self.axes, (0, style.WIDTH_INCHES), (height, 0))

    def text(self, x: float, y: float, text: Words, **look: Any) -> None:
        style.label(self.axes, x, y, text, **{"va": "center", "linespacing": 1.3, **look})

    def title(self, x: float, y: float, text: Words, **look: Any) -> None:
        self.text(x, y, text, **{"fontsize": FONT_POINTS, "fontweight": "bold", **look})

    def box(
        self,
        corner: Point,
        size: Point,
        fill: str,
        title: Words = "",
        note: Words = "",
        edge: str = "none",
    ) -> None:
        shape = "round,pad=0,rounding_size=0.05"
        self.axes.add_patch(FancyBboxPatch(corner, *size, boxstyle=shape, fc=fill, ec=edge))
        x, y = corner[0] + size[0] / 2, corner[1] + size[1] / 2
        ink, lines = style.ink_on(fill), len(str(note).splitlines())
        if title:
            self.title(x, y - 0.08 * lines, title, color=ink)
        if note:
            self.text(x, y + 0.1 * bool(title), note, color=ink)

    def memory(self, corner: Point, size: Point, title: Words, note: Words = "") -> None:
        self.box(corner, size, _MEMORY, title, note, _MEMORY_EDGE)

    def arrow(self, *points: Point, colour: str = INK, both: bool = False, **look: Any) -> None:
        look = {"color": colour, "linewidth": 1.6, **look}
        if len(points) > 2:
            self.axes.plot(*zip(*points[:-1], strict=True), **look)
        heads = "<|-|>" if both else "-|>"
        self.axes.add_patch(
            FancyArrowPatch(
                *points[-2:], arrowstyle=heads, mutation_scale=11, shrinkA=0, shrinkB=0, **look
            )
        )
