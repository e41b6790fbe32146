"""The vector hash of lesson 03."""

import ascend_sim as asc

C1, C2 = 0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53


def xorshift(h: asc.LocalTensor, tmp: asc.LocalTensor, count: int) -> None:
    """h ^= h >> 33, on uint64 tensors."""
    asc.shift_right(tmp, h, 33, count)
    asc.bitwise_xor(h, h, tmp, count)


def fmix64(h: asc.LocalTensor, tmp: asc.LocalTensor, count: int) -> None:
    """Hash the first `count` elements of `h` in place. Both tensors are uint64."""
    xorshift(h, tmp, count)
    asc.muls(h, h, C1, count)
    xorshift(h, tmp, count)
    asc.muls(h, h, C2, count)
    xorshift(h, tmp, count)
