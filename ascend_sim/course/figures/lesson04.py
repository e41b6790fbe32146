"""What lesson 04 compares its kernel with."""

import ascend_sim as asc
from ascend_sim.course.helpers import C1, C2, gm_tensor


@asc.jit
def hash_scalar(keys: asc.GlobalAddress, out: asc.GlobalAddress, n: int) -> None:
    """The scalar kernel of lesson 02, for 1,024 buckets and no seed."""
    keys_gm, out_gm = gm_tensor(keys, n), gm_tensor(out, n)
    for i in range(n):
        h = keys_gm.get_value(i).cast(asc.uint64)
        h = (h ^ (h >> 33)) * C1
        h = (h ^ (h >> 33)) * C2
        out_gm.set_value(i, (h ^ (h >> 33)) & 1023)
