"""The functions that a lesson writes and later lessons use, so that no notebook repeats them.

Each is the code of the lesson that teaches it. In a notebook, `load??` shows the source of `load`.
"""

from ascend_sim.course.helpers.buffers import VECIN, VECOUT, gm_tensor, load, queue, scratch, store
from ascend_sim.course.helpers.hash import C1, C2, fmix64, xorshift
from ascend_sim.course.helpers.shares import CHUNK, my_share, share_of
from ascend_sim.course.helpers.threads import hand_over, my_elements

__all__ = [
    "C1",
    "C2",
    "CHUNK",
    "VECIN",
    "VECOUT",
    "fmix64",
    "gm_tensor",
    "hand_over",
    "load",
    "my_elements",
    "my_share",
    "queue",
    "scratch",
    "share_of",
    "store",
    "xorshift",
]
