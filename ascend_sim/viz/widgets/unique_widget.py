"""Unique's stages on IDs that the reader types."""

import re
from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display
from numpy.typing import ArrayLike, NDArray

from ascend_sim.viz.algorithms.unique_chart import MOST_IDS, STAGES, unique_stages
from ascend_sim.viz.drawing.text import cut
from ascend_sim.viz.widgets.controls import FULL_LABEL, as_image, describe, show_controls


def unique_explorer(
    launch: Callable[[NDArray[np.int64]], Mapping[str, ArrayLike]], ids: str = "30 10 30 20 10"
) -> None:
    """Show `unique_stages(ids, launch(ids))` under a box of IDs and a slider over the stages.

    Only new IDs launch again. Bad text, or a fault in the kernel, is explained under the box.
    """
    if not callable(launch):
        raise TypeError("launch must be a function from an array of IDs to a dict of rows")
    box = widgets.Text(
        ids, description="IDs", continuous_update=False, layout={"width": "440px"}, **FULL_LABEL
    )
    slider = widgets.SelectionSlider(
        options=list(STAGES), index=len(STAGES) - 1, description="up to stage", **FULL_LABEL
    )
    batch = parse_ids(ids)
    rows = launch(batch)

    def picture() -> Any:
        later = [name for names in list(STAGES.values())[slider.index + 1 :] for name in names]
        return as_image(unique_stages(batch, {n: row for n, row in rows.items() if n not in later}))

    def relaunch(_change: object) -> None:
        nonlocal batch, rows
        earlier, message = (batch, rows), ""
        try:
            batch = parse_ids(box.value)
            rows = launch(batch)
            picture_output.update(picture())
        except Exception as error:  # JupyterLab would hide it in its log console
            batch, rows = earlier
            message = f"{describe(error)}\nThe picture still shows the earlier IDs."
        message_output.update({"text/plain": message}, raw=True)

    first = picture()
    show_controls([box, slider])
    # Ordinary outputs, unlike widgets, are still there when a saved notebook is opened.
    message_output = display({"text/plain": ""}, raw=True, display_id=True)
    picture_output = display(first, display_id=True)
    box.observe(relaunch, "value")
    slider.observe(lambda _: picture_output.update(picture()), "value")


def parse_ids(text: str) -> NDArray[np.int64]:
    """Whole numbers between spaces or commas, Chinese commas and a list's brackets included."""
    words = re.findall(r"[^\s,;，、；\[\]]+", text)
    if not 1 <= len(words) <= MOST_IDS:
        raise ValueError(f"type from 1 to {MOST_IDS} IDs, such as 7 3 7; there are {len(words):,}")
    for word in words:
        if not re.fullmatch(r"[+-]?\d+", word):
            raise ValueError(f"{cut(word, 24)!r} is not a whole number; write each ID in digits")
        if len(word) > 40 or not -(2**63) <= int(word) < 2**63:
            raise ValueError(
                f"{cut(word, 24)} does not fit in int64, which runs from {-(2**63)} to {2**63 - 1}"
            )
    return np.array([int(word) for word in words], np.int64)
