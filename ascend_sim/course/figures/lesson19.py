"""Lesson 19: which calls run on which chip, the C++ helpers' source, and the lesson's pictures."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import ascend_sim as asc
from ascend_sim import ops, viz
from ascend_sim.course.helpers import gm_tensor, scratch
from ascend_sim.cpp.toolchain import INCLUDE
from ascend_sim.i18n import N_, Message, Nn_, Np_, listed, tr, translated
from ascend_sim.machine.chips import KIB, as_chip
from ascend_sim.machine.dtypes import DataType
from ascend_sim.runtime.address import GlobalAddress
from ascend_sim.trace.names import made_up_name
from ascend_sim.viz.drawing.style import Picture

COMMENT = re.compile(r"(?<=// )(?!namespace).+")  # in the header, where each is a message
HEADER = INCLUDE / "course" / "helpers.h"
CHIPS = ("950", "910B", "310B")
_LANES = 64


@dataclass(frozen=True, repr=False)
class Markdown:
    text: str

    def _repr_markdown_(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return self.text


def helper_source(*names: str) -> Markdown:
    """These functions of `course/helpers.h` with their comments. With no names, all of it."""
    parts = HEADER.read_text("utf-8").strip().split("\n\n")
    by_name = {m[1]: part for part in parts if (m := re.search(r"inline \S+ (\w+)\(", part))}
    if unknown := [name for name in names if name not in by_name]:
        problem = N_("there is no helper {name!r}; choose from {known}")
        raise ValueError(str(problem.given(name=unknown[0], known=listed(by_name))))
    shown = "\n\n".join([by_name[name] for name in names] or parts)
    shown = COMMENT.sub(lambda comment: translated(comment[0]), shown)
    return Markdown(f"```cpp\n{shown}\n```")


class _Operands:
    """For one trial call: three tensors of one type, some offsets, a mask, and an array in GM."""

    def __init__(self, address: GlobalAddress, dtype: DataType) -> None:
        pipe, self.address = asc.TPipe(), address
        self.dst, self.a, self.b = (scratch(pipe, dtype, 2 * _LANES) for _ in range(3))
        self.mask, lanes = scratch(pipe, asc.uint8, _LANES), scratch(pipe, asc.int32, _LANES)
        for tensor in (self.a, self.b, self.mask):
            words = tensor.reinterpret_cast(asc.int32)
            asc.duplicate(words, 0, words.get_size())
        asc.create_vec_index(lanes, 0, _LANES)
        asc.muls(lanes, lanes, 4, _LANES)
        self.offsets = lanes.reinterpret_cast(asc.uint32)


@asc.simt_vf
def _idle_thread() -> None:
    pass


_Launch = Callable[[int, int], asc.Run]
_Call = Callable[[_Operands], Any]
_BOTH = asc.SelMode.VSEL_TENSOR_TENSOR_MODE
_ONE_KEY = asc.DataCopyExtParams(1, 8, 0, 0, 0)
_TRIALS: tuple[tuple[str, DataType | None, _Call], ...] = (
    ("Add", asc.int64, lambda t: asc.add(t.dst, t.a, t.b, _LANES)),
    ("Add", asc.int32, lambda t: asc.add(t.dst, t.a, t.b, _LANES)),
    ("ShiftRight", asc.uint32, lambda t: asc.shift_right(t.dst, t.a, 1, _LANES)),
    ("BitwiseXor", asc.int32, lambda t: asc.bitwise_xor(t.dst, t.a, t.b, _LANES)),
    ("And", asc.int32, lambda t: asc.bitwise_and(t.dst, t.a, t.b, _LANES)),
    ("And", asc.uint16, lambda t: asc.bitwise_and(t.dst, t.a, t.b, _LANES)),
    ("CompareScalar LT", asc.int32, lambda t: _compare(t, asc.CMPMODE.LT)),
    ("CompareScalar EQ", asc.int32, lambda t: _compare(t, asc.CMPMODE.EQ)),
    ("Select", asc.int32, lambda t: asc.select(t.dst, t.mask, t.a, t.b, _BOTH, _LANES)),
    ("Gather", asc.int32, lambda t: asc.gather(t.dst, t.a, t.offsets, 0, _LANES)),
    ("Scatter", asc.int32, lambda t: asc.scatter(t.dst, t.a, t.offsets, 0, _LANES)),
    ("Sort32", asc.float32, lambda t: asc.sort32(t.dst, t.a, t.offsets, 1)),
    ("Sort", asc.float32, lambda t: asc.sort(t.dst, t.a, t.offsets, t.b, 1, True)),
    ("DataCopyPad", asc.int64, lambda t: asc.data_copy_pad(t.dst, gm_tensor(t.address), _ONE_KEY)),
    ("AtomicAdd", asc.int64, lambda t: asc.atomic_add(t.address, 1)),
    ("SyncAll", None, lambda _: asc.sync_all()),
    ("SIMT", None, lambda _: asc.vf_call(_idle_thread, 32)),
)


def _compare(t: _Operands, mode: asc.CMPMODE) -> None:
    asc.compare_scalar(t.mask, t.a, 0, mode, _LANES)


def _runs_on(chip: str, dtype: DataType, call: _Call) -> bool:
    @asc.jit
    def trial(array: GlobalAddress) -> None:
        call(_Operands(array, dtype))

    try:
        with asc.simulate(chip=chip):
            trial[1](np.zeros(4, np.int64))
    except asc.KernelError as error:
        if error.kind != "unsupported":
            raise
        return False
    return True


def what_runs_where() -> Markdown:
    """A table, made by launching a kernel with one call on each chip."""
    chips = [as_chip(name) for name in CHIPS]
    rows = [
        ["", tr("type"), *CHIPS],
        ["---"] * (2 + len(CHIPS)),
        [tr("vector cores"), "", *(str(chip.cores) for chip in chips)],
        ["UB", "", *(f"{chip.ub_bytes // KIB} KiB" for chip in chips)],
    ]
    yes, no = Np_("it runs", "yes"), Np_("it runs", "no")
    for name, dtype, call in _TRIALS:
        runs = (_runs_on(chip, dtype or asc.int32, call) for chip in CHIPS)
        marks = (str(yes) if each else f"**{no}**" for each in runs)
        rows.append([f"`{name}`", str(dtype or ""), *marks])
    return Markdown("\n".join(f"| {' | '.join(row)} |" for row in rows))


def draw_orders(scores: NDArray[Any], orders: Mapping[str, NDArray[Any]]) -> Picture:
    """The scores in each of these orders."""
    curves = {name: scores[order].tolist() for name, order in orders.items()}
    places = list(range(scores.size))
    x_label, y_label = Np_("after a sort", "place"), Np_("after a sort", "score")
    return viz.curves(places, curves, x_label=x_label, y_label=y_label)


def chip_times(launch: _Launch, n: int, most_cores: int) -> dict[str, float]:
    """In modelled µs: `launch(n, blocks)` on each chip, then the 64-bit hash on the 950."""
    times = {}
    for name in reversed(CHIPS):
        with asc.simulate(chip=name):
            run = launch(n, min(most_cores, as_chip(name).cores))
        times[made_up_name(_label(name, run.blocks))] = run.duration_us
    with asc.simulate(chip="950") as wide:
        ops.hash_bucket(np.arange(n), 1024, cores=run.blocks)
    label = N_("{chip}, 64-bit calls", chip=_label("950", wide.runs[0].blocks))
    return times | {made_up_name(label): wide.duration_us}


def on_three_chips(launch: _Launch, n: int, most_cores: int) -> Picture:
    """Draw `chip_times` as bars."""
    return viz.times(chip_times(launch, n, most_cores))


def _label(chip: str, cores: int) -> Message:
    count = Nn_("{count:,} core", "{count:,} cores", cores)
    return N_("{chip}, {cores}", chip=chip, cores=count)
