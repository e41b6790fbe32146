"""Queues: buffers that go round between two pipes, with the flags that keep them safe.

No queue call waits on the spot. Each only issues one flag instruction:

    alloc_tensor   the producer waits until the consumer has let go of this buffer
    enque          the producer signals, once it has filled it
    deque          the consumer waits for that signal
    free_tensor    the consumer signals, once it has finished with it
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, overload

from ascend_sim.diagnostics.findings import Finding, Kind
from ascend_sim.diagnostics.phrases import NO_COMPILE
from ascend_sim.i18n import N_, Message, Nn_, Np_, tr
from ascend_sim.lang.enums import TPosition, require_enum
from ascend_sim.lang.memory.buffers import BufferOwner
from ascend_sim.lang.memory.tensors import Lease, LocalTensor, repoint, require_local
from ascend_sim.lang.operands import require_int
from ascend_sim.machine.dtypes import DataType, as_dtype
from ascend_sim.runtime.block import Block, current_block
from ascend_sim.trace.pipes import QUEUE_PIPES
from ascend_sim.trace.records import Signal
from ascend_sim.trace.regions import Region, Role
from ascend_sim.trace.sites import Site


@dataclass(eq=False, slots=True)
class _Buffer:
    region: Region
    lease: Lease | None = None  # None while it is free
    taken_at: Site | None = None
    signal: Signal | None = None  # from its last enque or free_tensor


class TQue(BufferOwner):
    """A queue of tensors: from MTE2 to V at `VECIN`, from V to MTE3 at `VECOUT`.

    `depth` is how many tensors may be enqueued and not yet dequeued. It is not the number of
    buffers, which `TPipe.init_buffer` decides: depth 1 with two buffers is the usual set-up.

    Depth 0 makes an in-place queue. Its `alloc_tensor` and `deque` take a tensor in place of a
    type, and return nothing.
    """

    is_queue = True
    _next: int

    def __init__(self, pos: TPosition, depth: Any = 1) -> None:
        self.role = Role[require_enum(TPosition, pos, "pos").name]
        self._producer, self._consumer = QUEUE_PIPES[self.role]
        self._depth = require_int(current_block(), depth, "depth")

    @overload
    def alloc_tensor(self, dtype: Any) -> LocalTensor: ...
    @overload
    def alloc_tensor(self, *, tensor: LocalTensor) -> None: ...
    def alloc_tensor(self, dtype: Any = None, *, tensor: Any = None) -> LocalTensor | None:
        """Take the next free buffer, to fill it. It holds junk (AllocTensor).

        At depth 0, `alloc_tensor(tensor)` points that tensor at the buffer.
        """
        block, element, tensor = self._start("alloc_tensor", dtype, tensor)
        buffers = self._buffers
        for _ in buffers:
            buffer = buffers[self._next]
            self._next = (self._next + 1) % len(buffers)
            if buffer.lease is None:
                break
        else:
            block.fail(
                Kind.QUEUE,
                Nn_(
                    "alloc_tensor finds no free buffer in `{queue}`: its one buffer is still held.",
                    "alloc_tensor finds no free buffer in `{queue}`: all {count} are still held.",
                    len(buffers),
                ),
                N_("alloc_tensor never returns, and the kernel hangs."),
                N_(
                    "call {queue}.free_tensor once a tensor has been used. To get the tensor that "
                    "was filled and enqueued, call {queue}.deque, not alloc_tensor."
                ),
                self._holders(),
                queue=self.name,
            )
        region = buffer.region
        site = buffer.taken_at = block.site()
        lease = buffer.lease = Lease(block)
        block.wait(self._producer, "alloc_tensor", site, buffer.signal, region)
        block.undefined.forget(region.start, region.stop)
        taken = LocalTensor.over(region, element, region.start, region.stop, lease)
        if tensor is None:
            return taken
        repoint(tensor, taken)
        return None

    def enque(self, tensor: LocalTensor) -> None:
        """Pass a filled tensor on to the consuming pipe (EnQue)."""
        block = self.ready("enque")
        buffer = self._held(block, "enque", tensor)
        if (depth := len(self._queued)) == self._depth and depth:
            block.fail(
                Kind.QUEUE,
                N_("enque finds `{queue}` full: its depth is {depth}.", depth=depth),
                N_("nothing checks, and the tensor that is already queued is lost."),
                N_("call {queue}.deque first, or give the TQue a depth of {more}.", more=depth + 1),
                self._enqueuers(),
                queue=self.name,
            )
        buffer.signal = block.signal(self._producer, "enque", block.site(), buffer.region)
        self._queued.append(buffer)

    @overload
    def deque(self, dtype: Any) -> LocalTensor: ...
    @overload
    def deque(self, *, tensor: LocalTensor) -> None: ...
    def deque(self, dtype: Any = None, *, tensor: Any = None) -> LocalTensor | None:
        """Take the tensor that was enqueued first. Its consumer waits until it is full (DeQue).

        At depth 0, `deque(tensor)` waits for that tensor, whichever was enqueued first.
        """
        block, element, tensor = self._start("deque", dtype, tensor)
        if not self._queued:
            block.fail(
                Kind.QUEUE,
                N_("deque finds `{queue}` empty."),
                N_("the pipe waits for a flag that nobody sets, or gets a stale tensor."),
                N_("call {queue}.enque on the tensor after filling it."),
                self._holders(),
                queue=self.name,
            )
        if tensor is None:
            buffer = self._queued.popleft()
        else:
            buffer = self._held(block, "deque", tensor, queued=True)
            self._queued.remove(buffer)
        region = buffer.region
        assert buffer.lease is not None
        block.wait(self._consumer, "deque", block.site(), buffer.signal, region)
        if tensor is not None:
            return None
        return LocalTensor.over(region, element, region.start, region.stop, buffer.lease)

    def free_tensor(self, tensor: LocalTensor) -> None:
        """Give a buffer back, once its consumer has finished with it (FreeTensor)."""
        block = self.ready("free_tensor")
        buffer = self._held(block, "free_tensor", tensor)
        site = tensor.lease.ended_at = block.site()
        buffer.lease = None
        buffer.signal = block.signal(self._consumer, "free_tensor", site, buffer.region)

    def has_idle_buffer(self) -> bool:
        """Could `alloc_tensor` succeed? (HasIdleBuffer)"""
        self._ask("has_idle_buffer")
        return any(buffer.lease is None for buffer in self._buffers)

    def has_tensor_in_que(self) -> bool:
        """Could `deque` succeed? (HasTensorInQue)"""
        self._ask("has_tensor_in_que")
        return bool(self._queued)

    def vacant_in_que(self) -> bool:
        """Could `enque` succeed? (VacantInQue)"""
        self._ask("vacant_in_que")
        return len(self._queued) < self._depth

    def adopt(self, block: Block) -> None:
        self._buffers = [_Buffer(region) for region in self.regions]
        self._by_region = {buffer.region: buffer for buffer in self._buffers}
        self._queued: deque[_Buffer] = deque()
        self._next = 0

    def close(self, block: Block) -> None:
        if holders := self._holders():
            cure = N_("call {queue}.free_tensor for every alloc_tensor.")
            if self._queued:
                cure += N_("Call deque for every enque too.")
            problem = Nn_(
                "a leak: `{queue}` is done with, but {count} of its buffers was never freed.",
                "a leak: `{queue}` is done with, but {count} of its buffers were never freed.",
                len(holders),
            )
            on_chip = N_(
                "a longer input would run out of buffers and hang, and a flag left set by enque "
                "can break the next kernel."
            )
            lines = [*holders, *self._enqueuers()]
            finding = Finding(
                Kind.QUEUE, block.index, problem, on_chip, cure, lines, queue=self.name
            )
            block.report(finding)

    def _start(
        self, op: str, dtype: Any, tensor: Any
    ) -> tuple[Block, DataType, LocalTensor | None]:
        """The running block, the type, and the tensor if the call is the in-place form."""
        if self._depth and tensor is None and type(dtype) is not LocalTensor:
            return self.ready(op, dtype), as_dtype(dtype), None
        tensor = dtype if tensor is None else tensor
        if type(tensor) is LocalTensor and not self._depth:
            return self.ready(op, tensor.dtype), tensor.dtype, tensor
        block = self.ready(op)
        if self._depth:
            problem = N_("{op} is given a tensor, but `{queue}` has a depth of {depth}.")
            cure = N_(
                "pass a type, as in t = {queue}.{op}(asc.{dtype}). Only a TQue of depth 0 works on "
                "a tensor in place.",
                dtype=getattr(tensor, "dtype", "float32"),
            )
        else:
            problem = N_("`{queue}` has depth 0, so {op} needs a LocalTensor, not {given}.")
            cure = N_(
                "give the TQue a depth of 1. Or work in place: make t = asc.LocalTensor(dtype) "
                "once, and call {queue}.{op}(t)."
            )
        given = tensor if isinstance(tensor, DataType) else repr(tensor)
        block.reject(problem, cure, op=op, queue=self.name, depth=self._depth, given=given)

    def _ask(self, op: str) -> None:
        block = self.ready(op)
        if not self._depth:
            problem = N_("{op} is called on `{queue}`, but a queue of depth 0 keeps no count.")
            cure = N_("give the TQue a depth of 1 or more, or count in a variable of your own.")
            block.fail(Kind.UNSUPPORTED, problem, NO_COMPILE, cure, op=op, queue=self.name)

    def _held(self, block: Block, op: str, tensor: Any, queued: bool = False) -> _Buffer:
        """The buffer of a tensor that the kernel took from this queue and still holds."""
        if type(tensor) is not LocalTensor:
            require_local(block, op, tensor)
        buffer = self._by_region.get(tensor.region)
        also = []
        if buffer is None:
            problem = N_("{op} is called on `{queue}` with a tensor that lies in {region}.")
            cure = N_(
                "hand each tensor to the queue that it was allocated from. To store this one, "
                "allocate a tensor from the output queue, and copy the values into that."
            )
            if not self._depth:
                cure = N_("pass the tensor that was given to {queue}.alloc_tensor.")
        elif tensor.lease.ended_at is not None:
            problem = N_("{op} gets {region} after it was freed.")
            cure = N_("free each tensor once, after its last use.")
            also = [(Np_("what a line does", "freed"), tensor.lease.ended_at)]
        elif queued and buffer not in self._queued:
            problem = N_("{op} gets {region}, which is not in the queue.")
            cure = N_("call {queue}.enque on this tensor after filling it, and deque it once.")
            also = self._enqueuers()
        elif not queued and buffer in self._queued:
            problem = N_("{op} gets {region} while it is still in the queue.")
            cure = N_(
                "call {queue}.deque first: the order is alloc_tensor, enque, deque, free_tensor."
            )
            also = self._enqueuers()
        else:
            return buffer
        on_chip = N_("nothing checks. The queue's flags no longer match, and the kernel may hang.")
        facts = {"op": op, "queue": self.name, "region": tensor.region}
        block.fail(Kind.QUEUE, problem, on_chip, cure, also, **facts)

    def _holders(self) -> list[tuple[Message, Site]]:
        held = (buffer for buffer in self._buffers if buffer.lease)
        return [(N_("{buffer} taken", buffer=b.region), b.taken_at) for b in held if b.taken_at]

    def _enqueuers(self) -> list[tuple[Message, Site]]:
        queued = ((buffer.region, buffer.signal.site) for buffer in self._queued if buffer.signal)
        return [(N_("{buffer} enqueued", buffer=region), site) for region, site in queued]


class TQueBind(TQue):
    """A queue from MTE2 straight to MTE3, for data that only passes through UB."""

    def __init__(self, src: TPosition, dst: TPosition, depth: Any = 1) -> None:
        if (src, dst) != (TPosition.VECIN, TPosition.VECOUT):
            raise ValueError(tr("a TQueBind goes from asc.TPosition.VECIN to asc.TPosition.VECOUT"))
        super().__init__(src, depth)
        self.role = Role.VECIN_TO_VECOUT
        self._producer, self._consumer = QUEUE_PIPES[self.role]


@contextmanager
def as_queue_at(queue: TQue, pos: TPosition) -> Iterator[None]:
    """Meanwhile, `enque` and `deque` join the pipes that they would in a TQue at `pos`."""
    pipes = queue._producer, queue._consumer
    queue._producer, queue._consumer = QUEUE_PIPES[Role[pos.name]]
    try:
        yield
    finally:
        queue._producer, queue._consumer = pipes
