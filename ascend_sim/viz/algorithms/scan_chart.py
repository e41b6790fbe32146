"""A scan, with the sums that a kernel recorded after each of its steps."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike, NDArray

from ascend_sim.display.palette import BLUE, FAULT, GREEN, GREY, INK, MUTED, PALE
from ascend_sim.i18n import N_, Nn_, Np_, tr
from ascend_sim.viz.algorithms import stages
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import up_to
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.long_numbers import LongNumbers
from ascend_sim.viz.drawing.style import FONT_POINTS, MARGIN, Picture

_LEFT, _TOP, _ROW = 0.75, 0.68, 0.72
_ROOM = style.WIDTH_INCHES - _LEFT - MARGIN
_HALF_WIDTH, _HALF_HEIGHT = 0.42, 0.19
_DONE = style.tint(GREEN, 0.35)


@legible
def scan_steps(
    sums: ArrayLike, sources: ArrayLike, step: int | None = None, lane: int | None = None
) -> Picture:
    """Draw an inclusive scan as far as `step`, and trace what `lane` has added up by then.

    `sums` has a row for the input and one for each step. `sources` has a row for each step, with
    the lane that each lane adds to itself, or a negative number for none. Both `step` and `lane`
    are by default the last.
    """
    values = stages.recorded("sums", sums)
    last, lanes = len(values) - 1, values.shape[1]
    origins = stages.shaped("sources", sources, (last, lanes), N_("a row for each step"))
    if origins.max() >= lanes:
        raise ValueError(
            tr(
                "sources must be below {lanes}, the number of lanes, not {given}",
                lanes=lanes,
                given=origins.max(),
            )
        )
    step, lane = up_to("step", step, last), up_to("lane", lane, lanes - 1)

    # How often each lane holds each input, after each step.
    terms = [np.eye(lanes, dtype=np.int64)]
    for row in origins[:step]:
        terms.append(terms[-1] + terms[-1][row.clip(0)] * (row >= 0)[:, None])
    wanted = values[0].cumsum(dtype=values.dtype)
    shown = values[: step + 1]
    # Lanes that miss what the lines promise; and at the end, those that miss the prefix sum.
    wrong = shown != np.array(terms).astype(values.dtype) @ values[0]
    if step == last:
        wrong[-1] = values[-1] != wanted
    done = (np.array(terms) == np.tri(lanes)).all(axis=2) & (shown == wanted)

    height = _ROW * (last + 0.5)
    numbers = LongNumbers(values.ravel().tolist(), 5 if lanes > 8 else 10)
    picture = Picture(_TOP + height + 0.45 + numbers.height)
    numbers.explain(picture)
    axes = picture.panel_at(_LEFT, _TOP, _ROOM, height)
    style.blank(axes, (-0.5, lanes - 0.5), (last + 0.25, -0.25))
    picture.write(MARGIN, _TOP - 0.12, tr("lane"), color=MUTED)
    for i in range(lanes):
        middle = _LEFT + _ROOM * (i + 0.5) / lanes
        picture.write(middle, _TOP - 0.12, str(i), ha="center", color=MUTED)
    for number in range(last + 1):
        name = tr("step {number}", number=number) if number else tr("input")
        weight = "bold" if number == step else None
        picture.write(MARGIN, _TOP + _ROW * (number + 0.25), name, fontweight=weight)
    traced = _draw_lines(axes, origins, step, lane)

    _cells(axes, np.ones(values.shape, bool), "lanes", facecolor=PALE)
    _cells(axes, done, "finished", facecolor=_DONE)
    _cells(axes, traced, "traced", facecolor="none", edgecolor=BLUE, linewidth=1.6, zorder=2)
    _cells(axes, wrong, "wrong", facecolor=style.tint(FAULT, 0.55))
    for (number, i), value in np.ndenumerate(shown):
        style.label(axes, i, number, numbers.text(int(value)), fontsize=FONT_POINTS)

    state = N_("After step {step}, lane {lane} holds {inputs}", step=step)
    if not step:
        state = N_("At first, lane {lane} holds {inputs}")
    text = state.given(lane=lane, inputs=_describe(terms[-1][lane]))
    if count := int(wrong[-1].sum()):
        text = Nn_(
            "{state}. {count:,} lane wrong", "{state}. {count:,} lanes wrong", count, state=text
        )
    picture.headline(0.2, text, color=FAULT if wrong[-1].any() else INK)
    entries = [
        ("■", _DONE, Np_("lane", "finished")),
        ("□", BLUE, N_("on the way to lane {lane}", lane=lane)),
    ]
    entries.append(("■", style.tint(FAULT, 0.55), Np_("lane", "wrong")))
    picture.key(_LEFT, _TOP + height + 0.24, entries)
    return picture


def _draw_lines(axes: Axes, sources: NDArray[Any], step: int, lane: int) -> NDArray[np.bool_]:
    """Draw every addition, and mark the cells that feed the one traced."""
    lines: dict[bool, list[Any]] = {True: [], False: []}
    traced = np.zeros((len(sources) + 1, sources.shape[1]), bool)
    traced[step, lane] = True
    for number in range(len(sources), 0, -1):
        for i, source in enumerate(sources[number - 1].tolist()):
            for origin in (i, source)[: 1 + (source >= 0)]:
                feeds = bool(traced[number, i])
                traced[number - 1, origin] |= feeds
                ends = [(origin, number - 1 + _HALF_HEIGHT), (i, number - _HALF_HEIGHT)]
                lines[feeds].append(ends)
    axes.add_collection(LineCollection(lines[False], color=GREY, lw=0.6, gid="others"))
    axes.add_collection(LineCollection(lines[True], color=BLUE, lw=1.6, gid="feeding"))
    return traced


def _cells(axes: Axes, chosen: NDArray[Any], name: str, **look: Any) -> None:
    y, x = np.nonzero(chosen)
    edges = (x - _HALF_WIDTH, x + _HALF_WIDTH, y - _HALF_HEIGHT, y + _HALF_HEIGHT)
    style.boxes(axes, *edges, gid=name, **look)


def _describe(times: NDArray[Any]) -> str:
    held = np.flatnonzero(times)
    if len(held) == 1:
        text = tr("input {number}", number=held[0])
    elif held[-1] - held[0] + 1 == len(held):
        text = tr("the sum of inputs {first} to {last}", first=held[0], last=held[-1])
    else:
        text = tr("the sum of {count} scattered inputs", count=len(held))
    return tr("{inputs}, some more than once", inputs=text) if times.max() > 1 else text
