"""Kernels written as a few lines of text, so that a test can list many."""

import re
import textwrap
from itertools import count

import numpy as np

import ascend_sim as asc
from ascend_sim import aicpu, simt
from tests.support import kernel_parts
from tests.support.solutions import run_source

_BLOCKS = """
def kernel(x, y):
    b, X, Y = asc.get_block_idx(), gm(x), gm(y + 16 * asc.get_block_idx())
{body}
start = lambda: asc.jit(kernel)[4](x, y)
"""
_THREADS = """
@asc.simt_vf
def thread(x, y):
    t = simt.thread_idx()
{body}
start = lambda: asc.jit(lambda x, y: asc.vf_call(thread, 4, x, y))[1](x, y)
"""
_AI_CPU = """
def compute(ctx):
    x, y = ctx.input(0).get_data(), aicpu.vector(asc.int32, 64)
{body}
    return aicpu.Status.OK
prototype = aicpu.Prototype("P", {{"x": None}}, {{"y": "x"}}, lambda _: aicpu.Shape([0]))
start = lambda: aicpu.register_cpu_kernel(prototype)(compute)(x)[-1]
"""
_numbers = count()


def _run(template, snippet, with_source=True):
    """What comes before a line of `---` is the host's. ` | ` starts a new line."""
    host, _, body = textwrap.dedent(re.sub(r" \| ", "\n", snippet)).rpartition("---\n")
    source = host + template.format(body=textwrap.indent(body, "    "))
    names = {"__name__": "__main__", "asc": asc, "simt": simt, "aicpu": aicpu, "np": np}
    names |= {name: value for name, value in vars(kernel_parts).items() if name[0] != "_"}
    names |= {"x": np.arange(64, dtype=np.int32), "y": np.zeros(64, np.int32)}
    if with_source:
        run_source(source, names, f"<snippet {next(_numbers)}>")
    else:
        exec(source, names)
    return names["start"]()


def blocks(snippet, with_source=True):
    """Four blocks, with the index `b`, the input `X`, and a part `Y` of the output."""
    return _run(_BLOCKS, snippet, with_source)


def threads(snippet):
    """Four threads, with the index `t` and the addresses `x` and `y`."""
    return _run(_THREADS, snippet)


def cpu(snippet):
    """An AI CPU kernel, with `ctx` and the pointers `x` and `y`."""
    return _run(_AI_CPU, snippet)


def told(error):
    """All that a traceback's last lines would show."""
    return " ".join([str(error), *getattr(error, "__notes__", ())])
