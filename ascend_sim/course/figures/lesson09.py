"""Lesson 09: the reader's stages of Unique, run on one tile and drawn."""

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
from numpy.typing import ArrayLike, NDArray

import ascend_sim as asc
from ascend_sim import viz
from ascend_sim.course.helpers import gm_tensor, load, store
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.viz.drawing.style import Picture

Stage = Callable[[SimpleNamespace], None]

_ROWS = ("sorted", "order", "head", "rank", "values", "counts", "inverse")
_ROWS_AFTER = (0, 2, 3, 4, 6, 7)  # how many of them exist after 0, 1, 2, ... stages


def draw_by_hand(ids: NDArray[np.int64]) -> Picture:
    """Every row of Unique, computed with NumPy."""
    order = np.argsort(ids, kind="stable")
    values, inverse, counts = np.unique(ids, return_inverse=True, return_counts=True)
    rank = inverse[order]
    rows = (ids[order], order, np.diff(rank, prepend=-1), rank, values, counts, inverse)
    return viz.unique_stages(ids, dict(zip(_ROWS, rows, strict=True)))


@dataclass(frozen=True)
class OneTile:
    """A kernel that loads the IDs into `t.sorted`, calls each stage, and stores what they made."""

    unique_space: Callable[[int], SimpleNamespace]

    def run(self, ids: ArrayLike, *stages: Stage) -> dict[str, NDArray[np.int64]]:
        """The tensors that these stages have filled, by name."""
        batch = np.array(ids, np.int64)
        n, names = len(batch), _ROWS[: _ROWS_AFTER[len(stages)]]

        def unique_tile(ids: GlobalAddress, rows: GlobalAddress, lengths: GlobalAddress) -> None:
            t = self.unique_space(max(64, 1 << (n - 1).bit_length()))
            t.n, t.sorted = n, load(t.inq, gm_tensor(ids, n), n)
            for stage in stages:
                stage(t)
            for row, name in enumerate(names):
                count = t.distinct if name in ("values", "counts") else n
                _store_as_int64(t.outq, gm_tensor(rows)[row * n :], getattr(t, name), count)
                gm_tensor(lengths).set_value(row, count)
            t.inq.free_tensor(t.sorted)

        rows, lengths = asc.empty((len(_ROWS), n), asc.int64), np.zeros(len(_ROWS), np.int64)
        asc.jit(unique_tile)[1](batch, rows, lengths)
        return {name: rows[row, : lengths[row]] for row, name in enumerate(names)}

    def draw(self, ids: ArrayLike, *stages: Stage) -> Picture:
        """The same as a picture, in which all that differs from NumPy is marked."""
        return viz.unique_stages(ids, self.run(ids, *stages))


def _store_as_int64(
    outq: asc.TQue, gm: asc.GlobalTensor, tensor: asc.LocalTensor, count: int
) -> None:
    out = outq.alloc_tensor(asc.int64)
    if tensor.dtype is asc.int64:
        asc.adds(out, tensor, 0, count)
    else:
        asc.cast(out, tensor, asc.RoundMode.CAST_NONE, count)
    store(outq, gm, out, count)
