"""Unique's stages on IDs that the reader types."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ascend_sim.i18n import N_, Np_, joined, tr
from ascend_sim.viz.algorithms.unique_chart import MOST_IDS, STAGES, unique_stages
from ascend_sim.viz.drawing.text import shortened
from ascend_sim.viz.widgets.controls import described
from ascend_sim.viz.widgets.panel import Panel, View

# Such as 12,345: one number with a thousands separator, or two numbers.
_GROUPED = re.compile(r"(?<!\d)(?<!\d[,，])[1-9]\d{0,2}(?:[,，]\d{3})+(?![,，]?\d)")


def unique_explorer(
    launch: Callable[[NDArray[np.int64]], Mapping[str, ArrayLike]], ids: str = "30 10 30 20 10"
) -> None:
    """Show `unique_stages(ids, launch(ids))` under a box of IDs and a slider over the stages.

    Only new IDs launch again. Bad text, or a fault in the kernel, is explained in place of the
    picture.
    """
    if not callable(launch):
        raise TypeError(tr("launch must be a function from an array of IDs to a dict of rows"))
    box = widgets.Text(ids, continuous_update=False, **described(Np_("text box", "IDs"), 440))
    slider = widgets.SelectionSlider(
        options=list(STAGES),
        index=len(STAGES) - 1,
        **described(Np_("slider", "up to stage")),
    )

    @lru_cache(maxsize=1)
    def launched(text: str) -> tuple[NDArray[np.int64], Mapping[str, ArrayLike]]:
        batch = parse_ids(text)
        return batch, launch(batch)

    def view() -> View:
        batch, rows = launched(box.value)
        later = [name for names in list(STAGES.values())[slider.index + 1 :] for name in names]
        picture = unique_stages(batch, {n: row for n, row in rows.items() if n not in later})
        return View.of(picture, joined(*map(_comma_advice, _GROUPED.findall(box.value))))

    Panel([box, slider], view()).redraw_on([box, slider], view)


def parse_ids(text: str) -> NDArray[np.int64]:
    """Whole numbers between spaces or commas, Chinese commas and a list's brackets included."""
    words = re.findall(r"[^\s,;，、；\[\]]+", text)
    for grouped in _GROUPED.findall(text):
        parts = re.split("[,，]", grouped)
        # Alone, 100,200,300 may well be a list. Beside other IDs, or with a part like 000, not.
        if len(parts) < len(words) or any(part[0] == "0" for part in parts):
            raise ValueError(_comma_advice(grouped))
    if not 1 <= len(words) <= MOST_IDS:
        raise ValueError(
            tr(
                "type from 1 to {most} IDs, such as 7 3 7; there are {given:,}",
                most=MOST_IDS,
                given=len(words),
            )
        )
    for word in words:
        if not re.fullmatch(r"[+-]?\d+", word):
            raise ValueError(
                tr(
                    "{word!r} is not a whole number; write each ID in digits",
                    word=shortened(word, 24),
                )
            )
        if len(word) > 40 or not -(2**63) <= int(word) < 2**63:
            raise ValueError(
                tr(
                    "{word} does not fit in int64, which runs from {low} to {high}",
                    word=shortened(word, 24),
                    low=-(2**63),
                    high=2**63 - 1,
                )
            )
    return np.array([int(word) for word in words], np.int64)


def _comma_advice(grouped: str) -> str:
    parts = re.split("[,，]", shortened(grouped, 40))
    advice = N_(
        "A comma separates IDs, so {text} means {several}. For one ID, write {one}.",
        text=",".join(parts),
        several=" ".join(parts),
        one="".join(parts),
    )
    return str(advice)
