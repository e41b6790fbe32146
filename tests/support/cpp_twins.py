"""Runs one statement on the same buffers in C++ and in Python. A table of them is one program."""

import itertools
from typing import NamedTuple

import numpy as np

import ascend_sim as asc
from ascend_sim import cpp
from ascend_sim.cpp.spelling import cpp_name

BYTES = 2048  # of each of the tensors a, b and d, and of the array behind g

_RIG = """
#include "kernel_operator.h"
using namespace AscendC;

constexpr uint64_t BITS[2] = {0x0F0F00FF12345678, 0};

#define OPERANDS TPipe &pipe, LocalTensor<T> &a, LocalTensor<T> &b, LocalTensor<T> &d, \\
    const LocalTensor<uint8_t> &tmp, GlobalTensor<T> &g, __gm__ T *p

template <class T> __aicore__ void rig(GM_ADDR data, GM_ADDR spare, void (*body)(OPERANDS))
{
    TPipe pipe;
    TBuf<> operands, scratch;
    pipe.InitBuffer(operands, 3 * BYTES);
    pipe.InitBuffer(scratch, 16 * BYTES);
    GlobalTensor<uint8_t> gm;
    gm.SetGlobalBuffer(data, 3 * BYTES);
    GlobalTensor<T> g;
    g.SetGlobalBuffer((__gm__ T *)spare, BYTES / sizeof(T));
    LocalTensor<uint8_t> all = operands.Get<uint8_t>();
    auto part = [&](int i) { return operands.GetWithOffset<T>(BYTES / sizeof(T), i * BYTES); };
    LocalTensor<T> a = part(0), b = part(1), d = part(2);
    DataCopy(all, gm, 3 * BYTES);
    PipeBarrier<PIPE_ALL>();
    body(pipe, a, b, d, scratch.Get<uint8_t>(), g, (__gm__ T *)spare);
    PipeBarrier<PIPE_ALL>();
    DataCopy(gm, all, 3 * BYTES);
}

#define CASE(type, ...) { using T = type; struct Case { static void body(OPERANDS) \\
    { __VA_ARGS__; } }; return rig<T>(data, spare, Case::body); }
#define AS(type, tensor) tensor.ReinterpretCast<type>()

__global__ __aicore__ void twins(GM_ADDR data, GM_ADDR spare, int number)
{
"""
_PYTHON_NAMES = {
    **{name: getattr(asc, name) for name in asc.__all__},
    **{
        name: member
        for enum in (asc.RoundMode, asc.CMPMODE, asc.SelMode, asc.HardEvent, asc.PipeID)
        + (asc.TPosition, asc.ReduceOrder, asc.ReduceType, asc.MaskMode)
        for name, member in enum.__members__.items()
    },
    "AS": lambda dtype, tensor: tensor.reinterpret_cast(dtype),
    "BITS": [0x0F0F00FF12345678, 0],
}


class Twin(NamedTuple):
    cpp: str
    python: str = ""
    dtype: str = "float32"
    chip: str = "950"

    def __str__(self):
        return f"{self.chip} {self.dtype} {_one_line(self)[:90]}"


class Outcome(NamedTuple):
    run: asc.Run
    data: np.ndarray  # a, b and d, as rows
    spare: np.ndarray

    @property
    def kinds(self):
        return [finding.kind for finding in (*self.run.findings, *self.run.warnings)]

    @property
    def instructions(self):
        """Each with its pipe and its bytes. The lines of one loop may share a scalar record."""
        records = (
            (each.op, each.pipe, [(span.start, span.stop) for span in each.reads + each.writes])
            for each in self.run.trace
        )
        return [record for record, _ in itertools.groupby(records)]


class Twins:
    def __init__(self, table):
        self._numbers = {each: number for number, each in enumerate(table)}
        cases = (
            f"if (number == {number}) "
            f"CASE({cpp_name(getattr(asc, each.dtype))}, {_one_line(each)})\n"
            for each, number in self._numbers.items()
        )
        self._kernel = cpp.compile(_RIG + "".join(cases) + "}", {"BYTES": BYTES}).twins

    def in_cpp(self, twin, **settings):
        return _outcome(self._kernel, twin, self._numbers[twin], settings)

    def in_python(self, twin, **settings):
        return _outcome(_python_rig, twin, twin, settings)


def _one_line(twin):
    return " ".join(twin.cpp.split())


def inputs(dtype):
    """Small and positive, so that every call gives ordinary numbers."""
    element = getattr(asc, dtype)
    values = np.random.default_rng(0).uniform(1, 9, (4, BYTES // element.size))
    return values.astype(element.numpy)


def _outcome(kernel, twin, which, settings):
    values = inputs(twin.dtype)
    data, spare = values[:3].copy(), values[3].copy()
    with asc.simulate(chip=twin.chip, **settings):
        try:
            run = kernel[1](data.view(np.uint8).ravel(), spare, which)
        except asc.KernelError as error:
            run = error.run
    return Outcome(run, data, spare)


@asc.jit
def _python_rig(data, spare, twin):
    T = spare.dtype
    pipe, operands, scratch = asc.TPipe(), asc.TBuf(), asc.TBuf()
    pipe.init_buffer(operands, 3 * BYTES)
    pipe.init_buffer(scratch, 16 * BYTES)
    gm, g = asc.GlobalTensor(), asc.GlobalTensor()
    gm.set_global_buffer(data, 3 * BYTES)
    g.set_global_buffer(spare, BYTES // T.size)
    everything = operands.get(asc.uint8)
    a, b, d = (operands.get_with_offset(BYTES // T.size, i * BYTES, T) for i in range(3))
    asc.data_copy(everything, gm, 3 * BYTES)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    names = {"pipe": pipe, "a": a, "b": b, "d": d, "g": g, "p": spare, "T": T}
    exec(twin.python, _PYTHON_NAMES | names | {"tmp": scratch.get(asc.uint8)})
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(gm, everything, 3 * BYTES)
