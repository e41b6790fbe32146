"""Pictures of single bits: words laid out in rows, and the avalanche matrix of a hash."""

from __future__ import annotations

import operator
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from numpy.typing import NDArray

from ascend_sim import hashing
from ascend_sim.hashing.quality import HashFunction
from ascend_sim.viz.drawing import style
from ascend_sim.viz.drawing.style import FONT_POINTS, Picture

MOST_HASHES = 3
MOST_ROWS = 32
_FLIP_COLOURS = LinearSegmentedColormap.from_list("flips", [style.BLUE, "#F6F4EF", style.VERMILION])


def bit_rows(words: Mapping[str, int], *, title: str = "") -> Picture:
    """Draw each named 64-bit word as a row of cells, bit 63 on the left, with its ones filled."""
    if not isinstance(words, Mapping):
        raise TypeError('words must map labels to integers, as in {"key": 5}')
    if not 1 <= len(words) <= MOST_ROWS:
        raise ValueError(f"words must have from 1 to {MOST_ROWS} entries, not {len(words)}")
    cells = np.array([_bits_of(label, word) for label, word in words.items()])
    height = 0.25 * len(words)
    labels = [str(label)[:40] for label in words]
    longest = max(map(len, labels))
    left = 0.3 + 0.078 * longest
    picture = Picture(height=height + 0.85)
    axes = picture.panel(left, 0.5, 8.2 - left, height)
    colours = ListedColormap([style.FAINT, style.BLUE])
    columns, rows = np.arange(65) - 0.5, np.arange(len(words) + 1) - 0.5
    axes.pcolormesh(columns, rows, cells, cmap=colours, vmin=0, vmax=1, ec="white", lw=0.6)
    axes.hlines(rows, -0.5, 63.5, color="white", linewidth=6)
    for row, ones in enumerate(cells.sum(axis=1)):
        text = f"{ones} bit{'' if ones == 1 else 's'}"
        axes.text(-1.5, row, text, va="center", fontsize=FONT_POINTS, color=style.MUTED)
    axes.set(xlim=(63.5, -0.5), ylim=(rows[-1], -0.5), xticks=[63, *range(56, -1, -8)])
    axes.set_xlabel("bit position (high bits on the left, as in a written number)")
    axes.set_yticks(range(len(words)), [text.ljust(longest) for text in labels], family="monospace")
    axes.tick_params(axis="y", length=0, pad=8)
    axes.spines[["left", "bottom"]].set_visible(False)
    style.heading(axes, title)
    return picture


def avalanche(hash_functions: HashFunction | Mapping[str, HashFunction]) -> Picture:
    """Draw how often each key bit flips each hash bit. A good hash is pale all over.

    Give one function from a uint64 array to integers, or up to three in a dict by name.
    """
    if not isinstance(hash_functions, Mapping):
        hash_functions = {getattr(hash_functions, "__name__", "your hash"): hash_functions}
    count = len(hash_functions)
    if not 1 <= count <= MOST_HASHES:
        raise ValueError(f"hash_functions must hold 1 to {MOST_HASHES} functions, not {count}")
    picture = Picture(height=3.0, width=2.6 * count + 1.2)
    for place, (name, function) in enumerate(hash_functions.items()):
        axes = picture.panel(0.6 + 2.6 * place, 0.5, 1.92, 1.92)
        matrix = hashing.avalanche(function)
        draw_avalanche(axes, matrix)
        style.heading(axes, f"{str(name)[:26]}\nworst cell: {worst_bias(matrix):.2f} from ideal")
    draw_flip_scale(picture.panel(2.6 * count + 0.15, 0.5, 0.12, 1.92))
    return picture


def worst_bias(matrix: NDArray[np.float64]) -> float:
    return float(np.abs(matrix - 0.5).max())


def draw_avalanche(axes: Axes, matrix: NDArray[np.float64]) -> None:
    width = matrix.shape[1]
    axes.imshow(matrix, cmap=_FLIP_COLOURS, vmin=0, vmax=1, aspect="auto", interpolation="nearest")
    axes.set(xlim=(width - 0.5, -0.5), ylim=(-0.5, 63.5), yticks=[0, 32, 63])
    axes.set(xticks=[width - 1, width // 2, 0], xlabel="hash bit", ylabel="key bit flipped")


def draw_flip_scale(axes: Axes) -> None:
    shades = np.linspace(0, 1, 64)[:, None]
    axes.imshow(shades, cmap=_FLIP_COLOURS, aspect="auto", origin="lower", extent=(0, 1, 0, 1))
    axes.set_xticks([])
    axes.set_yticks([0, 0.5, 1], ["never\nflips", "half the\ntime: ideal", "always\nflips"])
    axes.yaxis.tick_right()
    axes.spines[["left", "bottom"]].set_visible(False)


def _bits_of(label: str, word: int) -> list[int]:
    try:
        value = operator.index(word)
    except TypeError:
        raise TypeError(f"words[{label!r}] must be one integer, not {word!r}") from None
    if not -(2**63) <= value < 2**64:
        raise ValueError(f"words[{label!r}] does not fit in 64 bits; take it % 2**64")
    return [value >> bit & 1 for bit in range(64)]
