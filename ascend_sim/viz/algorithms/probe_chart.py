"""A hash table's clusters, and how far its keys are from home."""

import numpy as np
from numpy.typing import ArrayLike

from ascend_sim.arguments import whole_number
from ascend_sim.display.palette import BLUE, FAINT, INK, SKY, VERMILION
from ascend_sim.i18n import N_, Np_, tr
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.fallback import legible
from ascend_sim.viz.drawing.style import MARGIN, Picture
from ascend_sim.viz.drawing.text import percent, tick
from ascend_sim.viz.drawing.wording import (
    n_keys,
)

MOST_SLOTS_DRAWN = 1024
_COLUMNS, _LONGEST_BAR = 128, 24
_SHADES = (style.tint(SKY, 0.6), BLUE, VERMILION)
_MEANINGS = (N_("at home"), N_("2 to 8 probes"), Np_("probes", "more"))


@legible
def probe_lengths(homes: ArrayLike, slots: ArrayLike, capacity: int) -> Picture:
    """Draw a table under linear probing, given the home slot and the actual slot of each key."""
    capacity = whole_number("capacity", capacity, 1)
    first, taken = np.asarray(homes), np.asarray(slots)
    if first.ndim != 1 or first.shape != taken.shape or not first.size:
        raise ValueError(tr("homes and slots must be two flat arrays of one length, 1 or more"))
    for name, values in (("homes", first), ("slots", taken)):
        if values.dtype.kind not in "iu" or values.min() < 0 or values.max() >= capacity:
            raise ValueError(
                tr("{name} must be whole numbers from 0 to {last:,}", name=name, last=capacity - 1)
            )
    taken, once = np.unique(taken.astype(np.int64), return_index=True)
    probes, load = (taken - first[once].astype(np.int64)) % capacity + 1, taken.size / capacity

    drawn = min(capacity, MOST_SLOTS_DRAWN)
    columns = min(drawn, _COLUMNS)
    rows = -(-drawn // columns)
    picture = Picture(3.25 + 0.13 * rows)
    title = N_("{keys} in {slots:,} slots: a load of {load}", keys=n_keys(taken.size))
    picture.headline(0.2, title.given(slots=capacity, load=percent(load)))
    facts = N_("{mean:.2f} probes on average, and {most:,} at most")
    if load < 1:
        facts = N_(
            "{mean:.2f} probes on average (the textbook says {theory:.2f}), and {most:,} at most",
            theory=(1 + 1 / (1 - load)) / 2,
        )
    picture.write(MARGIN, 0.42, facts.given(mean=probes.mean(), most=probes.max()))
    shades = zip(_SHADES, _MEANINGS, strict=True)
    which = (
        tr("the table, row after row:")
        if drawn == capacity
        else tr("the first {slots:,} slots:", slots=drawn)
    )
    entries: list[style.Legend] = [("", INK, which), ("■", FAINT, Np_("slot", "empty"))]
    picture.key(0.75, 0.7, [*entries, *(("■", colour, name) for colour, name in shades)])

    axes = picture.panel_at(0.75, 0.85, 8.1, 0.13 * rows)
    style.blank(axes, (0, columns), (rows, 0))
    colours = np.full(drawn, FAINT)
    colours[taken[taken < drawn]] = np.array(_SHADES)[np.digitize(probes[taken < drawn], [2, 9])]
    y, x = np.divmod(np.arange(drawn), columns)
    style.boxes(axes, x + 0.06, x + 0.94, y + 0.1, y + 0.9, facecolor=colours.tolist(), gid="slots")

    axes = picture.panel(0.75, 0.55, 8.1, 1.6)
    lengths = np.arange(1, _LONGEST_BAR + 1)
    counts = np.bincount(probes.clip(max=_LONGEST_BAR), minlength=_LONGEST_BAR + 1)[1:]
    bars = np.array(_SHADES)[np.digitize(lengths, [2, 9])].tolist()
    style.boxes(axes, lengths - 0.4, lengths + 0.4, 0, counts, facecolor=bars, gid="bars")
    for length in lengths[counts > 0]:
        style.label(axes, length, counts[length - 1], f"{counts[length - 1]:,}", va="bottom")
    marks = [1, *range(4, _LONGEST_BAR + 1, 4)]
    axes.set_xticks(marks, [*map(str, marks[:-1]), f"{_LONGEST_BAR}+"])
    axes.set(xlim=(0.4, _LONGEST_BAR + 0.6), ylim=(0, 1.15 * counts.max()))
    axes.set(xlabel=tr("probes to reach the key"), ylabel=Np_("how many", "keys"))
    axes.locator_params(axis="y", nbins=4, integer=True)
    axes.yaxis.set_major_formatter(tick)
    return picture
