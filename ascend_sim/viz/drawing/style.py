"""The one look that every picture shares: sizes, axes and PNG output."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.text import Text
from numpy.typing import ArrayLike

from ascend_sim.display.palette import INK, MUTED, ORANGE, PIPE_COLOURS
from ascend_sim.display.run_summary import PIPE_TITLES
from ascend_sim.trace.pipes import MTE2, MTE3, PIPE_NAMES, S, V
from ascend_sim.viz.drawing.fonts import add_fallback
from ascend_sim.viz.drawing.renderer import Canvas
from ascend_sim.viz.drawing.text import DPI, Words, drawable, fit, text_width

# Pipes in the order that data flows through them, and their colours and titles by number.
LANES = (S, MTE2, V, MTE3)
COLOURS = tuple(PIPE_COLOURS[name] for name in PIPE_NAMES)
TITLES = tuple(PIPE_TITLES[name] for name in PIPE_NAMES)

WIDTH_INCHES = 9.0
FONT_POINTS = 9
SMALL_POINTS = 8
MARGIN = 0.12
LINE = 0.2
BASELINE = 0.35 / 72  # inches below the middle of a line, for each point of its size
ROOM = WIDTH_INCHES - 2 * MARGIN

Legend = tuple[str, str, Words]  # a symbol, its colour and its meaning

_PLAIN: dict[str, Any] = {
    "fontsize": FONT_POINTS,
    "color": INK,
    "va": "center_baseline",
    "parse_math": False,
}


class Picture(Figure):
    """A matplotlib figure that a notebook shows as a PNG, with no pyplot state behind it."""

    def __init__(self, height: float, width: float = WIDTH_INCHES) -> None:
        super().__init__(figsize=(width, height), dpi=DPI, facecolor="white")
        Canvas(self)

    def panel(self, left: float, bottom: float, width: float, height: float) -> Axes:
        """Add styled axes, placed in inches. Automatic layout would double a redraw's time."""
        full_width, full_height = self.get_size_inches()
        axes = self.add_axes(
            (left / full_width, bottom / full_height, width / full_width, height / full_height)
        )
        axes.spines[["top", "right"]].set_visible(False)
        axes.spines[["left", "bottom"]].set_color(MUTED)
        axes.tick_params(labelsize=FONT_POINTS, colors=MUTED, labelcolor=INK)
        for label in (axes.xaxis.label, axes.yaxis.label):
            label.set(fontsize=FONT_POINTS, color=INK)
        return axes

    def panel_at(self, left: float, down: float, width: float, height: float) -> Axes:
        """The same, with the top edge `down` inches from the top of the picture."""
        return self.panel(left, self.get_figheight() - down - height, width, height)

    def write(self, left: float, down: float, text: Words, **look: Any) -> Text:
        """Write one line, centred `down` inches from the top, and cut to `room=` inches."""
        look = {**_PLAIN, "va": "baseline", **look}
        if room := look.pop("room", None):
            text = fit(text, room, look["fontsize"], look.get("fontweight") == "bold")
        baseline = down + BASELINE * look["fontsize"]
        where = (left / self.get_figwidth(), 1 - baseline / self.get_figheight())
        return self.text(*where, drawable(text), **look)

    def headline(self, down: float, text: Words, left: float = MARGIN, **look: Any) -> Text:
        look = {"room": ROOM, "fontsize": FONT_POINTS + 1, "fontweight": "bold", **look}
        return self.write(left, down, text, **look)

    def key(self, left: float, down: float, entries: Iterable[Legend]) -> None:
        """A legend in one row. Far faster than matplotlib's own."""
        for symbol, colour, meaning in entries:
            self.write(left, down, symbol, color=colour, fontsize=FONT_POINTS + 1)
            left += text_width(symbol, FONT_POINTS + 1) + 0.04 * bool(meaning)
            if meaning:
                self.write(left, down, meaning, color=MUTED, fontsize=SMALL_POINTS)
                left += text_width(meaning, SMALL_POINTS) + 0.2

    def draw(self, renderer: RendererBase) -> None:
        """Any text may be Chinese, even what a reader has added. `name_rows` sees to ticks."""
        parts: list[Any] = [*self.texts]
        for axes in self.axes:
            parts += [*axes.get_children(), axes.xaxis.label, axes.yaxis.label]
        for part in parts:
            if isinstance(part, Text):
                add_fallback(part)
        super().draw(renderer)

    def png(self) -> bytes:
        """The picture as PNG bytes, the same for the same drawing."""
        out = io.BytesIO()
        self.canvas.print_png(out, metadata={"Software": None})  # type: ignore[attr-defined]
        return out.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png()

    def _repr_html_(self) -> None:
        return None


def heading(axes: Axes, text: Words) -> None:
    """Title a panel. A fixed height spares matplotlib from measuring every tick label."""
    look: dict[str, Any] = {"fontsize": FONT_POINTS + 1, "color": INK, "parse_math": False}
    axes.set_title(drawable(text), loc="left", y=1.0, pad=6, **look)


def name_rows(axes: Axes, places: ArrayLike, names: Sequence[str], **look: Any) -> None:
    """Words as the ticks of the y axis."""
    axes.set_yticks(places, [drawable(name) for name in names], parse_math=False, **look)
    for tick in axes.yaxis.majorTicks:
        add_fallback(tick.label1)
        add_fallback(tick.label2)


def label(axes: Axes, x: float, y: float, text: Words, **look: Any) -> Text:
    """Write at a point of the data, centred unless `look` says otherwise."""
    look = {**_PLAIN, "fontsize": SMALL_POINTS, "ha": "center", **look}
    return axes.text(x, y, drawable(text), **look)


def boxes(
    axes: Axes, x0: ArrayLike, x1: ArrayLike, y0: ArrayLike, y1: ArrayLike, **look: Any
) -> None:
    """Many rectangles as one artist. Snapping would drop those narrower than a pixel."""
    x0, x1, y0, y1 = np.broadcast_arrays(*map(np.atleast_1d, (x0, x1, y0, y1)))
    if x0.size:
        corners: Any = np.stack([x0, y0, x1, y0, x1, y1, x0, y1], axis=1).reshape(-1, 4, 2)
        look = {"linewidth": 0, "snap": False, **look}
        axes.add_collection(PolyCollection(corners, **look), autolim=False)


def tint(colour: str, strength: float = 0.5) -> str:
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on `colour`."""
    return "white" if np.dot(to_rgb(colour), (0.3, 0.59, 0.11)) < 0.5 else "black"


def blank(axes: Axes, xlim: tuple[float, float], ylim: tuple[float, float]) -> None:
    """Leave only the coordinates."""
    axes.set(xlim=xlim, ylim=ylim)
    axes.set_axis_off()


def bare(axes: Axes) -> None:
    """Leave only the bottom axis."""
    axes.yaxis.set_visible(False)
    axes.spines["left"].set_visible(False)


DATA_CACHE_COLOUR = tint(ORANGE, 0.55)
