"""Pictures of single bits: words laid out in rows, and the avalanche matrix of a hash."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from numpy.typing import NDArray

from ascend_sim import hashing
from ascend_sim.arguments import whole_number
from ascend_sim.display.palette import BLUE, FAINT, MUTED, VERMILION
from ascend_sim.hashing.quality import HashFunction
from ascend_sim.i18n import columns, tr, trn
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.arguments import check_entries
from ascend_sim.viz.drawing.fallback import as_label, legible
from ascend_sim.viz.drawing.style import FONT_POINTS, Picture
from ascend_sim.viz.drawing.text import cut, mono_width

MOST_HASHES = 3
MOST_ROWS = 32
_FLIP_COLOURS = LinearSegmentedColormap.from_list("flips", [BLUE, "#F6F4EF", VERMILION])


@legible
def bit_rows(words: Mapping[str, int], *, title: str = "") -> Picture:
    """Draw each named 64-bit word as a row of cells, bit 63 on the left, with its ones filled."""
    check_entries("words", words, MOST_ROWS, '{"key": 5}')
    cells = np.array([_bits_of(label, word) for label, word in words.items()])
    height = 0.25 * len(words)
    labels = [cut(as_label(label), 40) for label in words]
    longest = max(map(columns, labels))
    left = 0.3 + 0.078 * longest
    picture = Picture(height=height + 0.85)
    axes = picture.panel(left, 0.5, 8.2 - left, height)
    colours = ListedColormap([FAINT, BLUE])
    places, rows = np.arange(65) - 0.5, np.arange(len(words) + 1) - 0.5
    axes.pcolormesh(places, rows, cells, cmap=colours, vmin=0, vmax=1, ec="white", lw=0.6)
    axes.hlines(rows, -0.5, 63.5, color="white", linewidth=6)
    for row, ones in enumerate(cells.sum(axis=1)):
        bits = trn("{count:,} bit", "{count:,} bits", int(ones))
        axes.text(-1.5, row, bits, va="center", fontsize=FONT_POINTS, color=MUTED)
    axes.set(xlim=(63.5, -0.5), ylim=(rows[-1], -0.5), xticks=[63, *range(56, -1, -8)])
    axes.set_xlabel(tr("bit position (high bits on the left, as in a written number)"))
    style.name_rows(axes, range(len(words)), labels, family="monospace", ha="left")
    widest = max(mono_width(label, FONT_POINTS) for label in labels)
    axes.tick_params(axis="y", length=0, pad=8 + 72 * widest)
    axes.spines[["left", "bottom"]].set_visible(False)
    style.heading(axes, as_label(title))
    return picture


@legible
def avalanche(hash_functions: HashFunction | Mapping[str, HashFunction]) -> Picture:
    """Draw how often each key bit flips each hash bit. A good hash is pale all over.

    Give one function from a uint64 array to integers, or up to three in a dict by name.
    """
    if not isinstance(hash_functions, Mapping):
        hash_functions = {getattr(hash_functions, "__name__", tr("your hash")): hash_functions}
    check_entries("hash_functions", hash_functions, MOST_HASHES, '{"mine": my_hash}')
    count = len(hash_functions)
    picture = Picture(height=3.0, width=2.6 * count + 1.2)
    for place, (name, function) in enumerate(hash_functions.items()):
        axes = picture.panel(0.6 + 2.6 * place, 0.5, 1.92, 1.92)
        matrix = hashing.avalanche(function)
        draw_avalanche(axes, matrix)
        bias = np.abs(matrix - 0.5).max()
        worst = tr("worst cell: {bias:.2f} from ideal", bias=bias)
        style.heading(axes, f"{cut(as_label(name), 26)}\n{worst}")
    draw_flip_scale(picture.panel(2.6 * count + 0.15, 0.5, 0.12, 1.92))
    return picture


def draw_avalanche(axes: Axes, matrix: NDArray[np.float64]) -> None:
    width = matrix.shape[1]
    axes.imshow(matrix, cmap=_FLIP_COLOURS, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    axes.set(xlim=(width - 0.5, -0.5), ylim=(-0.5, 63.5), yticks=[0, 32, 63])
    axes.set(xticks=[width - 1, width // 2, 0], xlabel=tr("hash bit"), ylabel=tr("key bit flipped"))


def draw_flip_scale(axes: Axes) -> None:
    shades = np.linspace(0, 1, 64)[:, None]
    axes.imshow(shades, cmap=_FLIP_COLOURS, aspect="auto", origin="lower", extent=(0, 1, 0, 1))
    axes.set_xticks([])
    names = [tr("never\nflips"), tr("half the\ntime: ideal"), tr("always\nflips")]
    style.name_rows(axes, [0, 0.5, 1], names)
    axes.yaxis.tick_right()
    axes.spines[["left", "bottom"]].set_visible(False)


def _bits_of(label: str, word: int) -> list[int]:
    value = whole_number(f"words[{label!r}]", word)
    if not -(2**63) <= value < 2**64:
        raise ValueError(
            tr("words[{label!r}] does not fit in 64 bits; take it % 2**64", label=label)
        )
    return [value >> bit & 1 for bit in range(64)]
