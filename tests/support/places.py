"""Run a function of no arguments in each place where a kernel's code can run."""

import numpy as np

import ascend_sim as asc
from ascend_sim import aicpu
from tests.support.thread_parts import launch

_EMPTY = aicpu.Prototype("Empty", {"x": None}, {"y": "x"}, lambda shape: aicpu.Shape([0]))


def in_blocks(body):
    return asc.jit(body)[2]()


def in_threads(body):
    return launch(body, 2)


def with_context(body):
    def kernel(ctx):
        body(ctx)
        return aicpu.Status.OK

    return aicpu.register_cpu_kernel(_EMPTY)(kernel)(np.arange(8))[-1]


def on_the_ai_cpu(body):
    return with_context(lambda ctx: body())


def in_shards(body):
    return with_context(lambda ctx: aicpu.parallel_for(ctx, 2, 1, lambda start, end: body()))


PLACES = [in_blocks, in_threads, on_the_ai_cpu, in_shards]
