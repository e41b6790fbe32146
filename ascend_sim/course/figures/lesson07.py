"""Lesson 07: a kernel for trying out one call, and pictures of the reader's sorting network."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

import ascend_sim as asc
from ascend_sim import viz
from ascend_sim.course.helpers import LARGEST, VECIN, VECOUT, gm_tensor, load, queue, scratch, store
from ascend_sim.i18n import N_
from ascend_sim.machine.dtypes import DataType
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.viz.drawing.style import Picture

Compute = Callable[[asc.LocalTensor, asc.LocalTensor, asc.TPipe], None]
Exchange = Callable[[asc.LocalTensor, asc.LocalTensor, SimpleNamespace], None]

_LANES, _MOST_KEYS = 64, 16


def try_out(
    compute: Compute, keys: NDArray[np.int64], outputs: int = 8, dtype: DataType = asc.int64
) -> NDArray[Any]:
    """Load `keys` into UB, call `compute(dst, keys, pipe)`, and return `outputs` elements of dst.

    Both tensors are one repeat long, which is 32 int64 lanes.
    """

    def one_repeat(keys: GlobalAddress, out: GlobalAddress, n: int) -> None:
        pipe = asc.TPipe()
        inq, outq = queue(pipe, VECIN, 1, 256), queue(pipe, VECOUT, 1, 256)
        src, dst = load(inq, gm_tensor(keys, n), n), outq.alloc_tensor(dtype)
        compute(dst, src, pipe)
        inq.free_tensor(src)
        store(outq, gm_tensor(out, outputs), dst, outputs)

    out = asc.empty(outputs, dtype)
    asc.jit(one_repeat)[1](keys, out, len(keys))
    return out


def draw_numpy_network(
    keys: NDArray[np.int64],
    flips: Sequence[int],
    stage: Callable[[NDArray[np.int64], int], NDArray[np.int64]],
) -> Picture:
    """Apply `stage(keys, flip)` for each flip in turn, and draw the keys after each."""
    rows = [keys]
    for flip in flips:
        rows.append(stage(rows[-1], flip))
    return viz.sort_network(rows, [np.arange(len(keys)) ^ flip for flip in flips])


@dataclass(frozen=True)
class Network:
    """Runs the reader's functions in a kernel that stores its tile after every stage."""

    stages: Callable[[int], list[int]]
    sort_space: Callable[[asc.TPipe, int], SimpleNamespace]
    find_partners: Callable[[int, SimpleNamespace], None]

    def draw_keys(
        self, keys: ArrayLike, exchange: Callable[[asc.LocalTensor, SimpleNamespace], None]
    ) -> Picture:
        """For an `exchange(keys, w)` that moves no positions."""
        key_rows, partner_rows, _ = self._record(keys, lambda tile, _, w: exchange(tile, w))
        return viz.sort_network(key_rows, partner_rows)

    def draw(self, keys: ArrayLike, exchange: Exchange, stage: int | None = None) -> Picture:
        """For an `exchange(keys, order, w)`, as far as `stage` or the last one."""
        key_rows, partner_rows, order_rows = self._record(keys, exchange)
        shown = None if stage is None else min(stage, len(partner_rows))
        return viz.sort_network(key_rows, partner_rows, order_rows, shown)

    def _record(self, keys: ArrayLike, exchange: Exchange) -> tuple[NDArray[Any], ...]:
        """The keys, the partners and the positions, with a row for each stage."""
        lanes = _padded(keys)
        n, flips = len(lanes), self.stages(len(lanes))

        def recorded(keys: GlobalAddress, *tables: GlobalAddress) -> None:
            key_rows, partner_rows, order_rows = tables
            pipe = asc.TPipe()
            inq, outq = queue(pipe, VECIN, 1, _LANES * 8), queue(pipe, VECOUT, 1, _LANES * 8)
            w, order = self.sort_space(pipe, _LANES), scratch(pipe, asc.int32, _LANES)

            def record(rows: GlobalAddress, row: int, tensor: asc.LocalTensor) -> None:
                copy = outq.alloc_tensor(tensor.dtype)
                asc.adds(copy, tensor, 0, n)
                store(outq, gm_tensor(rows)[row * n :], copy, n)

            tile = load(inq, gm_tensor(keys, n), n)
            asc.create_vec_index(order, 0, _LANES)
            for row, flip in enumerate([None, *flips]):  # row 0 is the input
                if flip is not None:
                    self.find_partners(flip, w)
                    exchange(tile, order, w)
                    record(partner_rows, row - 1, w.partner)
                record(key_rows, row, tile)
                record(order_rows, row, order)
            inq.free_tensor(tile)

        tables = (
            asc.empty((len(flips) + 1, n), asc.int64),
            asc.empty((len(flips), n), asc.int32),
            asc.empty((len(flips) + 1, n), asc.int32),
        )
        asc.jit(recorded)[1](lanes, *tables)
        return tables


def _padded(keys: ArrayLike) -> NDArray[np.int64]:
    """Up to a power of two, which a network needs."""
    given = np.array(keys)
    if not (given.ndim == 1 and 1 <= given.size <= _MOST_KEYS and np.can_cast(given.dtype, "i8")):
        problem = N_("Give from 1 to 16 keys, each a whole number that fits in int64.")
        raise ValueError(str(problem))
    lanes = np.full(max(2, 1 << (given.size - 1).bit_length()), LARGEST, np.int64)
    lanes[: given.size] = given
    return lanes
