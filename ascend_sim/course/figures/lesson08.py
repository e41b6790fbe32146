"""Lesson 08: pictures of the reader's scan, step by step, and of what more cores gain."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim import viz
from ascend_sim.course.helpers import VECIN, VECOUT, gm_tensor, load, queue, store
from ascend_sim.i18n import N_, Nn_, Np_
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.trace.names import made_up_name
from ascend_sim.viz.drawing.style import Picture


@dataclass(frozen=True)
class Steps:
    """Runs the reader's functions in a kernel that stores its sums after every step."""

    scan_space: Callable[[asc.TPipe, int], SimpleNamespace]
    add_shifted: Callable[[int, int, SimpleNamespace], None]

    def draw(self, step: int, lane: int, shifts: Sequence[int], values: Sequence[int]) -> Picture:
        """The scan as far as `step`, with the inputs that have reached `lane` by then."""
        sources = [np.arange(len(values)) - shift for shift in shifts]
        step, lane = min(step, len(shifts)), min(lane, len(values) - 1)
        return viz.scan_steps(self.record(values, shifts), sources, step, lane)

    def record(self, values: Sequence[int], shifts: Sequence[int]) -> NDArray[np.int32]:
        """A row for the input, and one for each step."""
        n = len(values)
        tile = asc.ceildiv(max([n, *shifts]), 8) * 8  # whole 32 B blocks, and margin enough

        def recorded(x: GlobalAddress, rows: GlobalAddress) -> None:
            pipe = asc.TPipe()
            inq, outq = queue(pipe, VECIN, 1, tile * 4), queue(pipe, VECOUT, 1, tile * 4)
            w, src = self.scan_space(pipe, tile), load(inq, gm_tensor(x, n), n)
            asc.adds(w.sums, src, 0, n)
            inq.free_tensor(src)
            for row, shift in enumerate([None, *shifts]):
                if shift is not None:
                    self.add_shifted(shift, n, w)
                copy = outq.alloc_tensor(asc.int32)
                asc.adds(copy, w.sums, 0, n)
                store(outq, gm_tensor(rows)[row * n :], copy, n)

        rows = asc.empty((len(shifts) + 1, n), asc.int32)
        asc.jit(recorded)[1](np.array(values, np.int32), rows)
        return rows


def draw_speed_ups(cores: Sequence[int], speed_ups: Mapping[int, Sequence[float]]) -> Picture:
    """A curve for each number of elements."""
    curves = {
        made_up_name(Nn_("{count:,} element", "{count:,} elements", n)): gains
        for n, gains in speed_ups.items()
    }
    return viz.curves(
        cores,
        curves,
        x_label=Np_("how many", "cores"),
        y_label=N_("modelled speed-up"),
        log_x=True,
        log_y=True,
    )
