"""An interleaving: who does what, in order, and what each memory and cache holds at one step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets

from ascend_sim.explorer.interleaving import HOST, Interleaving, Step
from ascend_sim.explorer.search import Exploration
from ascend_sim.viz.algorithms import stages
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.diagram import Sheet
from ascend_sim.viz.drawing.style import (
    FONT_POINTS,
    INK,
    LINE,
    MARGIN,
    MUTED,
    SMALL_POINTS,
    Picture,
    tint,
)
from ascend_sim.viz.drawing.text import MONO, cut, fit, wrap
from ascend_sim.viz.widgets.controls import explore

MOST_ROWS, MOST_COLUMNS, MOST_CELLS, MOST_ARRAYS = 18, 4, 16, 4
_ROW, _CELL_ROW, _LEFT, _CELLS_LEFT = 0.235, 0.3, 0.5, 2.35
_ACTOR_COLOURS = (style.SKY, style.ORANGE, style.GREEN, style.PURPLE)
_STALE, _DIRTY, _CHANGED = tint(style.FAULT, 0.55), tint(style.YELLOW, 0.8), tint(style.GREEN, 0.35)


def interleaving(
    subject: Interleaving | Exploration,
    step: int | None = None,
    arrays: Sequence[str] | None = None,
    caches: bool = False,
) -> Picture:
    """Draw a replay, or an exploration's failure, as far as `step` (by default the last).

    Under the steps are the first 16 elements of `arrays`, by default those that several actors
    touch and one writes. With `caches`, each cached copy of them is drawn too.
    """
    shown = _as_interleaving(subject)
    steps = _numbered(shown)
    at = stages.up_to("step", step, len(steps) - 1)
    holders = _holders(steps, _choose_arrays(steps, arrays), caches)
    rows = min(len(steps) - 1, MOST_ROWS)
    outcome = wrap(shown.outcome.replace("`", ""), 8.7, FONT_POINTS, 3)
    cells_top = 1.1 + _ROW * rows + 0.1
    cells = sum(_CELL_ROW * len(names) + 0.25 for names in holders.values())
    sheet = Sheet(cells_top + cells + 0.25 + LINE * len(outcome) + 0.2)
    picture, now = sheet.picture, steps[at]

    title = f"Step {at} of {len(steps) - 1}: {now!r}" if at else "Before the first step"
    picture.headline(0.2, fit(title.replace(f"{HOST} the", "the"), 8.7, FONT_POINTS + 1, bold=True))
    if now.site:
        picture.write(
            MARGIN,
            0.42,
            cut(f"{now.site}:  {now.site.text}", 120),
            family=MONO,
            color=MUTED,
            fontsize=SMALL_POINTS,
        )
    _draw_steps(sheet, steps, at, rows)
    down = cells_top
    for array, names in holders.items():
        down = _draw_array(sheet, down, array, names, now, steps[0])
    entries = [("■", _CHANGED, "changed"), ("□", INK, "this step")]
    copies = [
        ("■", _STALE, "stale"),
        ("■", _DIRTY, "dirty: not yet in GM"),
        ("·", MUTED, "not cached"),
    ]
    picture.key(_CELLS_LEFT, down + 0.1, entries + copies * caches)
    for number, line in enumerate(outcome if at == len(steps) - 1 else ()):
        colour = style.FAULT if shown.failed else INK
        picture.write(MARGIN, down + 0.42 + LINE * number, line, color=colour)
    return picture


def interleaving_explorer(
    subject: Interleaving | Exploration, arrays: Sequence[str] | None = None, caches: bool = False
) -> None:
    """Show `interleaving` with a slider for the step."""
    last = len(_numbered(_as_interleaving(subject))) - 1
    slider = widgets.IntSlider(last, 0, last, description="step", layout={"width": "480px"})
    explore(lambda step: interleaving(subject, step, arrays, caches), step=slider)


def _as_interleaving(subject: Any) -> Interleaving:
    if isinstance(subject, Exploration):
        if subject.failure is None:
            raise ValueError(
                "no schedule failed, so there is none to draw: use asc.replay(scenario)"
            )
        return subject.failure
    if not isinstance(subject, Interleaving):
        raise TypeError(
            f"pass what asc.explore or asc.replay returns, not {type(subject).__name__}"
        )
    return subject


def _numbered(shown: Interleaving) -> list[Step]:
    """The launch is step 0. Its end is a step only if a write-back changes memory then."""
    steps = [shown.steps[0]]
    for step in shown.steps[1:]:
        homes = [[next(iter(c.values())) for c in s.memory.values()] for s in (steps[-1], step)]
        if step.actor != HOST or any(a != b for a, b in zip(*homes, strict=False)):
            steps.append(step)
    return steps


def _choose_arrays(steps: list[Step], arrays: Sequence[str] | None) -> list[str]:
    known = list(dict.fromkeys(name for step in steps for name in step.memory))
    if arrays is not None:
        wanted = [arrays] if isinstance(arrays, str) else list(arrays)
        if not set(wanted) <= set(known) or len(wanted) > MOST_ARRAYS:
            raise ValueError(f"arrays must name up to {MOST_ARRAYS} of {known}, not {wanted}")
        return wanted
    written = [n for n in known if any(s.array == n and s.stored is not None for s in steps)]
    shared = [n for n in written if len({s.actor for s in steps if s.array == n}) > 1]
    return (shared or written or known)[:MOST_ARRAYS]


def _holders(steps: list[Step], arrays: list[str], caches: bool) -> dict[str, list[str]]:
    """Everyone who holds an array at any step, so that the picture keeps its shape."""
    holders = {}
    for array in arrays:
        home, *others = dict.fromkeys(name for step in steps for name in step.memory.get(array, ()))
        holders[array] = [home, *sorted(others)[: 6 * caches]]
    return holders


def _draw_steps(sheet: Sheet, steps: list[Step], at: int, rows: int) -> None:
    actors = sorted(
        {step.actor for step in steps} - {HOST}, key=lambda name: (name[:2], len(name), name)
    )
    columns = actors if 0 < len(actors) <= MOST_COLUMNS else ["steps"]
    width = (style.WIDTH_INCHES - _LEFT - MARGIN) / len(columns)
    for column, name in enumerate(columns):
        sheet.title(_LEFT + (column + 0.5) * width, 0.78, _spelt_out(name))
    first = min(max(at - rows + 3, 1), len(steps) - rows)
    corners, fills = [], []
    for number, step in enumerate(steps[first : first + rows], first):
        y, own = 1.05 + _ROW * (number - first), step.actor in columns
        left, room = (
            _LEFT + width * columns.index(step.actor) if own else _LEFT,
            width if own else width * len(columns),
        )
        colour = _ACTOR_COLOURS[actors.index(step.actor) % 4] if step.actor != HOST else style.GREY
        corners.append((left + 0.03, left + room - 0.03, y - 0.1, y + 0.1))
        fills.append(tint(colour, 0.8 if number == at else 0.3) if number <= at else style.PALE)
        ink = INK if number <= at else style.GREY
        sheet.text(_LEFT - 0.1, y, "▶" if number == at else str(number), ha="right", color=ink)
        text = step.text if own or step.actor == HOST else repr(step)
        sheet.text(left + 0.1, y, fit(text, room - 0.17, SMALL_POINTS), ha="left", color=ink)
    if corners:
        style.boxes(sheet.axes, *zip(*corners, strict=True), facecolor=fills, gid="steps")


def _spelt_out(actor: str) -> str:
    words = {"b": "block ", "t": "thread ", "s": "shard "}
    if actor in ("main", "steps"):
        return actor
    text = ", ".join(words[part[0]] + part[1:] for part in actor.split("."))
    return f"{text}, MainScalar" if actor[0] == "b" and "." not in actor else text


def _draw_array(
    sheet: Sheet, down: float, array: str, holders: list[str], now: Step, first: Step
) -> float:
    copies = now.memory.get(array, {})
    home = copies[holders[0]].values[:MOST_CELLS] if copies else ()
    initial = (
        first.memory[array][holders[0]].values if array in first.memory else (None,) * len(home)
    )
    initial += (None,) * len(home)  # a later launch may bring a longer array of that name
    width = min((style.WIDTH_INCHES - _CELLS_LEFT - MARGIN) / max(len(home), 1), 0.8)
    for index in range(len(home)):
        sheet.text(_CELLS_LEFT + (index + 0.5) * width, down + 0.1, str(index), color=MUTED)
    cells: dict[str, list[tuple[float, ...]]] = {}
    for row, holder in enumerate(holders):
        y, copy = down + 0.34 + _CELL_ROW * row, copies.get(holder)
        name = f"{holder}'s copy" if row else f"{cut(array, 18)} in {holder}"
        sheet.text(_CELLS_LEFT - 0.12, y, name, ha="right", fontweight=None if row else "bold")
        for index, true in enumerate(home):
            value, left = copy.values[index] if copy else None, _CELLS_LEFT + index * width
            state = "absent" if value is None else "held"
            if copy and value is not None and row:
                state = (
                    "dirty"
                    if index in copy.dirty
                    else "stale"
                    if repr(value) != repr(true)
                    else state
                )
            elif value is not None and not row and repr(value) != repr(initial[index]):
                state = "changed"
            corner = (left + 0.02, left + width - 0.02, y - 0.125, y + 0.125)
            cells.setdefault(state, []).append(corner)
            if (now.array, now.index, row) == (array, index, 0):
                cells["touched"] = [corner]
            sheet.text(left + width / 2, y, _cell(value, int(width / 0.075)) or "·?"[not row])
    looks: dict[str, dict[str, Any]] = {
        "absent": {"facecolor": style.PALE},
        "held": {"facecolor": style.FAINT},
        "changed": {"facecolor": _CHANGED},
        "stale": {"facecolor": _STALE},
        "dirty": {"facecolor": _DIRTY},
        "touched": {"facecolor": "none", "edgecolor": INK, "linewidth": 1.5, "zorder": 2},
    }
    for state, corners in cells.items():
        style.boxes(sheet.axes, *zip(*corners, strict=True), gid=state, **looks[state])
    return down + 0.25 + _CELL_ROW * len(holders)


def _cell(value: Any, characters: int) -> str:
    if value is None:
        return ""
    return f"{value:.3g}" if isinstance(value, float) else stages.short(value, characters)
