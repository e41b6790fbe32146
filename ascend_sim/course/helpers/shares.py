"""Sharing the work among blocks, from lesson 05."""

import ascend_sim as asc

CHUNK = 32


def share_of(block: int, blocks: int, n: int) -> tuple[int, int]:
    """The first of a block's elements, and the one after its last."""
    each, spare = divmod(asc.ceildiv(n, CHUNK), blocks)
    first = block * each + min(block, spare)
    last = first + each + (1 if block < spare else 0)
    return min(first * CHUNK, n), min(last * CHUNK, n)


def my_share(n: int) -> tuple[int, int]:
    """The same for the block that is running."""
    return share_of(asc.get_block_idx(), asc.get_block_num(), n)
