"""An Agg canvas that remembers text.

Setting type is half of the time of a redraw, and a widget's next picture repeats nearly all the
words of its last. So each string is rendered once, and stamped from then on.
"""

# mypy: allow-untyped-calls, no-warn-return-any
import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.font_manager import FontProperties
from numpy.typing import NDArray

from ascend_sim.viz.drawing.fonts import lacking_bold

_REMEMBERED = 2048
_SMEAR = 0.7  # the opacity of a second copy, a pixel to the right, that stands in for bold


@lru_cache(maxsize=_REMEMBERED)
def measure(text: str, font: FontProperties, dpi: float) -> tuple[float, float, float]:
    """Width, height and descent, in pixels."""
    return RendererAgg(1, 1, dpi).get_text_width_height_descent(text, font, False)


@lru_cache(maxsize=_REMEMBERED)
def _coverage(text: str, font: FontProperties, dpi: float) -> tuple[NDArray[np.uint8], int]:
    """The text's opacity, bottom row first, and how far its origin is from the left and bottom."""
    pad = math.ceil(0.6 * font.get_size_in_points() * dpi / 72)
    # What is measured is the ink alone, so leading spaces need something in front of them.
    width = math.ceil(measure(f"|{text}", font, dpi)[0]) + 2 * pad
    scratch: Any = RendererAgg(width, 3 * pad, dpi)
    scratch.draw_text(scratch.new_gc(), pad, 2 * pad, text, font, 0)
    coverage = np.asarray(scratch.buffer_rgba())[::-1, :, 3].copy()
    for stretch in lacking_bold(text, font):
        bars = measure("||", font, dpi)[0]
        left, right = (round(measure(f"|{text[:at]}|", font, dpi)[0] - bars) for at in stretch)
        part = coverage[:, pad + left : pad + right + 1]
        part[:, 1:] = np.maximum(part[:, 1:], _SMEAR * part[:, :-1])
    return coverage, pad


class _StampingRenderer(RendererAgg):
    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        if ismath:
            return super().get_text_width_height_descent(s, prop, ismath)
        return measure(s, prop.copy(), self.dpi)

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath or angle:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        coverage, pad = _coverage(s, prop.copy(), self.dpi)
        stamp = np.empty((*coverage.shape, 4), np.uint8)
        stamp[..., :3] = [round(255 * part) for part in gc.get_rgb()[:3]]
        stamp[..., 3] = coverage
        self.draw_image(gc, round(x) - pad, round(self.height - y) - pad, stamp)


class Canvas(FigureCanvasAgg):
    _made_for: tuple[int, int, float] | None = None

    def get_renderer(self) -> RendererAgg:
        wanted = (*self.get_width_height(physical=True), self.figure.dpi)
        if wanted != self._made_for:
            self.renderer, self._made_for = _StampingRenderer(*wanted), wanted
        return self.renderer
