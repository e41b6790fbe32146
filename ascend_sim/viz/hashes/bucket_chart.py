"""How an array of bucket numbers is spread, drawn against what chance would give."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike, NDArray

from ascend_sim.display.palette import BLUE, FAULT, GREEN, INK, MUTED, ORANGE, SKY
from ascend_sim.hashing.chance import chi_square_range, load_distribution, load_range
from ascend_sim.hashing.quality import MAX_BUCKETS, bucket_count, chi_square_of_loads
from ascend_sim.i18n import N_, Np_, listed, tr, trn
from ascend_sim.viz.drawing import style, wording
from ascend_sim.viz.drawing.fallback import as_label, legible
from ascend_sim.viz.drawing.style import BASELINE, FONT_POINTS, MARGIN, Picture
from ascend_sim.viz.drawing.text import cut
from ascend_sim.viz.drawing.wording import (
    dotted,
)

MOST_BARS = 64
MOST_DOTS = 4096
GROUPS = 512
BAND_COLOUR = "#CDEBE1"
BAND_INK = "#00704F"
_BACKED: dict[str, Any] = {
    "fontsize": FONT_POINTS,
    "bbox": {"facecolor": "white", "edgecolor": "none", "alpha": 0.85, "pad": 1.5},
}


@dataclass(frozen=True)
class Tally:
    """The buckets in use and their loads, and the values that are no bucket at all."""

    n_buckets: int
    used: NDArray[np.int64]
    loads: NDArray[np.intp]
    below: int
    above: int
    complaint: str

    @property
    def n_keys(self) -> int:
        return int(self.loads.sum())


@legible
def buckets(bucket_array: ArrayLike, n_buckets: int | None = None, *, title: str = "") -> Picture:
    """Draw how many keys each bucket holds, with chi-square and the band that chance gives.

    `bucket_array` has one bucket number for each key. `n_buckets` is from 1 to 2**31; left out,
    it is the largest number plus one. Values that are negative, too large or fractional are
    counted apart and named. Above 4,096 buckets the left panel adds up neighbouring buckets.
    """
    tally = count_loads(bucket_array, n_buckets)
    picture = Picture(height=3.35 + 0.22 * (bool(title) + bool(tally.complaint)))
    write_summary(picture, tally, as_label(title))
    draw_loads(picture.panel(0.75, 0.5, 5.1, 1.95), tally)
    draw_spread(picture.panel(6.6, 0.5, 2.2, 1.95), tally)
    return picture


def count_loads(bucket_array: ArrayLike, n_buckets: int | None) -> Tally:
    """Count the keys in each bucket, in memory proportional to the keys and not the buckets."""
    values = np.asarray(bucket_array).ravel()
    if values.dtype == object and all(isinstance(value, int) for value in values):
        values = values.astype(np.float64)
    if values.size and values.dtype.kind not in "biuf":
        what = "None" if bucket_array is None else values.dtype
        raise TypeError(
            tr("bucket_array must hold a bucket number for each key, not {what}", what=what)
        )
    # Every legal bucket number is exact as a float, and no illegal one rounds to a legal one.
    numbers = values.astype(np.float64)
    limit = MAX_BUCKETS if n_buckets is None else bucket_count(n_buckets)
    below, above = numbers < 0, numbers >= limit
    fractional = (numbers != np.floor(numbers)) & ~below & ~above
    stray = below | above | fractional
    used, loads = np.unique(numbers[~stray].astype(np.int64), return_counts=True)

    complaint = ""
    if stray.any():
        kinds = [
            (N_("{count:,} negative"), below),
            (N_("{count:,} above {last:,}", last=limit - 1), above),
            (N_("{count:,} not whole"), fractional),
        ]
        counts = listed(name.given(count=kind.sum()) for name, kind in kinds if kind.any())
        first = int(stray.argmax())
        complaint = tr(
            "Not buckets: {counts}. The first is element {index:,}: {value}",
            counts=counts,
            index=first,
            value=values[first],
        )
    if n_buckets is None:
        limit = int(used[-1]) + 1 if used.size else 1
    return Tally(limit, used, loads, int(below.sum()), int(above.sum()), complaint)


def write_summary(picture: Picture, tally: Tally, title: str) -> None:
    """Write the title, the verdict and the counts across the top of the picture."""
    n_keys, n_buckets = tally.n_keys, tally.n_buckets
    counts = trn(
        "{keys} in {count:,} bucket",
        "{keys} in {count:,} buckets",
        n_buckets,
        keys=wording.n_keys(n_keys),
    )
    if n_keys:
        empty = tr("{count:,} empty", count=n_buckets - tally.used.size)
        counts = dotted(counts, empty, tr("the fullest holds {count:,}", count=tally.loads.max()))
    lines = [
        (cut(title, 95), INK, "bold"),
        (tally.complaint, FAULT, "bold"),
        (*_verdict(tally), "bold"),
        (counts, MUTED, "normal"),
    ]
    for row, (text, colour, weight) in enumerate(line for line in lines if line[0]):
        points = FONT_POINTS + (weight == "bold")
        down = 0.22 * (row + 1) - BASELINE * points
        picture.write(MARGIN, down, text, color=colour, fontweight=weight, fontsize=points)


def draw_loads(axes: Axes, tally: Tally) -> None:
    """Keys in each bucket, or in each group of neighbouring buckets where there are too many."""
    n_buckets = tally.n_buckets
    group = 1 if n_buckets <= MOST_DOTS else math.ceil(n_buckets / GROUPS)
    starts = np.arange(0, n_buckets, group)
    sizes = np.minimum(group, n_buckets - starts)
    totals = np.bincount(tally.used // group, tally.loads, starts.size)
    # A last group that is short is scaled up to compare with the others, but judged as it is.
    heights = totals * group / sizes
    low, high = load_range(tally.n_keys, group / n_buckets)
    odd = (totals < low) | (totals > high)
    last_low, last_high = load_range(tally.n_keys, sizes[-1] / n_buckets)
    odd[-1] = not last_low <= totals[-1] <= last_high

    top = max(heights.max(), high + 0.5, tally.below, tally.above, 1)
    logarithmic = top > 12 * max(high, 4)
    scale = np.log1p if logarithmic else np.asarray
    left, right = -0.5, n_buckets - 0.5
    band = scale([max(0, low - 0.5), high + 0.5])
    if tally.n_keys:
        axes.fill_between([left, right], *band, color=BAND_COLOUR, linewidth=0, gid="band")

    x, y = starts + (sizes - 1) / 2, scale(heights)
    if n_buckets <= MOST_BARS:
        for chosen, colour in ((~odd, BLUE), (odd, ORANGE)):
            _bars(axes, x[chosen], y[chosen], 0.7, colour)
    else:
        spikes = heights > 3 * max(high, 4)
        if spikes.sum() <= MOST_BARS:
            _bars(axes, x[spikes], y[spikes], n_buckets / 250, ORANGE)
        for chosen, colour in ((~odd, BLUE), (odd, ORANGE)):
            size = 2.2 if chosen.sum() > 1100 else 3.0 if chosen.sum() > 300 else 4.0
            axes.plot(x[chosen], y[chosen], "o", color=colour, ms=size, mew=0, gid="loads")

    ends = [left - 0.01 * n_buckets, right + 0.01 * n_buckets]
    over = str(Np_("beyond the last bucket", "over"))
    for side, count, edge, name in ((0, tally.below, left, "< 0"), (1, tally.above, right, over)):
        if count:
            away = (2 * side - 1) * n_buckets
            place, height = edge + 0.055 * away, float(scale(count))
            _bars(axes, np.array([place]), np.array([height]), 0.04 * n_buckets, FAULT)
            axes.text(place, height, name, color=FAULT, ha="center", va="bottom", size=9)
            ends[side] = edge + 0.11 * away

    ceiling = float(scale(top))
    axes.set(xlim=ends, ylim=(-0.03 * ceiling, 1.24 * ceiling), xlabel=tr("bucket number"))
    if 64 <= n_buckets <= 2**16 and n_buckets & (n_buckets - 1) == 0:
        marks = [n_buckets * quarter // 4 for quarter in range(4)] + [n_buckets - 1]
    else:
        marks = _round_numbers(0, n_buckets - (n_buckets < 1000), 8 if n_buckets < 10**4 else 5)
    axes.set_xticks(marks, [_short(mark) for mark in marks])
    marks = _decades(top) if logarithmic else _round_numbers(0, top * 1.05, 5)
    axes.set_yticks(scale(marks), [_short(mark) for mark in marks])
    axes.set_ylabel(tr("keys (log scale)") if logarithmic else str(Np_("how many", "keys")))
    heading = N_("Keys in each bucket")
    usual = N_("green band: by chance, 99% of buckets hold {low:,} to {high:,} keys")
    if group > 1:
        heading = N_("Keys in each group of {count:,} buckets", count=group)
        usual = N_("green band: by chance, 99% of groups hold {low:,} to {high:,} keys")
    style.heading(axes, heading)
    if not tally.n_keys:
        axes.text(
            0.5, 0.5, tr("no key is in a bucket"), transform=axes.transAxes, ha="center", size=9
        )
    elif n_buckets > 1:
        note = usual.text({"low": low, "high": high})
        axes.text(0.012, 0.93, note, transform=axes.transAxes, color=BAND_INK, **_BACKED)


def draw_spread(axes: Axes, tally: Tally) -> None:
    """How many buckets hold each number of keys. Always by single buckets, however many."""
    n_keys, n_buckets = tally.n_keys, tally.n_buckets
    mean = n_keys / n_buckets
    reach = max(8 * math.sqrt(mean), 5)
    first = max(0, int(mean - reach))
    step = math.ceil((mean + reach - first) / 44)
    n_bins = int((mean + reach - first) / step) + 1

    def binned(loads: NDArray[Any], weights: NDArray[Any] | None = None) -> NDArray[Any]:
        return np.bincount(np.clip((loads - first) // step, 0, n_bins - 1), weights, n_bins)

    seen = binned(tally.loads)
    seen[0] += n_buckets - tally.used.size
    expected = binned(*load_distribution(n_keys, 1 / n_buckets)) * n_buckets
    x = first + step * np.arange(n_bins) + (step - 1) / 2

    top = max(seen.max(), expected.max())
    logarithmic = mean < 0.25 and n_buckets > 100
    scale = np.log1p if logarithmic else np.asarray
    ceiling = float(scale(top))
    # One bucket among thousands must still show: it may hold most of the keys.
    heights = np.where(seen > 0, np.maximum(scale(seen), 0.015 * ceiling), 0)
    _bars(axes, x, heights, step * (0.8 if n_bins < 25 else 1), SKY)
    if n_keys:
        marker = "o" if n_bins < 25 else ""
        axes.plot(x, scale(expected), color=GREEN, linewidth=1.5, marker=marker, ms=3.5)
        note = tr("line: chance")
        axes.text(0.98, 0.93, note, transform=axes.transAxes, ha="right", color=BAND_INK, size=9)

    # The bars at the ends take in everything beyond them, and their labels say so.
    end = first + step * (n_bins - 1)
    margin = 0.2 * (end - first)
    inner = [m for m in _round_numbers(first, end, 5) if first + margin <= m <= end - margin]
    inner = inner[len(inner) // 2 :][:1] if end >= 1000 else inner
    start = "0" if first == 0 else f"≤{_short(first + step - 1)}"
    axes.set_xticks(
        [x[0] if first else 0, *inner, x[-1]], [start, *map(_short, inner), f"≥{_short(end)}"]
    )
    marks = _decades(top) if logarithmic else _round_numbers(0, top * 1.05, 5)
    axes.set_yticks(scale(marks), [_short(mark) for mark in marks])
    axes.set(
        xlim=(x[0] - step, x[-1] + step), ylim=(0, 1.24 * ceiling), xlabel=tr("keys in a bucket")
    )
    axes.set_ylabel(tr("buckets (log scale)") if logarithmic else str(Np_("how many", "buckets")))
    style.heading(axes, tr("How full the buckets are"))


def _verdict(tally: Tally) -> tuple[str, str]:
    if tally.n_keys < 2 or tally.n_buckets < 2:
        return tr("No chi-square: it needs at least two keys and two buckets"), MUTED
    chi = chi_square_of_loads(tally.loads, tally.n_buckets)
    low, high = chi_square_range(tally.n_keys, tally.n_buckets)
    if chi > high:
        words = tr("Clustered")
    elif tally.n_keys < tally.n_buckets:
        # Chi-square sees shared buckets, not where in a nearly empty table the keys lie.
        words = tr("Collides less than chance") if chi < low else tr("Collides like chance")
    else:
        words = tr("More even than chance") if chi < low else tr("Like chance")
    colour = FAULT if chi > high else BLUE
    if tally.complaint:
        words, colour = tr("The rest: {verdict}", verdict=words.lower()), MUTED
    digits = min(6, max(2, 1 - math.floor(math.log10(high - low))))
    shown = f"{chi:,.0f}" if chi >= 100 else f"{chi:.{digits}f}"
    verdict = N_("{verdict}. Chi-square {chi} per degree of freedom (chance gives {low} to {high})")
    usual = {"low": f"{low:.{digits}f}", "high": f"{high:.{digits}f}"}
    return verdict.text({"verdict": words, "chi": shown, **usual}), colour


def _bars(axes: Axes, x: NDArray[Any], y: NDArray[Any], width: float, colour: str) -> None:
    """Bars as one polygon, which draws many times faster than `Axes.bar`."""
    if x.size:
        outline_x = x[:, None] + np.array([-1, -1, 1, 1]) * width / 2
        outline_y = y[:, None] * np.array([0, 1, 1, 0])
        axes.fill(outline_x.ravel(), outline_y.ravel(), color=colour, linewidth=0, snap=False)


def _round_numbers(low: float, high: float, most: int) -> list[int]:
    locator = MaxNLocator(most, integer=True, steps=[1, 2, 5, 10])
    return [int(m) for m in locator.tick_values(low, max(high, low + 1)) if low <= m <= high]


def _decades(top: float) -> list[int]:
    powers = int(math.log10(1.5 * top))
    if powers < 3:
        return [mark for mark in (0, 1, 3, 10, 30, 100, 300) if mark <= 1.5 * top]
    return [0] + [10**power for power in range(1, powers + 1)][powers // 6 :: powers // 6 + 1]


def _short(number: int) -> str:
    for size, suffix in ((10**9, "G"), (10**6, "M"), (10**3, "k")):
        if number >= max(size, 10**4) and number % (size // 10) == 0:
            return f"{number / size:g}{suffix}"
    return f"{number:,}"
