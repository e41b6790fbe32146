"""A sorting network, with the keys that a kernel recorded after each of its stages."""

from collections import Counter
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike, NDArray

from ascend_sim.display.palette import BLUE, FAINT, FAULT, GREY, INK, MUTED, YELLOW
from ascend_sim.i18n import N_, Message, Nn_, tr, trn
from ascend_sim.viz.algorithms import stages
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import up_to
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.long_numbers import LongNumbers
from ascend_sim.viz.drawing.style import FONT_POINTS, MARGIN, Picture

_LEFT, _TOP, _ROW, _BOX = 0.5, 0.72, 0.27, 0.46
_ROOM = style.WIDTH_INCHES - _LEFT - MARGIN
_SUBSCRIPTS = str.maketrans("0123456789-", "₀₁₂₃₄₅₆₇₈₉₋")
_TAKEN = N_("Stage {stage} pairs lane {lane} with lane {mate}, which has another partner")
_OUTSIDE = N_("Stage {stage} pairs lane {lane} with lane {mate}, which is not in the picture")

# Two lanes that a stage joins, and the track that keeps their line clear of the others.
Pair = tuple[int, int, int]


@legible
def sort_network(
    keys: ArrayLike, partners: ArrayLike, order: ArrayLike | None = None, stage: int | None = None
) -> Picture:
    """Draw a sorting network as far as `stage` (by default, the last), and judge the result.

    `keys` has a row for the input and one for each stage, and `partners` a row for each stage that
    gives every lane's partner. `order`, shaped like `keys`, holds the positions that they carry.
    """
    values = stages.recorded("keys", keys)
    last, lanes = len(values) - 1, values.shape[1]
    mates = stages.shaped("partners", partners, (last, lanes), N_("a row for each stage"))
    tags = None
    if order is not None:
        tags = stages.shaped("order", order, values.shape, N_("a position for each key"))
    stage = up_to("stage", stage, last)
    # What travels through the network: a key, with its position if it carries one.
    items: list[list[tuple[int, ...]]] = [
        list(zip(*(t[row].tolist() for t in (values, tags) if t is not None), strict=True))
        for row in range(last + 1)
    ]
    pairs = [_pairs(row) for row in mates]

    numbers = LongNumbers(values.ravel().tolist(), 4 if tags is None else 3)
    picture = Picture(_TOP + _ROW * lanes + 0.42 + numbers.height)
    numbers.explain(picture)
    axes = picture.panel_at(_LEFT, _TOP, _ROOM, _ROW * lanes)
    style.blank(axes, (0, _ROOM), (lanes - 0.5, -0.5))
    slots = np.array([2 + max((track for *_, track in row), default=0) for row in pairs])
    pitch = (_ROOM - 0.04 - _BOX * (last + 1)) / slots.sum()
    lefts = 0.02 + np.r_[0, np.cumsum(_BOX + slots * pitch)]
    axes.hlines(range(lanes), lefts[0], lefts[-1] + _BOX, color=FAINT, lw=1, zorder=0.5)
    picture.write(_LEFT - 0.06, _TOP - 0.14, tr("lane"), ha="right", color=MUTED)
    for lane in range(lanes):
        down = _TOP + _ROW * (lane + 0.5)
        picture.write(_LEFT - 0.1, down, str(lane), ha="right", color=MUTED)
    for number in range(1, last + 1):
        middle = _LEFT + (lefts[number - 1] + _BOX + lefts[number]) / 2
        weight = "bold" if number == stage else "normal"
        picture.write(
            middle, _TOP - 0.14, tr("stage {number}", number=number), ha="center", fontweight=weight
        )
    if stage:
        start, stop = lefts[stage - 1] + _BOX, lefts[stage]
        glow = style.tint(YELLOW, 0.3)
        style.boxes(axes, start, stop, -0.5, lanes - 0.5, facecolor=glow, zorder=0)
    _draw_pairs(axes, pairs, items[: stage + 1], lefts + _BOX, pitch)
    _draw_keys(axes, items[: stage + 1], lefts, numbers)

    text, faulty = _verdict(items, mates, stage)
    picture.headline(0.2, text, color=FAULT if faulty else INK)
    entries = [("▮", INK, tr("exchanged")), ("▮", GREY, tr("left alone, or still to come"))]
    entries.append(("■", style.tint(BLUE, 0.7), tr("darker is larger")))
    if tags is not None:
        entries.append(("5₃", INK, tr("key 5, from position 3")))
    entries.append(("□", FAULT, tr("doubled, or not in the input")))
    picture.key(_LEFT, _TOP + _ROW * lanes + 0.22, entries)
    return picture


def _pairs(partners: NDArray[Any]) -> list[Pair]:
    joined = {
        (min(lane, mate), max(lane, mate))
        for lane, mate in enumerate(partners.tolist())
        if 0 <= mate < len(partners) and mate != lane
    }
    pairs: list[Pair] = []
    for low, high in sorted(joined):
        taken = {track for _, end, track in pairs if end >= low}
        pairs.append((low, high, min(set(range(len(taken) + 1)) - taken)))
    return pairs


def _draw_pairs(
    axes: Axes,
    pairs: list[list[Pair]],
    items: list[list[tuple[int, ...]]],
    starts: NDArray[Any],
    pitch: float,
) -> None:
    lines: dict[bool, list[Any]] = {True: [], False: []}
    for number, row in enumerate(pairs):
        for low, high, track in row:
            x = starts[number] + (track + 1) * pitch
            moved = number + 1 < len(items) and any(
                items[number][lane] != items[number + 1][lane] for lane in (low, high)
            )
            lines[moved].append([(x, low), (x, high)])
    for moved, colour, width in ((False, GREY, 1.0), (True, INK, 1.7)):
        name = "exchanged" if moved else "still"
        axes.add_collection(LineCollection(lines[moved], color=colour, lw=width, gid=name))
        axes.plot(*np.reshape(lines[moved], (-1, 2)).T, "o", color=colour, markersize=2 + width)


def _draw_keys(
    axes: Axes, items: list[list[tuple[int, ...]]], lefts: NDArray[Any], numbers: LongNumbers
) -> None:
    given, levels = Counter(items[0]), sorted({item[0] for item in items[0]})
    shades = {
        key: style.tint(BLUE, 0.06 + 0.6 * rank / max(len(levels) - 1, 1))
        for rank, key in enumerate(levels)
    }
    cells, strays = [], []
    for left, row in zip(lefts, items, strict=False):
        surplus = Counter(row) - given
        for lane, item in enumerate(row):
            cells.append((left, lane, shades.get(item[0], "white")))
            strays += [(left, lane)] * (item in surplus)
            tag = "".join(str(place) if -10 < place < 100 else "…" for place in item[1:])
            text = numbers.text(item[0]) + tag.translate(_SUBSCRIPTS)
            style.label(axes, left + _BOX / 2, lane, text, fontsize=FONT_POINTS + (len(text) < 5))
    x, y, fills = map(np.array, zip(*cells, strict=True))
    style.boxes(axes, x, x + _BOX, y - 0.42, y + 0.42, facecolor=fills, gid="keys")
    x, y = np.reshape(strays, (-1, 2)).T
    outline = {"facecolor": "none", "edgecolor": FAULT, "linewidth": 2}
    style.boxes(axes, x, x + _BOX, y - 0.42, y + 0.42, gid="strays", **outline)


def _verdict(
    items: list[list[tuple[int, ...]]], partners: NDArray[Any], stage: int
) -> tuple[str, bool]:
    """One line on the state after `stage`, and whether it tells of a fault."""
    last, lanes, now = len(partners), len(items[0]), items[stage]
    for number in range(1, stage + 1):
        mates = partners[number - 1].tolist()
        for lane, mate in enumerate(mates):
            if not 0 <= mate < lanes or mates[mate] != lane:
                pair = {"stage": number, "lane": lane, "mate": mate}
                return (_TAKEN if 0 <= mate < lanes else _OUTSIDE).text(pair), True
        if lost := Counter(items[0]) - Counter(items[number]):
            key, *position = next(iter(lost))
            loss = N_("Stage {stage} loses the key {key}")
            if position:
                loss = N_(
                    "Stage {stage} loses the key {key} from position {place}", place=position[0]
                )
            return loss.text({"stage": number, "key": key}), True
    n_stages = trn("{count:,} stage", "{count:,} stages", last)
    if stage == 0:
        return tr(
            "The input: {keys} keys, and {stages} to come", keys=lanes, stages=n_stages
        ), False
    if stage < last:
        progress = Nn_(
            "Stage {stage} of {last} compares {count:,} pair, and exchanges {moved}",
            "Stage {stage} of {last} compares {count:,} pairs, and exchanges {moved}",
            len(_pairs(partners[stage - 1])),
        )
        moved = sum(a != b for a, b in zip(items[stage - 1], now, strict=True)) // 2
        return progress.text({"stage": stage, "last": last, "moved": moved}), False
    result, faulty = _result(now)
    return result.text({"stages": n_stages}), faulty


def _result(items: list[tuple[int, ...]]) -> tuple[Message, bool]:
    for lane in range(1, len(items)):
        if items[lane - 1][0] > items[lane][0]:
            unsorted = N_("After {stages} the keys are not sorted: see lanes {first} and {second}")
            return unsorted.given(first=lane - 1, second=lane), True
    if items != sorted(items):
        return N_("After {stages} the keys are sorted, but equal keys have changed places"), True
    if len(items[0]) > 1:
        stable = N_("After {stages} the keys are sorted, and equal keys are in their first order")
        return stable, False
    return N_("After {stages} the keys are sorted"), False
