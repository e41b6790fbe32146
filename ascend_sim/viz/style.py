"""The one look that every picture shares: palette, axes and PNG output."""

from __future__ import annotations

import io

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ascend_sim.timing.report import PIPE_COLOURS as PIPE_COLOURS
from ascend_sim.timing.report import PIPE_TITLES as PIPE_TITLES

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE = "#0072B2"
SKY = "#56B4E9"
GREEN = "#009E73"
ORANGE = "#E69F00"
PURPLE = "#CC79A7"
VERMILION = "#D55E00"
YELLOW = "#F0E442"

INK = "#222222"
MUTED = "#666666"
FAINT = "#E4E4E4"
FAULT = VERMILION


WIDTH_INCHES = 9.0
DPI = 100
FONT_POINTS = 9


class Picture(Figure):
    """A matplotlib figure that a notebook shows as a PNG, with no pyplot state behind it."""

    def __init__(self, height: float, width: float = WIDTH_INCHES) -> None:
        super().__init__(figsize=(width, height), dpi=DPI, facecolor="white")
        FigureCanvasAgg(self)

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
            label.set_fontsize(FONT_POINTS)
        return axes

    def png(self) -> bytes:
        """The picture as PNG bytes, the same for the same drawing."""
        out = io.BytesIO()
        self.canvas.print_png(out, metadata={"Software": None})  # type: ignore[attr-defined]
        return out.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png()

    def _repr_html_(self) -> None:
        return None


def heading(axes: Axes, text: str) -> None:
    """Title a panel. A fixed height spares matplotlib from measuring every tick label."""
    axes.set_title(text, loc="left", fontsize=FONT_POINTS + 1, color=INK, y=1.0, pad=6)
