"""The five stages of Unique, drawn from the rows that a kernel stored."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from ascend_sim.display.palette import FAINT, FAULT, FILL_COLOURS, GREY, MUTED, PALE
from ascend_sim.i18n import N_, Nn_, listed, tr
from ascend_sim.trace.names import made_up_name
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.diagram import Diagram
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.long_numbers import LongNumbers
from ascend_sim.viz.drawing.style import FONT_POINTS, MARGIN, SMALL_POINTS, Picture
from ascend_sim.viz.drawing.text import text_width

MOST_IDS = 16
STAGES = {
    made_up_name(N_("1 sort")): ("sorted", "order"),
    made_up_name(N_("2 mark")): ("head",),
    made_up_name(N_("3 scan")): ("rank",),
    made_up_name(N_("4 compact")): ("values", "counts"),
    made_up_name(N_("5 scatter")): ("inverse",),
}
_NOTES = {
    "ids": N_("the batch"),
    "sorted": N_("equal IDs meet"),
    "order": N_("where each was"),
    "head": N_("1 starts a run"),
    "rank": N_("which run"),
    "values": N_("one for each run"),
    "counts": N_("each run's length"),
    "inverse": N_("ranks, sent back"),
}
_FILLS = [style.tint(hue, strength) for strength in (0.55, 0.25, 0.8) for hue in FILL_COLOURS]
_LEFT, _RIGHT = 2.35, style.WIDTH_INCHES - MARGIN
_CELL, _GAP, _ARROWS, _CORRECTION = 0.3, 0.08, 0.36, 0.16


@legible
def unique_stages(ids: ArrayLike, rows: Mapping[str, ArrayLike]) -> Picture:
    """Draw up to 16 IDs and what Unique made of them, marking all that differs from NumPy.

    `rows` holds any of "sorted", "order", "head", "rank", "values", "counts" and "inverse".
    """
    batch = _integers("ids", ids)
    if not batch:
        raise ValueError(tr("ids is empty; give at least one ID"))
    if not isinstance(rows, Mapping):
        raise TypeError(tr('rows must map names to integers, as in {{"sorted": [1, 3, 3]}}'))
    right = _reference(batch)
    if unknown := [name for name in rows if name not in right]:
        raise ValueError(
            tr("rows has no place for {name!r}; use {known}", name=unknown[0], known=listed(right))
        )
    shown = {"ids": batch} | {n: _integers(f"rows[{n!r}]", rows[n]) for n in right if n in rows}
    right["ids"] = batch
    wrong = [name for name, row in shown.items() if row != right[name]]

    tops, down = {}, 0.45
    for name in shown:
        down += _ARROWS * (name in ("sorted", "values"))
        tops[name] = down
        down += _CELL + _GAP + _CORRECTION * (name in wrong)
    widest = max(text_width(str(value), FONT_POINTS) for value in batch)
    pitch = min(max(widest + 0.2, 0.62), (_RIGHT - _LEFT) / max(map(len, shown.values())))
    characters = int((pitch - 0.06) / text_width("0", FONT_POINTS))
    numbers = LongNumbers((value for row in shown.values() for value in row), characters)
    diagram = Diagram(down + 0.05 + numbers.height)
    picture, axes = diagram.picture, diagram.axes
    numbers.explain(picture)
    title = Nn_(
        "{count:,} ID, {distinct} distinct", "{count:,} IDs, {distinct} distinct", len(batch)
    )
    picture.headline(0.2, title.given(distinct=len(right["values"])))
    if wrong:
        verdict = tr(
            "✖ differs from NumPy in {rows}; the right values are underneath", rows=listed(wrong)
        )
        picture.write(_LEFT, 0.2, verdict, color=FAULT, fontsize=SMALL_POINTS)

    titles = {names[0]: str(title) for title, names in STAGES.items()}
    for name, row in shown.items():
        level = tops[name] + _CELL / 2
        picture.write(MARGIN, level, titles.get(name, ""), fontweight="bold")
        picture.write(_LEFT - 0.12, level - 0.06, name, ha="right", family="monospace")
        note = {"ha": "right", "color": MUTED, "fontsize": SMALL_POINTS - 1}
        picture.write(_LEFT - 0.12, level + 0.09, _NOTES[name], **note)
        fills = [_fill(name, value, right["values"]) for value in row]
        texts, right_texts = ([numbers.text(v) for v in each] for each in (row, right[name]))
        _draw_row(axes, texts, right_texts, fills, tops[name], pitch)
    _draw_moves(axes, shown, tops, pitch)
    return picture


def _reference(batch: list[int]) -> dict[str, list[int]]:
    ids = np.array(batch, object)
    order = np.argsort(ids, kind="stable")
    values, inverse, counts = np.unique(ids, return_inverse=True, return_counts=True)
    rows = {
        "sorted": ids[order],
        "order": order,
        "head": np.diff(inverse[order], prepend=-1),
        "rank": inverse[order],
        "values": values,
        "counts": counts,
        "inverse": inverse,
    }
    return {name: row.tolist() for name, row in rows.items()}


def _integers(name: str, values: ArrayLike) -> list[int]:
    array = np.asarray(values)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise TypeError(tr("{name} must be a flat list of 64-bit integers", name=name))
    if array.size > MOST_IDS:
        raise ValueError(
            tr(
                "{name} has {count:,} entries, but there is room for {most}",
                name=name,
                count=array.size,
                most=MOST_IDS,
            )
        )
    return [int(value) for value in array]


def _fill(name: str, value: int, distinct: list[int]) -> str:
    """An ID and its rank share a colour."""
    if name in ("ids", "sorted", "values") and value in distinct:
        return _FILLS[distinct.index(value)]
    if name in ("rank", "inverse") and 0 <= value < len(distinct):
        return _FILLS[value]
    return MUTED if name == "head" and value else PALE


def _draw_row(
    axes: Axes, row: list[str], right: list[str], fills: list[str], top: float, pitch: float
) -> None:
    left = _LEFT + pitch * np.arange(max(len(row), len(right)))
    fills = fills + ["white"] * (left.size - len(row))
    bad = [row[i : i + 1] != right[i : i + 1] for i in range(left.size)]
    edges = [FAULT if differs else FAINT for differs in bad]
    look = {"facecolor": fills, "edgecolor": edges, "linewidth": [1.8 if b else 0.6 for b in bad]}
    style.boxes(axes, left + 0.02, left + pitch - 0.02, top, top + _CELL, **look)
    for i, middle in enumerate(left + pitch / 2):
        if i < len(row):
            ink = style.ink_on(fills[i])
            style.label(axes, middle, top + _CELL / 2, row[i], color=ink, fontsize=FONT_POINTS)
        if bad[i]:
            text = right[i] if i < len(right) else tr("none")
            style.label(axes, middle, top + _CELL + 0.1, text, color=FAULT, gid="correction")


def _draw_moves(
    axes: Axes, shown: dict[str, list[int]], tops: dict[str, float], pitch: float
) -> None:
    """Lines that follow the kernel's own `order` and `rank`, be they right or wrong."""
    moves = []
    if "sorted" in shown:
        moves += [("sorted", was, now) for now, was in enumerate(shown.get("order", []))]
    if "values" in shown:
        lanes = enumerate(zip(shown.get("head", []), shown.get("rank", []), strict=False))
        moves += [("values", lane, rank) for lane, (head, rank) in lanes if head]
    lines = [
        [
            (_LEFT + pitch * (start + 0.5), tops[name] - _ARROWS - _GAP + 0.02),
            (_LEFT + pitch * (stop + 0.5), tops[name] - 0.02),
        ]
        for name, start, stop in moves
        if 0 <= min(start, stop) <= max(start, stop) < len(shown["ids"])
    ]
    axes.add_collection(LineCollection(lines, color=GREY, lw=1, gid="moves"), autolim=False)
