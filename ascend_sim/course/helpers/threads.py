"""Threads, and flags between pipes, from lesson 11."""

import ascend_sim as asc
from ascend_sim import simt


def my_elements(n: int) -> range:
    """The running thread's elements, when all threads of all blocks share `n` of them."""
    threads = simt.block_dim()
    first = asc.get_block_idx() * threads + simt.thread_idx()
    return range(first, n, asc.get_block_num() * threads)


def hand_over(event: asc.HardEvent) -> None:
    """Make one pipe wait for the work that another has been given so far."""
    asc.set_flag(event)
    asc.wait_flag(event)
