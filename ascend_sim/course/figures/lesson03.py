"""Lesson 03's comparison of the reader's vector kernel with the scalar kernel of lesson 02."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim import viz
from ascend_sim.course.helpers import C1, C2, gm_tensor
from ascend_sim.i18n import N_, Np_
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.trace.names import made_up_name
from ascend_sim.viz.drawing.style import Picture


@asc.jit
def _hash_scalar(keys: GlobalAddress, out: GlobalAddress, n: int) -> None:
    keys_gm, out_gm = gm_tensor(keys, n), gm_tensor(out, n)
    for i in range(n):
        h = keys_gm.get_value(i).cast(asc.uint64)
        h = (h ^ (h >> 33)) * C1
        h = (h ^ (h >> 33)) * C2
        out_gm.set_value(i, (h ^ (h >> 33)) & 1023)


def scalar_us(keys: NDArray[np.int64]) -> float:
    """The modelled time of lesson 02's kernel on these keys, with a mask and no seed."""
    return _hash_scalar[1](keys, asc.empty(len(keys), asc.int32), len(keys)).duration_us


def speed_chart(scalar: Mapping[int, float], vector: Mapping[int, float]) -> Picture:
    """The two kernels' times in µs, by the number of keys."""
    times = {
        made_up_name(Np_("a kernel", "scalar")): [scalar[n] for n in vector],
        made_up_name(Np_("a kernel", "vector")): list(vector.values()),
    }
    return viz.curves(
        list(vector),
        times,
        x_label=Np_("how many", "keys"),
        y_label=N_("modelled time (µs)"),
        log_x=True,
        log_y=True,
    )
