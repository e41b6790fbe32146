"""The kernel around a drill's answer.

It fills UB and reads it back directly, with no instruction. So the trace holds the learner's lines
alone, and no fault can be blamed on a line that the learner never saw.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

import ascend_sim as asc
from ascend_sim.course.checks.exercise import Answer, Array, Cause
from ascend_sim.course.checks.kernels import OUTPUT, Trial
from ascend_sim.course.helpers import gm_tensor
from ascend_sim.frontend.protocol import Sharers
from ascend_sim.lang.memory.tensors import Lease
from ascend_sim.lang.simt.vector_functions import VectorFunction
from ascend_sim.machine.dtypes import as_dtype
from ascend_sim.machine.scalars import unwrap
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.sanitizer.undefined import UndefinedBits
from ascend_sim.trace.footprints import Footprints, Touch
from ascend_sim.trace.regions import UB, Region, Role, Span
from ascend_sim.trace.threads import threads_in

# Above any buffers of the learner's own, and so far apart that an overrun changes no other tensor.
_FIRST_BYTE, _PITCH = 128 * 1024, 4096


@dataclass(frozen=True)
class InUb:
    """A tensor that starts with its trial's array, and has junk after that.

    A tensor of bools is a mask, which the answer gets as uint8. An array with two dimensions has
    a row for each block.
    """

    dtype: type[np.generic]
    size: int


IN_GM = None
Layout = Mapping[str, InUb | None]  # in the order of the picture's rows


@dataclass
class Contents:
    """What one tensor held before the answer ran, and after. Junk is None."""

    name: str
    region: Region
    bits: int  # of one element
    before: list[Any]
    held: Callable[[], list[Any]]
    block: int | None = None  # where each of several blocks has its own

    @cached_property
    def after(self) -> list[Any]:
        return self.held()


class Launch:
    """One call of an answer, with all that is left to look at, however it ended."""

    run: asc.Run

    def __init__(self, answer: Answer, layout: Layout, trial: Trial) -> None:
        self.trial, self._answer, self._layout = trial, answer, layout
        self.arrays = {k: trial.arrays[k].copy() for k, place in layout.items() if place is IN_GM}
        self.footprints = Footprints()
        self.returned: object = None
        self._contents: dict[Region, Contents] = {}

    def start(self) -> None:
        def kernel(**addresses: Any) -> None:
            self._run_block(addresses)

        kernel.__name__ = getattr(self._answer, "__name__", "answer")
        try:
            asc.jit(kernel)[self.trial.blocks](**self.arrays)
        finally:
            if self._contents:  # or else no block has started
                self._hide_own_lines()

    @property
    def tensors(self) -> list[Contents]:
        names = list(self._layout)
        return sorted(self._contents.values(), key=lambda t: (names.index(t.name), t.block))

    @property
    def numbers(self) -> dict[str, int]:
        return {name: int(value) for name, value in self.trial.numbers.items()}

    @property
    def fault(self) -> Cause | None:
        """The kind of the first."""
        return Cause(self.run.findings[0].kind) if self.run.findings else None

    @cached_property
    def touches(self) -> list[Touch]:
        return list(self.footprints.touches(self.run.trace))

    def __getitem__(self, name: str) -> Contents:
        return next(tensor for tensor in self.tensors if tensor.name == name)

    def read(self, name: str) -> list[int]:
        return self._reached(self[name], writes=False)

    def written(self, name: str) -> list[int]:
        return self._reached(self[name], writes=True)

    def holds(self, name: str, values: Array) -> bool:
        """Did the tensor end up with these values at its front?"""
        return bool(self[name].after[: len(values)] == values.tolist())

    def called(self, op: str) -> bool:
        """Among the instructions, or by a thread."""
        by_threads = (a.op for thread in threads_in(self.run.trace) for a in thread.accesses)
        return op in {*by_threads, *(record.op for record in self.run.trace)}

    def _hide_own_lines(self) -> None:
        """A finding lists the callers of its line."""
        for findings in (self.run.findings, self.run.warnings):
            findings[:] = [finding.without_lines_in(Path(__file__).name) for finding in findings]

    def _reached(self, tensor: Contents, writes: bool) -> list[int]:
        parts = (t.elements for t in self.touches if t.writes == writes)
        own = (part.indices(tensor.bits) for part in parts if part.region is tensor.region)
        return sorted(set().union(*own))

    def _run_block(self, addresses: Mapping[str, Any]) -> None:
        block = current_block()
        self.run, block.footprints = block.device.run, self.footprints
        given = dict(self.trial.arguments)
        for number, (name, place) in enumerate(self._layout.items()):
            if place is IN_GM:
                given[name] = self._in_gm(name, addresses[name])
            else:
                given[name] = self._in_ub(block, name, place, _FIRST_BYTE + number * _PITCH)
        call = self._call(block, list(given.values()))
        self.returned = unwrap(call())

    def _call(self, block: Block, arguments: list[Any]) -> Callable[[], object]:
        answer = self._answer
        if self.trial.threads is None:
            block.review(answer, arguments, sharers=Sharers.BLOCKS if self.run.blocks > 1 else None)
            return partial(answer, *arguments)
        if not isinstance(answer, VectorFunction):
            answer = asc.simt_vf(inspect.unwrap(answer))
        return partial(asc.vf_call, answer, self.trial.threads, *arguments)

    def _in_gm(self, name: str, address: Any) -> Any:
        array, before = self.arrays[name], self.trial.arrays[name].tolist()
        contents = Contents(name, address.region, 8 * array.itemsize, before, array.tolist)
        self._contents.setdefault(address.region, contents)
        return address if self.trial.threads else gm_tensor(address, array.size)

    def _in_ub(self, block: Block, name: str, place: InUb, start: int) -> asc.LocalTensor:
        is_mask = place.dtype is np.bool_
        bits = 1 if is_mask else 8 * np.dtype(place.dtype).itemsize
        region = Region(name, UB, start, start + place.size * bits // 8, Role.TBUF)
        block.buffers.append(region)
        if (values := self.trial.arguments[name]) is not OUTPUT:
            values = values[block.index] if values.ndim == 2 else values
            data = np.packbits(values, bitorder="little") if is_mask else values.view(np.uint8)
            block.ub[start : start + data.size] = data
            block.undefined.define(start, start + data.size)
        owner = block.index if self.trial.blocks > 1 else None
        held = partial(_held, block.ub, block.undefined, region, place)  # these outlive the block
        self._contents[region] = Contents(name, region, bits, held(), held, owner)
        dtype = asc.uint8 if is_mask else as_dtype(place.dtype)
        return asc.LocalTensor.over(region, dtype, region.start, region.stop, Lease(block))


def _held(ub: Array, undefined: UndefinedBits, region: Region, place: InUb) -> list[Any]:
    def elements(data: Array, dtype: Any) -> Array:
        return np.unpackbits(data, bitorder="little") if dtype is np.bool_ else data.view(dtype)

    values = elements(ub[region.start : region.stop], place.dtype)
    junk_bits = undefined.mask(Span(region, region.start, region.stop))
    junk = elements(junk_bits, place.dtype if place.dtype is np.bool_ else f"u{values.itemsize}")
    return [None if bad else value for value, bad in zip(values.tolist(), junk, strict=True)]
