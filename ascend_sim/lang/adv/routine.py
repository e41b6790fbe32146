"""What the library's routines share: their scratch space, and their name in findings.

A routine is a sequence of basic calls, so its cost, its junk and its ordering follow from theirs.
It checks its operands first, so that none of those calls has a fault of its own to report.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from typing import Any

from ascend_sim.diagnostics.findings import Kind, WarningKind
from ascend_sim.diagnostics.phrases import ONLY_DEBUG
from ascend_sim.i18n import N_
from ascend_sim.lang.memory.buffers import TPipe
from ascend_sim.lang.memory.tensors import Lease, LocalTensor, require_local
from ascend_sim.lang.memory.views import require_apart
from ascend_sim.lang.operands import round_up
from ascend_sim.lang.vector.lanes import leading
from ascend_sim.machine.chips import BLOCK_BYTES
from ascend_sim.machine.dtypes import DataType, uint8
from ascend_sim.runtime import budget
from ascend_sim.runtime.block import Block
from ascend_sim.sanitizer.undefined import Origin
from ascend_sim.trace.names import made_up_name
from ascend_sim.trace.pipes import V
from ascend_sim.trace.regions import UB, Region, Role, Spans

_Call = Callable[..., None]

_REGISTERS = made_up_name(N_("vector registers"))
_LEFT_OVER = made_up_name(N_("UB left over"))


class Routine:
    """One call of a routine, which reads and writes these spans of its caller's tensors."""

    def __init__(self, block: Block, name: str, reads: Spans, writes: Spans) -> None:
        self.block, self.name, self._site = block, name, block.site()
        self._reads, self._writes = reads, writes
        self._scratch: Spans = ()
        block.charge(2 * budget.PLAN)

    def scratch(self, temp_buffer: Any, least: int, most: int) -> LocalTensor:
        """`most` bytes of `temp_buffer`, or else of the UB that is left over; at least `least`."""
        block = self.block
        if temp_buffer is None:
            room = self._left_over(least)
        else:
            room = part(require_local(block, self.name, temp_buffer), uint8)
            if room.get_size() < least:
                self._fail_small_buffer(room, least)
        (span,) = self._scratch = leading(block, self.name, room, min(room.get_size(), most)).spans
        for operand in (*self._reads, *self._writes):
            require_apart(block, self.name, span, operand, may_coincide=False)
        return part(room, uint8, 0, span.stop - span.start)

    def registers(self, most: int) -> LocalTensor:
        """Up to `most` bytes that stand for vector registers, and so take none of a kernel's UB.

        They lie at the far end of the space that the simulator keeps for static arrays.
        """
        block = self.block
        free = block.chip.ub_bytes - block.device.run.partition.static
        size = min(most, free // 2) // BLOCK_BYTES * BLOCK_BYTES
        return self._hidden(_REGISTERS, block.ub.size - size, block.ub.size)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Around the steps. A race with any of them is reported as a race with the whole call."""
        block = self.block
        self._claim_operands()
        outside = block.in_simd_function
        block.in_simd_function = outside or block.chip.register_based
        try:
            yield
        finally:
            block.in_simd_function = outside
        self._claim_operands()
        for span in self._scratch:
            story = N_("{op} used that part of {buffer} as scratch space.", op=self.name)
            cure = N_("give {op} a temp_buffer that holds nothing else.", op=self.name)
            origin = Origin(story.given(buffer=span.region), cure, self._site)
            block.undefined.forget(span.start, span.stop, origin)

    def step(self, call: Callable[..., object], *operands: Any) -> None:
        """One basic call, with the barrier that the library has after it."""
        self.block.charge(budget.RECORD)
        call(*operands)
        if not self.block.clocks.vector_in_order:
            done = self.block.signal(V, self.name, self._site)
            self.block.wait(V, self.name, self._site, done)

    def _claim_operands(self) -> None:
        block = self.block
        mark = block.signal(V, self.name, self._site)
        if not block.clocks.vector_in_order:
            block.wait(V, self.name, self._site, mark)
        mark.reads, mark.writes = self._reads, (*self._writes, *self._scratch)
        block.order(mark)

    def _left_over(self, least: int) -> LocalTensor:
        block = self.block
        partition, pipe = block.device.run.partition, block.tpipe
        if isinstance(pipe, TPipe):
            start = pipe.used
        else:
            start = round_up(partition.dynamic)
            block.warn(
                WarningKind.UNDOCUMENTED,
                N_("{op} gets no temp_buffer, in a kernel that has no TPipe.", op=self.name),
                N_("it asks the TPipe where the free UB starts, so it may overwrite any tensor."),
                N_("pass a tensor that holds nothing else as temp_buffer."),
            )
        stop = partition.limit - partition.static
        if stop - start < least:
            block.fail(
                Kind.UB_OVERFLOW,
                N_(
                    "{op} takes its scratch space from the UB that the buffers leave free. It "
                    "needs at least {least:,} B, but {left:,} B are left."
                ),
                ONLY_DEBUG,
                N_("make the buffers smaller, or pass one that is idle as temp_buffer."),
                op=self.name,
                least=least,
                left=max(stop - start, 0),
            )
        return self._hidden(_LEFT_OVER, start, stop)

    def _hidden(self, name: str, start: int, stop: int) -> LocalTensor:
        # The same region each time, or no step would find its plan again.
        region = self.block.placed.get((name, start, stop))
        if region is None:
            region = Region(name, UB, start, stop, Role.TBUF, site=self._site)
            self.block.placed[name, start, stop] = region
        return LocalTensor.over(region, uint8, start, stop, Lease(self.block))

    def _fail_small_buffer(self, room: LocalTensor, least: int) -> None:
        self.block.fail(
            Kind.BOUNDS,
            N_("{op} needs at least {least:,} B of scratch space, but {buffer} has {size:,} B."),
            ONLY_DEBUG,
            N_("make temp_buffer larger. The larger it is, the fewer rounds {op} takes."),
            op=self.name,
            least=least,
            buffer=room.region,
            size=room.get_size(),
        )


def scratch_may_follow(operands: int) -> Callable[[_Call], _Call]:
    """Ascend C has the scratch tensor after the operands, and pyasc has it later. Take both."""

    def overload(call: _Call) -> _Call:
        @wraps(call)
        def either(*args: Any, **kwargs: Any) -> None:
            if len(args) > operands and isinstance(args[operands], LocalTensor):
                call(*args[:operands], *args[operands + 1 :], temp_buffer=args[operands], **kwargs)
            else:
                call(*args, **kwargs)

        return either

    return overload


def part(
    tensor: LocalTensor, dtype: DataType, offset: int = 0, size: int | None = None
) -> LocalTensor:
    """`size` bytes of a tensor from byte `offset` on, as `dtype`. By default, all the rest."""
    start = tensor.start + offset
    stop = tensor.stop if size is None else start + size
    return LocalTensor.over(tensor.region, dtype, start, stop, tensor.lease)


def carve(room: LocalTensor, dtypes: Sequence[DataType], count: int) -> list[LocalTensor]:
    """A tensor of `count` elements for each type, one after another."""
    tensors, offset = [], 0
    for dtype in dtypes:
        tensors.append(part(room, dtype, offset, count * dtype.size))
        offset += count * dtype.size
    return tensors
