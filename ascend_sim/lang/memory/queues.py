"""Queues: buffers that go round between two pipes, with the flags that keep them safe.

No queue call waits on the spot. Each only issues one flag instruction:

    alloc_tensor   the producer waits until the consumer has let go of this buffer
    enque          the producer signals, once it has filled it
    deque          the consumer waits for that signal
    free_tensor    the consumer signals, once it has finished with it
"""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from typing import Any

from ascend_sim.diagnostics.findings import Finding
from ascend_sim.frontend.python import Site
from ascend_sim.lang.enums import TPosition, require_enum
from ascend_sim.lang.memory.buffers import BufferOwner
from ascend_sim.lang.memory.tensors import Lease, LocalTensor, require_local
from ascend_sim.lang.operands import require_int
from ascend_sim.machine.dtypes import as_dtype
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.trace.records import MTE2, MTE3, Instruction, Region, V

_QUERY_STEPS = 2

_ROUTES = {
    TPosition.VECIN: (MTE2, V),
    TPosition.VECOUT: (V, MTE3),
    TPosition.VECCALC: (V, V),
}


@dataclass(eq=False, slots=True)
class _Buffer:
    region: Region
    lease: Lease | None = None  # None while it is free
    taken_at: Site | None = None
    signal: Instruction | None = None  # from its last enque or free_tensor


class TQue(BufferOwner):
    """A queue of tensors: from MTE2 to V at `VECIN`, from V to MTE3 at `VECOUT`.

    `depth` is how many tensors may be enqueued and not yet dequeued. It is not the number of
    buffers, which `TPipe.init_buffer` decides: depth 1 with two buffers is the usual set-up.
    """

    is_queue = True
    _next: int

    def __init__(self, pos: TPosition, depth: Any = 1) -> None:
        self.role = require_enum(TPosition, pos, "pos").name
        self._producer, self._consumer = _ROUTES[pos]
        self._depth = require_int(current_block(), depth, "depth", 1)

    def alloc_tensor(self, dtype: Any) -> LocalTensor:
        """Take the next free buffer, to fill it. It holds junk (AllocTensor)."""
        block, element = self.ready("alloc_tensor"), as_dtype(dtype)
        buffers = self._buffers
        for _ in buffers:
            buffer = buffers[self._next]
            self._next = (self._next + 1) % len(buffers)
            if buffer.lease is None:
                break
        else:
            block.fail(
                "queue",
                f"alloc_tensor finds no free buffer in `{self.name}`: "
                f"{'its one buffer is' if len(buffers) == 1 else f'all {len(buffers)} are'} still "
                "held.",
                "alloc_tensor searches for ever, and the kernel hangs.",
                f"call {self.name}.free_tensor once a tensor has been used. To get the tensor that "
                f"was filled and enqueued, call {self.name}.deque, not alloc_tensor.",
                self._holders(),
            )
        region = buffer.region
        site = buffer.taken_at = block.here()
        lease = buffer.lease = Lease(block)
        block.wait(self._producer, "alloc_tensor", site, buffer.signal, region)
        block.definedness.forget(region.start, region.stop)
        return LocalTensor.over(region, element, region.start, region.stop, lease)

    def enque(self, tensor: LocalTensor) -> None:
        """Pass a filled tensor on to the consuming pipe (EnQue)."""
        block = self.ready("enque")
        buffer = self._held(block, "enque", tensor)
        if len(self._queued) == self._depth:
            block.fail(
                "queue",
                f"enque finds `{self.name}` full: its depth is {self._depth}.",
                "nothing checks, and the tensor that is already queued is lost.",
                f"call {self.name}.deque first, or give the TQue a depth of {self._depth + 1}.",
                self._enqueuers(),
            )
        buffer.signal = block.signal(self._producer, "enque", block.here(), buffer.region)
        self._queued.append(buffer)

    def deque(self, dtype: Any) -> LocalTensor:
        """Take the tensor that was enqueued first. Its consumer waits until it is full (DeQue)."""
        block, element = self.ready("deque"), as_dtype(dtype)
        if not self._queued:
            block.fail(
                "queue",
                f"deque finds `{self.name}` empty.",
                "the pipe waits for a flag that nobody sets, or gets a stale tensor.",
                f"call {self.name}.enque on the tensor after filling it.",
                self._holders(),
            )
        buffer = self._queued.popleft()
        region = buffer.region
        assert buffer.lease is not None
        block.wait(self._consumer, "deque", block.here(), buffer.signal, region)
        return LocalTensor.over(region, element, region.start, region.stop, buffer.lease)

    def free_tensor(self, tensor: LocalTensor) -> None:
        """Give a buffer back, once its consumer has finished with it (FreeTensor)."""
        block = self.ready("free_tensor")
        buffer = self._held(block, "free_tensor", tensor)
        site = tensor.lease.ended_at = block.here()
        buffer.lease = None
        buffer.signal = block.signal(self._consumer, "free_tensor", site, buffer.region)

    def has_idle_buffer(self) -> bool:
        """Could `alloc_tensor` succeed? (HasIdleBuffer)"""
        self.ready("has_idle_buffer").spend(_QUERY_STEPS)
        return any(buffer.lease is None for buffer in self._buffers)

    def has_tensor_in_que(self) -> bool:
        """Could `deque` succeed? (HasTensorInQue)"""
        self.ready("has_tensor_in_que").spend(_QUERY_STEPS)
        return bool(self._queued)

    def vacant_in_que(self) -> bool:
        """Could `enque` succeed? (VacantInQue)"""
        self.ready("vacant_in_que").spend(_QUERY_STEPS)
        return len(self._queued) < self._depth

    def adopt(self, block: Block) -> None:
        self._buffers = [_Buffer(region) for region in self.regions]
        self._by_region = {buffer.region: buffer for buffer in self._buffers}
        self._queued: deque[_Buffer] = deque()
        self._next = 0

    def close(self, block: Block) -> None:
        if holders := self._holders():
            cure = f"call {self.name}.free_tensor for every alloc_tensor"
            finding = Finding(
                "queue",
                block.index,
                f"a leak: `{self.name}` is done with, but {len(holders)} of its buffers "
                f"{'was' if len(holders) == 1 else 'were'} never freed.",
                "a longer input would run out of buffers and hang, and a flag left up by enque can "
                "break the next kernel.",
                f"{cure}, and deque for every enque." if self._queued else f"{cure}.",
                (*holders, *self._enqueuers()),
            )
            block.report(finding)

    def _held(self, block: Block, op: str, tensor: Any) -> _Buffer:
        """The buffer of a tensor that the kernel took from this queue and still holds."""
        if type(tensor) is not LocalTensor:
            require_local(block, op, tensor)
        buffer = self._by_region.get(tensor.region)
        also = []
        if buffer is None:
            problem = f"{op} is called on `{self.name}` with a tensor that lies in {tensor.region}."
            cure = "hand each tensor to the queue that it was allocated from. To store this one, "
            cure += "allocate a tensor from the output queue, and copy the values into that."
        elif tensor.lease.ended_at is not None:
            problem = f"{op} gets {tensor.region} after it was freed."
            cure = "free each tensor once, after its last use."
            also = [("freed", tensor.lease.ended_at)]
        elif buffer in self._queued:
            problem = f"{op} gets {tensor.region} while it is still in the queue."
            cure = f"call {self.name}.deque first: the order is alloc_tensor, enque, deque, "
            cure += "free_tensor."
            also = self._enqueuers()
        else:
            return buffer
        on_chip = "nothing checks. The queue's flags go out of step, and the kernel may hang."
        block.fail("queue", problem, on_chip, cure, also)

    def _holders(self) -> list[tuple[str, Site]]:
        held = (buffer for buffer in self._buffers if buffer.lease)
        return [(f"{b.region} taken", b.taken_at) for b in held if b.taken_at]

    def _enqueuers(self) -> list[tuple[str, Site]]:
        return [(f"{b.region} enqueued", b.signal.site) for b in self._queued if b.signal]


class TQueBind(TQue):
    """A queue from MTE2 straight to MTE3, for data that only passes through UB."""

    def __init__(self, src: TPosition, dst: TPosition, depth: Any = 1) -> None:
        if (src, dst) != (TPosition.VECIN, TPosition.VECOUT):
            raise ValueError("a TQueBind goes from asc.TPosition.VECIN to asc.TPosition.VECOUT")
        super().__init__(src, depth)
        self.role, self._consumer = "VECIN to VECOUT", MTE3
