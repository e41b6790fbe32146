"""Short spellings for tests of SIMT functions."""

import functools

import numpy as np

import ascend_sim as asc


def zeros(n=1, dtype=np.int32):
    return np.zeros(n, dtype)


def call(function, threads, *args):
    asc.vf_call(asc.simt_vf(function), threads, *args)


def launch(function, threads, *args, blocks=1, dynamic=0):
    """One SIMT call in each block. Arrays are named after the function's parameters."""

    @asc.jit
    @functools.wraps(function)
    def kernel(*args):
        call(function, threads, *args)

    return kernel[blocks, dynamic](*args)


def global_idx():
    return asc.get_block_idx() * asc.simt.block_dim() + asc.simt.thread_idx()


def kinds(run):
    return {finding.kind for finding in run.findings}
