"""A hash table's clusters, and how far its keys are from home."""

import numpy as np
from numpy.typing import ArrayLike

from ascend_sim.arguments import whole_number
from ascend_sim.display.palette import BLUE, FAINT, INK, SKY, VERMILION
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.style import MARGIN, Picture
from ascend_sim.viz.drawing.text import many, percent, tick

MOST_SLOTS_DRAWN = 1024
_COLUMNS, _LONGEST_BAR = 128, 24
_SHADES = (style.tint(SKY, 0.6), BLUE, VERMILION)


def probe_lengths(homes: ArrayLike, slots: ArrayLike, capacity: int) -> Picture:
    """Draw a table under linear probing, given the home slot and the actual slot of each key."""
    capacity = whole_number("capacity", capacity, 1)
    first, taken = np.asarray(homes), np.asarray(slots)
    if first.ndim != 1 or first.shape != taken.shape or not first.size:
        raise ValueError("homes and slots must be two flat arrays of one length, 1 or more")
    for name, values in (("homes", first), ("slots", taken)):
        if values.dtype.kind not in "iu" or values.min() < 0 or values.max() >= capacity:
            raise ValueError(f"{name} must be whole numbers from 0 to {capacity - 1:,}")
    taken, once = np.unique(taken.astype(np.int64), return_index=True)
    probes, load = (taken - first[once].astype(np.int64)) % capacity + 1, taken.size / capacity

    drawn = min(capacity, MOST_SLOTS_DRAWN)
    columns = min(drawn, _COLUMNS)
    rows = -(-drawn // columns)
    picture = Picture(3.25 + 0.13 * rows)
    keys = many(taken.size, "key")
    picture.headline(0.2, f"{keys} in {capacity:,} slots: a load of {percent(load)}")
    textbook = f" (the textbook says {(1 + 1 / (1 - load)) / 2:.2f})" if load < 1 else ""
    facts = f"{probes.mean():.2f} probes on average{textbook}, and {probes.max():,} at most"
    picture.write(MARGIN, 0.42, facts)
    shades = zip(_SHADES, ("at home", "2 to 8 probes", "more"), strict=True)
    which = "the table, row after row:" if drawn == capacity else f"the first {drawn:,} slots:"
    entries = [("", INK, which), ("■", FAINT, "empty")]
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
    axes.set(xlabel="probes to reach the key", ylabel="keys")
    axes.locator_params(axis="y", nbins=4, integer=True)
    axes.yaxis.set_major_formatter(tick)
    return picture
